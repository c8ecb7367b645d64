//! Worlds of many maps, and images that are stored inside a map.

use super::*;

const WORLD: &str = r#"{"type": "world", "maps": [
    {"fileName": "maps/west.tmx", "x": -16, "y": 0, "width": 16, "height": 16},
    {"fileName": "maps/gone.tmx", "x": 99, "y": 0},
    {"fileName": "maps/east.tmx", "x": 0, "y": 8, "width": 32, "height": 32}
]}"#;

/// The east map has larger cells, and lists its tilesets in another order.
fn world() -> Folder {
    let spawn = r#"<objectgroup><object name="spawn" x="1" y="2"/></objectgroup>"#;
    let east = tmx("", &format!("{}{spawn}", layer(r#"name="ground""#, "0,7,0,0")))
        .replacen(r#"tilewidth="8" tileheight="8""#, r#"tilewidth="16" tileheight="16""#, 1)
        .replace(r#"<tileset firstgid="1""#, r#"<tileset firstgid="1"/><tileset firstgid="5""#);
    Folder::named("all.world", WORLD)
        .with("maps/west.tmx", tmx("", &layer(r#"name="ground""#, "1,2,0,0")))
        .with("maps/east.tmx", east)
}

#[test]
fn a_world_lays_out_its_maps_and_skips_a_missing_one() {
    let (map, shown) = (world().load().unwrap(), world().picture());
    let levels = map.levels().iter().map(|level| (&*level.name, Some(level.bounds)));
    let expected = [("west", rect(-16.0, -16.0, 0.0, 0.0)), ("east", rect(0.0, -40.0, 32.0, -8.0))];
    assert!(levels.eq(expected), "{:?}", map.levels());
    assert_eq!(area_of(&shown, RED), rect(-16.0, -8.0, -8.0, 0.0));
    assert_eq!(area_of(&shown, BLUE), rect(16.0, -24.0, 24.0, -16.0));
    assert_eq!(map.tilesets.len(), 2, "the maps share `colors`");
    assert_eq!(map.tile_at("ground", vec2(30.0, -9.0)), Some(Tile::new(0, 2)));
    let spawn = |map: &Map| map.objects().next().unwrap().position;
    assert_eq!(spawn(&map), vec2(1.0, -10.0));
    assert_eq!(spawn(&map.level("east").unwrap()), vec2(1.0, -2.0));
}

#[test]
fn a_pattern_places_the_maps_beside_the_world_by_their_names() {
    let world = r#"{"patterns": [{"regexp": "("},
        {"regexp": "x(-?\\d+)_y(\\d+)", "multiplierX": 16, "multiplierY": 20, "offsetY": 1}]}"#;
    let mut folder = Folder::named("maps/all.world", world);
    for path in ["maps/x-1_y02.tmx", "maps/old/x0_y0.tmx", "x1_y1.tmx", "maps/other.tmx"] {
        folder = folder.with(path, tmx("", ""));
    }
    let map = folder.load().unwrap();
    let levels = map.levels().iter().map(|level| (&*level.name, Some(level.bounds)));
    assert!(levels.eq([("x-1_y02", rect(-16.0, -57.0, 0.0, -41.0))]), "{:?}", map.levels());
}

#[test]
fn a_broken_world_or_map_is_refused_at_its_line() {
    let error = world().with("maps/west.tmx", "<map>\n<layer>").load().unwrap_err();
    assert!(error.contains("in `maps/west.tmx`, line 2"), "{error}");
    let error = world().with("all.world", &WORLD[..60]).load().unwrap_err();
    assert!(error.contains("line 2"), "{error}");
}

#[test]
fn an_image_inside_the_file_is_drawn_and_a_broken_one_costs_only_its_tiles() {
    let folder = Folder::new("");
    let png = BASE64_STANDARD.encode(std::fs::read(folder.0.path().join("colors.png")).unwrap());
    for (data, expected) in [(&*png, GREEN), (&png[..40], MAGENTA)] {
        let image = format!(r#"<image format="png"><data encoding="base64">{data}</data></image>"#);
        let map = tmx("", &layer("", "2,0,0,0"));
        folder.save(MAP.path(), map.replace(SHEET.lines().last().unwrap(), &image));
        assert!(folder.picture().count(expected) >= 32);
    }
}

#[test]
fn a_file_that_is_no_map_is_named_for_what_it_is() {
    for (name, contents, cause) in [
        ("a.json", &br#"{"ogmoVersion": "3.4.0"}"#[..], "a file of Ogmo Editor, which isn't read"),
        ("a.lua", b"return {}", "exported as Lua"),
        ("a.ldtkl", b"{}", "one level of an LDtk project"),
        ("a.tiled-project", b"{}", "a Tiled project"),
        ("a.tmx", b"\x89PNG\r\n", "a PNG image, not a map"),
    ] {
        let error = Folder::named(name, contents).load().unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
