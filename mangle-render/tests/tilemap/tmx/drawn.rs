//! A file is drawn as Tiled shows it.

use super::*;
use crate::tiles::{FLIPPED, quarters};

fn shown(attributes: &str, body: &str) -> Image {
    Folder::new(tmx(attributes, body)).picture()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    assert_eq!(quarters(&shown("", &layer("", "\n1, 2,\n3,4,\n"))), COLORS);
    let tiles = "<tile gid='1'/>\n<tile gid='2'></tile><tile gid='3'/><tile gid='4'/>";
    let xml = format!("<layer width='2' height='2'><data>{tiles}</data></layer>");
    assert_eq!(quarters(&shown("", &xml)), COLORS);
    for compression in ["", "zlib", "gzip", "zstd"] {
        let mut text = packed(compression, &[1, 2, 3, 4]);
        text.insert_str(8, "\n  ");
        assert_eq!(quarters(&shown("", &packed_layer(compression, &text))), COLORS);
    }
}

#[test]
fn an_infinite_map_has_chunks_on_all_sides_of_the_origin() {
    let body = r#"<layer width="9" height="9"><data encoding="csv">
        <chunk x="-1" y="-2" width="2" height="1">1,2</chunk>
        <chunk x="900000" y="3" width="1" height="1">3</chunk></data></layer>"#;
    let folder = Folder::new(tmx(r#"infinite="1""#, body));
    assert_eq!([-1, 0].map(|x| cell(&folder.picture(), x, -2)), [RED, GREEN]);
    let bounds = folder.load().unwrap().bounds();
    assert_eq!(bounds, rect(-8.0, -32.0, 7_200_008.0, 16.0));
}

#[test]
fn three_flip_bits_give_eight_ways_and_the_fourth_changes_nothing() {
    for (flips, expected) in FLIPPED.into_iter().enumerate() {
        let bits =
            (flips & 1) << 31 | (flips & 2) << 29 | (flips & 4) << 27 | (flips & 1) << 28 | 1;
        let text = tmx("", &layer("", &format!("{bits},0,0,0"))).replace(r#""8""#, r#""16""#);
        assert_eq!(quarters(&Folder::new(text).picture()), expected, "{bits:x}");
    }
}

#[test]
fn tilesets_may_be_external_spaced_moved_stretched_or_collections() {
    let body = r#"<tileset firstgid="5" source="..\Sets\spaced.tsx"></tileset>
        <tileset firstgid="9" tilewidth="2" tileheight="2" tilecount="1" tilerendersize="grid">
          <tile id="30" x="12" y="2" width="2" height="2">
            <image source="../colors.png" width="16" height="16"/></tile></tileset>"#;
    let spaced = r#"<tileset tilewidth="4" tileheight="4" margin="3" spacing="2" tilecount="4">
        <tileoffset x="1" y="2"/><image source="art/spaced.png" width="16" height="16"/></tileset>"#;
    let map = tmx("", &format!("{body}{}", layer("", "1,8,39,0")));
    let folder = Folder::new(map).with("sets/spaced.tsx", spaced).with("sets/art/spaced.png", "");
    let last = |it| (9..13).contains(&it);
    let image = Image::from_fn(16, 16, |x, y| if last(x) && last(y) { BLUE } else { WHITE });
    image.save(folder.0.path().join("sets/art/spaced.png")).unwrap();
    let shown = folder.picture();
    assert_eq!(area_of(&shown, BLUE), rect(9.0, -10.0, 13.0, -6.0));
    assert_eq!(area_of(&shown, GREEN), rect(0.0, -16.0, 8.0, -8.0));
    assert_eq!((shown.count(RED), shown.count(WHITE)), (64, 0));
}

#[test]
fn groups_pass_on_their_offset_opacity_tint_and_visibility() {
    let inner = layer(r##"name="in" offsety="8" opacity="0.5" tintcolor="#ffff00""##, "4,0,0,0");
    let body = format!(
        r##"<group name="a" offsetx="-16" tintcolor="#ff00ff"><group name="b" opacity="0.5">{inner}
        </group></group><group visible="0">{}</group>{}"##,
        layer("", "2,2,2,2"),
        layer(r#"visible="0""#, "2,2,2,2"),
    );
    let folder = Folder::new(tmx("", &body));
    let shown = folder.picture();
    assert_eq!(shown.bounds(|it| it != BLACK), rect(-16.0, -16.0, -8.0, -8.0));
    assert_near(cell(&shown, -2, 1), [64, 0, 0, 255]);
    let map = folder.load().unwrap();
    assert_eq!(map.layer("in").unwrap().groups, ["a", "b"]);
    assert!(map.layers.iter().map(|layer| layer.depth).eq([0.0, 1.0, 2.0]));
}

#[test]
fn a_layer_may_add_its_light_to_the_background() {
    let shown = shown(r##"backgroundcolor="#0000ff""##, &layer(r#"mode="add""#, "1,0,0,0"));
    assert_eq!((shown.count(MAGENTA), shown.count(BLUE)), (64, 63 * 64));
}

#[test]
fn a_layer_may_multiply_the_background() {
    let shown = shown(r##"backgroundcolor="#808080""##, &layer(r#"mode="multiply""#, "1,0,0,0"));
    assert_eq!(shown.count([128, 0, 0, 255]), 64);
}

#[test]
fn the_render_order_is_kept() {
    let orders =
        [("right-down", WHITE), ("right-up", GREEN), ("left-down", BLUE), ("left-up", RED)];
    for (order, top) in orders {
        let text = tmx(&format!(r#"renderorder="{order}""#), &layer("", "1,2,3,4"));
        let small_cells = text.replacen(r#""8""#, r#""2""#, 2);
        assert_eq!(Folder::new(small_cells).picture().at(5.0, 1.0), top, "{order}");
    }
}

#[test]
fn parallax_follows_the_camera_from_the_maps_origin_for_it() {
    let body = format!(
        r#"<group parallaxx="0.5">{}<objectgroup><object gid="3" x="8" y="8"/></objectgroup></group>"#,
        layer(r#"parallaxy="0""#, "1,0,0,0")
    );
    let folder = Folder::new(tmx(r#"parallaxoriginx="-8" parallaxoriginy="-4""#, &body));
    let (mut registry, _) = folder.game(false);
    registry.add(eye(vec2(40.0, -20.0), 1.0));
    let shown = frame(&mut start(&mut registry));
    assert_eq!(area_of(&shown, RED), rect(-24.0, -4.0, -16.0, 4.0));
    assert_eq!(area_of(&shown, BLUE), rect(-16.0, 12.0, -8.0, 20.0));
}

#[test]
fn an_image_layer_is_drawn_once_or_repeated() {
    let red = |repeats: &str| {
        let image = r#"<image source="../colors.png" width="16" height="16"/>"#;
        let body =
            format!(r#"<imagelayer offsety="16" {repeats}>{image}</imagelayer><imagelayer/>"#);
        area_of(&shown("", &body), RED)
    };
    assert_eq!(red(""), rect(0.0, -24.0, 8.0, -16.0));
    assert_eq!(red(r#"repeatx="1""#), rect(-32.0, -24.0, 24.0, -16.0));
    assert_eq!(red(r#"repeaty="1""#), rect(0.0, -24.0, 8.0, 32.0));
}

#[test]
fn frames_last_so_many_milliseconds() {
    let frames = r#"<tile id="0"><animation><frame tileid="1" duration="25"/>
        <frame tileid="2" duration="15"/></animation></tile></tileset>"#;
    let folder = Folder::new(tmx("", &layer("", "1,0,0,0")).replace("</tileset>", frames));
    let (mut registry, _) = folder.game(false);
    let mut runner = start(&mut registry);
    assert_eq!([(); 3].map(|()| cell(&frame(&mut runner), 0, 0)), [GREEN, BLUE, GREEN]);
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let note =
        "<properties><property name='note'>caf&#233;\n<![CDATA[<ö>]]></property></properties>";
    let clean = tmx("", &format!("{note}{}", layer("", "1,2,\n<!-- half -->3,4")));
    let expected = Folder::new(&clean).load().unwrap();
    assert_eq!(expected.properties.text("note"), Some("café\n<ö>"));
    let wide = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let head = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">"#;
    let windows = format!("\u{feff}{head}\n{clean}\n").replace('\n', "\r\n");
    let guides = r#"<wangsets><wangset><wangtile wangid="0x1"/></wangset></wangsets></tileset>"#;
    for saved in [wide, windows.into_bytes(), clean.replace("</tileset>", guides).into_bytes()] {
        assert_eq!(Folder::new(saved).load().unwrap(), expected);
    }
}
