//! 3D in scenes and saves. These forms are promised for good.

use mangle_core::{FileError, Scene};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Thing {
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    camera: Option<Camera3d>,
    orbit: Option<OrbitCamera>,
    follow: Option<FollowCamera>,
    sun: Option<DirectionalLight>,
    lamp: Option<PointLight>,
    ambient: Option<AmbientLight>,
    sky: Option<Sky>,
    lod: Option<Lod>,
    fog: Option<Fog>,
    environment: Option<Environment>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(Render3dPlugin))]
struct Game;

fn load(objects: &str) -> Result<Registry<Game>, FileError> {
    let scene = Scene::parse("a.ron", &format!("(version: 1, objects: [{objects}])"))?;
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("crate.png", image(&[[RED]]));
    registry.load_scene(&scene).map(|_| registry)
}

fn from_the_manual() -> Registry<Game> {
    let page = include_str!("../../../docs/3d.md");
    load(page.split_once("```ron").unwrap().1.split_once("```").unwrap().0).unwrap()
}

#[test]
fn omitted_fields_have_their_defaults() {
    let fields = "material: (), camera: (), orbit: (), follow: (), sun: (shadows: ()), lamp: (), \
                  ambient: (), sky: ()";
    let game = load(&format!("Thing({fields})")).unwrap();
    let sun = DirectionalLight::default().with_shadows(Shadows::default());
    assert!(game.iter::<&DirectionalLight>().eq([&sun]));
    assert!(game.iter::<(&Material, &Camera3d, &OrbitCamera)>().eq([(
        &Material::default(),
        &Camera3d::default(),
        &OrbitCamera::default()
    )]));
}

#[test]
fn the_manuals_scene_means_what_it_says() {
    let mut game = from_the_manual();
    let camera = game.iter::<&Camera3d>().next().unwrap();
    assert_eq!(camera.projection, Projection::Perspective { fov: 60_f32.to_radians() });
    let boxed = Material::default().with_color_map("crate.png").with_tiling(Vec2::splat(2.0));
    assert!(game.iter::<&Material>().any(|material| *material == boxed));
    game.process(STEP).unwrap();
    let canvas = game.extra_of::<Canvas>().unwrap();
    let pick = canvas.pick(canvas.screen_to_ray(Vec2::ZERO).unwrap()).unwrap();
    assert_eq!(game.peek::<&Mesh>(pick.row.unwrap()), Some(&Mesh::cube(1.0)));
}

#[test]
fn a_save_comes_back_through_text_and_plays_on_alike() {
    let (mut first, mut second) = (from_the_manual(), from_the_manual());
    let play = |game: &mut Registry<Game>| {
        game.each::<(&mut Transform3d, &Mesh)>(|(transform, _)| transform.position.x += 1.0);
        game.process(STEP).unwrap();
        game.save().unwrap()
    };
    play(&mut first);
    let text = ron::to_string(&play(&mut first)).unwrap();
    second.load(&ron::from_str(&text).unwrap()).unwrap();
    assert_eq!(play(&mut second), play(&mut first));
    assert!(first.iter::<&Material>().eq(second.iter::<&Material>()));
    assert!(first.iter::<&Camera3d>().eq(second.iter::<&Camera3d>()));
    assert!(first.snapshot().is_ok());
}

#[test]
fn a_bad_value_is_refused_at_its_line() {
    for (fields, cause) in [
        ("mesh: Spere(radius: 1)", "`Sphere`"),
        ("mesh: Cone(radius: 1)", "height"),
        ("material: (roughnes: 1)", "`roughness`"),
        ("material: (maps: (colour: \"a.png\"))", "`color`"),
        ("camera: (projection: Perspective(fov: Degree(60)))", "`Degrees`"),
    ] {
        let error = load(&format!("Thing(\n{fields})")).map(drop).unwrap_err();
        assert!(error.line() == Some(2) && error.message().contains(cause), "{error}");
    }
}
