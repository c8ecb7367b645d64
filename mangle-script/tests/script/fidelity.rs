//! A script never changes a value that it only copied or didn't touch.

use std::collections::BTreeMap;

use mangle_assets::Assets;
use mangle_core::Value;
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFile, ScriptPlugin};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Nav {
    speed: f32,
    #[serde(skip)]
    path: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Number {
    Whole(i64),
    Float(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Ai {
    Guard {
        #[serde(default)]
        range: f32,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Odd {
    count: u8,
    ids: Vec<u64>,
    least: i128,
    most: u128,
    narrow: (f32, bool),
    wide: (f64, f64, f64),
    letter: char,
    twice: Option<Option<u8>>,
    number: Option<Number>,
    by_number: BTreeMap<u64, u8>,
    by_letter: BTreeMap<char, u8>,
    by_pair: BTreeMap<(u8, bool), u8>,
    by_text: BTreeMap<String, u8>,
    row: AnyHandle,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Bat {
    seed: u64,
    copy: u64,
    odd: Odd,
    other: Odd,
    navs: Vec<Nav>,
    nav: Option<Nav>,
    ai: Ai,
    at: Vec2,
    script: Script,
}

#[derive(Schema)]
#[mangle(types(Bat), plugins(ScriptPlugin))]
struct Game;

const SEED: u64 = 0xDEAD_BEEF_CAFE_F00D;

fn odd() -> Odd {
    Odd {
        count: 0,
        ids: vec![1, u64::MAX - 70_001, u64::MAX - 70_002],
        least: i128::MIN + 1,
        most: u128::MAX - 1,
        narrow: (f32::from_bits(0x7fc0_0123), true),
        wide: (0.1, -0.0, f64::NAN),
        letter: '€',
        twice: Some(None),
        number: Some(Number::Float(2.0)),
        by_number: [(u64::MAX, 1), (10, 2)].into(),
        by_letter: [('a', 1)].into(),
        by_pair: [((1, true), 1)].into(),
        by_text: [("7".to_owned(), 1), ("x".to_owned(), 2)].into(),
        row: AnyHandle::default(),
    }
}

fn nav(speed: u8) -> Nav {
    Nav { speed: speed.into(), path: vec![speed] }
}

/// Runs two frames, with a save and a load between them.
fn run(source: &str, reloads: bool) -> Bat {
    let mut game = Registry::<Game>::default();
    game.extra_of::<Assets>().unwrap().insert("bat.rhai", ScriptFile::new(source));
    let bat = game.add(Bat {
        seed: SEED,
        copy: 0,
        odd: odd(),
        other: Odd { number: Some(Number::Whole(1)), ..Odd::default() },
        navs: vec![nav(1), nav(2), nav(3)],
        nav: Some(nav(4)),
        ai: Ai::Guard { range: 1.0 },
        at: Vec2::ONE,
        script: Script::new("bat.rhai"),
    });
    game.process(0.0).unwrap();
    if reloads {
        let save = game.save().unwrap();
        game.load(&save).unwrap();
        game.process(0.0).unwrap();
    }
    game.remove(bat).unwrap()
}

#[track_caller]
fn after(body: &str) -> Bat {
    let bat = run(&format!("fn start() {{ {body} }}"), false);
    assert_eq!(bat.script.error(), None);
    bat
}

#[track_caller]
fn assert_same(actual: &Odd, expected: &Odd) {
    assert_eq!(Value::of(actual), Value::of(expected));
}

#[test]
fn a_copy_is_exact() {
    let bat = after("this.copy = this.seed; let it = this.odd; this.other = it;");
    assert_eq!(bat.copy, SEED);
    assert_same(&bat.other, &odd());
}

#[test]
fn a_write_leaves_its_siblings_exact() {
    let bat = after("this.odd.count += 1; this.odd.ids.remove(0);");
    assert_same(&bat.odd, &Odd { count: 1, ids: odd().ids[1..].to_vec(), ..odd() });
}

#[test]
fn state_keeps_large_integers_through_a_save() {
    let source = r#"fn update() {
        if "kept" in state { this.copy = state.kept[0]; this.other.most = state.kept[1]; }
        state.kept = [this.seed, this.odd.most, this.odd.least];
    }"#;
    let bat = run(source, true);
    assert_eq!((bat.copy, bat.other.most), (SEED, u128::MAX - 1));
    assert_eq!(bat.script.get("kept"), Some((SEED, u128::MAX - 1, i128::MIN + 1)));
    assert_eq!(Script::new("a").with("id", SEED).get("id"), Some(SEED));
}

#[test]
fn large_integers_have_exact_arithmetic() {
    assert_eq!(after("this.seed += 1;").seed, SEED + 1);
    assert_eq!(after("this.copy = this.seed % 1000 + (this.seed >> 60);").copy, SEED % 1000 + 13);
    assert_eq!(after("this.copy = this.seed ^ 255;").copy, SEED ^ 255);
    let tests =
        "let ids = this.odd.ids; state.all = [ids[1] == ids[2], ids[2] < ids[1], 1 < ids[1],
        ids.contains(ids[2]), ids[1] * 0.5 > 9e18, `${this.odd.most - 1}`.ends_with(\"453\")];";
    assert_eq!(after(tests).script.get("all"), Some([false, true, true, true, true, true]));
}

#[test]
fn a_write_keeps_what_serde_skips() {
    let bat = after("this.nav.speed = 9; this.navs.remove(0); this.navs[1].speed += 5;");
    assert_eq!(bat.nav, Some(Nav { speed: 9.0, ..nav(4) }));
    assert_eq!(bat.navs, [nav(2), Nav { speed: 8.0, ..nav(3) }]);
}

#[test]
fn what_does_not_fit_is_an_error_and_changes_nothing() {
    for (body, cause) in [
        ("this.seed *= 2;", "out of range for `u64`"),
        ("this.odd.count = this.seed;", "out of range for `u8`"),
        ("this.odd.most += 2;", "can't be worked out"),
        ("this.nav.speed = 1e40;", "out of range for `f32`"),
        ("this.at.x = 1e40;", "out of range for `f32`"),
        ("this.at = vec2(1e40, 0);", "out of range for `f32`"),
        ("this.at = this.at * 1e30 * 1e30;", "out of range for `f32`"),
        ("this.ai.range = 1e40;", "out of range for `f32`"),
        ("this.ai.rnage = 2;", "unknown field `rnage`; did you mean `range`?"),
    ] {
        let bat = run(&format!("fn start() {{ {body} }}"), false);
        let error = bat.script.error().map(ToString::to_string).unwrap_or_default();
        assert!(error.contains(cause), "{body} gave {error}");
        assert_eq!((bat.seed, bat.at, bat.nav), (SEED, Vec2::ONE, Some(nav(4))));
        assert!(matches!(bat.ai, Ai::Guard { range: 1.0 }));
    }
}

#[test]
fn state_is_exact_through_the_script_field() {
    let source = "fn start() { state.nothing = (); state.n = 1; state.id = this.seed; }
        fn update() { this.script.state.n = 2.0; }";
    let script = run(source, false).script;
    assert_eq!((script.get("nothing"), script.get("id")), (Some(None::<u8>), Some(SEED)));
    assert_eq!((script.get::<i64>("n"), script.get("n")), (None, Some(2.0)));
}
