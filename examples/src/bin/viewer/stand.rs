//! The ground, the light and the camera. The model is scaled to suit them, so that an ant and a
//! city are shown equally well.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

use crate::Viewer;

/// The diagonal of the box around the model, once it is scaled.
const SIZE: f32 = 2.0;

#[derive(Mangle)]
pub(crate) struct Exhibit(Transform3d, Model, Animator);

/// Its bounds are what it frames.
#[derive(Mangle)]
pub(crate) struct Eye(Transform3d, Camera3d, OrbitCamera, Bounds3d);

#[derive(Mangle)]
pub(crate) struct Ground(Transform3d, Mesh, Material);

#[derive(Mangle)]
pub(crate) struct Sun(Transform3d, DirectionalLight, Sky);

pub(crate) fn set_up(
    registry: &mut Registry<Viewer>,
    model: Model,
    animator: Animator,
    bounds: Bounds3d,
) {
    registry.add(Exhibit(Transform3d::IDENTITY, model, animator));

    let mut shown = bounds.placed(on_stand(bounds).local());
    // Leaves room for the status line.
    shown.min.y -= SIZE / 7.0;
    let orbit =
        OrbitCamera::default().with_yaw(0.75).with_pitch(-0.4).with_max_distance(20.0 * SIZE);
    let camera = Camera3d::perspective(0.6).with_near(SIZE / 100.0).with_far(100.0 * SIZE);
    registry.add(Eye(Transform3d::IDENTITY, camera, orbit.framing(shown), shown));

    // A plane has no back, so the model can be seen from below. It is a little low, for flat models.
    let floor = Material::new(Color::hex(0x59616d)).with_roughness(1.0).with_casts_shadow(false);
    let below = Transform3d::at(Vec3::NEG_Y * SIZE / 1000.0);
    registry.add(Ground(below, Mesh::plane(Vec2::splat(100.0 * SIZE)), floor));

    let shadows = Shadows::default().with_distance(8.0 * SIZE).with_resolution(2048);
    let light = DirectionalLight::new(Color::hex(0xfff4e4), 1.1).with_shadows(shadows);
    let sky = Sky::new(Color::hex(0x7fa3d0), Color::hex(0xc9d6e2), Color::hex(0x8d949c))
        .with_intensity(0.7);
    registry.add(Sun(
        Transform3d::IDENTITY.looking_at(vec3(-1.0, -1.3, -0.4), Vec3::Y),
        light,
        sky,
    ));
}

/// Gives something with these bounds the right size, and stands it at the origin.
fn on_stand(bounds: Bounds3d) -> Transform3d {
    let diagonal = bounds.size().as_dvec3().length() as f32;
    let scale = if diagonal.is_normal() { SIZE / diagonal } else { 1.0 };
    let foot = bounds.center().with_y(bounds.min.y);
    Transform3d::at(-foot * scale).with_scale(Vec3::splat(scale))
}

/// In every frame, since the file may have been saved again.
#[system]
pub(crate) fn fit_to_stand(model: &Model, transform: &mut Transform3d, #[extra] assets: &Assets) {
    if let Some(gltf) = assets.get(&model.file) {
        *transform = on_stand(gltf.bounds());
    }
}

#[system]
pub(crate) fn frame_again(orbit: &mut OrbitCamera, shown: &Bounds3d, #[extra] keys: &Keys) {
    if keys.just_pressed(Key::F) {
        orbit.frame(*shown);
    }
}
