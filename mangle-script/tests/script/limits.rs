//! A script that goes wrong stops alone, and can't reach outside the game.

use std::time::Duration;

use mangle_core::World;
use mangle_script::{Script, ScriptCall};

use crate::support::*;

#[test]
fn an_error_stops_that_row_alone_and_is_reported_once() {
    let (mut cave, sound) = Cave::with(
        "let state = #{ share: 1, frames: 0 };
         fn part(of) {
             of / state.share
         }
         fn update() { state.frames += 1; this.health += part(2); }",
    );
    let broken = cave.add(Script::new("bat.rhai").with("share", 0));
    let last = cave.add(Script::new("bat.rhai"));
    assert_eq!(cave.frame(), ["bat.rhai:3:17: Division by zero: 2 / 0 (in Bat:1v1)"]);
    cave.run(2);
    assert_eq!([sound, broken, last].map(|bat| cave.health(bat)), [6, 0, 6]);
    assert_eq!(cave.state::<i32>(broken, "frames"), 0);
    let script = cave.bat(broken).script.unwrap();
    assert_eq!(script.error().map(|it| (it.line, it.row)), Some((Some(3), Some(broken.into()))));
}

#[test]
fn an_endless_loop_is_stopped_at_its_line() {
    for (source, line) in [
        ("fn update() {\n\n loop {}\n}", 3),
        ("fn update() {\n loop { try { this.health += 0; } catch {} }\n}", 2),
        ("fn spin() {\n let n = 0; while true { n += 1; }\n}\nfn update() { spin(); }", 2),
        ("fn spin() { loop {} }\nfn update() {\n spin();\n}", 3),
        ("\nloop {}", 2),
    ] {
        let failure = failure_of(source);
        assert!(failure.starts_with(&format!("bat.rhai:{line}:")), "{source} gave {failure}");
        assert!(failure.contains("more than 20000 operations"), "{source} gave {failure}");
    }
}

#[test]
fn many_rows_in_an_endless_loop_get_less_and_less() {
    let (mut cave, _) = Cave::with("fn update() { while this.health == 0 {} this.health += 1; }");
    cave.scripts().limits_mut().operations = 64_000;
    for _ in 1..150 {
        cave.add(Script::new("bat.rhai"));
    }
    let sound = cave.add(Script::new("bat.rhai"));
    *cave.0.find::<&mut Health>(sound).unwrap() = 1;
    let allowed = |failure: &String| -> u32 {
        failure.split(' ').skip_while(|&word| word != "than").nth(1).unwrap().parse().unwrap()
    };
    let failures = cave.frame();
    assert_eq!((failures.len(), cave.health(sound)), (150, 2));
    assert!(failures.iter().map(allowed).sum::<u32>() < 8 * 64_000 + 150 * 1_000);

    cave.add(Script::new("bat.rhai"));
    assert_eq!(allowed(&cave.frame()[0]), 64_000);
}

#[test]
fn slow_operations_run_out_of_time() {
    let (mut cave, _) = Cave::with("fn update() { loop { dawdle(); } }");
    let dawdle = |_: &mut ScriptCall| std::thread::sleep(Duration::from_millis(1));
    cave.scripts().register("dawdle", dawdle).limits_mut().time = Duration::from_millis(5);
    assert!(cave.frame()[0].contains("it ran for more than 5ms"));
}

#[test]
fn nothing_outside_the_game_can_be_reached() {
    assert_fails(r#"import "Cargo" as it;"#, "import");
    assert_fails(r#"eval("1")"#, "eval");
    assert_fails(r#"Fn("ev" + "al").call("1")"#, "eval");
    for call in ["sleep(1)", "timestamp()", "blob(9)", r#"parse_json("{}")"#] {
        assert_fails(call, "Function not found");
    }
    assert_fails("extra.Scripts = #{};", "Scripts");
    assert_fails("extra.limits.operations = 0;", "unknown extra data `limits`");
}

#[test]
fn values_cannot_grow_without_bound() {
    let text = "more than 65536 bytes of text";
    assert_fails(r#"let s = "ab"; loop { s += s; }"#, text);
    assert_fails(r#"let s = ""; s.pad(60000, 'a'); let t = s; s.replace("a", t);"#, text);
    assert_fails(
        r#"let s = ""; s.pad(9000, 'a'); let m = #{}; loop { s += "a"; m[s] = 1; }"#,
        text,
    );
    assert_fails(r#"this.tag = "ab"; loop { this.tag += this.tag; }"#, text);
    let items = "more than 10000 items";
    assert_fails("let a = [1]; loop { a += a; }", items);
    assert_fails("[].pad(1 << 40, 0)", items);
    assert_fails(
        "let a = []; a.pad(4000, 0); let b = [0, 0, 0]; for i in 0..3 { b[i] = a; } b",
        items,
    );
    assert_fails("let f = || 1; loop { let g = f; f = || g; let h = f; f = || [g, h]; }", items);
    let nesting = "nests more than 32 deep";
    assert_fails("let a = []; loop { a = [a]; }", nesting);
    assert_fails("let f = || 1; loop { let g = f; f = || g; }", nesting);
    assert_fails("state.a = 0; loop { state.a = #{ a: state.a }; }", nesting);
}

#[test]
fn state_must_be_plain_data() {
    assert_fails("state.f = || 1;", "in `state`, a function is not plain data");
    assert_fails("state.r = [0..3];", "in `state`, `0..3` is not plain data");
    assert_fails("state.all = [1]; state.all.map(|n| state.all);", "copy it first");
}

#[test]
fn deep_nesting_is_an_error_even_on_a_small_stack() {
    let check = || {
        assert!(failure_of("fn update() { this.update(); }").contains("more than 48 deep"));
        let deep = format!("{}f(){}", "[1 + ".repeat(25), "]".repeat(25));
        assert!(failure_of(&format!("fn f() {{ {deep} }} f();")).contains("deep"));
        for (open, close) in
            [("(", ")"), ("[", "]"), ("{", "}"), ("- ", ""), ("|| ", ""), ("`${", "}`")]
        {
            let (open, close) = (open.repeat(20_000), close.repeat(20_000));
            assert_fails(&format!("{open}1{close}"), "deep");
        }
        for link in ["+1", ".a", "[0]", ".f()", " else if true {}"] {
            let start = if link.contains("else") { "if true {}" } else { "this" };
            assert_fails(&format!("{start}{}", link.repeat(20_000)), "deep");
        }
        let wrap = "fn wrap() { for n in 0..600 { this = [this]; } } let a = []; a.wrap();";
        assert!(failure_of(wrap).contains("deep"));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_file_may_be_only_so_large() {
    assert_eq!(
        failure_of(&" ".repeat((1 << 20) + 1)),
        "bat.rhai: a script may have at most 1048576 bytes"
    );
}

#[test]
fn appends_are_limited_for_a_hook_and_for_a_type() {
    let (mut cave, _) = Cave::with(r#"fn update() { loop { append("Rock", #{ mass: 1 }); } }"#);
    cave.scripts().limits_mut().appends = 5;
    assert!(cave.frame()[0].contains("more than 5 rows at once"));
    assert_eq!(cave.0.len::<Rock>(), 5);

    let (mut cave, _) = Cave::with(r#"fn update() { append("Bat", #{ script: "bat.rhai" }); }"#);
    cave.scripts().limits_mut().rows = 50;
    let failures: Vec<_> = (0..10).flat_map(|_| cave.frame()).collect();
    assert!(failures.iter().all(|it| it.contains("more than 50 rows of `Bat`")));
    assert_eq!((cave.0.len::<Bat>(), failures.len()), (50, 50));
}

#[test]
fn hooks_that_answer_each_other_for_ever_are_stopped() {
    let (mut cave, _) = Cave::with(
        r#"fn update() { emit("DoorOpened"); } fn on_door_opened() { emit("DoorOpened"); }"#,
    );
    cave.write("idle.rhai", "fn update() { this.health += 1; } fn on_door_opened() {}");
    let idle = cave.add(Script::new("idle.rhai"));
    let failures = cave.frame();
    assert!(matches!(&failures[..], [one] if one.contains("answer each other")), "{failures:?}");
    cave.run(1);
    assert_eq!(cave.health(idle), 2);
}

#[test]
fn events_that_fan_out_are_stopped_too() {
    let failure = failure_of(
        r#"fn update() { emit("Hit", #{ damage: 12 }); }
           fn on_hit(hit) {
               if hit.damage > 0 { for n in 0..9 { emit("Hit", #{ damage: hit.damage - 1 }); } }
           }"#,
    );
    assert!(failure.contains("its events set off too much"), "{failure}");
}

#[test]
fn a_file_has_a_budget_for_the_frame() {
    let (mut cave, _) = Cave::with("fn update() { for n in 0..state.work {} this.health += 1; }");
    cave.0.clear();
    cave.scripts().limits_mut().frame_operations = 15_000;
    let bats =
        [9_000, 9_000, 9_000, 10].map(|it| cave.add(Script::new("bat.rhai").with("work", it)));
    assert!(matches!(&cave.frame()[..], [one] if one.contains("more than 1000 operations")));
    cave.run(1);
    assert_eq!(bats.map(|bat| cave.health(bat)), [2, 2, 0, 2]);
}

#[test]
fn changing_files_is_no_way_round_being_stopped() {
    let (mut cave, _) = Cave::with(r#"fn update() { this.script = "twin.rhai"; loop {} }"#);
    cave.write("twin.rhai", r#"fn update() { this.script = "bat.rhai"; loop {} }"#);
    assert_eq!(cave.frame().len(), 1);
    cave.run(2);
}

#[test]
fn rows_that_replace_each_other_as_they_go_do_not_stop_the_game() {
    let (mut cave, first) = Cave::with(
        r#"fn on_door_opened() {}
           fn on_dropped() {
               append("Bat", #{ script: "bat.rhai" });
               let next = first("Bat");
               next.emit_to("DoorOpened");
               next.drop();
           }"#,
    );
    cave.scripts().limits_mut().rows = 500;
    cave.add(Script::new("bat.rhai"));
    cave.run(1);
    cave.0.remove(first);
    assert!(cave.frame().concat().contains("more than 500 rows"));
}

#[test]
fn a_long_chain_of_rows_that_append_as_they_go_runs_to_its_end() {
    let (mut cave, first) = Cave::with(
        r#"fn on_dropped() {
               append("Rock", #{ mass: 1 });
               if count("Bat") > 0 { first("Bat").drop(); }
           }"#,
    );
    for _ in 1..300 {
        cave.add(Script::new("bat.rhai"));
    }
    cave.run(1);
    cave.0.with_world(|mut world: World<Game>| world.drop_deferred(first)).unwrap();
    cave.run(1);
    assert_eq!((cave.0.len::<Bat>(), cave.0.len::<Rock>()), (0, 300));
}

#[test]
fn an_error_cannot_command_the_terminal() {
    assert_fails(r#"throw "a\x1b[2Jb""#, "a\u{fffd}[2Jb");
}

#[test]
fn state_is_limited_over_all_rows() {
    const BIG: &str = r#"fn big() { let text = ""; text.pad(50000, 'a'); text }"#;
    let new_bat = r#"append("Bat", #{ script: #{ file: "idle.rhai", state: #{ text: big() } } })"#;
    for source in [
        "fn start() { state.text = big(); }".to_owned(),
        "let state = #{ text: big() };".to_owned(),
        "fn start() { this.script.state.text = big(); }".to_owned(),
        format!("fn start() {{ {new_bat}; }}"),
    ] {
        let (mut cave, _) = Cave::with(&format!("{BIG} {source}"));
        cave.write("idle.rhai", "fn update() { state.text = (); }");
        cave.scripts().limits_mut().state_memory = 520_000;
        for _ in 1..30 {
            cave.add(Script::new("bat.rhai"));
        }
        let failures = cave.frame();
        let cause = "all scripts together would take more than 520000 bytes";
        assert!(failures.iter().all(|it| it.contains(cause)), "{failures:?}");
        let full = cave.0.iter::<&Script>().filter_map(|it| it.get::<String>("text")).count();
        assert_eq!((failures.len(), full), (20, 10), "{source}");

        // Rows that go give their share back.
        cave.0.clear();
        cave.add(Script::new("bat.rhai"));
        cave.run(1);
    }
}
