//! What can't be saved or loaded says why, and where.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::later_fields::old;
use crate::support::*;

/// Edits the last place in a save's text that has `from`. Returns the cause of the refusal, and the
/// start of the text that it points at.
fn refused<R: Schema>(mut game: Registry<R>, text: &str, from: &str, to: &str) -> (String, String) {
    let (before, after) = text.rsplit_once(from).unwrap_or_else(|| panic!("no {from} in {text}"));
    let (text, untouched) = ([before, to, after].concat(), game.save().unwrap());
    let error = read_file(&text).and_then(|save| game.load(&save)).unwrap_err();
    assert_eq!(game.save().unwrap(), untouched);
    assert!(error.file().unwrap().ends_with("game.ron"));
    let line = text.lines().nth(error.line().unwrap() - 1).unwrap();
    (error.message().into(), line.chars().skip(error.column().unwrap() - 1).collect())
}

#[test]
fn an_error_has_a_path_a_line_and_a_column() {
    let text = text_of(&old::save(4));
    #[rustfmt::skip]
    let cases = [
        (r#"3}], "order""#, r#"333}], "order""#, "333}", "Ship[3].turrets[1].health: 333 is out of range for `u8`"),
        (r#""health": 2"#, r#""helth": 22"#, "22}", "Ship[2].turrets[1].helth: unknown field `helth`; did you mean `health`?"),
        (r#""post": 4"#, r#""post": 4, "post": 5"#, r#"{"post""#, "Ship[3].order.Guard: duplicate field `post`"),
        (":Guard", ":Gaurd", r#"{":Gaurd"#, "Ship[3].order: unknown variant `Gaurd`; did you mean `Guard`?"),
        (r#""score""#, r#""coins""#, "7", "Session.coins: unknown field `coins`; expected `score`"),
        (r#""Session""#, r#""Sesion""#, "{", "Sesion: unknown extra data `Sesion`; did you mean `Session`?"),
        (r#""Bonus""#, r#""Bonis""#, "[", "delayed.Bonis: unknown event `Bonis`; did you mean `Bonus`?"),
        (r#""points": 10"#, r#""points": -1"#, "-1", "delayed.Bonus[0].event.points: -1 is out of range for `u32`"),
        (r#""target": "@Rock"#, r#""target": "@Rokc"#, "\"@Rokc", "Ship[3].target: unknown type `Rokc`; did you mean `Rock`?"),
        (r#""Unused""#, r#""Ship""#, "{", "Ship: this name is there twice"),
        (r#""@Ship:3v1", {"#, r#""@Ship:2v1", {"#, "{", "Ship: its handles repeat a slot, or leave one out"),
        ("@Ship:3v1", "@Ship:3v2", "[", "relations[3]: this names a row that isn't in the save"),
        ("@Ship:3v1", "@Rock:0v1", "[", "relations[3]: this gives a row a second parent, or comes after its children's"),
        (r#""number": 1"#, r#""number": 2"#, "{", "delayed.Bonus[0]: its time or its number is impossible"),
        (r#""fixed_step": "#, r#""fixed_step": -"#, "{", "clock: no game can have this clock"),
        (r#""paused""#, r#""pausde""#, "false", "clock.pausde: unknown field `pausde`; did you mean `paused`?"),
        ("#unit", "#nit", "#nit", "`#nit` is not a value; text that starts with `#` or `@` needs `#text ` first"),
    ];
    for (from, to, there, cause) in cases {
        let found = refused(loaded::<old::Game>(&old::save(1)), &text, from, to);
        assert!(found.0 == cause && found.1.starts_with(there), "{to}: {found:?}");
    }
}

#[test]
fn an_unknown_type_is_refused_unless_it_has_no_rows() {
    let mut save = old::save(0);
    save.rename_type("Ship", "Boat");
    assert_eq!(loaded::<old::Game>(&save).len::<old::Rock>(), 1);
    save.rename_type("Rock", "Rocks");
    let error = Registry::<old::Game>::default().load(&save).unwrap_err();
    assert_eq!(error.to_string(), "Rocks: unknown type `Rocks`; did you mean `Rock`?");
}

mod buffered {
    use super::*;

    #[derive(Serialize, Deserialize, Default)]
    struct Stats {
        #[serde(default, alias = "pace")]
        speed: u8,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Plan {
        Wait { turns: Option<u8> },
    }

    #[derive(Mangle, Serialize, Deserialize)]
    struct Scout {
        #[serde(flatten)]
        stats: Stats,
        plans: Vec<Plan>,
        home: Handle<Camp>,
    }

    #[derive(Mangle, Serialize, Deserialize)]
    struct Camp;

    #[derive(Schema)]
    #[mangle(types(Scout, Camp))]
    struct Game;

    fn text() -> String {
        let mut game = Registry::<Game>::default();
        let (plans, home) = (vec![Plan::Wait { turns: Some(2) }], game.add(Camp));
        game.add(Scout { stats: Stats { speed: 5 }, plans, home });
        text_of(&game.save().unwrap())
    }

    fn cause(from: &str, to: &str) -> String {
        refused(Registry::<Game>::default(), &text(), from, to).0
    }

    #[test]
    fn an_unknown_field_is_found_under_flatten_and_tags() {
        let unknown = "Scout[0].sped: unknown field `sped`; did you mean `speed`?";
        assert_eq!(cause("speed", "sped"), unknown);
        let unknown = "Scout[0].plans[0].turn: unknown field `turn`; did you mean `turns`?";
        assert_eq!(cause("turns", "turn"), unknown);
    }

    #[test]
    fn an_alias_is_not_unknown() {
        let save = read_file(text().replace("speed", "pace")).unwrap();
        assert_eq!(text_of(&loaded::<Game>(&save).save().unwrap()), text());
    }

    #[test]
    fn a_typed_handle_must_be_of_its_type() {
        let wrong = "Scout[0].home: this must refer to a `Camp`";
        assert_eq!(cause(r#""home": "@Camp"#, r#""home": "@Scout"#), wrong);
    }
}

#[test]
fn a_panic_in_the_last_value_changes_nothing() {
    fn fail<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        u32::deserialize(from).inspect(|&score| assert_ne!(score, 7, "on purpose"))
    }
    #[derive(Mangle, Serialize, Deserialize, Default)]
    struct Session {
        #[serde(deserialize_with = "fail")]
        score: u32,
    }
    #[derive(Schema)]
    #[mangle(types(old::Ship, old::Rock), extra(Session))]
    struct Game;

    let mut game = Registry::<Game>::new(Session { score: 1 });
    game.extend([old::Rock, old::Rock]);
    let (before, save) = (game.save().unwrap(), old::save(3));
    assert!(catch_unwind(AssertUnwindSafe(|| game.load(&save))).is_err());
    assert_eq!(game.save().unwrap(), before);
}

#[test]
fn a_type_that_cannot_be_saved_is_named_with_the_cure() {
    #[derive(Mangle, Default)]
    struct Socket;
    #[derive(Schema)]
    #[mangle(types(Socket))]
    struct Rows;
    #[derive(Schema)]
    #[mangle(extra(Socket))]
    struct Extra;

    for outcome in [Registry::<Rows>::default().save(), Registry::<Extra>::default().save()] {
        assert_eq!(
            outcome.unwrap_err().to_string(),
            "a save can't hold `Socket`: derive `Serialize` and `Deserialize` on it, or mark it \
             `#[mangle(transient)]`"
        );
    }
}

#[test]
fn two_types_of_one_name_are_refused() {
    #[derive(Mangle, Serialize, Deserialize)]
    struct Rock;
    #[derive(Schema)]
    #[mangle(types(old::Rock, Rock))]
    struct Game;

    let error = Registry::<Game>::default().save().unwrap_err().to_string();
    assert!(
        error.starts_with("a save can't tell `saves::later_fields::old::Rock` from"),
        "{error}"
    );
}
