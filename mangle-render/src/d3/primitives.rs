//! The geometry of the built-in shapes. Each fits the unit cube centred on the origin.

use std::f32::consts::{PI, TAU};

use mangle_core::prelude::*;

use super::bounds::Bounds3d;
use super::geometry::Geometry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Plane,
}

/// The number of segments around a round shape.
const SIDES: u32 = 32;

impl Primitive {
    pub(super) const COUNT: usize = 5;

    pub(super) fn geometry(self, size: Vec3) -> Geometry {
        let mut shape = Geometry::default();
        match self {
            Self::Cube => {
                for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
                    add_square(&mut shape, normal / 2.0, normal, Vec3::Y);
                }
                add_square(&mut shape, Vec3::Y / 2.0, Vec3::Y, Vec3::NEG_Z);
                add_square(&mut shape, Vec3::NEG_Y / 2.0, Vec3::NEG_Y, Vec3::Z);
            }
            Self::Plane => add_square(&mut shape, Vec3::ZERO, Vec3::Y, Vec3::NEG_Z),
            Self::Sphere => add_revolved(&mut shape, SIDES / 2, |down| {
                // In floating point `sin(π)` isn't zero, but each pole must be a single point.
                let normal = vec2((down.min(1.0 - down) * PI).sin(), (down * PI).cos());
                (normal / 2.0, normal)
            }),
            Self::Cylinder => {
                add_revolved(&mut shape, 1, |down| (vec2(0.5, 0.5 - down), Vec2::X));
                add_cap(&mut shape, 1.0);
                add_cap(&mut shape, -1.0);
            }
            Self::Cone => {
                // With a single band, flat facets would be visible all the way down from the tip.
                add_revolved(&mut shape, 4, |down| {
                    (vec2(down * down / 2.0, 0.5 - down * down), vec2(2.0, 1.0))
                });
                shape.uvs.iter_mut().for_each(|uv| uv.y *= uv.y);
                add_cap(&mut shape, -1.0);
            }
        }
        let size = if size.is_finite() { size } else { Vec3::ZERO };
        shape.positions.iter_mut().for_each(|position| *position *= size);
        shape.normals.iter_mut().for_each(|it| *it = (*it / size).normalize_or(it.normalize()));
        if size.element_product() < 0.0 {
            shape.triangles.iter_mut().for_each(|corners| corners.reverse());
        }
        shape.bounds = Bounds3d::of_points(shape.positions.iter().copied()).unwrap_or_default();
        shape
    }
}

/// Adds a grid of quads, given the position and normal at each uv. Seen from the front, u runs
/// right and v runs down. Degenerate triangles are skipped.
fn add_grid(shape: &mut Geometry, cells: UVec2, vertex: impl Fn(Vec2) -> (Vec3, Vec3)) {
    let first = shape.positions.len() as u32;
    let each =
        |count: UVec2| (0..count.y).flat_map(move |y| (0..count.x).map(move |x| uvec2(x, y)));
    for corner in each(cells + 1) {
        let uv = corner.as_vec2() / cells.as_vec2();
        let (position, normal) = vertex(uv);
        shape.positions.push(position);
        shape.normals.push(normal);
        shape.uvs.push(uv);
    }
    for cell in each(cells) {
        let top = first + cell.y * (cells.x + 1) + cell.x;
        let bottom = top + cells.x + 1;
        for corners in [[top, bottom, bottom + 1], [top, bottom + 1, top + 1]] {
            let [a, b, c] = corners.map(|corner| shape.positions[corner as usize]);
            shape.triangles.extend((a != b && b != c && c != a).then_some(corners));
        }
    }
}

fn add_square(shape: &mut Geometry, center: Vec3, normal: Vec3, up: Vec3) {
    let right = up.cross(normal);
    add_grid(shape, UVec2::ONE, |uv| (center + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
}

/// Revolves a profile about y, with the seam at −z. For a parameter from 0 to 1, `outline` returns
/// a point and its normal, each as `(outward, up)`.
fn add_revolved(shape: &mut Geometry, bands: u32, outline: impl Fn(f32) -> (Vec2, Vec2)) {
    add_grid(shape, uvec2(SIDES, bands), |uv| {
        let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
        let turn = |it: Vec2| vec3(-sin * it.x, it.y, -cos * it.x);
        let (point, normal) = outline(uv.y);
        (turn(point), turn(normal))
    });
}

/// Adds a disc at the top if `side` is 1, or at the bottom if it is −1.
fn add_cap(shape: &mut Geometry, side: f32) {
    let first = shape.positions.len();
    let radius = |down: f32| if side > 0.0 { down / 2.0 } else { 0.5 - down / 2.0 };
    add_revolved(shape, 1, |down| (vec2(radius(down), side / 2.0), vec2(0.0, side)));
    for (uv, position) in shape.uvs.iter_mut().zip(&shape.positions).skip(first) {
        *uv = vec2(position.x, position.z * side) + 0.5;
    }
}
