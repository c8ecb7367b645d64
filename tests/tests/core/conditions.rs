//! `when` on systems, groups and plugins.

use crate::support::*;

#[derive(Alias, Default)]
struct Left(bool);

#[derive(Alias, Default)]
struct Right(bool);

#[derive(Mangle, Default)]
struct Switches {
    left: Left,
    right: Right,
    log: Log,
}

fn left(left: &Left) -> bool {
    left.0
}

fn right(switches: &Switches) -> bool {
    switches.right.0
}

#[system]
fn a(#[extra] log: &mut Log) {
    log.note("a");
}

#[system]
fn b(#[extra] log: &mut Log) {
    log.note("b");
}

#[system]
fn hear(#[event] _: &Ping, #[extra] log: &mut Log) {
    log.note("!");
}

#[derive(Schema)]
#[mangle(plugin, systems(a, hear))]
struct Base;

/// What a frame and a `Ping` run with neither switch on, left, right, and both.
fn runs<R: Schema<Extra = Switches>>() -> [String; 4] {
    let mut registry = Registry::<R>::default();
    [(false, false), (true, false), (false, true), (true, true)].map(|(left, right)| {
        *registry.extra_mut() =
            Switches { left: Left(left), right: Right(right), log: Log::default() };
        registry.process(0.0).unwrap();
        registry.emit(Ping).unwrap();
        registry.extra_mut().log.take()
    })
}

#[test]
fn a_condition_gates_one_system() {
    #[system(when = left)]
    fn gated(#[extra] log: &mut Log) {
        log.note("gated");
    }
    #[derive(Schema)]
    #[mangle(systems(gated, b), extra(Switches))]
    struct Game;
    assert_eq!(runs::<Game>(), ["b", "gated b", "b", "gated b"]);
}

#[test]
fn a_condition_gates_a_group_with_its_receivers_and_groups_nest() {
    #[derive(Schema)]
    #[mangle(systems(when(left => a, when(right => b), hear)), extra(Switches))]
    struct Game;
    assert_eq!(runs::<Game>(), ["", "a !", "", "a b !"]);
}

#[test]
fn a_condition_gates_a_plugin_and_the_plugins_it_brings() {
    #[derive(Schema)]
    #[mangle(plugin, systems(b), plugins(Base))]
    struct Outer;
    #[derive(Schema)]
    #[mangle(plugins(when(left => Outer)), extra(Switches))]
    struct Game;
    assert_eq!(runs::<Game>(), ["", "a b !", "", "a b !"]);
}

#[test]
fn a_plugin_reached_two_ways_runs_once_while_either_is_open() {
    #[derive(Schema)]
    #[mangle(plugin, plugins(Base))]
    struct ByLeft;
    #[derive(Schema)]
    #[mangle(plugin, plugins(Base))]
    struct ByRight;
    #[derive(Schema)]
    #[mangle(plugins(when(left => ByLeft), when(right => ByRight)), extra(Switches))]
    struct Game;
    assert_eq!(runs::<Game>(), ["", "a !", "a !", "a !"]);
}

#[test]
fn a_condition_sees_what_an_earlier_system_of_the_stage_wrote() {
    #[system]
    fn flip(#[extra] left: &mut Left) {
        *left = !*left;
    }
    #[derive(Schema)]
    #[mangle(systems(when(left => a), flip, when(left => b)), extra(Switches))]
    struct Game;
    assert_eq!(runs::<Game>(), ["b", "a", "b", "a"]);
}

#[test]
fn a_gated_system_between_row_local_neighbours_is_skipped_alone() {
    #[system]
    fn bump(id: &mut Id) {
        *id += 1;
    }
    #[system(when = left)]
    fn scale(id: &mut Id) {
        *id *= 10;
    }
    #[system]
    fn bump_again(id: &mut Id) {
        *id += 2;
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(bump, scale, bump_again), extra(Switches))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.extend(things([0; 2100]));
    for (on, expected) in [(false, 3), (true, 42)] {
        registry.extra_mut().left = Left(on);
        registry.process(0.0).unwrap();
        assert_eq!(ids(&registry), [expected; 2100]);
    }
}
