//! The swarm as meshes, under a sun that casts shadows.

use mangle_core::prelude::*;
use mangle_render::Error;
use mangle_render::prelude::*;

use crate::in_mangle::{Run, Velocity, measure, note_ready};
use crate::{Report, swarm};

#[derive(Mangle)]
struct Bug(Transform3d, Velocity, Mesh, Material);

#[derive(Mangle)]
struct Eye(Transform3d, Camera3d);

#[derive(Mangle)]
struct Sun(Transform3d, DirectionalLight);

#[system]
fn fly(transform: &mut Transform3d, velocity: &mut Velocity, delta: Delta) {
    let mut position = transform.position.xy();
    swarm::fly(&mut position, velocity, delta.seconds());
    transform.position = position.extend(transform.position.z);
}

#[derive(Schema)]
#[mangle(types(Bug, Eye, Sun), systems(fly, note_ready), extra(Run), plugins(Render3dPlugin))]
struct Game;

/// Turned cubes, as large on the screen as the sprites are. With `mixes`, each has a colour of its
/// own, and every other is a plane.
pub(crate) fn meshes(count: usize, mixes: bool) -> Result<Report, Error> {
    let mut registry = Registry::<Game>::default();
    let (side, mut random) = (f32::from(swarm::SIDE), fastrand::Rng::with_seed(2));
    registry.extend(swarm::start(count).enumerate().map(|(index, (position, velocity))| {
        let turn = Quat::from_scaled_axis(vec3(random.f32(), random.f32(), random.f32()) * 3.0);
        let at = Transform3d::at(position.extend(0.0)).with_rotation(turn);
        let is_plane = mixes && index % 2 == 1;
        let mesh = if is_plane { Mesh::plane(Vec2::splat(side)) } else { Mesh::cube(side) };
        let color = Color::hex(if mixes { random.u32(..) } else { 0xff8050 });
        Bug(at, Velocity(velocity), mesh, color.into())
    }));
    // From here the view is as wide as the swarm.
    let distance = swarm::REACH.y / std::f32::consts::FRAC_PI_8.tan();
    registry.add(Eye(Transform3d::at(Vec3::Z * distance), Camera3d::default()));
    let sun = DirectionalLight::default().with_shadows(Shadows::default().with_distance(1000.0));
    registry.add(Sun(Transform3d::IDENTITY.looking_at(Vec3::NEG_ONE, Vec3::Y), sun));
    measure(registry)
}
