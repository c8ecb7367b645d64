//! Tiles, the timeline, scripts and the list of assets.

use crate::desk::*;
use crate::game::*;

pub(crate) fn tiles(desk: &mut Desk) -> Vec<(i32, i32, u32)> {
    let map = desk.game().iter::<&Tilemap>().next().unwrap().map().unwrap();
    let all = map.layers.iter().flat_map(|layer| layer.tiles.iter());
    let mut all: Vec<_> = all.map(|(cell, tile)| (cell.x, cell.y, tile.id)).collect();
    all.sort();
    all
}

fn cell(desk: &mut Desk, x: i32, y: i32) -> Vec2 {
    let (tilemap, transform) = desk.game().iter::<(&Tilemap, &Transform2d)>().next().unwrap();
    let middle = tilemap.cell_to_world(transform, ivec2(x, y)).unwrap();
    desk.in_plane(middle.x, middle.y)
}

pub(crate) fn stroke(desk: &mut Desk, from: (i32, i32), to: (i32, i32)) {
    let [start, end] = [from, to].map(|(x, y)| cell(desk, x, y));
    if from == to { desk.click_at(start) } else { desk.drag(start, end) }
}

#[test]
fn a_map_is_painted_from_nothing() {
    let mut desk = Desk::new(&scene(""));
    desk.click(&["Add", "Ground", "Tiles", "Add a tileset", "sheet.png", "Box"]);
    stroke(&mut desk, (0, 0), (2, 2));
    assert_eq!(tiles(&mut desk).len(), 9);
    desk.click(&["Erase"]);
    stroke(&mut desk, (0, 1), (2, 1));
    let second = desk.find("Paint") + vec2(290.0, 6.0);
    desk.click_at(second);
    desk.click(&["Fill"]);
    stroke(&mut desk, (1, 2), (1, 2));
    assert_eq!(tiles(&mut desk), [0, 1, 2].map(|x| [(x, 0, 0), (x, 2, 1)]).as_flattened());
    stroke(&mut desk, (5, 5), (5, 5));
    desk.assert_shows("open all round");

    desk.click(&["Pick"]);
    stroke(&mut desk, (0, 0), (0, 0));
    stroke(&mut desk, (0, 2), (0, 2));
    let painted = tiles(&mut desk);
    assert_eq!(painted[1], (0, 2, 0));
    desk.control(Key::S);
    (0..3).for_each(|_| desk.control(Key::Z));
    assert_eq!(tiles(&mut desk).len(), 9);
    desk.editor().open("level.ron").unwrap();
    assert_eq!(tiles(&mut desk), painted);
}

#[test]
fn diamonds_and_hexagons_are_painted_and_filled_across_their_sides() {
    for (shape, filled) in [("Isometric", 1), ("Staggered(OddRows, 8)", 2)] {
        let map = format!(
            "(cell_size: (16, 16), cell_shape: {shape}, size: (2, 2),
            tilesets: [(image: \"sheet.png\", tile_size: (16, 16))])"
        );
        let mut desk = Desk::new(&scene(&format!("Ground(tilemap: (map: {map})),")));
        desk.click(&["Ground", "Tiles"]);
        // These two cells cut the others off from each other, unless those are hexagons.
        stroke(&mut desk, (0, 0), (0, 0));
        stroke(&mut desk, (1, 1), (1, 1));
        assert_eq!(tiles(&mut desk), [(0, 0, 0), (1, 1, 0)], "{shape}");
        desk.click(&["Fill"]);
        stroke(&mut desk, (1, 0), (1, 0));
        assert_eq!(tiles(&mut desk).len(), 2 + filled, "{shape}");
    }
}

#[test]
fn scrubbing_shows_a_cell_and_leaves_the_scene_and_the_play_alone() {
    let animation =
        "(sheet: (width: 16, height: 16, columns: 4), cells: (start: 0, end: 4), rate: 0.5)";
    let level = scene(&format!(
        r#"(name: "a", object: Walker(sprite: (image: "sheet.png"), animation: {animation}))"#
    ));
    let mut desk = Desk::new(&level);
    desk.click(&["a", "Timeline"]);
    let ruler = desk.find("Preview").y + 40.0;
    desk.drag(vec2(300.0, ruler), vec2(680.0, ruler));
    let left = |desk: &mut Desk| desk.game().iter::<&Sprite>().next().unwrap().region.unwrap().x;
    assert_eq!((left(&mut desk), desk.editor().is_modified()), (32, false));
    desk.click(&["Mark cell 2"]);
    assert_edit(&mut desk, &level, "rate: 0.5", "rate: 0.5, marks: [2]");
    desk.click(&["Step"]);
    assert_eq!(left(&mut desk), 0);
}

#[test]
fn a_named_clip_is_scrubbed_and_chosen_on_the_timeline() {
    let level = scene(
        r#"(name: "a", object: Walker(sprite: (image: "a.json"), animation: (clip: "walk")))"#,
    );
    let folder = Folder::new(&level);
    folder.write(
        "a.json",
        r#"{"frames": [{"frame": {"w": 16, "h": 16}}, {"frame": {"w": 8, "h": 8}, "duration": 900}],
        "meta": {"image": "sheet.png", "frameTags": [
            {"name": "walk", "from": 0, "to": 1}, {"name": "wait", "from": 0, "to": 0}]}}"#,
    );
    let mut desk = Desk::at(folder);
    desk.click(&["a", "Timeline"]);
    let ruler = desk.find("Preview").y + 40.0;
    desk.drag(vec2(300.0, ruler), vec2(680.0, ruler));
    let width =
        |desk: &mut Desk| desk.game().iter::<&Sprite>().next().unwrap().region.unwrap().width;
    assert_eq!((width(&mut desk), desk.editor().is_modified()), (8, false));
    desk.click(&["walk", "wait"]);
    assert_eq!(width(&mut desk), 16);
    assert_edit(&mut desk, &level, "walk", "wait");
}

#[test]
fn a_script_shows_its_mistakes_and_is_saved_as_it_was_written() {
    let folder = Folder::new(&scene(
        r#"(name: "a", object: Walker(sprite: (image: "sheet.png"), script: "a.rhai"))"#,
    ));
    folder.write("a.rhai", "\u{FEFF}// Idle.\r\n");
    let mut desk = Desk::at(folder);
    desk.click(&["Script", "a", "Open a.rhai"]);
    let below = desk.find("// Idle.\n") + vec2(200.0, 50.0);
    desk.click_at(below);
    desk.write("fn update(seconds) {");
    desk.write(" this.transform.position.x = ");
    desk.assert_shows("a.rhai:2:");
    desk.signal(&[WindowSignal::CloseRequested]);
    desk.frames(2);
    desk.click(&["Cancel"]);
    desk.click_at(below);
    desk.write("far; }");
    assert!(!desk.texts().iter().any(|text| text.starts_with("a.rhai:")));
    desk.control(Key::S);
    let saved = "\u{FEFF}// Idle.\r\nfn update(seconds) { this.transform.position.x = far; }";
    assert_eq!(desk.folder.read("a.rhai"), saved);
    desk.click(&["▶ Play"]);
    desk.assert_shows("a.rhai:2:");

    desk.folder.write("a.rhai", "// Theirs.");
    desk.click_at(below);
    desk.write(" ");
    desk.control(Key::S);
    desk.assert_shows("changed by another program");
    assert_eq!(desk.folder.read("a.rhai"), "// Theirs.");
    *desk.game() = Registry::default();
    assert!(desk.folder.read("a.rhai.unsaved").ends_with("far; } "));
}

#[test]
fn the_list_of_assets_has_files_and_what_was_asked_for_in_vain() {
    let mut desk = Desk::new(&scene(r#"Walker(sprite: (image: "lost.png"))"#));
    ["fort.ron", "sheet.png", "lost.png"].into_iter().for_each(|name| desk.assert_shows(name));
    desk.click(&["Scenes"]);
    assert!(desk.find_all("sheet.png").is_empty());
    let file = desk.find("fort.ron");
    let [down, up] =
        [WindowSignal::MousePressed, WindowSignal::MouseReleased].map(|it| it(MouseButton::Left));
    desk.signal(&[WindowSignal::CursorMoved(file)]);
    desk.signal(&[down, up, down, up]);
    assert_eq!(desk.editor().path(), Some("parts/fort.ron"));
}

#[test]
fn looking_at_a_tileset_or_previewing_writes_nothing() {
    let animation =
        "(sheet: (width: 16, height: 16, columns: 4), cells: (start: 0, end: 4), rate: 9)";
    let level = scene(&format!(
        r#"(name: "g", object: Ground(tilemap: (map: (cell_size: (8, 8), tilesets: [()])))),
        (name: "a", object: Walker(sprite: (image: "sheet.png"), animation: {animation}))"#
    ));
    let mut desk = Desk::new(&level);
    desk.click(&["g", "Tiles", "a", "Timeline", "Preview"]);
    let rate = desk.field("rate");
    desk.drag(rate, rate + vec2(30.0, 0.0));
    let text = desk.text();
    assert!(
        text.contains("tilesets: [()]") && !text.contains("progress") && text != level,
        "{text}"
    );
}

#[test]
fn a_layer_with_parallax_is_painted_under_the_pointer() {
    let mut desk = Desk::new(&scene(
        r#"(name: "g", object: Ground(tilemap: (map: (cell_size: (16, 16), size: (20, 20),
            tilesets: [(image: "sheet.png", tile_size: (16, 16))], layers: [(parallax: (0.5, 0.5))]))))"#,
    ));
    desk.click(&["g", "Tiles"]);
    let at = desk.in_plane(200.0, -200.0);
    desk.click_at(at);
    desk.signal(&[WindowSignal::CursorLeft]);
    desk.runner.next_frame().unwrap();
    let at = at.as_uvec2();
    assert_eq!(desk.runner.screenshot().unwrap().pixel(at.x, at.y), [0, 0, 160, 255]);
}
