//! A game whose one type can be any of these things.

pub(super) use mangle_core::prelude::*;
pub(super) use mangle_render::*;
use serde::{Deserialize, Serialize};

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Thing {
    pub(super) transform: Transform3d,
    pub(super) terrain: Option<Terrain>,
    pub(super) water: Option<Water>,
    pub(super) text: Option<Text>,
    pub(super) billboard: Option<Billboard>,
    pub(super) mesh: Option<Mesh>,
    pub(super) material: Option<Material>,
    pub(super) camera: Option<Camera3d>,
    pub(super) ambient: Option<AmbientLight>,
    pub(super) sun: Option<DirectionalLight>,
    pub(super) sky: Option<Sky>,
}

#[derive(Mangle, Deserialize)]
struct Land {
    transform: Transform3d,
    terrain: Terrain,
}

#[derive(Mangle, Deserialize)]
struct Lake {
    transform: Transform3d,
    water: Water,
}

#[derive(Schema)]
#[mangle(types(Thing, Land, Lake), plugins(Render3dPlugin))]
pub(super) struct Stage;

pub(super) const SIDE: u32 = 96;

pub(super) fn at(position: Vec3) -> Thing {
    Thing { transform: Transform3d::at(position), ..Thing::default() }
}

/// It shows its colour whatever the light.
pub(super) fn plain(mesh: Mesh, color: Color, position: Vec3) -> Thing {
    Thing {
        mesh: Some(mesh),
        material: Some(Material::new(color).with_unlit(true)),
        ..at(position)
    }
}

pub(super) struct Set<'a> {
    pub(super) runner: Runner<'a, Stage>,
    pub(super) camera: Handle<Thing>,
}

impl<'a> Set<'a> {
    /// In even white light, so that a matt thing shows its own colour.
    pub(super) fn new(registry: &'a mut Registry<Stage>) -> Self {
        let camera = Camera3d::default().with_tone_mapping(ToneMapping::None);
        let camera = Some(camera.with_antialiasing(false).with_background(Color::BLACK));
        let ambient = Some(AmbientLight::new(Color::WHITE, 1.0));
        let camera = registry.add(Thing { camera, ambient, ..Thing::default() });
        let app = App::new("Test").size(SIDE, SIDE).headless();
        Self { runner: app.start(registry).unwrap(), camera }
    }

    pub(super) fn add(&mut self, thing: Thing) -> Handle<Thing> {
        self.runner.registry_mut().add(thing)
    }

    pub(super) fn change(&mut self, thing: Handle<Thing>, change: impl FnOnce(&mut Thing)) {
        self.runner.registry_mut().with_mut(thing, change).unwrap();
    }

    pub(super) fn look(&mut self, from: Vec3, to: Vec3) -> Image {
        let transform = Transform3d::at(from).looking_at(to, Vec3::Y);
        self.change(self.camera, |camera| camera.transform = transform);
        self.after(0.0)
    }

    pub(super) fn after(&mut self, seconds: f32) -> Image {
        self.runner.step(seconds).unwrap();
        self.runner.screenshot().unwrap()
    }

    pub(super) fn stats_of_a_frame(&mut self) -> FrameStats {
        self.runner.step(0.0).unwrap();
        self.canvas().stats()
    }

    pub(super) fn canvas(&mut self) -> &Canvas {
        self.runner.registry_mut().extra_of().unwrap()
    }

    /// The linear light in the pixel where a point of the world shows.
    pub(super) fn light_at(&mut self, picture: &Image, point: Vec3) -> Vec3 {
        let point = self.canvas().world_to_screen_3d(point).unwrap();
        let UVec2 { x, y } = (SIDE as f32 / 2.0 + vec2(point.x, -point.y)).as_uvec2();
        let [r, g, b, _] = picture.pixel(x, y).map(|byte| match f32::from(byte) / 255.0 {
            low @ ..0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        vec3(r, g, b)
    }
}

#[track_caller]
pub(super) fn assert_light(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.03), "found {found}, expected {expected}");
}
