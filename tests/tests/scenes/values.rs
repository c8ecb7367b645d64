//! The ways to write a field's value.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use mangle_core::prelude::*;
use serde::Deserialize;

use crate::game::{Body, Health, Order, Position, assert_refused, scene};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Loose {
    Number(f64),
    Order(Order),
    Row { row: AnyHandle },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Post { order: Order },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Hurt(Health),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Flat {
    id: u8,
    #[serde(flatten)]
    body: Body,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "(u8, u8)")]
struct Ordered(u8, u8);

impl TryFrom<(u8, u8)> for Ordered {
    type Error = &'static str;

    fn try_from((low, high): (u8, u8)) -> Result<Self, Self::Error> {
        if low <= high { Ok(Self(low, high)) } else { Err("out of order") }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Endless(Option<Box<Endless>>);

#[derive(Mangle, Clone, Debug, Default, PartialEq, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
struct All {
    float: f32,
    double: f64,
    byte: u8,
    wide: i128,
    #[serde(alias = "flag")]
    r#loop: bool,
    letter: char,
    text: String,
    health: Health,
    maybe: Option<Health>,
    position: Position,
    array: [f32; 2],
    single: Option<(u8,)>,
    list: Vec<Vec<u8>>,
    range: Range<u8>,
    by_text: HashMap<String, u8>,
    by_pair: BTreeMap<(u8, u8), BTreeMap<u8, u8>>,
    order: Order,
    loose: Option<Loose>,
    tagged: Option<Tagged>,
    adjacent: Option<Adjacent>,
    flat: Option<Flat>,
    ordered: Option<Ordered>,
    endless: Option<Endless>,
    raw: Option<Box<ron::value::RawValue>>,
}

#[derive(Schema)]
#[mangle(types(All))]
struct Game;

/// Another field follows each time, so that the reader must still know its place.
#[track_caller]
fn assert_reads(spellings: &[&str], expected: All) {
    for fields in spellings {
        let mut registry = Registry::<Game>::default();
        let loaded = registry.load_scene(&scene(&format!("All({fields}, wide: -7)")));
        assert_eq!(loaded.err(), None, "{fields}");
        let expected = All { wide: -7, ..expected.clone() };
        assert_eq!(registry.iter::<&All>().collect::<Vec<_>>(), [&expected], "{fields}");
    }
}

#[track_caller]
fn refuses(fields: &str, at: &str, words: &str) {
    assert_refused::<Game>(&format!("All({fields})"), at, words);
}

#[test]
fn numbers() {
    assert_reads(&["float: 1", "float: 1.", "float: +1e0"], All { float: 1.0, ..All::default() });
    assert_reads(&["float: -inf"], All { float: f32::NEG_INFINITY, ..All::default() });
    assert_reads(&["double: 1e40"], All { double: 1e40, ..All::default() });
    assert_reads(&["byte: 16", "byte: 0x10", "byte: 1_6"], All { byte: 16, ..All::default() });
    assert_reads(
        &["range: 1..4", "range: (start: 1, end: 4)"],
        All { range: 1..4, ..All::default() },
    );
    refuses("float: 1e40", "1e40", "too large for an `f32`");
    refuses("double: -1e400", "-1e400", "too large for an `f64`");
    refuses("array: (1, 1e39)", "1e39", "too large");
    refuses("byte: 256", "256", "`256` is out of range");
    refuses("byte: 1.5", "1.5", "`1.5` is not a value");
    refuses("float: 3px, byte: 1", "3px", "`3px` is not a value");
    refuses("float: \"1\"", "\"1\"", "expected float, but found `\"1\"`");
}

#[test]
fn text_may_hold_what_looks_like_syntax() {
    let text = r#"a) "], /* // '"#.to_owned();
    let spellings = [r#"text: "a) \"], /* // '""#, r##"text: r#"a) "], /* // '"#"##];
    assert_reads(&spellings, All { text, ..All::default() });
    for (spelling, letter) in [("')'", ')'), ("'\"'", '"'), (r"'\''", '\''), ("'€'", '€')] {
        assert_reads(&[&format!("letter: {spelling}")], All { letter, ..All::default() });
    }
}

#[test]
fn comments_and_blanks_go_anywhere() {
    let spelling = "/* a /* b) */ */ order /* : */ :\u{2028}Move // (\n (1/**/,\t2, /* ] */)";
    assert_reads(&[spelling], All { order: Order::Move(1.0, 2.0), ..All::default() });
}

#[test]
fn a_field_goes_by_the_names_that_serde_knows() {
    assert_reads(
        &["loop: true", "r#loop: true", "flag: true"],
        All { r#loop: true, ..All::default() },
    );
    refuses("loop: true, flag: true", "flag", "given twice");
}

#[test]
fn newtypes_and_some_may_be_left_out() {
    let spellings = ["health: 3", "health: Health(3)", "health: Health ( 3, )", "health: (3)"];
    assert_reads(&spellings, All { health: Health(3), ..All::default() });
    let spellings = ["maybe: 3", "maybe: Some(3)", "maybe: Health(3)", "maybe: Some(Health(3))"];
    assert_reads(&spellings, All { maybe: Some(Health(3)), ..All::default() });
    assert_reads(&["maybe: None"], All::default());
    refuses("health: Helth(3)", "Helth", "expected integer");
    refuses("maybe: Some(1, 2)", "Some", "takes one value");
}

#[test]
fn vectors_and_arrays_take_either_bracket() {
    let spellings = [
        "(1, 2)",
        "[1, 2]",
        "Vec2(1, 2)",
        "Vec2 (1, 2)",
        "Position ((1, 2))",
        "Position((1, 2))",
        "Position(1, 2)",
        "((1, 2))",
    ];
    for spelling in spellings {
        let expected = All { position: Position(vec2(1.0, 2.0)), ..All::default() };
        assert_reads(&[&format!("position: {spelling}")], expected);
    }
    assert_reads(&["array: (1, 2)", "array: [1, 2,]"], All { array: [1.0, 2.0], ..All::default() });
    assert_reads(&["single: (1,)", "single: [1]"], All { single: Some((1,)), ..All::default() });
    assert_reads(&["list: [[], [1]]"], All { list: vec![vec![], vec![1]], ..All::default() });
    refuses("position: (1, 2, 3)", "3", "too many values; expected 2");
    refuses("position: [1, 2, 3]", "3", "too many values; expected 2");
    refuses("array: [1]", "[", "invalid length 1");
    refuses("position: (x: 1, y: 2)", "x", "without names");
    refuses("position: 4", "4", "expected 2 values in `(` and `)`");
}

#[test]
fn a_repeated_key_is_refused_however_it_is_spelt() {
    refuses(r#"by_text: {"a": 1, "b": 2, r"a": 3}"#, "r\"a", "given twice");
    refuses("by_pair: {(1, 2): {}, [0x1, 2]: {}}", "[0x1", "given twice");
    refuses("by_pair: {(1, 2): {5: 1, 05: 1}}", "05", "given twice");
    let inner = BTreeMap::from([(1, 1)]);
    let by_pair = BTreeMap::from([((1, 11), inner.clone()), ((11, 1), inner)]);
    assert_reads(
        &["by_pair: {(1, 11): {1: 1}, (11, 1): {1: 1}}"],
        All { by_pair, ..All::default() },
    );
}

#[test]
fn variants() {
    refuses("order: Wiat", "Wiat", "no variant `Wiat`; did you mean `Wait`?");
    refuses("order: \"Wait\"", "\"Wait", "expected a variant of `Order`, such as `Wait`");
    refuses("order: Wait(1)", "Wait", "`Wait` alone");
    refuses("order: Guard(radios: 1)", "radios", "did you mean `radius`?");
    refuses("order: Guard(post: \"\")", "Guard", "`radius` is missing");
    refuses("order: Pose(angle: 1)", "Pose", "`Pose((..))`");
    refuses("order: Move(1, 2, 3)", "3", "too many");
}

#[test]
fn values_that_serde_buffers_keep_their_variants() {
    let body = Body { angle: 2.0, ..Body::default() };
    let orders = [
        ("Wait", Order::Wait),
        ("Move(1, 2)", Order::Move(1.0, 2.0)),
        ("Guard(radius: 3)", Order::Guard { post: AnyHandle::default(), radius: 3.0 }),
        ("Pose((angle: 2))", Order::Pose(body.clone())),
    ];
    for (text, order) in orders {
        let fields = format!("loose: {text}, tagged: (kind: \"Post\", order: {text})");
        let (loose, tagged) = (Some(Loose::Order(order.clone())), Some(Tagged::Post { order }));
        assert_reads(&[&fields], All { loose, tagged, ..All::default() });
    }
    assert_reads(
        &["loose: inf"],
        All { loose: Some(Loose::Number(f64::INFINITY)), ..All::default() },
    );
    let spellings = [
        "flat: (id: 1, angle: 2)",
        "flat: Flat(angle: 2, id: 1)",
        r#"flat: {"id": 1, "angle": 2}"#,
    ];
    assert_reads(&spellings, All { flat: Some(Flat { id: 1, body }), ..All::default() });
    refuses("flat: (id: 1, angle: 2, angle: 3)", "angle", "given twice");
}

#[test]
fn an_adjacently_tagged_enum_is_read_as_a_struct() {
    let adjacent = Some(Adjacent::Hurt(Health(2)));
    assert_reads(&["adjacent: (kind: Hurt, value: 2)"], All { adjacent, ..All::default() });
    refuses("adjacent: (kind: Hurt, valeu: 2)", "valeu", "did you mean `value`?");
}

#[test]
fn a_handle_that_serde_buffers_is_refused() {
    refuses("loose: (row: \"x\")", "(row", "a handle can't be named inside");
    refuses(
        "tagged: (kind: \"Post\", order: Chase(\"x\"))",
        "(kind",
        "a handle can't be named inside",
    );
}

#[test]
fn a_types_own_check_is_about_its_whole_value() {
    refuses("ordered: (2, 1)", "(2", "out of order");
}

#[test]
fn a_raw_value_gets_its_text() {
    let raw = ron::value::RawValue::from_boxed_ron("A(b: [1])".into()).ok();
    assert_reads(&["raw:A(b: [1])"], All { raw, ..All::default() });
}

#[test]
fn a_type_that_unwraps_for_ever_is_stopped() {
    refuses("endless: 3", "3", "nested too deep");
}
