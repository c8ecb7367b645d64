//! The handles that move, rotate and scale, and what dragging one means.

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use mangle_core::prelude::*;

use super::lens::{Lens, circle};
use super::motion::{Motion, Pose};
use super::toolbar::{Snapping, Tool};
use crate::host::from_pos;

/// In points.
const ARM: f32 = 72.0;
const REACH: f32 = 7.0;
const MIDDLE: f32 = 6.0;

const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(0xf2, 0x55, 0x5a),
    Color32::from_rgb(0x7d, 0xd9, 0x56),
    Color32::from_rgb(0x52, 0x9b, 0xff),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Along(usize),
    /// In the plane that lies across an axis.
    Across(usize),
    Around(usize),
    Stretch(usize),
    Swell,
}

#[derive(Clone, Copy)]
pub(super) struct Gizmo {
    pub(super) middle: Vec3,
    /// The world's to move and to turn, and the row's own to scale.
    axes: Quat,
    tool: Tool,
}

impl Gizmo {
    pub(super) fn new(pose: &Pose, tool: Tool) -> Self {
        Self {
            middle: pose.position(),
            axes: if tool == Tool::Scale { pose.rotation() } else { Quat::IDENTITY },
            tool,
        }
    }

    fn axis(&self, axis: usize) -> Vec3 {
        self.axes * Vec3::AXES[axis]
    }

    /// Each with its line in the viewport. One that is seen end on can't be dragged, so it is left out.
    fn grips(&self, lens: &Lens) -> Vec<(Grip, Vec<Pos2>)> {
        let (arm, sight) = (ARM * lens.unit(self.middle), self.sight(lens));
        let mut grips = Vec::new();
        for axis in 0..3 {
            let [own, a, b] = [0, 1, 2].map(|step| self.axis((axis + step) % 3) * arm);
            let facing = self.axis(axis).dot(sight).abs();
            let stick = vec![self.middle + own * 0.2, self.middle + own];
            let square = [(1.0, 1.0), (2.0, 1.0), (2.0, 2.0), (1.0, 2.0), (1.0, 1.0)];
            let square = square.map(|(x, y)| self.middle + (a * x + b * y) * 0.2);
            match self.tool {
                Tool::Move => {
                    grips.extend((facing < 0.98).then_some((Grip::Along(axis), stick)));
                    grips.extend(
                        (facing > 0.15 && !lens.is_flat)
                            .then_some((Grip::Across(axis), square.into())),
                    );
                }
                Tool::Rotate if !lens.is_flat || axis == 2 => {
                    let mut ring = circle(self.middle, self.axis(axis), arm);
                    ring.push(ring[0]);
                    grips.push((Grip::Around(axis), ring));
                }
                Tool::Rotate => {}
                Tool::Scale => {
                    grips.extend((facing < 0.98).then_some((Grip::Stretch(axis), stick)))
                }
            }
        }
        let middle = if self.tool == Tool::Scale { Grip::Swell } else { Grip::freely(lens) };
        grips.extend((self.tool != Tool::Rotate).then_some((middle, vec![self.middle; 2])));
        let project = |line: Vec<Vec3>| {
            line.into_iter().map(|point| lens.project(point)).collect::<Option<_>>()
        };
        grips.into_iter().filter_map(|(grip, line)| Some((grip, project(line)?))).collect()
    }

    fn sight(&self, lens: &Lens) -> Vec3 {
        if lens.is_flat {
            lens.forward()
        } else {
            (self.middle - lens.eye).normalize_or(lens.forward())
        }
    }

    pub(super) fn grip_at(&self, lens: &Lens, at: Pos2) -> Option<Grip> {
        let distance = |line: &[Pos2]| {
            line.windows(2).map(|it| distance_to(it[0], it[1], at)).fold(f32::MAX, f32::min)
        };
        let near = self.grips(lens).into_iter().map(|(grip, line)| (grip, distance(&line)));
        near.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    pub(super) fn paint(&self, painter: &Painter, lens: &Lens, lit: Option<Grip>) {
        for (grip, line) in self.grips(lens) {
            let (start, end) = (line[0], line[line.len() - 1]);
            let is_middle = line.len() == 2 && start == end;
            let color = match grip {
                _ if lit == Some(grip) => Color32::from_rgb(0xff, 0xe0, 0x66),
                Grip::Along(axis)
                | Grip::Across(axis)
                | Grip::Around(axis)
                | Grip::Stretch(axis)
                    if !is_middle =>
                {
                    AXIS_COLORS[axis]
                }
                _ => Color32::WHITE,
            };
            painter.line(line.clone(), Stroke::new(4.0, Color32::from_black_alpha(110)));
            painter.line(line, Stroke::new(2.0, color));
            let along = (end - start).normalized();
            match grip {
                _ if is_middle => {
                    painter.circle(end, MIDDLE, Color32::from_black_alpha(90), (1.5, color))
                }
                Grip::Along(_) => {
                    let tip = vec![
                        end + along * 7.0,
                        end - along * 6.0 + along.rot90() * 5.0,
                        end - along * 6.0 - along.rot90() * 5.0,
                    ];
                    painter.add(Shape::convex_polygon(tip, color, Stroke::NONE))
                }
                Grip::Stretch(_) => painter.rect_filled(
                    egui::Rect::from_center_size(end, egui::Vec2::splat(9.0)),
                    1.0,
                    color,
                ),
                _ => continue,
            };
        }
    }

    /// What it means to have dragged a grip from one place to another.
    pub(super) fn motion(
        &self,
        lens: &Lens,
        grip: Grip,
        [from, to]: [Pos2; 2],
        snapping: Option<Snapping>,
    ) -> Option<Motion> {
        let middle = lens.project(self.middle)?;
        let snap = |number: f32, step: fn(Snapping) -> f32| {
            snapping.map(step).map_or(number, |it| (number / it).round() * it)
        };
        let slide = |normal: Vec3, moving: Vec3| {
            let shift = lens.on_plane(to, self.middle, normal)?
                - lens.on_plane(from, self.middle, normal)?;
            let goal = (self.middle + shift).map(|it| snap(it, |snapping| snapping.distance));
            Some(Motion::Move((goal - self.middle) * moving))
        };
        let factor = |growth: f32| snap(growth, |it| it.scale).max(0.01);
        match grip {
            Grip::Along(axis) => slide(
                self.sight(lens).reject_from(self.axis(axis)).try_normalize()?,
                Vec3::AXES[axis],
            ),
            Grip::Across(axis) => slide(self.axis(axis), Vec3::ONE - Vec3::AXES[axis]),
            Grip::Around(axis) => {
                let [from, to] = [from, to].map(|at| from_pos(at) - from_pos(middle));
                let angle = from.try_normalize()?.angle_to(to.try_normalize()?)
                    * self.axis(axis).dot(self.sight(lens)).signum();
                let angle = snap(angle.to_degrees(), |it| it.degrees).to_radians();
                Some(Motion::Turn { pivot: self.middle, axis: self.axis(axis), angle })
            }
            Grip::Stretch(axis) => {
                let growth =
                    (to - middle).dot(from - middle) / (from - middle).length_sq().max(1.0);
                Some(Motion::Scale(Vec3::ONE + Vec3::AXES[axis] * (factor(growth) - 1.0)))
            }
            Grip::Swell => Some(Motion::Scale(Vec3::splat(factor(
                (((to - from).x - (to - from).y) / 150.0).exp(),
            )))),
        }
    }
}

impl Grip {
    /// In the plane, or over the ground.
    pub(super) fn freely(lens: &Lens) -> Self {
        Self::Across(if lens.is_flat { 2 } else { 1 })
    }
}

fn distance_to(from: Pos2, to: Pos2, point: Pos2) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(f32::EPSILON);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
