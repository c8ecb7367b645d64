//! Between the world and the viewport. The plane is space seen flat from +z, so one gizmo serves both.

use egui::{Painter, Pos2, Rect, Stroke};
use mangle_core::prelude::*;

use crate::host::{from_pos, to_pos};

pub(super) const NEAR: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Lens {
    pub(crate) area: Rect,
    pub(super) eye: Vec3,
    pub(super) rotation: Quat,
    /// Points for each unit of the world: anywhere if it is flat, and else at a distance of one.
    pub(super) focal: f32,
    pub(super) is_flat: bool,
}

impl Lens {
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.seen(point);
        (self.is_flat || seen.z <= -NEAR).then(|| self.to_area(seen)).filter(|at| at.is_finite())
    }

    /// How long one point of the viewport is at a place in the world.
    pub(super) fn unit(&self, point: Vec3) -> f32 {
        if self.is_flat { 1.0 / self.focal } else { (-self.seen(point).z).max(NEAR) / self.focal }
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Its origin and its direction.
    pub(crate) fn ray(&self, at: Pos2) -> (Vec3, Vec3) {
        let across = self.to_screen(at) / self.focal;
        match self.is_flat {
            true => (self.eye + across.extend(1.0), Vec3::NEG_Z),
            false => (self.eye, self.rotation * across.extend(-1.0).normalize()),
        }
    }

    /// The point of a plane that is seen at a place.
    pub(crate) fn on_plane(&self, at: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (origin, direction) = self.ray(at);
        let distance = (point - origin).dot(normal) / direction.dot(normal);
        (distance > 0.0 && direction.dot(normal).abs() > 1e-3)
            .then(|| origin + direction * distance)
    }

    /// To the game's screen, which fills the viewport.
    pub(super) fn to_screen(self, at: Pos2) -> Vec2 {
        (from_pos(at) - from_pos(self.area.center())) * vec2(1.0, -1.0)
    }

    pub(super) fn place_of_screen(&self, point: Vec2) -> Pos2 {
        to_pos(from_pos(self.area.center()) + point * vec2(1.0, -1.0))
    }

    /// Draws what is in front of the camera of a line.
    pub(crate) fn line(&self, painter: &Painter, from: Vec3, to: Vec3, stroke: impl Into<Stroke>) {
        let [a, b] = [from, to].map(|point| self.seen(point));
        let is_behind = |point: Vec3| !self.is_flat && point.z > -NEAR;
        let cut = |own: Vec3, other: Vec3| match is_behind(own) {
            true => own.lerp(other, (own.z + NEAR) / (own.z - other.z)),
            false => own,
        };
        let ends = [cut(a, b), cut(b, a)].map(|seen| self.to_area(seen));
        let is_in_view = ends.iter().all(|end| end.is_finite())
            && self.area.intersects(Rect::from_points(&ends));
        if is_in_view && !(is_behind(a) && is_behind(b)) {
            painter.line_segment(ends, stroke);
        }
    }

    /// Draws a closed line.
    pub(crate) fn ring(
        &self,
        painter: &Painter,
        points: &[Vec3],
        stroke: impl Into<Stroke> + Copy,
    ) {
        let next = points.iter().cycle().skip(1);
        points.iter().zip(next).for_each(|(&from, &to)| self.line(painter, from, to, stroke));
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    fn to_area(self, seen: Vec3) -> Pos2 {
        self.place_of_screen(
            seen.truncate() * self.focal / if self.is_flat { 1.0 } else { -seen.z },
        )
    }
}

/// Points round a circle.
pub(crate) fn circle(middle: Vec3, normal: Vec3, radius: f32) -> Vec<Vec3> {
    const STEPS: u8 = 48;
    let (a, b) = normal.any_orthonormal_pair();
    let turns = (0..STEPS)
        .map(|step| Vec2::from_angle(f32::from(step) / f32::from(STEPS) * std::f32::consts::TAU));
    turns.map(|turn| middle + (a * turn.x + b * turn.y) * radius).collect()
}
