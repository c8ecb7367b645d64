//! What is broken or too large gives an error with its place and cause.

use super::*;

#[track_caller]
fn assert_refused(folder: &Folder, cause: &str) {
    let error = folder.load().expect_err(cause);
    assert!(error.starts_with("can't load `maps/my map.tmx`"), "{error}");
    assert!(error.contains(cause), "expected {cause:?} in: {error}");
}

/// Each case is a part of a sound map, what replaces it, and what the error says.
#[track_caller]
fn assert_edits_refused(cases: &[(&str, &str, &str)]) {
    let sound = tmx("", &layer("", "1,2,\n3,4"));
    for (old, new, cause) in cases {
        assert_refused(&Folder::new(sound.replacen(old, new, 1)), cause);
    }
}

#[test]
fn what_is_broken_is_placed() {
    assert_edits_refused(&[
        ("orthogonal", "round", "line 1: the `orientation` of <map> is `round`"),
        ("\"csv\"", "'base64' compression='lzma'", "line 4: the `compression` of <data> is `lzma`"),
        ("3,4", "3,x", "line 4: `x` is not a tile's number"),
        ("3,4", "3", "line 4: 2 by 2 cells need 4 tiles, but there are 3"),
        ("3,4", "3,4,4", "need 4 tiles, but there are more"),
        (
            "firstgid=\"1\"",
            "firstgid='2'",
            "line 4: cell (0, 0): no tileset has the tile numbered 1",
        ),
        ("tilewidth=\"8\"", "tilewidth='0'", "line 1: the `tilewidth` of <map> is `0`"),
        ("\"8\" tilecount", "'0' tilecount", "line 2: the `tileheight` of <tileset> is `0`"),
        ("\"csv\"", "'base64'", "line 4: the base64 is broken"),
        ("</data>", "</date>", "line 5: the XML is malformed"),
        ("\n</map>", "", "line 5: the file ends inside <map>"),
        ("</map>", "</map><map/>", "line 6: more follows </map>"),
        ("<map", "<svg", "line 1: expected <map>, but found <svg>"),
    ]);
    assert_refused(&Folder::new(""), "line 1: there is no <map>");
    assert_refused(&Folder::new(b"\n\xff"), "line 2, column 1: this is not valid UTF-8");
    assert_refused(&Folder::new(tmx("", &packed_layer("gzip", "AAAA"))), "the gzip data is broken");
}

#[test]
fn a_fault_in_another_file_names_both() {
    let folder = Folder::new(tmx("", "<tileset firstgid='5' source='../a.tsx'/>"));
    folder.save("a.tsx", format!("<tileset {SHEET}\n<tile>"));
    assert_refused(&folder, "line 4: in `a.tsx`, line 3: the file ends inside <tile>");
}

#[test]
fn a_small_file_cant_claim_much() {
    let layer = r#"<layer width="2" height="2""#;
    let sets = "<tileset firstgid='9' tilewidth='1' tileheight='1' tilecount='0'/>".repeat(256);
    assert_edits_refused(&[
        ("width=\"2\"", "width='4000000000'", "line 1: the `width` of <map>"),
        (layer, "<layer width='100000' height='100000'", "line 4: a map may have at most 16777216"),
        (layer, "<layer width='1000000' height='17'", "at most 16777216 cells"),
        ("<layer", &("<group/>".repeat(1024) + "<layer"), "at most 1024 layers"),
        ("<layer", &(sets + "<layer"), "at most 256 tilesets"),
        ("<layer", &"<group>".repeat(10_000), "nested at most 64 deep"),
        ("../colors", &"a/".repeat(600), "a path may have at most 1024 bytes"),
    ]);
    let far = "<layer><data encoding='csv'><chunk x='2147483647' y='0' width='2' height='1'>1,1</chunk>\
         </data></layer>";
    assert_refused(&Folder::new(tmx("infinite='1'", far)), "line 4: the `x` of <chunk>");

    let note = format!("<property name='n' value='{}'/>", "x".repeat(1 << 17));
    let template = format!("<template><object><properties>{note}</properties></object></template>");
    let uses = format!("<objectgroup>{}</objectgroup>", "<object template='t.tx'/>".repeat(1100));
    assert_refused(&Folder::new(tmx("", &uses)).with("maps/t.tx", template), "134217728 bytes");
}

#[test]
fn the_deepest_nesting_that_is_allowed_loads() {
    let body = "<group>".repeat(61) + &layer("", "1,0,0,0") + &"</group>".repeat(61);
    assert_eq!(Folder::new(tmx("", &body)).picture().count(RED), 64);
}

#[test]
fn a_compression_bomb_is_not_unpacked() {
    for compression in ["zlib", "gzip", "zstd"] {
        let bomb = packed_layer(compression, &packed(compression, &vec![0; 1 << 20]));
        let folder = Folder::new(tmx("", &bomb));
        let assets = assets(&folder.game(false).0);
        assets.set_blocking(true);
        let taken = allocation_counter::measure(|| assets.load(&MAP));
        assert!(taken.bytes_max < 1 << 20, "{taken:?}");
        assert_refused(&folder, "more");
    }
}

#[test]
fn files_cant_name_each_other_for_ever() {
    let using = |name: &str| format!("<objectgroup><object template='{name}'/></objectgroup>");
    let template = |name: &str| format!("<template><object template='{name}'/></template>");
    let folder = Folder::new(tmx("", &using("0.tx"))).with("maps/0.tx", template("../maps/0.tx"));
    assert_refused(&folder, "`maps/0.tx` leads back to itself");

    folder
        .save("maps/0.tx", "<template><tileset firstgid='1' source='a.tsx'/><object/></template>");
    folder.save(
        "maps/a.tsx",
        format!("<tileset {SHEET}<tile id='0'>{}</tile></tileset>", using("0.tx")),
    );
    assert_refused(&folder, "in `maps/a.tsx`, line 2: `maps/0.tx` leads back to itself");
    folder.save("maps/a.tsx", "<tileset source='a.tsx'/>");
    assert_refused(&folder, "a tileset's file can't name another");

    (0..9).for_each(|n| folder.save(&format!("maps/{n}.tx"), template(&format!("{}.tx", n + 1))));
    assert_refused(&folder, "at most 8 deep");
}
