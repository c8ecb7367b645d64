//! Changing an included object.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::{Game, Level, Rock, Ship, assert_blames, read, refusal, scene};

fn overridden(base: &str, patch: &str) -> Level {
    let level = format!(r#"(name: "p", include: "p.ron", overrides: {{"it": {patch}}})"#);
    let prefab = format!(r#"(name: "it", object: {base})"#);
    Level::new(&read(&[("level.ron", &level), ("p.ron", &prefab)]).unwrap())
}

fn ship(fields: &str) -> Ship {
    Level::new(&scene(&format!(r#"(name: "it", object: Ship({fields}))"#))).ship("it").clone()
}

#[track_caller]
fn assert_merges(base: &str, patch: &str, expected: &str) {
    let level = overridden(&format!("Ship({base})"), &format!("({patch})"));
    assert_eq!(level.ship("p/it"), &ship(expected));
}

#[test]
fn structs_merge_field_by_field() {
    assert_merges("health: 1, title: \"a\"", "health: 2", "health: 2, title: \"a\"");
    assert_merges("health: 1 // one\n", "", "health: 1");
    assert_merges("", "health: 2 /* two */,", "health: 2");
    assert_merges(
        "gun: Gun(range: 1, mount: (position: (1, 2), angle: 3))",
        "gun: (mount: Body(position: (4, 0)))",
        "gun: (range: 1, mount: (position: (4, 0), angle: 3))",
    );
    assert_merges(
        "order: Pose((angle: 1))",
        "order: Pose((position: (2, 3)))",
        "order: Pose((angle: 1, position: (2, 3)))",
    );
    assert_merges("order: Guard(radius: 1)", "order: Guard(post: \"\")", "order: Guard(radius: 1)");
}

#[test]
fn some_is_no_obstacle() {
    for base in ["(range: 1)", "Some((range: 1))", "Some(Gun(range: 1))"] {
        for patch in ["(mount: (angle: 2))", "Some(Gun(mount: (angle: 2)))"] {
            let (base, patch) = (format!("spare: {base}"), format!("spare: {patch}"));
            assert_merges(&base, &patch, "spare: (range: 1, mount: (angle: 2))");
        }
        assert_merges(&format!("spare: {base}"), "spare: None", "");
    }
    assert_merges("spare: None", "spare: (range: 1)", "spare: (range: 1)");
    assert_merges("spare: None", "spare: ()", "spare: ()");
}

#[test]
fn anything_else_is_replaced() {
    let replacements = [
        ("cargo: [\"\", \"\"]", "cargo: [\"\"]"),
        ("grudges: {\"\": 1}", "grudges: {}"),
        ("health: Health(1)", "health: 2"),
        ("health: 1", "health: Health(2)"),
        ("order: Move(1, 2)", "order: Move(3, 4)"),
        ("order: Guard(radius: 1)", "order: Pose((angle: 1))"),
        ("order: Pose((angle: 1))", "order: Guard(radius: 1)"),
        ("order: Guard(radius: 1)", "order: Wait"),
    ];
    for (base, patch) in replacements {
        assert_merges(base, patch, patch);
    }
    assert!(overridden("Ship(health: 1)", "Rock(size: 2)").row("p/it").is::<Rock>());
}

#[test]
fn a_prefab_may_leave_a_field_for_its_includers() {
    for base in ["Rock", "Rock()", "Rock(body: (angle: 1))"] {
        let level = overridden(base, "(size: 5)");
        assert_eq!(level.registry.peek::<&u32>(level.row("p/it")), Some(&5));
    }
}

#[test]
fn a_name_belongs_to_the_file_that_it_is_written_in() {
    let mark = r#"(name: "mark", object: Rock(size: 1))"#;
    let files = [
        r#"(name: "fort", include: "1", overrides: {"left/gun": (cargo: ["mark"], health: 3)})"#,
        r#"(name: "left", include: "2", overrides: {"gun": (gun: (aim: "mark"), health: 2)}),
           (name: "right", include: "2")"#,
        r#"(name: "gun", object: Ship(target: "mark", health: 1, gun: (range: 9)))"#,
    ]
    .map(|objects| format!("{objects}, {mark}"));
    let level = Level::new(&read(&[("0", &files[0]), ("1", &files[1]), ("2", &files[2])]).unwrap());
    let gun = level.ship("fort/left/gun");
    assert_eq!(gun.cargo, [level.row("mark")]);
    assert_eq!((gun.gun.aim, gun.target), (level.row("fort/mark"), level.row("fort/left/mark")));
    assert_eq!((gun.health.0, gun.gun.range), (3, 9.0));
    assert_eq!(level.ship("fort/right/gun").health.0, 1);
}

#[test]
fn an_error_is_in_the_file_that_has_the_text() {
    let refuse = |overrides: &str, prefab: &str| {
        let line = format!(r#"(include: "p.ron", overrides: {{{overrides}}})"#);
        let prefab = format!(r#"(name: "gun", object: {prefab})"#);
        (refusal::<Game>(read(&[("level.ron", &line), ("p.ron", &prefab)])), line)
    };
    let cases = [
        (r#""gnu": ()"#, "\"gnu", "no object named `gnu`; did you mean `gun`?"),
        (r#""gun": (), "gun": ()"#, "\"gun", "overridden twice"),
        (r#""gun": (gun: (rnage: 2))"#, "rnage", "did you mean `range`?"),
        (r#""gun": (health: 2, health: 3)"#, "health", "given twice"),
        (r#""gun": (health: x)"#, "x", "expected integer"),
        (r#""gun": 3"#, "3", "expected an object"),
    ];
    for (overrides, at, words) in cases {
        let (error, line) = refuse(overrides, "Ship(health: 1, gun: (range: 1))");
        assert_eq!(error.file(), Some("level.ron"));
        assert_blames(&error, &line, at, words);
    }
    let (error, _) = refuse(r#""gun": (gun: (range: 2))"#, "Ship(gun: (range: 1, mont: ()))");
    assert!(error.to_string().starts_with("p.ron:2:44: there is no field `mont`"), "{error}");
}

/// The health, the range and the angle that one layer gives.
type Layer = [Option<u8>; 3];

fn fields([health, range, angle]: Layer) -> String {
    let field = |name, value: Option<u8>| value.map(|value| format!("{name}: {value},"));
    let mount = field("angle", angle).map(|angle| format!("mount: ({angle})"));
    let gun: String = [field("range", range), mount].into_iter().flatten().collect();
    format!("{} gun: ({gun})", field("health", health).unwrap_or_default())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_outermost_layer_that_gives_a_field_wins(layers: [Layer; 3]) {
        let [outer, middle, base] = layers.map(fields);
        let outer = format!(r#"(name: "a", include: "1", overrides: {{"b/c": ({outer})}})"#);
        let middle = format!(r#"(name: "b", include: "2", overrides: {{"c": ({middle})}})"#);
        let base = format!(r#"(name: "c", object: Ship({base}))"#);
        let level = Level::new(&read(&[("0", &outer), ("1", &middle), ("2", &base)]).unwrap());
        let winners = [0, 1, 2].map(|field| layers.iter().find_map(|layer| layer[field]));
        prop_assert_eq!(level.ship("a/b/c"), &ship(&fields(winners)));
    }
}
