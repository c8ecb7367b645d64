//! Painting and sculpting over files that other programs go on changing.

use mangle_render::Heightmap;

use crate::desk::*;
use crate::game::*;
use crate::tools::{stroke, tiles};

fn tmx(name: &str, csv: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="8" columns="4">
<image source="sheet.png" width="64" height="32"/></tileset>
<layer id="1" name="{name}" width="3" height="2"><data encoding="csv">{csv}</data></layer></map>"#
    )
}

fn with_map(tilemap: &str) -> Desk {
    let folder =
        Folder::new(&scene(&format!(r#"(name: "g", object: Ground(tilemap: {tilemap}))"#)));
    folder.write("a.tmx", tmx("ground", "3,3,3,0,0,0"));
    let mut desk = Desk::at(folder);
    desk.click(&["g", "Tiles"]);
    desk
}

fn resave_map(desk: &mut Desk, text: String) {
    desk.folder.write("a.tmx", text);
    desk.game().extra_of::<Assets>().unwrap().reload(&Asset::<Map>::new("a.tmx"));
    desk.frames(2);
}

/// Checks that a play, and a fresh game on the saved scene, have the field that the editor has.
#[track_caller]
fn assert_all_agree<T: Clone + PartialEq + std::fmt::Debug>(
    desk: &mut Desk,
    read: impl Fn(&Registry<Game>) -> T,
) {
    desk.frames(2);
    let shown = read(desk.game());
    desk.editor().save().unwrap();
    let mut game = desk.folder.game();
    editor(&mut game).dismiss();
    (0..2).for_each(|_| game.process(0.0).unwrap());
    assert_eq!(read(&game), shown, "{}", desk.text());
    for button in ["▶ Play", "■ Stop"] {
        desk.click(&[button]);
        assert_eq!(read(desk.game()), shown, "after {button}");
    }
}

fn map(game: &Registry<Game>) -> Map {
    game.iter::<&Tilemap>().next().unwrap().map().unwrap().clone()
}

#[test]
fn the_painting_and_the_files_changes_both_show_in_the_editor_and_the_game() {
    let mut desk = with_map(r#"(asset: "a.tmx")"#);
    stroke(&mut desk, (0, 1), (1, 1));
    desk.click(&["Erase"]);
    stroke(&mut desk, (2, 0), (2, 0));
    assert!(!desk.text().contains("cell_size"), "{}", desk.text());
    resave_map(&mut desk, tmx("floor", "8,8,8,0,8,8"));
    let both = [(0, 0, 7), (0, 1, 0), (1, 0, 7), (1, 1, 0), (2, 1, 7)];
    assert_eq!(tiles(&mut desk), both);
    assert_all_agree(&mut desk, map);

    desk.click(&["Add a layer", "Add a tileset", "sheet.png", "Paint"]);
    stroke(&mut desk, (3, 3), (3, 3));
    assert_eq!(tiles(&mut desk).len(), 6);
    assert_all_agree(&mut desk, map);
    desk.click(&["Discard the painting"]);
    assert!(!desk.text().contains("edits"), "{}", desk.text());
    (0..4).for_each(|_| desk.control(Key::Z));
    assert_eq!(tiles(&mut desk), both);
    desk.control(Key::Z);
    assert!(tiles(&mut desk).contains(&(2, 0, 7)), "undo uncovers the file as it now is");
    assert_all_agree(&mut desk, map);

    resave_map(&mut desk, tmx("other", "0,0,0,0,0,0").replace(r#"id="1" name="other""#, "id='2'"));
    desk.assert_shows("the file lacks layer `ground`");
    assert_all_agree(&mut desk, map);
}

#[test]
fn an_int_grid_of_a_level_is_painted_in_its_own_cells() {
    const PROJECT: &str = r#"{"defs": {"layers": [
        {"uid": 1, "identifier": "Walls", "type": "IntGrid", "gridSize": 16},
        {"uid": 2, "identifier": "Water", "type": "IntGrid", "gridSize": 32,
         "intGridValues": [{"value": 4, "identifier": "deep"}]}]},
        "levels": [{"identifier": "Cove", "worldX": 32, "pxWid": 64, "pxHei": 64,
         "layerInstances": [{"layerDefUid": 1}, {"layerDefUid": 2}]}]}"#;
    let folder = Folder::new(&scene(r#"(name: "g", object: Ground(tilemap: (asset: "a.ldtk")))"#));
    folder.write("a.ldtk", PROJECT);
    let mut desk = Desk::at(folder);
    desk.click(&["g", "Tiles"]);
    desk.assert_shows("Cove/Water");
    desk.click(&["Walls", "Water", "4 deep"]);
    stroke(&mut desk, (5, 1), (5, 1));
    assert_eq!(tiles(&mut desk), [(1, 0, 4)]);
    desk.click(&["Fill"]);
    stroke(&mut desk, (2, 0), (2, 0));
    assert_eq!(tiles(&mut desk), [(0, 0, 4), (0, 1, 4), (1, 0, 4), (1, 1, 4)]);
    assert_all_agree(&mut desk, map);
}

#[test]
fn a_scene_with_a_whole_copy_shows_it_until_a_stroke_makes_edits_of_it() {
    let mut desk = with_map(
        r#"(asset: "a.tmx", map: (cell_size: (16, 16), size: (3, 2),
            tilesets: [(name: "sheet", image: "sheet.png", tile_size: (16, 16), columns: 4)],
            layers: [(name: "ground", tiles: [(from: (0, 0), tiles: [2, 2, 5])])]))"#,
    );
    resave_map(&mut desk, tmx("ground", "3,3,4,0,0,0"));
    assert_eq!(tiles(&mut desk), [(0, 0, 2), (1, 0, 2), (2, 0, 5)]);
    desk.assert_shows("a whole copy");
    assert_all_agree(&mut desk, map);
    stroke(&mut desk, (0, 1), (0, 1));
    resave_map(&mut desk, tmx("ground", "8,3,4,0,0,0"));
    assert_eq!(tiles(&mut desk), [(0, 0, 7), (0, 1, 0), (1, 0, 2), (2, 0, 5)]);
    assert_all_agree(&mut desk, map);
}

#[test]
fn painting_a_prefabs_map_is_an_override() {
    let folder = Folder::new(&scene(r#"(name: "p", include: "ground.ron")"#));
    folder.write("ground.ron", scene(r#"(name: "g", object: Ground(tilemap: (asset: "a.tmx")))"#));
    folder.write("a.tmx", tmx("ground", "3,0,0,0,0,0"));
    let mut desk = Desk::at(folder);
    let row = named(&mut desk.editor(), "p/g");
    desk.editor().select([row]);
    desk.click(&["Tiles"]);
    stroke(&mut desk, (1, 1), (1, 1));
    assert_eq!(tiles(&mut desk), [(0, 0, 2), (1, 1, 0)]);
    assert_all_agree(&mut desk, map);
    desk.click(&["Discard the painting"]);
    assert_eq!(tiles(&mut desk), [(0, 0, 2)]);
    assert_all_agree(&mut desk, map);
}

#[test]
fn sculpting_and_the_heightmaps_changes_both_show_in_the_editor_and_the_game() {
    let write = |folder: &Folder, side, grey| {
        let picture = Image::from_fn(side, side, |_, _| [grey, grey, grey, 255]);
        picture.save(folder.0.path().join("h.png")).unwrap();
    };
    let land = r#"(size: (16, 16), heightmap: "h.png", height: 1)"#;
    let folder = Folder::new(&scene(&format!(r#"(name: "land", object: Prop(terrain: {land}))"#)));
    write(&folder, 17, 0);
    let mut desk = Desk::at(folder);
    desk.click(&["Terrain", "land"]);
    let (from, to) = (desk.in_space(-5.0, 0.0, 0.0), desk.in_space(-4.0, 0.0, 0.0));
    desk.drag(from, to);
    desk.click(&["Layer 1"]);
    desk.drag(from, to);
    let terrain = |game: &Registry<Game>| game.iter::<&Terrain>().next().unwrap().clone();
    let heights =
        |desk: &mut Desk| [-4.0, 6.0].map(|x| terrain(desk.game()).height_at(vec2(x, 0.0)));
    let hill = heights(&mut desk)[0].unwrap();
    assert!(hill > 0.0 && !desk.text().contains("heights"), "{}", desk.text());

    write(&desk.folder, 33, 255);
    desk.game().extra_of::<Assets>().unwrap().reload(&Asset::<Heightmap>::new("h.png"));
    desk.frames(2);
    assert_eq!(heights(&mut desk), [Some(1.0 + hill), Some(1.0)]);
    assert_all_agree(&mut desk, terrain);
    desk.click(&["Raise"]);
    desk.drag(from, to);
    assert_all_agree(&mut desk, terrain);
    (0..3).for_each(|_| desk.control(Key::Z));
    assert_eq!(heights(&mut desk), [Some(1.0); 2]);
}

#[test]
fn an_open_script_with_no_edits_follows_its_file() {
    let folder = Folder::new(&scene(
        r#"(name: "a", object: Walker(sprite: (image: "sheet.png"), script: "a.rhai"))"#,
    ));
    folder.write("a.rhai", "// Old.");
    let mut desk = Desk::at(folder);
    desk.click(&["Script", "a", "Open a.rhai"]);
    desk.folder.write("a.rhai", "// Theirs.");
    desk.frames(21);
    desk.assert_shows("// Theirs.");
}
