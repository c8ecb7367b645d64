//! `Layers`, which choose what each 3D camera sees.

use super::*;

#[derive(Mangle, Default)]
struct Prop {
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    terrain: Option<Terrain>,
    water: Option<Water>,
    layers: Option<Layers>,
    parts: Vec<Prop>,
}

#[derive(Schema)]
#[mangle(types(Prop, Thing, Eye, Sun), plugins(Render3dPlugin))]
struct Game;

const MAP: Layers = Layers::only(1);

fn on(layers: Option<Layers>, Thing(transform, mesh, material): Thing) -> Prop {
    Prop { transform, mesh: Some(mesh), material: Some(material), layers, ..Prop::default() }
}

fn seeing(layers: Layers) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.add(Eye(front_eye().0, front_camera().with_layers(layers)));
    registry
}

#[test]
fn a_camera_shows_its_layers_which_parts_and_children_inherit() {
    for (layers, expected) in [
        (front_camera().layers, [true, false, false, false, true]),
        (MAP, [false, true, true, true, false]),
        (Layers::ALL, [true; 5]),
    ] {
        let mut registry = seeing(layers);
        let red = |index| strip(index, unlit(RED));
        registry.add(on(None, red(0)));
        registry.add(on(Some(MAP), red(1)));
        let parts = vec![on(None, red(2)), on(Some(Layers::only(0)), red(4))];
        let parent = registry.add(Prop { layers: Some(MAP), parts, ..Prop::default() });
        let child = registry.add(red(3));
        registry.set_parent(child, parent).unwrap();
        let picture = render(&mut registry);
        assert_eq!([0, 1, 2, 3, 4].map(|index| in_strip(&picture, index) == RED), expected);
    }
}

#[test]
fn terrain_and_water_have_layers() {
    for (layers, meshes) in [(Layers::default(), 0), (MAP, 2)] {
        let mut registry = seeing(layers);
        let terrain = Some(Terrain::flat(Vec2::splat(20.0), UVec2::splat(3)).unwrap());
        registry.add(Prop {
            terrain,
            water: Some(Water::default()),
            layers: Some(MAP),
            ..Prop::default()
        });
        let runner = &mut start(&mut registry);
        frame(runner);
        assert_eq!(canvas(runner).stats().meshes, meshes);
    }
}

#[test]
fn only_what_a_camera_sees_casts_shadows_in_its_picture() {
    for (layers, is_dark) in [(Layers::default(), false), (Layers::ALL, true)] {
        let mut registry = seeing(layers);
        let shadows = Shadows::default().with_distance(120.0).with_resolution(256);
        registry.add(sun(vec3(1.0, 0.0, 1.0), DirectionalLight::default().with_shadows(shadows)));
        registry.add(wall(matt(WHITE)));
        registry.add(on(Some(MAP), card(Vec3::Z * 16.0, Vec2::splat(8.0), unlit(RED))));
        assert_eq!(render(&mut registry).at(-16.0, 0.0) == BLACK, is_dark);
    }
}
