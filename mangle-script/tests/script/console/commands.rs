//! What a person types, and reads.

use mangle_core::Save;

use super::*;

#[test]
fn types_and_rows_are_listed_and_shown() {
    let mut desk = Desk::new();
    let ships = Vec::from_iter(desk.game.handles::<Ship>());
    desk.game.set_parent(ships[1], ships[0]).unwrap();
    desk.follow(
        "> rows Ship health position.x
        Ship:0v1  health: 10  position.x: 0.0
        Ship:1v1  health: 20  position.x: 0.0
        > rows Crate<u8>
        no rows
        > show Session
        Session
        updates: 0
        lives: 0
        tree: Leaf
        > show Ship:0v1
        Ship:0v1, parent of Ship:1v1
        position: [0.0, 0.0]
        health: 10
        order: Rest
        guns: [(range: 0.0)]
        cargo: {}
        left.span: 0.0
        right.span: 0.0
        script: None
        built: <core::option::Option<std::time::Instant>>
        > types
        Ship (2): position, health, order, guns, cargo, left.span, right.span, script, built
        Crate<u8> (0): name, item",
    );
    assert!(desk.line().ends_with("Console, Session"));
    assert!(desk.line().ends_with("Hit, Jam"));
}

#[test]
fn a_long_list_comes_a_page_at_a_time() {
    let mut game = harbour();
    game.extend((0..50).map(|_| Ship::default()));
    let lines = transcript(&mut game, &b"rows Ship\nrows Ship from 50"[..]);
    assert_eq!(lines[49..], ["Ship:49v1", "and 2 more: add `from 50`", "Ship:50v1", "Ship:51v1"]);
}

#[test]
fn a_path_reaches_into_a_field_and_leaves_the_rest_of_it() {
    let mut desk = Desk::new();
    desk.follow(
        r#"> set Ship:0v1 position.y 3
        3.0
        > set Ship:0v1.guns[0].aim = (1, 2)
        Some([1.0, 2.0])
        > set Ship:0v1 guns.0.aim.x -1.5
        -1.5
        > set Ship:0v1 right.span 4
        4.0
        > set Ship:0v1 cargo["raw fish"] 7
        7
        > set Ship:0v1 cargo.tea 0x10
        16
        > set Ship:0v1 order Guard(post: 2)
        Guard(post: 2)
        > set Ship:0v1 order.post 3
        3
        > get Ship:0v1 order.Guard
        (post: 3)
        > set Ship:1v1 order Follow(Ship:0v1)
        Follow(Ship:0v1)
        > SET Session.lives 5
        5
        > get lives
        5"#,
    );
    let first = desk.game.handles::<Ship>().next().unwrap();
    let ship = desk.game.remove(first).unwrap();
    assert_eq!((ship.position, ship.left.span, ship.right.span), (vec2(0.0, 3.0), 0.0, 4.0));
    assert_eq!(ship.guns, [Gun { range: 0.0, aim: Some(vec2(-1.5, 2.0)) }]);
    assert_eq!(ship.cargo, [("raw fish".to_owned(), 7), ("tea".to_owned(), 16)].into());
    assert_eq!((ship.order, desk.game.extra().lives), (Order::Guard { post: 3 }, 5));
}

#[test]
fn rows_are_added_and_dropped_and_hear_events_before_the_next_command() {
    let commands = r#"
        # A comment gets no answer.
        add Crate<u8>(name: "tea", item: 3)
        get Crate<u8> name
        add Ship
        emit Hit(damage: 1)
        emit Hit (damage: 5) to Ship:2v1
        drop Ship:0v1
        rows Ship health"#;
    let answers =
        r#"Crate<u8>:0v1|"tea"|Ship:2v1|ok|ok|ok|Ship:2v1  health: -6|Ship:1v1  health: 19"#;
    assert_eq!(transcript(&mut harbour(), commands.as_bytes()).join("|"), answers);
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let mut desk = Desk::new();
    desk.game.process(0.0).unwrap();
    let before = desk.game.save().unwrap();
    for (command, expected) in [
        ("stpe", "unknown command `stpe`; did you mean `step`?"),
        ("help emti", "did you mean `emit`?"),
        ("rows Shpi", "did you mean `Ship`?"),
        ("show Sesion", "did you mean `Session`?"),
        ("get Shpi health", "did you mean `Ship`?"),
        ("get Ship health", "`Ship` has 2 rows; name one, such as `Ship:0v1`"),
        ("get Ship:0 health", "column 5: expected a row, such as `Ship:0v1`, found `Ship:0`"),
        ("get Ship:7v1 health", "there is no row `Ship:7v1`"),
        ("get Ship:0v1 helth", "did you mean `health`?"),
        ("get Ship:0v1 span", "more than one field is called `span`"),
        ("get Ship:0v1 guns[0].rnage", "guns[0]: unknown field `rnage`; did you mean `range`?"),
        ("set Ship:0v1 guns[0].rnage 1", "did you mean `range`?"),
        ("set Ship:0v1 guns[1].range 1", "guns: it has 1 items, and none at 1"),
        ("set Ship:0v1 position.z 1", "it has 2 items"),
        ("set Ship:0v1 health.x 1", "health: it is 10, which has no \"x\""),
        ("set Ship:0v1 health", "column 20: expected a value, found nothing"),
        ("set Ship:0v1 health 1 2", "expected the end of the line, found `2`"),
        ("set Ship:0v1 health 1.5", "invalid type: floating point"),
        ("set Ship:0v1 position.x 1e40", "out of range"),
        ("set Ship:0v1 position.x 1e999", "expected a number"),
        ("set Ship:0v1 position (1 2)", "expected `,` or `)`"),
        ("set Ship:0v1 guns [Gun(range: 1)]", "with no name before them"),
        ("set Ship:0v1 order Rset", "did you mean `Rest`?"),
        ("set Ship:0v1 built None", "doesn't implement `Deserialize`"),
        ("set lives 256", "256 is out of range for `u8`"),
        ("set livse 1", "did you mean `lives`?"),
        ("set Session.livse 1", "did you mean `lives`?"),
        ("add Ship(helth: 1)", "did you mean `health`?"),
        ("add Crate<u8>(name: \"tea)", "never closed"),
        ("emit Hitt", "did you mean `Hit`?"),
        ("emit Hit", "missing field `damage`"),
        ("step -1", "expected a number of frames"),
        ("step 1000001", "the limit is 1000000 frames"),
        ("load", "expected a file"),
        ("load .", "this is not a file"),
        ("{\"command\": \"quit\"}", "only if its first line is JSON"),
    ] {
        let answer = desk.ask(command);
        assert!(answer.starts_with("error: ") && answer.contains(expected), "{command}: {answer}");
    }
    assert_eq!(desk.game.save().unwrap(), before);
}

#[test]
fn a_receiver_that_fails_takes_only_its_command_with_it() {
    Desk::new().follow(
        "> emit Jam
        error: system `jam` failed: jammed
        > step
        paused at 0.250 s",
    );
}

#[test]
fn the_example_in_each_help_is_well_formed() {
    let names = transcript(&mut harbour(), &b"help"[..]);
    let names = names.iter().filter_map(|line| line.split(' ').next()).take_while(|&it| it != "A");
    let mut desk = Desk::new();
    for name in names.filter(|name| !["help", "types", "rows", "show", "save"].contains(name)) {
        assert!(desk.ask(&format!("help {name}")).starts_with(name));
        let example = desk.line();
        let answer = desk.ask(example.strip_prefix("For example: ").unwrap());
        assert!(!answer.contains("column") && !answer.contains("unknown command"), "{answer}");
    }
    assert!(!desk.game.is_running());
}

#[test]
fn a_game_is_paused_stepped_and_resumed() {
    let mut desk = Desk::new();
    desk.follow(
        "> step 4
        > get updates
        > step
        > step 0
        paused at 1.000 s
        4
        paused at 1.250 s
        paused at 1.250 s
        > resume
        running at 1.250 s",
    );
    play_until(&mut desk.game, |game| (game.extra().updates > 20).then_some(()));
    assert!(desk.ask("pause").starts_with("paused"));
    let updates = desk.ask("get updates");
    desk.game.process(1.0).unwrap();
    assert_eq!(desk.ask("get updates"), updates);
}

#[test]
fn a_save_is_written_with_the_games_version_and_migrated_when_it_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("boss fight.ron");
    let mut desk = Desk::new();
    Console::of(&mut desk.game).unwrap().set_migration(3, |save| {
        save.extra_mut("Session").unwrap().insert("lives", 9);
    });
    desk.follow(&format!(
        "> save {path}
        ok
        > drop Ship:0v1
        ok
        > load \"{path}\"
        ok
        > get Ship:0v1 health
        10
        > get lives
        9",
        path = path.display()
    ));
    assert_eq!(Save::read(&path).unwrap().game_version(), 3);
    std::fs::write(&path, "(\n  format: oops").unwrap();
    assert!(desk.ask(&format!("load {}", path.display())).contains("boss fight.ron:2:"));
}

#[test]
fn script_is_evaluated_and_keeps_its_variables() {
    let mut desk = Desk::new();
    desk.follow(
        r#"> eval let gift = 5; print("ready\x1b[2J")
        ready�[2J
        ()
        > eval on Ship:1v1 this.health += gift; this
        Ship:1v1
        > get Ship:1v1 health
        25"#,
    );
    assert!(desk.ask("eval loop {}").contains("endless loop"));
    assert_eq!(desk.ask("eval fn twice(n) { n * 2 }"), "()");
    assert_eq!(desk.ask("eval on Ship:0v1 let all = [gift].map(|n| twice(n) + 1);"), "()");
    assert_eq!(desk.ask("eval all"), "[11]");
    assert!(desk.ask("eval on Ship:0v1 1 + nothing").starts_with("error: column 5: "));
}

#[test]
fn what_scripts_print_and_fail_with_is_told() {
    let mut desk = Desk::new();
    desk.give_script("fn update() {\n print(this.health);\n this.helth = 1;\n}");
    assert_eq!(desk.ask("step"), "[Ship:0v1] 10");
    assert!(desk.line().starts_with("[Ship:0v1] script error: ship.rhai:3:"));
}

#[test]
fn it_shows_the_states_of_a_paused_game() {
    #[state]
    enum Screen {
        Sailing,
        #[state(pauses)]
        Map,
    }
    #[derive(Schema)]
    #[mangle(states(Screen), plugins(ConsolePlugin))]
    struct Voyage;

    let mut game = Registry::<Voyage>::default();
    game.extra_of_mut::<States<Screen>>().unwrap().push(Screen::Map);
    let lines = transcript(&mut game, "show States<Screen>\nget States<Screen>.stack\n".as_bytes());
    assert_eq!(lines.iter().filter(|it| it.contains("[Sailing, Map]")).count(), 2, "{lines:?}");
}
