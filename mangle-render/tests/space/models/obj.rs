//! OBJ files and their MTL materials.

use super::*;

const MODEL: Asset<Gltf> = Asset::new("model.obj");

/// A square from -1 to 1, as one polygon.
pub(super) const SQUARE: &str = "# caf\u{e9}
mtllib my paints.mtl
o Square
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f 1/1 2/2 3/3 -1/-1
";

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// The square's four quarters in even light.
fn quarters(obj: impl AsRef<[u8]>, material: &str) -> [[u8; 3]; 4] {
    let blocks = |colors: [[u8; 3]; 4]| {
        png(&Image::from_fn(16, 16, |x, y| {
            let [r, g, b] = colors[(y / 8 * 2 + x / 8) as usize];
            [r, g, b, 255]
        }))
    };
    let folder = Folder::new("")
        .with(MODEL.path(), obj)
        .with("my paints.mtl", format!("\u{feff}newmtl paint\r\n{material}\r\n"))
        .with("four colours.png", blocks([RED, GREEN, BLUE, WHITE]))
        .with("holes.png", blocks([WHITE, BLACK, BLACK, WHITE]));
    let mut registry = folder.game();
    registry.add(Actor { model: Model::new(MODEL), ..actor(None) });
    registry.add(Glow(AmbientLight::new(Color::WHITE, 1.0)));
    let shown = picture(&mut watch(&mut registry), 0.0);
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| color_at(&shown, x, y))
}

#[test]
fn an_obj_is_read_however_it_was_saved() {
    let utf16 = [0xfeff].into_iter().chain(SQUARE.encode_utf16()).flat_map(u16::to_le_bytes);
    let latin1 = SQUARE.chars().map(|letter| letter as u8);
    let windows = format!("\u{feff}{}", SQUARE.split_once('\n').unwrap().1.replace('\n', "\r\n"));
    let moved = SQUARE.replace("my paints", "C:\\Art\\My Paints");
    for obj in
        [SQUARE.into(), utf16.collect(), latin1.collect(), windows.into_bytes(), moved.into_bytes()]
    {
        assert_eq!(quarters(obj, "Kd 0 1 0"), [GREEN; 4]);
    }
}

#[test]
fn materials_have_their_colours_maps_and_opacity() {
    let textured = [RED, GREEN, BLUE, WHITE];
    for (material, expected) in [
        ("Kd 0.5 0.5 0.5\nmap_Kd four colours.png", textured),
        ("map_Kd D:\\Art\\Four Colours.PNG\nmap_Bump -bm 2 holes.png", textured),
        ("map_Kd -o 0.5 0 0 four colours.png", [GREEN, RED, WHITE, BLUE]),
        ("map_Kd four colours.png\nmap_d holes.png", [RED, BLACK, BLACK, WHITE]),
        ("Kd 1 0 0\nd 0.5", [[188, 0, 0]; 4]),
        ("Kd 0 0 0\nKe 0 0 1", [BLUE; 4]),
        ("Kd 1 0 0\nmap_Kd gone.png", [RED; 4]),
    ] {
        let found = quarters(SQUARE, material);
        let mut channels = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(channels.all(|(a, b)| a.abs_diff(*b) <= 1), "{material}: {found:?}");
    }
}

#[test]
fn a_missing_library_leaves_the_shape_and_its_vertex_colours() {
    assert_eq!(quarters(SQUARE.replace("my paints", "gone"), ""), [[231; 3]; 4]);
    let colored = "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4";
    assert_eq!(quarters(colored, ""), [[231, 0, 0]; 4]);
}

#[test]
fn a_bad_line_costs_only_its_own_faces() {
    let flawed =
        format!("{SQUARE}usemtl \nv 1,5 0 0\nv 0 0\nvt x\nf 1 2 5\nf 1 2 99\nf 1 x 3\nf 0 1 2\n");
    assert_eq!(quarters(flawed, "Kd 0 1 0\nnewmtl "), [GREEN; 4]);
}

#[test]
fn a_concave_polygon_is_filled_within_its_outline() {
    let arrow = "v 0 0 0\nv 4 2 0\nv 0 4 0\nv 3 2 0\nf 1 2 3 4\nv 9 9 9\nl 1 5";
    let assets = Assets::default();
    let folder = Folder::new("").with("arrow.OBJ", arrow).with("notes.obj", "some words");
    folder.serve(&assets);
    let shape = assets.wait(&Asset::<Geometry>::new("arrow.OBJ")).unwrap();
    let corners = shape.triangles().iter().map(|it| it.map(|at| shape.positions()[at as usize]));
    assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>(), 2.0);
    assert_eq!(
        assets.wait(&Asset::<Gltf>::new("arrow.OBJ")).unwrap().bounds().max,
        Vec3::splat(9.0)
    );
    hush();
    let notes = Asset::<Gltf>::new("notes.obj");
    assets.load(&notes);
    let error = assets.error(&notes).unwrap().to_string();
    assert!(error.contains("it has no faces"), "{error}");
}
