//! The types of a scene's objects. Each field may be left out.

use mangle_core::prelude::*;
use mangle_render::effects::{Bloom, ColorGrade, Crt, Vignette};
use mangle_render::prelude::*;
use serde::Deserialize;

use crate::materials::{Mirror, Mismatched, Misspelt, Paint, Shift, Unportable};

/// Anything in 2D.
#[derive(Mangle, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Thing {
    transform: Transform2d,
    sprite: Option<Sprite>,
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    nine_slice: Option<NineSlice>,
    polygon: Option<Polygon>,
    mesh: Option<Mesh2d>,
    emitter: Option<Emitter2d>,

    on_screen: Option<OnScreen>,
    layers: Option<Layers>,
    flash: Option<Flash>,
    clip: Option<ClipRect>,
    paint: Option<Paint>,
    unportable: Option<Unportable>,
    mismatched: Option<Mismatched>,

    light: Option<Light2d>,
    ambient: Option<AmbientLight2d>,
    occluder: Option<Occluder>,
    normal_map: Option<NormalMap>,
    unlit: Option<Unlit>,

    camera: Option<Camera2d>,
    target: Option<CameraTarget>,
    whole_screen: Option<WholeScreen>,
    bloom: Option<Bloom>,
    vignette: Option<Vignette>,
    grade: Option<ColorGrade>,
    crt: Option<Crt>,
    mirror: Option<Mirror>,
}

/// Anything in 3D.
#[derive(Mangle, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Solid {
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    lod: Option<Lod>,
    emitter: Option<Emitter3d>,

    layers: Option<Layers>,
    paint: Option<Paint>,
    shift: Option<Shift>,
    misspelt: Option<Misspelt>,

    sun: Option<DirectionalLight>,
    lamp: Option<PointLight>,
    spot: Option<SpotLight>,
    environment: Option<Environment>,
    fog: Option<Fog>,

    camera: Option<Camera3d>,
    target: Option<CameraTarget>,
    bloom: Option<Bloom>,
    vignette: Option<Vignette>,
    grade: Option<ColorGrade>,
    crt: Option<Crt>,
    mirror: Option<Mirror>,
}

/// Sets the window's scaling, which outlasts the scene.
#[derive(Mangle, Deserialize)]
#[mangle(leaf)]
pub(crate) struct Screen {
    pub(crate) scaling: Scaling,
}
