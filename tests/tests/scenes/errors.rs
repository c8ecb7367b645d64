//! What a bad file is told, and where.

use mangle_core::Scene;
use mangle_core::prelude::*;
use serde::{Deserialize, Deserializer};

use crate::game::{Game, assert_refused, file, refusal};

#[track_caller]
fn refuses(line: &str, at: &str, words: &str) {
    assert_refused::<Game>(line, at, words);
}

#[track_caller]
fn whole(text: &str) -> String {
    refusal::<Game>(Scene::parse("a.ron", text)).to_string()
}

#[test]
fn misspelt_names_get_the_nearest() {
    refuses("Rock(size: 1), Rokc(size: 1)", "Rokc", "no type `Rokc`; did you mean `Rock`?");
    refuses("rock(size: 1)", "rock", "did you mean `Rock`?");
    refuses("Asteroid(size: 1)", "Asteroid", "expected `Rock` or `Ship`");
    refuses("Rock(szie: 1)", "szie", "no field `szie`; did you mean `size`?");
    refuses("Ship(gun: (mount: (angel: 1)))", "angel", "did you mean `angle`?");
    refuses("(nmae: \"a\", object: Ship())", "nmae", "did you mean `name`?");
}

#[test]
fn fields_are_given_once() {
    refuses(
        "Ship(), Rock(body: ())",
        "Rock",
        "`size` is missing; write it, or give it `#[serde(default)]`",
    );
    refuses("Rock", "Rock", "`size` is missing");
    refuses("Rock(size: 1, size: 2)", "size", "`size` is given twice");
    refuses("(object: Ship(), object: Ship())", "object", "`object` is given twice");
    refuses("Rock(1)", "1", "a field such as `size: ..`");
    refuses("Ship(gun: Body())", "Body", "`Gun`");
}

#[test]
fn columns_count_characters() {
    refuses("Ship(title: \"héros €\", health: no)", "no", "expected integer");
}

#[test]
fn bad_syntax() {
    refuses("Ship() Ship()", "Ship", "expected `,` or `]`, but found `Ship(`");
    refuses("Ship(health: 1 title: \"\")", "title", "expected `,` or `)`");
    refuses("Ship(health: 1]", "]", "expected `,` or `)`, but found `]`");
    refuses("Ship(health: )", ")", "expected a value");
    refuses("Ship(health: 1,, )", ",", "expected a value");
    refuses("Ship(health = 1)", "=", "expected `,` or `)`");
    refuses("Ship(health: 1, title)", ")", "expected `:`");
    refuses("Ship(\"health\": 1)", "\"health", "the name of a field");
    refuses("Ship { health: 1 }", "{", "expected `,` or `]`");
    refuses("Ship(title: \"a)", "\"a", "never closed");
    refuses("Ship() /* /* */", "/* /*", "never closed");
    refuses("Ship(title: \"\\q\")", "\"\\q", "escape");
    refuses("(name: \"\\q\", object: Ship())", "\"\\q", "escape");
    refuses("\u{A0}Ship()", "\u{A0}", r"found `\u{a0}Ship`");
    refuses("12", "12", "expected an object");
    refuses("r\"Ship\"", "r\"", "expected an object");
}

#[test]
fn bad_entries() {
    refuses("(name: \"a\")", "(", "lacks an `object` or an `include`");
    refuses("(name: a, object: Ship())", "a,", "a string in double quotes");
    refuses("(name: \"\", object: Ship())", "\"\"", "can't be empty");
    refuses("(name: \"a/b\", object: Ship())", "\"a/b", "contain `/`");
    refuses("(object: (size: 1))", "(size", "lacks its type");
    refuses("(object: Ship(), overrides: {})", "overrides", "goes with `include`");
    refuses("(include: \"a\", children: [])", "children", "takes only");
    refuses("(object: Ship(), children: Ship())", "Ship", "a list");
    refuses("(include: \"b.ron\")", "\"b", "`Scene::parse` reads no files");
    let twice = "(name: \"a\", object: Ship(), children: [(name: \"a\", object: Ship())])";
    refuses(twice, "\"a\"", "the name `a` is taken, on line 2");
}

#[test]
fn bad_files() {
    assert_eq!(
        whole("(\n  version: 2,\n  actors: {},\n)"),
        "a.ron:2:12: the scene is of version 2, and the newest known is 1"
    );
    assert_eq!(whole("(objects: [])"), "a.ron:1:1: the scene lacks `version: 1`");
    assert!(whole("(version: 1)").contains("lacks `objects"));
    assert!(whole("(version: 0, objects: [])").starts_with("a.ron:1:11: expected a version"));
    assert!(whole("").starts_with("a.ron:1:1: expected a scene"));
    assert!(whole("[Ship()]").starts_with("a.ron:1:1: expected a scene"));
    assert!(whole("(version: 1, objects: []) ()").starts_with("a.ron:1:27: expected the end"));
    assert!(whole("#![enable(unwrap_variant_newtypes)] ()").contains("can't enable"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let text =
        file(r#"(name: "é", object: Ship(gun: (range: 1.5)), children: [Rock(size: 2)]) // é"#);
    for (length, _) in text.char_indices() {
        let error = refusal::<Game>(Scene::parse("cut.ron", &text[..length]));
        assert!(error.file() == Some("cut.ron") && error.column().is_some(), "{error}");
    }
    assert_eq!(
        whole("(version: 1, objects: [\n  Rock(size: 2,\n"),
        "a.ron:2:3: the file ends before this `Rock(` is closed"
    );
}

#[test]
fn a_deserialize_that_panics_is_an_error() {
    fn explode<'de, D: Deserializer<'de>>(value: D) -> Result<u8, D::Error> {
        let fuse = u8::deserialize(value)?;
        assert!(fuse > 0, "no fuse");
        Ok(fuse)
    }

    #[derive(Mangle, Deserialize)]
    struct Bomb {
        #[serde(deserialize_with = "explode")]
        fuse: u8,
    }

    #[derive(Schema)]
    #[mangle(types(Bomb))]
    struct Bombs;

    assert_refused::<Bombs>("Bomb(fuse: 1), Bomb(fuse: 0)", "0", "panicked: no fuse");
}
