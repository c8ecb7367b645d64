//! A game with one type for each kind of row that most tests need.
#![allow(dead_code, reason = "each test uses a part")]

pub(crate) use crate::support::*;

#[derive(Mangle)]
pub(crate) struct Thing(pub(crate) Transform3d, pub(crate) Mesh, pub(crate) Material);

#[derive(Mangle)]
pub(crate) struct Eye(pub(crate) Transform3d, pub(crate) Camera3d);

#[derive(Mangle)]
pub(crate) struct Sun(pub(crate) Transform3d, pub(crate) DirectionalLight);

#[derive(Mangle)]
pub(crate) struct Lamp(pub(crate) Transform3d, pub(crate) PointLight);

#[derive(Mangle)]
pub(crate) struct Torch(pub(crate) Transform3d, pub(crate) SpotLight);

#[derive(Mangle)]
pub(crate) struct Glow(pub(crate) AmbientLight);

#[derive(Mangle)]
pub(crate) struct Outdoors(pub(crate) Sky);

#[derive(Mangle)]
pub(crate) struct Around(pub(crate) Environment);

#[derive(Mangle)]
pub(crate) struct Mist(pub(crate) Fog);

#[derive(Mangle)]
pub(crate) struct Pond(pub(crate) Transform3d, pub(crate) Water);

#[derive(Schema)]
#[mangle(types(Thing, Eye, Sun, Lamp, Torch, Glow, Outdoors, Around, Mist, Pond))]
#[mangle(plugins(Render3dPlugin))]
pub(crate) struct Space;

/// Keeps colours and edges exact, and shows `height` metres.
pub(crate) fn exact_camera(height: f32) -> Camera3d {
    Camera3d::orthographic(height).with_tone_mapping(ToneMapping::None).with_antialiasing(false)
}

/// Looks along −z from z = 100, at one pixel a metre: `image.at(x, y)` is what lies at x and y.
pub(crate) fn front_eye() -> Eye {
    Eye(Transform3d::at(Vec3::Z * 100.0), exact_camera(SIDE as f32))
}

/// A game that has only a [`front_eye`].
pub(crate) fn space() -> Registry<Space> {
    let mut registry = Registry::<Space>::default();
    registry.add(front_eye());
    registry
}

pub(crate) fn unlit(pixel: Pixel) -> Material {
    Material::new(color(pixel)).with_unlit(true)
}

/// The picture of one frame.
pub(crate) fn render<R: Schema>(registry: &mut Registry<R>) -> Image {
    frame(&mut start(registry))
}

/// Runs a frame with no driver.
pub(crate) fn collect<R: Schema>(registry: &mut Registry<R>) -> &Canvas {
    registry.process(STEP).unwrap();
    registry.extra_of().unwrap()
}
