//! Particles, lights, layers, passes and the other features of drawing, as the editor shows them.

use crate::desk::*;
use crate::game::*;

const PLANE: &str = r##"(name: "floor", object: Decor(transform: (position: (0, 0), depth: -1), shape: (size: (700, 400), color: "#808080"), ambient: "#303040")),
    (name: "lamp", object: Decor(transform: (position: (-250, 100)), light: (radius: 300, cone: Radians(1.2), color: "#ffc080"))),
    (name: "post", object: Decor(transform: (position: (-150, 100)), occluder: Circle(20))),
    (name: "panel", object: Decor(transform: (position: (-200, -100)), frame: (image: "sheet.png", borders: (left: 6, right: 6, top: 6, bottom: 6), size: (120, 60)), unlit: Unlit)),
    (name: "hill", object: Decor(transform: (position: (-50, -100)), polygon: (points: [(0, 40), (-40, -30), (40, -30)], color: "#ffd040"), layers: [3], flash: (color: "#ff0000", amount: 0.5, fade: 4))),
    (name: "ghost", object: Decor(transform: (position: (80, -100)), sprite: (image: "sheet.png"), material: (glow: 1), clip: (size: (40, 40)), normal_map: "sheet.png")),
    (name: "fire", object: Fountain(transform: (position: (100, 50)), emitter: (rate: 80, size_over_life: [0.5, 1, 0], color_over_life: ["#ffe080", "#ff5010", "#40000000"], bursts: [(count: 30, every: 1)], trail: (seconds: 0.2), blend: Additive))),
    (name: "eye", object: Decor(transform: (position: (20, 20)), camera: (zoom: 2), pass: (wash: "#00ff00"), vignette: ())),
    (name: "spy", object: Decor(transform: (position: (-200, -60)), camera: (background: "#000080"), target: (image: "spied", size: (100, 80)))),
    (name: "monitor", object: Decor(transform: (position: (260, -120)), sprite: (image: "spied"), unlit: Unlit)),"##;

fn plane() -> Desk {
    let folder = Folder::new(&scene(PLANE));
    folder.write("glow.glsl", "uniform float glow; vec4 shade(Pixel p) { return p.color + glow; }");
    folder.write("wash.glsl", "uniform vec4 wash; vec4 shade(Pixel p) { return wash; }");
    Desk::at(folder)
}

const SPACE: &str = r#"(name: "ground", object: Scenery(mesh: Plane(size: (20, 20)))),
    (name: "ball", object: Scenery(transform: (position: (0, 0.5, 0)), mesh: Sphere(radius: 0.5), layers: [2],
        lod: (levels: [(4, Mesh(Cuboid(size: (1, 1, 1))))]))),
    (name: "lamp", object: Scenery(transform: (position: (2, 2, 0)), lamp: (intensity: 20, shadows: ()))),
    (name: "air", object: Scenery(transform: (position: (3, 1, 0)), environment: (panorama: "sheet.png"), fog: ())),
    (name: "sparks", object: Scenery(transform: (position: (-2, 1, 0)), emitter: (rate: 0))),
    (name: "spy", object: Scenery(transform: (position: (900, 2, 6)), camera: (), target: (image: "x", size: (8, 8)))),
    (name: "eye", object: Scenery(transform: (position: (0, 2, 6)), camera: ())),"#;

/// Every field of every object.
fn values(desk: &mut Desk) -> Vec<Value> {
    let rows = desk.editor().objects().to_vec();
    desk.game()
        .with_world(|mut world: mangle_core::World<Game>| {
            let reflect = world.reflect();
            rows.into_iter()
                .flat_map(|row| {
                    let names = reflect.field_names(reflect.type_of(row).unwrap()).unwrap();
                    Vec::from_iter(names.map(|name| reflect.field(row, name).unwrap()))
                })
                .collect()
        })
        .unwrap()
}

/// Clicks the first of some text to the right of an inspector's label.
fn click_beside(desk: &mut Desk, label: &str, text: &str) {
    let line = desk.field(label);
    let is_beside = |it: &Vec2| (it.y - line.y).abs() < 8.0 && it.x > 1070.0;
    let at = desk.find_all(text).into_iter().map(|it| it.center()).find(is_beside);
    desk.click_at(at.unwrap());
}

fn quads(desk: &mut Desk) -> usize {
    desk.game().extra_of::<Canvas>().unwrap().quad_count()
}

/// A preview runs on real time.
#[track_caller]
fn wait_for_quads(desk: &mut Desk, count: usize) {
    let start = std::time::Instant::now();
    while quads(desk) < count {
        assert!(start.elapsed().as_secs() < 60, "there are only {} quads", quads(desk));
        desk.frames(1);
    }
}

#[test]
fn each_kind_of_object_is_selected_by_a_click() {
    let mut desk = plane();
    for (name, x, y) in [
        ("panel", -170.0, -120.0),
        ("lamp", -250.0, 100.0),
        ("hill", -30.0, -125.0),
        ("fire", 100.0, 50.0),
        ("ghost", 70.0, -110.0),
        ("post", -150.0, 100.0),
        ("monitor", 280.0, -140.0),
        // Inside the polygon's box, and in the part of the sprite that is clipped.
        ("floor", -85.0, -65.0),
        ("spy", -200.0, -60.0),
        ("floor", 107.0, -110.0),
    ] {
        let at = desk.in_plane(x, y);
        desk.click_at(at);
        assert_eq!(desk.selected(), [name], "at {x}, {y}");
    }
    assert!(desk.find_all("◐").len() == 1 && desk.find_all("✦").len() == 1);
}

#[test]
fn darkness_and_the_games_passes_show_on_request() {
    let mut desk = plane();
    assert_eq!(desk.color_at(-280.0, -170.0), [24, 24, 32]);
    desk.click(&["Lit"]);
    assert_eq!(desk.color_at(-280.0, -170.0), [128; 3]);
    desk.click(&["Game view", "eye", "camera"]);
    assert_eq!(desk.color_at(20.0, 20.0), [0, 255, 0]);
    click_beside(&mut desk, "wash", "#00ff00");
    desk.enter("#0000ff");
    assert_eq!(desk.color_at(20.0, 20.0), [0, 0, 255]);
    desk.click(&["Game view"]);
    assert_eq!(desk.color_at(-280.0, -170.0), [128; 3]);
}

#[test]
fn a_pixel_art_game_is_edited_at_the_windows_resolution() {
    let mut desk = plane();
    let scaling = |desk: &mut Desk| desk.game().extra_of::<Window>().unwrap().scaling();
    desk.click(&["Game view"]);
    desk.game().extra_of_mut::<Window>().unwrap().set_scaling(Scaling::PixelArt);
    desk.click(&["Game view"]);
    assert_eq!(
        (scaling(&mut desk), desk.color_at(-280.0, -170.0)),
        (Scaling::Follow, [24, 24, 32])
    );
    desk.click(&["▶ Play"]);
    assert_eq!(scaling(&mut desk), Scaling::PixelArt);
}

#[test]
fn a_light_and_a_clip_follow_edits_and_undo() {
    let mut desk = plane();
    let dark = desk.color_at(-290.0, 110.0);
    desk.click(&["lamp"]);
    desk.fill("cone", "360");
    assert!(desk.color_at(-290.0, 110.0)[0] > 100);
    desk.control(Key::Z);
    assert_eq!((desk.color_at(-290.0, 110.0), desk.text()), (dark, scene(PLANE)));

    let ghost = desk.color_at(90.0, -110.0);
    move_to(&mut desk.editor(), "ghost", vec2(280.0, 150.0));
    assert_eq!([desk.color_at(290.0, 140.0), desk.color_at(307.0, 140.0)], [ghost, dark]);
}

#[test]
fn layers_are_switched_in_a_menu() {
    let mut desk = plane();
    desk.click(&["hill"]);
    click_beside(&mut desk, "layers", "3");
    // The menu takes some frames to find its size and place.
    desk.frames(4);
    desk.click(&["17"]);
    assert_edit(&mut desk, &scene(PLANE), "layers: [3]", "layers: [3, 17]");
    desk.click(&["17"]);
    assert_eq!(desk.text(), scene(PLANE));
}

#[test]
fn a_field_that_is_switched_on_starts_with_something_to_see() {
    let mut desk = Desk::new(&scene(r#"(name: "a", object: Decor())"#));
    desk.click(&["a", "transform"]);
    for label in ["target", "occluder", "layers", "polygon"] {
        desk.click_field(label);
    }
    click_beside(&mut desk, "occluder", "Shape");
    desk.click(&["Circle"]);
    assert_eq!(desk.color_at(-7.0, -11.0), [255; 3]);
    let text = desk.text();
    for part in ["layers: [0]", "Circle(16", r#"image: "camera""#, "(256, 256)"] {
        assert!(text.contains(part), "{part} isn't in {text}");
    }
}

#[test]
fn a_cameras_image_is_offered_for_a_sprite() {
    let mut desk = plane();
    desk.click(&["ghost", "…", "spied"]);
    let sprite = |image| format!(r#"sprite: (image: "{image}"), material"#);
    assert_edit(&mut desk, &scene(PLANE), &sprite("sheet.png"), &sprite("spied"));
}

#[test]
fn an_emitters_preview_goes_on_while_a_setting_is_dragged() {
    let mut desk =
        Desk::new(&scene(r#"(name: "a", object: Fountain(emitter: (rate: 100, life: 900)))"#));
    desk.click(&["a"]);
    wait_for_quads(&mut desk, 90);
    let drag = desk.field("drag");
    desk.hold(MouseButton::Left, drag, drag + vec2(40.0, 0.0));
    assert!(quads(&mut desk) >= 90, "{}", quads(&mut desk));
    desk.signal(&[WindowSignal::MouseReleased(MouseButton::Left)]);
    assert!(
        desk.text().contains("life: 900, drag: 0.") && quads(&mut desk) >= 90,
        "{}",
        desk.text()
    );

    desk.editor().play().unwrap();
    desk.frames(3);
    assert!(quads(&mut desk) < 10, "the game starts with no particles");
    desk.editor().stop().unwrap();
    wait_for_quads(&mut desk, 20);
}

#[test]
fn curves_and_bursts_grow_by_items_that_can_be_seen() {
    let mut desk = Desk::new(&scene(r#"(name: "a", object: Fountain(emitter: ()))"#));
    desk.click(&["a", "transform"]);
    assert_eq!(quads(&mut desk), 0);
    click_beside(&mut desk, "bursts", "+");
    click_beside(&mut desk, "size_over_life", "+");
    desk.fill("spin", "180");
    desk.signal(&[WindowSignal::MouseScrolled(vec2(0.0, -20.0))]);
    desk.frames(30);
    click_beside(&mut desk, "color_over_life", "+");
    let emitter = desk.game().iter::<&Emitter2d>().next().unwrap().clone();
    assert_eq!((emitter.size_over_life, emitter.color_over_life), (vec![1.0], vec![Color::WHITE]));
    assert_eq!(emitter.spin.0, std::f32::consts::PI);
    wait_for_quads(&mut desk, 20);
}

#[test]
fn stop_restores_every_feature_and_a_saved_scene_keeps_it() {
    let mut desk = plane();
    desk.click(&["fire"]);
    desk.fill("rate", "200");
    desk.click(&["ghost"]);
    desk.fill("glow", "0.5");
    let (edited, hill) = (values(&mut desk), desk.color_at(-40.0, -120.0));
    desk.click(&["▶ Play"]);
    desk.frames(30);
    assert_ne!(values(&mut desk), edited);
    desk.editor().stop().unwrap();
    desk.frames(30);
    assert_eq!((values(&mut desk), desk.color_at(-40.0, -120.0)), (edited.clone(), hill));

    desk.control(Key::S);
    assert_eq!(values(&mut Desk::at(desk.folder)), edited);
}

#[test]
fn a_scene_in_space_is_first_seen_from_the_camera_of_the_screen() {
    let mut desk = Desk::new(&scene(SPACE));
    for (name, x, y, z) in
        [("ball", 0.4, 0.9, 0.5), ("sparks", -2.0, 1.0, 0.0), ("air", 3.0, 1.0, 0.0)]
    {
        let at = desk.in_space(x, y, z);
        desk.click_at(at);
        assert_eq!(desk.selected(), [name]);
    }
    let ground = |desk: &mut Desk| {
        let at = desk.in_space(-1.0, 0.0, 2.0).as_uvec2();
        desk.picture().pixel(at.x, at.y)
    };
    let clear = ground(&mut desk);
    desk.fill("visibility", "2");
    assert_ne!(ground(&mut desk), clear);
    desk.control(Key::Z);
    let before = values(&mut desk);
    desk.click(&["▶ Play"]);
    desk.editor().stop().unwrap();
    desk.frames(2);
    assert_eq!((ground(&mut desk), values(&mut desk)), (clear, before));
}
