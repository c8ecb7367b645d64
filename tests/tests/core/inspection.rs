//! What tools can learn about a registry: ranks, row counts and timings.

use std::time::Duration;

use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ant(u8);
#[derive(Mangle)]
struct Bee(u8);

const NAP: Duration = Duration::from_millis(2);

#[system(stage = FixedUpdate)]
fn nap() {
    std::thread::sleep(NAP);
}

#[system]
fn age(days: &mut u8) {
    *days += 1;
}

#[derive(Schema)]
#[mangle(types(Ant, Bee), systems(age, nap))]
struct Game;

#[test]
fn ranks_go_by_type_and_age_and_outlast_a_neighbour() {
    let mut registry = Registry::<Game>::default();
    let bee = AnyHandle::from(registry.add(Bee(0)));
    let ants = [0; 3].map(|days| registry.add(Ant(days)));
    let [first, second, third] = ants.map(|ant| AnyHandle::from(ant).rank());
    assert!([first, second, third, bee.rank()].is_sorted_by(|a, b| a < b));
    registry.remove(ants[0]);
    assert!(registry.iter::<AnyHandle>().map(AnyHandle::rank).eq([third, second, bee.rank()]));
    let counts = registry.row_counts().map(|(shape, rows)| (shape.name(), rows));
    assert!(counts.eq([("Ant", 2), ("Bee", 1)]));
}

#[test]
fn timings_cover_the_last_frame_while_they_are_on() {
    let mut registry = Registry::<Game>::default();
    let ant = registry.add(Ant(0));
    registry.process(0.0).unwrap();
    assert_eq!(registry.timings().count(), 0);

    registry.set_timed(true);
    registry.process(3.0 / 60.0).unwrap();
    assert!(registry.timings().map(|timing| (timing.stage, timing.system)).eq([
        (Stage::FixedUpdate, Some("nap")),
        (Stage::FixedUpdate, None),
        (Stage::Update, Some("age")),
        (Stage::Update, None),
    ]));
    assert!(registry.timings().next().unwrap().time >= 3 * NAP);
    registry.process(0.0).unwrap();
    assert_eq!(registry.timings().next().unwrap().time, Duration::ZERO);
    assert_eq!(registry.peek::<&u8>(ant), Some(&3));

    registry.set_timed(false);
    assert_eq!(registry.timings().count(), 0);
}

#[test]
fn extra_data_is_found_by_the_type_of_a_field_if_only_one_has_it() {
    #[derive(Alias, Default, Debug, PartialEq)]
    struct Score(u16);
    #[derive(Mangle, Default)]
    struct Tally(u8, Score);
    #[derive(Mangle, Default)]
    struct Session(u64, #[mangle(compose)] Tally, u8);
    #[derive(Schema)]
    #[mangle(extra(Session))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    *registry.extra_of_mut::<Score>().unwrap() = Score(7);
    assert_eq!((&registry.extra().1.1, registry.extra_of::<u64>()), (&Score(7), Some(&0)));
    assert_eq!((registry.extra_of::<u8>(), registry.extra_of::<u16>()), (None, None));
}

#[test]
fn a_games_own_field_wins_over_a_plugins_whole_struct_only_by_its_name() {
    #[derive(Alias, Default)]
    struct Pace(u8);
    #[derive(Schema)]
    #[mangle(extra(Pace))]
    struct Pacing;
    #[derive(Mangle)]
    struct Session {
        menu: Pace,
    }
    #[system]
    fn hurry(#[extra] menu: &mut Pace, #[extra] other: &mut Pace) {
        (*menu, *other) = (*menu + 1, *other + 2);
    }
    #[derive(Schema)]
    #[mangle(systems(hurry), extra(Session), plugins(Pacing))]
    struct Game;

    let mut registry = Registry::<Game>::new(Session { menu: Pace(10) });
    registry.process(0.0).unwrap();
    assert_eq!((registry.extra().menu.0, registry.extra_of::<Pace>().unwrap().0), (11, 2));
}
