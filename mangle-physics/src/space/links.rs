//! The systems that join 3D physics to the renderer's fields.

use mangle_core::prelude::*;
use mangle_transform::obstacles::{Obstacles, Probe, Sweep};

use crate::{Physics3d, QueryFilter, Shape3d};

/// As a plugin of the physics, it updates shapes just before each step.
#[derive(Schema)]
#[mangle(extra(Obstacles), systems(offer_probe))]
#[cfg_attr(feature = "terrain", mangle(systems(super::terrain::follow_terrain)))]
#[cfg_attr(
    feature = "models",
    mangle(systems(super::model::follow_model, super::model::follow_mesh))
)]
pub(super) struct ShapesPlugin;

#[system(stage = PreRender)]
fn offer_probe<R: Schema>(#[extra] obstacles: &mut Obstacles, _: Context<R>) {
    obstacles.0 = Some(const { &Probe::<R>(probe) });
}

fn probe<R: Schema>(world: &World<'_, R>, sweep: Sweep) -> Option<f32> {
    let Sweep { from, direction, reach, radius, layers, excluded } = sweep;
    let filter =
        QueryFilter { layers, only_scenery: true, ..QueryFilter::default().excluding(excluded) };
    let physics = world.extra_of::<Physics3d>()?;
    let hit = match radius > 0.0 {
        true => physics.cast_shape(&Shape3d::Ball { radius }, from, direction, reach, filter),
        false => physics.cast_ray(from, direction, reach, filter),
    };
    hit.map(|hit| hit.distance)
}
