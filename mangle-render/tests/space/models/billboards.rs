//! `Billboard` beside each kind of thing that is drawn in 3D, models among them.

use super::*;

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform3d,
    billboard: Option<Billboard>,
    model: Option<Model>,
    mesh: Option<Mesh>,
    terrain: Option<Terrain>,
    water: Option<Water>,
    sun: Option<DirectionalLight>,
}

#[derive(Schema)]
#[mangle(types(Thing, Eye), plugins(Render3dPlugin))]
struct Boards;

const SIDE: u32 = 64;
const BACKGROUND: [u8; 4] = [255, 0, 255, 255];

/// A picture four metres wide, and the thing's point at its upper right, in the camera's axes.
fn look(thing: Thing, from: Vec3) -> (Image, Option<Vec3>) {
    let (folder, mut registry) = (Folder::new(square().glb()), Registry::<Boards>::default());
    folder.serve(registry.extra_of().unwrap());
    let camera = Camera3d::orthographic(4.0).with_tone_mapping(ToneMapping::None);
    let camera = camera.with_antialiasing(false).with_background(Color::hex(0xff00ff));
    let eye = Transform3d::at(from).looking_at(Vec3::ZERO, Vec3::Y);
    registry.add(Eye(eye, camera));
    let row = AnyHandle::from(registry.add(thing));
    let mut runner = App::new("Test").size(SIDE, SIDE).headless().start(&mut registry).unwrap();
    runner.step(0.0).unwrap();
    let picture = runner.screenshot().unwrap();
    let canvas = runner.registry().extra_of::<Canvas>().unwrap();
    let pick = canvas.pick(canvas.screen_to_ray(vec2(12.0, 8.0)).unwrap());
    let seen =
        pick.filter(|pick| pick.row == Some(row)).map(|pick| eye.rotation.inverse() * pick.point);
    (picture, seen)
}

#[test]
fn every_kind_faces_the_camera_and_is_picked_there() {
    const SIZE: Vec2 = Vec2::splat(2.0);
    let kinds: [fn() -> Thing; 4] = [
        || Thing { model: Some(Model::new(FILE)), ..Thing::default() },
        || Thing { mesh: Some(Mesh::plane(SIZE)), ..Thing::default() },
        || Thing { terrain: Terrain::flat(SIZE, UVec2::splat(3)).ok(), ..Thing::default() },
        || Thing { water: Some(Water::new(SIZE)), ..Thing::default() },
    ];
    for (kind, make) in kinds.into_iter().enumerate() {
        for from in [Vec3::X * 9.0, Vec3::NEG_Z * 9.0, vec3(3.0, 7.0, -4.0)] {
            let (picture, seen) = look(Thing { billboard: Some(Billboard), ..make() }, from);
            let covered = picture.pixels().iter().filter(|&&pixel| pixel != BACKGROUND).count();
            assert_eq!(covered, 32 * 32, "kind {kind} from {from}");
            let is_right = seen.is_some_and(|it| it.abs_diff_eq(vec3(0.75, 0.5, 0.0), 1e-3));
            assert!(is_right, "kind {kind} from {from} is picked at {seen:?}");
        }
        assert_eq!(look(make(), Vec3::X * 9.0).1, None, "kind {kind} is seen from its side");
    }
}

#[test]
fn a_light_beside_a_billboard_keeps_its_direction() {
    let lit = |billboard| {
        let (mesh, sun) = (Some(Mesh::sphere(1.5)), Some(DirectionalLight::default()));
        let picture = look(Thing { billboard, mesh, sun, ..Thing::default() }, Vec3::X * 9.0).0;
        [16, 48].map(|x| picture.pixel(x, SIDE / 2)[1])
    };
    let ([near, far], [turned_near, turned_far]) = (lit(None), lit(Some(Billboard)));
    assert!(near > far + 50, "a mesh with no material is drawn, and lit from +z");
    assert!(near.abs_diff(turned_near) < 5 && far.abs_diff(turned_far) < 5);
}
