//! When hooks are called, and what they can do to the game.

use mangle_core::prelude::*;
use mangle_script::{Script, ScriptCall, ScriptDice};

use crate::support::*;

#[test]
fn all_scripts_start_and_then_update_in_the_order_of_their_rows() {
    let (mut cave, _) = Cave::with(
        "fn start() { extra.notes.push(`start ${this}`); }
         fn update(seconds) { extra.notes.push(`${seconds * 1024} ${this}`); }",
    );
    cave.add(Script::new("bat.rhai"));
    cave.run(1);
    assert_eq!(cave.notes(), ["start Bat:0v1", "start Bat:1v1", "1.0 Bat:0v1", "1.0 Bat:1v1"]);
    cave.run(1);
    assert_eq!(cave.notes(), ["1.0 Bat:0v1", "1.0 Bat:1v1"]);
}

#[test]
fn fixed_update_runs_for_each_step() {
    let (mut cave, bat) = Cave::with("fn fixed_update(step) { this.health += step * 4; }");
    cave.0.set_fixed_step(0.25);
    cave.0.process(0.8).unwrap();
    assert_eq!(cave.health(bat), 3);
}

#[test]
fn each_row_has_its_own_state_and_all_functions_see_the_constants() {
    let (mut cave, plain) = Cave::with(
        "const STEP = 2;
         let state = #{ count: 0, seen: [] };
         fn bump() { state.count += STEP; [1].map(|n| n * STEP + state.count)[0] }
         fn update() { let a = 1; state.seen.push(bump()); let a = a + 1; this.health = a; }",
    );
    let ahead = cave.add(Script::new("bat.rhai").with("count", 10));
    cave.run(2);
    assert_eq!(cave.state::<Vec<i32>>(plain, "seen"), [4, 6]);
    assert_eq!((cave.state(ahead, "count"), cave.health(ahead)), (14, 2));
}

#[test]
fn a_variable_outside_the_functions_cannot_be_changed() {
    for change in ["n = 1", "n += [1]", "n[0] = 1", "n.push(1)", "n[0].x = 1"] {
        let source = &format!("let n = [vec2(0, 0)]; fn update() {{ {change}; }}");
        assert!(failure_of(source).contains("constant"), "{source}");
    }
    assert!(failure_of("rows(\"Bat\");").contains("only from a hook"));
    assert!(failure_of("let state = 3;").contains("must be a map"));
}

#[test]
fn a_hook_with_the_wrong_parameters_is_refused() {
    assert_eq!(failure_of("\nfn start(a) {}"), "bat.rhai:2:13: `start` takes no parameters");
    assert!(failure_of("fn update() {} fn update(a) {}").ends_with("`update` is defined twice"));
}

#[test]
fn events_reach_their_hooks_after_start() {
    let (mut cave, first) = Cave::with(
        "fn start() { state.total = 100; }
         fn on_hit(hit) { state.total += hit.damage; }
         fn on_door_opened() { extra.score += 1; }",
    );
    let second = cave.add(Script::new("bat.rhai"));
    cave.0.emit_to(first, Hit { damage: 3 }).unwrap();
    cave.0.emit(Hit { damage: 4 }).unwrap();
    cave.0.emit(DoorOpened).unwrap();
    cave.run(1);
    assert_eq!([first, second].map(|bat| cave.state::<i32>(bat, "total")), [107, 104]);
    assert_eq!(cave.0.extra().score, 2);
}

#[test]
fn an_emit_arrives_at_once_even_at_the_script_that_sends_it() {
    let (mut cave, bat) = Cave::with(
        r#"fn start() {
               state.log = ["before"];
               this.emit_to("Hit", #{ damage: 2 });
               state.log.push(`after ${this.health}`);
               emit("DoorOpened");
           }
           fn on_hit(hit) { state.log.push("hit"); }
           fn on_door_opened(event) { state.log.push("door"); }"#,
    );
    cave.run(1);
    assert_eq!(cave.state::<Vec<String>>(bat, "log"), ["before", "hit", "after -2", "door"]);
}

#[test]
fn scripts_find_append_link_and_drop_rows() {
    let (mut cave, bat) = Cave::with(
        r#"fn start() {
               for mass in 1..=3 { append("Rock", #{ mass: mass }).set_parent(this); }
               state.none = first("Rock") == () && !first("Rock").exists();
           }
           fn update() {
               let least = 1.5;
               for rock in rows("Rock").filter(|rock| rock.mass > least) {
                   if rock.parent() == this && rock.has("mass") && !rock.has("health") {
                       extra.notes.push(rock.type_name());
                       rock.drop();
                   }
               }
               state.left = [count("Rock"), this.children().len()];
           }"#,
    );
    cave.run(2);
    assert!(cave.0.iter::<&f32>().eq(&[1.0]));
    assert_eq!(cave.notes(), ["Rock", "Rock"]);
    assert_eq!((cave.state(bat, "none"), cave.state(bat, "left")), (true, [1, 1]));
}

#[test]
fn a_dropped_row_runs_only_on_dropped() {
    let (mut cave, bat) = Cave::with(
        r#"fn start() { state.name = "pip"; this.drop(); emit("DoorOpened"); }
           fn update() { extra.notes.push("update"); }
           fn on_door_opened() { extra.notes.push("door"); }
           fn on_dropped() { extra.notes.push(`${state.name} ${this.health}`); }"#,
    );
    cave.run(1);
    assert_eq!((cave.notes(), cave.0.contains(bat)), (vec!["pip 0".to_owned()], false));
}

#[test]
fn a_script_gives_state_to_another_and_reaches_it_there() {
    let (mut cave, parent) = Cave::with(
        r#"fn start() {
               let given = #{ owner: this, heading: vec2(3, 4), speed: 2 };
               state.child = append("Bat", #{ script: #{ file: "young.rhai", state: given } });
           }
           fn update() {
               if state.child.exists() { state.child.script.state.speed += 1; }
           }"#,
    );
    cave.write(
        "young.rhai",
        "let state = #{ owner: (), heading: vec2(0, 0), speed: 1.0 };
         fn update() { state.owner.health += state.heading.length() * state.speed / 3 * 3; }",
    );
    cave.run(2);
    assert_eq!(cave.health(parent), 15);
}

#[test]
fn a_script_can_hand_its_row_to_another() {
    let (mut cave, bat) =
        Cave::with(r#"fn update() { state.old = 1; this.script = "next.rhai"; }"#);
    cave.write("next.rhai", "fn start() { this.health = 10 + state.len(); }");
    cave.run(2);
    assert_eq!(cave.health(bat), 10);
}

#[test]
fn registered_functions_are_typed() {
    fn heal(call: &mut ScriptCall, row: AnyHandle, amount: i32) -> Result<i32, &'static str> {
        let health = call.world.find::<&mut Health>(row).ok_or("it has no health")?;
        *health += amount;
        Ok(*health)
    }
    let run = |body: &str| {
        let (mut cave, bat) = Cave::with(&format!("fn start() {{ {body} }}"));
        cave.scripts()
            .register("heal", heal)
            .register("me", |call: &mut ScriptCall| call.row)
            .register("flip", |_: &mut ScriptCall, at: Vec2| at.yx())
            .register("boom", |_: &mut ScriptCall| -> () { panic!("on purpose") });
        (cave.frame().concat(), cave.health(bat))
    };
    assert_eq!(
        run("let got = heal(me(), 2); this.heal(got * flip(vec2(1, 5)).x);"),
        ("".into(), 12)
    );
    assert!(run(r#"heal(row("dead"), 1)"#).0.contains("`heal`: it has no health"));
    assert!(run(r#"heal(this, "a lot")"#).0.contains("`heal`: argument 2: invalid type"));
    assert!(run("heal(this)").0.contains("Function not found: heal (row)"));
    assert!(run("boom()").0.contains("it caused a panic: on purpose"));
}

#[test]
fn random_numbers_follow_the_seed() {
    let numbers = |seed| {
        let source = "fn start() { state.all = [random(), random(5, 6), random_int(-9, -7)]; }";
        let (mut cave, bat) = Cave::with(source);
        *cave.0.extra_of_mut().unwrap() = ScriptDice::new(seed);
        cave.run(1);
        cave.state::<(f64, f64, i32)>(bat, "all")
    };
    let (unit, wide, whole) = numbers(1);
    assert!((0.0..1.0).contains(&unit) && (5.0..6.0).contains(&wide) && (-9..-7).contains(&whole));
    assert!(numbers(1) == numbers(1) && numbers(1) != numbers(2));
    assert_fails("random_int(3, 3)", "must be less");
}

#[test]
fn a_print_is_an_event() {
    let (mut cave, bat) = Cave::with("fn start() { print([this, vec2(1, 2)]); }");
    cave.run(1);
    let [printed] = &cave.0.extra().printed[..] else { panic!("it prints once") };
    assert_eq!((&*printed.file, &*printed.text), ("bat.rhai", "[Bat:0v1, vec2(1, 2)]"));
    assert_eq!(printed.row, bat);
}

#[test]
fn a_copy_of_a_constant_can_be_changed() {
    let (mut cave, bat) = Cave::with(
        "const HOME = #{ at: vec2(1, 2) };
         fn moved(place) { place.at.x += 1; place }
         fn start() {
             let own = HOME;
             own.at.x += 1;
             state.all = [own, moved(HOME), HOME];
             state.all.push(HOME);
             for index in 0..4 { state.all[index].at.y = 0; }
             state.all = state.all.map(|place| place.at);
         }",
    );
    cave.run(1);
    let expected = [2.0, 2.0, 1.0, 1.0].map(|x| vec2(x, 0.0));
    assert_eq!(cave.state::<[Vec2; 4]>(bat, "all"), expected);
}

#[test]
fn a_misspelt_hook_is_named_and_the_rest_runs() {
    for (name, meant) in [
        ("updat", "update"),
        ("Update", "update"),
        ("on_update", "update"),
        ("fixedUpdate", "fixed_update"),
        ("on_hti", "on_hit"),
        ("door_opened", "on_door_opened"),
        ("on_door_open", "on_door_opened"),
        ("on_drop", "on_dropped"),
    ] {
        let (mut cave, bat) =
            Cave::with(&format!("fn start() {{ this.health = 1; }}\nfn {name}() {{}}"));
        let [failure] = &cave.frame()[..] else { panic!("{name} is named once") };
        assert!(failure.starts_with("bat.rhai:2:"), "{failure}");
        assert!(failure.ends_with(&format!("unknown hook `{name}`; did you mean `{meant}`?")));
        assert_eq!(cave.health(bat), 1);
    }
}

#[test]
fn a_helper_is_not_taken_for_a_misspelt_hook() {
    let (mut cave, _) = Cave::with(
        r#"fn hit() {} fn dropped(n) {} fn star() {} fn on_hot() {} fn restart() {} fn update2() {}
           fn update() { this.hit(); [1].map(dropped); Fn("star").call(); `${(|| on_hot()).call()}`; }"#,
    );
    cave.run(1);
}

#[test]
fn finding_the_first_of_many_rows_costs_little() {
    let (mut cave, _) =
        Cave::with(r#"fn start() { for n in 0..100 { first("Rock"); count("Rock"); } }"#);
    cave.0.extend((0..20_000).map(|_| Rock { mass: 1.0 }));
    cave.run(1);
}
