//! Pushing bodies, and asking what is where. Collisions are events like any other.

use mangle_core::prelude::*;
use mangle_physics::QueryFilter;
use serde::Serialize;

use crate::function::Registered;
use crate::{ScriptCall, ScriptPlugin};

#[derive(Serialize)]
struct Hit<Vector> {
    row: AnyHandle,
    tag: u32,
    point: Vector,
    normal: Vector,
    distance: f32,
}

macro_rules! functions {
    ($world:ident, $physics:ident, $body:ident, $shape:ident, $vector:ty, $spin:ty) => {{
        use mangle_physics::{$body, $physics, $shape};

        fn body<'a>(
            call: &'a mut ScriptCall,
            row: AnyHandle,
        ) -> Result<&'a mut $body, &'static str> {
            call.world.find::<&mut $body>(row).ok_or("the row has no body")
        }

        /// A script's own row is never found.
        fn ask<T>(call: &ScriptCall, query: impl FnOnce(&$physics, QueryFilter) -> T) -> T {
            let physics = call.world.extra_of().expect("it was there when this was registered");
            query(physics, QueryFilter::default().excluding(call.row))
        }

        let ray =
            |call: &mut ScriptCall, from: $vector, direction: $vector, reach: f32, layers: u32| {
                let hit = ask(call, |physics, filter| {
                    physics.cast_ray(from, direction, reach, filter.with_layers(layers))
                });
                hit.map(|it| Hit {
                    row: it.row,
                    tag: it.tag,
                    point: it.point,
                    normal: it.normal,
                    distance: it.distance,
                })
            };
        type Row = AnyHandle;
        let all = [
            Registered::new("apply_force", |call: &mut ScriptCall, row: Row, force: $vector| {
                body(call, row).map(|body| body.apply_force(force))
            }),
            Registered::new(
                "apply_impulse",
                |call: &mut ScriptCall, row: Row, impulse: $vector| {
                    body(call, row).map(|body| body.apply_impulse(impulse))
                },
            ),
            Registered::new("apply_torque", |call: &mut ScriptCall, row: Row, torque: $spin| {
                body(call, row).map(|body| body.apply_torque(torque))
            }),
            Registered::new(
                "apply_angular_impulse",
                |call: &mut ScriptCall, row: Row, by: $spin| {
                    body(call, row).map(|body| body.apply_angular_impulse(by))
                },
            ),
            Registered::new(
                "apply_force_at",
                |call: &mut ScriptCall, row: Row, force: $vector, point: $vector| {
                    body(call, row).map(|body| body.apply_force_at(force, point))
                },
            ),
            Registered::new(
                "apply_impulse_at",
                |call: &mut ScriptCall, row: Row, impulse: $vector, point: $vector| {
                    body(call, row).map(|body| body.apply_impulse_at(impulse, point))
                },
            ),
            Registered::new("cast_ray", ray),
            Registered::new(
                "cast_ray",
                move |call: &mut ScriptCall, from: $vector, direction: $vector, reach: f32| {
                    ray(call, from, direction, reach, u32::MAX)
                },
            ),
            Registered::new("rows_at", |call: &mut ScriptCall, point: $vector| {
                ask(call, |physics, filter| physics.rows_at(point, filter))
            }),
            Registered::new("rows_near", |call: &mut ScriptCall, point: $vector, radius: f32| {
                ask(call, |physics, filter| {
                    physics.rows_in(&$shape::Ball { radius }, point, filter)
                })
            }),
        ];
        $world.extra_of::<$physics>().map(|_| all).into_iter().flatten()
    }};
}

/// For the physics that the game has. If it has both, the later ones take the names.
pub(super) fn functions(world: &World<ScriptPlugin>) -> Vec<Registered> {
    let mut all = Vec::new();
    #[cfg(feature = "physics-3d")]
    all.extend(functions!(world, Physics3d, Body3d, Shape3d, Vec3, Vec3));
    #[cfg(feature = "physics-2d")]
    all.extend(functions!(world, Physics2d, Body2d, Shape2d, Vec2, f32));
    all
}
