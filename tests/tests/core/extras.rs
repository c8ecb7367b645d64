//! Which schema's extra data a parameter gets.

use crate::support::*;

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Keys(u8);

#[derive(Mangle)]
struct Devices {
    keys: Keys,
    turns: u32,
    battery: Health,
}

impl Default for Devices {
    fn default() -> Self {
        Self { keys: Keys(7), turns: 1, battery: Health(5) }
    }
}

#[derive(Schema)]
#[mangle(extra(Devices))]
struct Input;

#[test]
fn a_spare_field_of_the_game_never_hides_a_plugins_original() {
    #[derive(Mangle, Default)]
    struct Session {
        recorded: Keys,
        seen: Vec<u8>,
    }
    #[system]
    fn read(#[extra] keys: &Keys, #[extra] recorded: &Keys, #[extra] seen: &mut Vec<u8>) {
        seen.extend([keys.0, recorded.0]);
    }
    #[derive(Schema)]
    #[mangle(extra(Session), systems(read), plugins(Input))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.process(0.0).unwrap();
    assert_eq!(registry.extra().seen, [7, 0]);
    assert_eq!(registry.extra_of::<Keys>().unwrap().0, 7);
}

#[test]
fn no_field_of_the_game_changes_what_a_complete_plugin_binds() {
    #[derive(Mangle, Default)]
    struct Tally {
        total: u64,
    }
    #[system]
    fn add(#[extra] keys: &Keys, #[extra] sum: &mut u64) {
        *sum += u64::from(keys.0);
    }
    #[system]
    fn add_input(#[extra] input: &Keys, #[extra] total: &mut u64) {
        *total += 10 * u64::from(input.0);
    }
    fn is_pressed(keys: &Keys) -> bool {
        keys.0 != 0
    }
    #[derive(Schema)]
    #[mangle(extra(Tally), systems(when(is_pressed => add, add_input)), plugins(Input))]
    struct Counter;
    #[derive(Mangle, Default)]
    struct Session {
        keys: Keys,
        input: Keys,
        sum: u64,
    }
    #[derive(Schema)]
    #[mangle(extra(Session), plugins(Counter))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.process(0.0).unwrap();
    assert_eq!((registry.extra_of::<Tally>().unwrap().total, registry.extra().sum), (77, 0));
}

#[test]
fn another_schemas_field_is_bound_by_its_name_or_by_a_type_that_says_what_it_is() {
    #[system]
    fn read(
        #[extra] turns: &u32,
        #[extra] gold: Option<&u32>,
        #[extra] input: &Keys,
        #[extra] charge: &Health,
        #[extra] log: &mut Log,
    ) {
        log.note(format!("{turns} {gold:?} {} {charge}", input.0));
    }
    #[system]
    fn read_gold(#[extra] gold: Option<&u32>, #[extra] log: &mut Log) {
        log.note(format!("{gold:?}"));
    }
    game!(systems(read, read_gold), plugins(Input));

    assert_eq!(frame(&mut Registry::<Game>::default()), "1 None 7 5 None");
    assert!(Registry::<Game>::explain().to_string().contains("extra gold = None"));
}

#[test]
fn a_schemas_own_plain_field_wins_whatever_its_plugins_keep() {
    #[derive(Mangle, Default)]
    struct Purse {
        coins: u32,
    }
    #[system]
    fn earn(#[extra] gold: &mut u32) {
        *gold += 10;
    }
    #[derive(Schema)]
    #[mangle(extra(Purse), systems(earn), plugins(Input))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.process(0.0).unwrap();
    assert_eq!((registry.extra().coins, registry.extra_of::<Devices>().unwrap().turns), (10, 1));
    assert!(registry.extra_of::<u32>().is_none());
}

#[test]
fn a_schema_marked_as_a_plugin_gets_the_games_field_by_name() {
    #[derive(Mangle, Default)]
    struct Fall {
        speed: f32,
    }
    #[system]
    fn fall(#[extra] gravity: &f32, #[extra] speed: &mut f32) {
        *speed += gravity;
    }
    #[derive(Schema)]
    #[mangle(plugin, extra(Fall), systems(fall))]
    struct Falling;
    #[derive(Mangle)]
    struct Planet {
        gravity: f32,
    }
    #[derive(Schema)]
    #[mangle(extra(Planet), plugins(Falling))]
    struct Game;

    let mut registry = Registry::<Game>::new(Planet { gravity: 9.0 });
    registry.process(0.0).unwrap();
    assert_eq!(registry.extra_of::<Fall>().unwrap().speed, 9.0);
}

mod several_structs {
    use mangle_core::prelude::*;
    use serde::{Deserialize, Serialize};

    #[derive(Mangle, Serialize, Deserialize)]
    struct Session {
        score: u32,
    }

    #[derive(Mangle, Default, Serialize, Deserialize)]
    struct Records {
        best: u32,
    }

    #[derive(Mangle, Default)]
    #[mangle(transient)]
    struct Settings {
        volume: f32,
    }

    #[system]
    fn play(#[extra] score: &mut u32, #[extra] best: &mut u32, #[extra] settings: &mut Settings) {
        *score += 1;
        *best = *score * 2;
        settings.volume += 0.5;
    }

    #[derive(Schema)]
    #[mangle(extra(Session, Records), extra(Settings), systems(play))]
    struct Game;

    #[test]
    fn the_first_is_given_and_the_others_start_as_their_defaults() {
        let mut registry = Registry::<Game>::new(Session { score: 3 });
        registry.process(0.1).unwrap();
        assert_eq!((registry.extra().score, registry.extra_of::<Records>().unwrap().best), (4, 8));
        assert_eq!(registry.extra_of::<Settings>().unwrap().volume, 0.5);
    }

    #[test]
    fn a_save_loads_after_a_struct_has_moved_from_a_plugin_into_the_list() {
        #[derive(Schema)]
        #[mangle(extra(Records))]
        struct Helper;

        #[derive(Schema)]
        #[mangle(extra(Session), plugins(Helper))]
        struct Old;

        let mut old = Registry::<Old>::new(Session { score: 5 });
        old.extra_of_mut::<Records>().unwrap().best = 9;
        let mut registry = Registry::<Game>::new(Session { score: 0 });
        registry.load(&old.save().unwrap()).unwrap();
        assert_eq!((registry.extra().score, registry.extra_of::<Records>().unwrap().best), (5, 9));
    }
}
