//! Planar reflections: finds the nearest water, and builds the view that it reflects.

use std::cmp::Ordering;
use std::ops::Range;

use mangle_core::prelude::*;

use crate::d3::frame::{Frame3d, View3d, from_rows};

/// The plane of the nearest water that a view sees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaterPlane {
    /// The plane equation. Its dot product with a point is the distance on the camera's side.
    pub(crate) equation: Vec4,
    /// A point closer to the plane than this counts as lying in it.
    pub(crate) tolerance: f32,
    /// How far below the plane the reflection is clipped, since waves sample past the waterline.
    /// `None` if the plane doesn't reflect the scene.
    overlap: Option<f32>,
}

/// A view reflected in a water plane. Its x axis is flipped to preserve triangle winding, and its
/// near plane is the water's surface (an oblique projection), so shaders need no clip plane.
#[derive(Clone, Debug)]
pub(crate) struct Reflection {
    pub(crate) view: View3d,
    pub(crate) plane: WaterPlane,
}

impl WaterPlane {
    /// Which side of the plane a point is on: `Greater` for the camera's, and `Less` for the other.
    pub(crate) fn side(&self, point: Vec3A) -> Ordering {
        let height = self.equation.dot(point.extend(1.0));
        if height.abs() < self.tolerance { Ordering::Equal } else { height.total_cmp(&0.0) }
    }

    pub(crate) fn reflection(self, view: &View3d) -> Option<Reflection> {
        let (normal, offset) = (self.equation.xyz(), self.equation.w);
        let reflection = Mat4::from_cols(
            Vec3::X.reflect(normal).extend(0.0),
            Vec3::Y.reflect(normal).extend(0.0),
            Vec3::Z.reflect(normal).extend(0.0),
            (normal * (-2.0 * offset)).extend(1.0),
        );
        let world_to_view =
            Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * view.world_to_view * reflection;
        let view_to_world = world_to_view.inverse();
        let near = view_to_world.transpose() * (self.equation + Vec4::W * self.overlap?);

        // The far plane tilts with the near one, and must not cut off a corner of the view.
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| view.view_to_clip.row(row));
        let highest = [view.camera.near, view.camera.far].map(|depth| {
            let corner = (view.half_size(depth) * near.xy().signum()).extend(-depth).extend(1.0);
            near.dot(corner) / w.dot(corner)
        });
        let highest = Some(highest[0].max(highest[1])).filter(|&it| it > 0.0)?;
        let view = View3d {
            world_to_view,
            is_reflection: true,
            view_to_clip: Mat4::from_cols(x, y, near * (1.99 / highest) - w, w).transpose(),
            eye: reflection.transform_point3(view.eye),
            rotation: Quat::from_mat4(&view_to_world).normalize(),
            ..view.clone()
        };
        view.world_to_clip().is_finite().then_some(Reflection { view, plane: self })
    }
}

impl Frame3d {
    pub(crate) fn nearest_water(&self, draw_calls: Range<u32>, eye: Vec3) -> Option<WaterPlane> {
        let waters = draw_calls.filter_map(|call| {
            let call = &self.draw_calls[call as usize];
            let water = self.mesh_list.batches[call.batch as usize].surface.water.as_ref()?;
            Some(call.indices.clone().map(move |index| (water, index)))
        });
        let placed = waters.flatten().map(|(water, index)| {
            let instance = self.indices[index as usize];
            let aabb = self.mesh_list.aabb_of(instance);
            let gap = ((Vec3A::from(eye) - aabb.center).abs() - aabb.half).max(Vec3A::ZERO);
            (gap.length_squared(), water, instance)
        });
        let (_, water, instance) = placed.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let at = from_rows(&self.mesh_list.instances[instance as usize].rows);
        let across = at.z_axis.normalize().cross(at.x_axis.normalize());
        let up = Vec3::from(across * across.dot(at.y_axis).signum()).try_normalize()?;
        let equation = up.extend(-up.dot(at.translation.into()));
        let is_above = equation.dot(eye.extend(1.0)) > 0.0;
        Some(WaterPlane {
            equation: if is_above { equation } else { -equation },
            tolerance: 0.01 + 1e-5 * equation.w.abs(),
            overlap: (water.mirrors && is_above)
                .then_some(0.5 * water.wavelength * water.steepness),
        })
    }
}
