//! A `Match` on a part, while a receiver changes what holds that part.

use crate::support::*;

#[derive(Mangle)]
enum Hold {
    Empty,
    Left(Thing),
    Right(u64, Thing),
    Direct(Id),
}

#[derive(Mangle)]
struct Ship {
    list: Vec<Thing>,
    single: Option<Thing>,
    hold: Hold,
    boxed: Option<Box<Bag>>,
    id: Option<Id>,
}

fn empty() -> Ship {
    Ship { list: vec![], single: None, hold: Hold::Empty, boxed: None, id: None }
}

/// What the receivers do while the match with `Id(2)` is interrupted.
#[derive(Clone, Copy)]
enum Meddling {
    Edit(fn(&mut Ship)),
    Detach(&'static [u32]),
}

#[derive(Mangle)]
struct Plan {
    meddling: Meddling,
    log: Log,
}

#[system]
fn visit(mut it: Match<&mut Id, Game>) -> SystemResult {
    let before = *it.fields().ok_or("a part that is gone was visited")?;
    if before != 2 {
        it.extra_mut().log.note(before);
        return Ok(());
    }
    it.emit(it.extra().meddling)?;
    let after = it.fields().map(|id| std::mem::replace(id, *id + 100));
    let mut visited = false;
    it.visit_fields(|_, _| visited = true);
    assert!(visited == after.is_some() || it.shape().is::<Ship>());
    it.extra_mut().log.note(format!("2>{after:?}"));
    Ok(())
}

#[system]
fn edit(#[event] meddling: &Meddling, mut world: World<Game>) {
    if let Meddling::Edit(edit) = meddling {
        let ship = world.handles::<Ship>().next().unwrap();
        world.with_mut(ship, edit);
    }
}

#[system]
fn detach(#[event] meddling: &Meddling, id: &Id, mut cx: Context<Game>) {
    if matches!(meddling, Meddling::Detach(ids) if ids.contains(id)) {
        cx.detach();
    }
}

#[derive(Schema)]
#[mangle(types(Ship), systems(visit, edit, detach), extra(Plan))]
struct Game;

#[track_caller]
fn check(ship: Ship, meddling: Meddling, visits: &str, left: &[u32]) {
    let mut registry = Registry::<Game>::new(Plan { meddling, log: Log::default() });
    registry.add(ship);
    registry.process(0.0).unwrap();
    assert_eq!((registry.extra_mut().log.take().as_str(), &ids(&registry)[..]), (visits, left));
}

fn listed() -> Ship {
    Ship { list: things(1..=4), ..empty() }
}

#[test]
fn a_cleared_vec_ends_the_match_and_the_loop() {
    check(listed(), Meddling::Edit(|ship| ship.list.clear()), "1 2>None", &[]);
    check(listed(), Meddling::Edit(|ship| ship.list = Vec::new()), "1 2>None", &[]);
}

#[test]
fn a_shortened_vec_is_not_read_past_its_new_end() {
    check(listed(), Meddling::Edit(|ship| ship.list.truncate(2)), "1 2>Some(2)", &[1, 102]);
}

#[test]
fn a_reallocated_vec_is_found_again() {
    let relocate = Meddling::Edit(|ship| ship.list = things(1..=5));
    check(listed(), relocate, "1 2>Some(2) 3 4 5", &[1, 102, 3, 4, 5]);
}

#[test]
fn in_a_vec_rearranged_by_hand_the_match_keeps_its_index() {
    let swap = Meddling::Edit(|ship| ship.list.swap(0, 1));
    check(listed(), swap, "1 2>Some(1) 3 4", &[2, 101, 3, 4]);
}

#[test]
fn the_match_is_followed_when_others_are_detached_around_it() {
    check(listed(), Meddling::Detach(&[1]), "1 2>Some(2) 3 4", &[102, 3, 4]);
    check(listed(), Meddling::Detach(&[1, 3]), "1 2>Some(2) 4", &[102, 4]);
}

#[test]
fn a_detached_match_is_gone_and_its_neighbours_are_still_visited() {
    check(listed(), Meddling::Detach(&[2]), "1 2>None 3 4", &[1, 3, 4]);
    check(listed(), Meddling::Detach(&[1, 2, 3]), "1 2>None 4", &[4]);
}

#[test]
fn an_emptied_option_ends_the_match() {
    let single = || Ship { single: Some(thing(2)), hold: Hold::Left(thing(3)), ..empty() };
    check(single(), Meddling::Edit(|ship| ship.single = None), "2>None 3", &[3]);
    check(single(), Meddling::Detach(&[2]), "2>None 3", &[3]);
}

#[test]
fn an_emptied_stand_in_ends_the_match() {
    let ship = Ship { id: Some(Id(2)), ..empty() };
    check(ship, Meddling::Edit(|ship| ship.id = None), "2>None", &[]);
}

#[test]
fn a_switched_variant_ends_the_match() {
    let empty_hold = Meddling::Edit(|ship| ship.hold = Hold::Empty);
    check(Ship { hold: Hold::Left(thing(2)), ..empty() }, empty_hold, "2>None", &[]);
    check(Ship { hold: Hold::Direct(Id(2)), ..empty() }, empty_hold, "2>None", &[]);
}

#[test]
fn a_part_of_another_variant_is_not_mistaken_for_the_match() {
    let meddling = Meddling::Edit(|ship| ship.hold = Hold::Right(0, thing(7)));
    let mut registry = Registry::<Game>::new(Plan { meddling, log: Log::default() });
    registry.add(Ship { hold: Hold::Left(thing(2)), ..empty() });
    registry.process(0.0).unwrap();
    assert!(registry.extra_mut().log.take().starts_with("2>None"));
    assert_eq!(ids(&registry), [7]);
}

#[test]
fn a_container_further_up_may_be_freed_or_replaced() {
    let boxed = || Ship { boxed: Some(Box::new(bag(1..=3))), ..empty() };
    check(boxed(), Meddling::Edit(|ship| ship.boxed = None), "1 2>None", &[]);
    let replace = Meddling::Edit(|ship| ship.boxed = Some(Box::new(bag(5..=7))));
    check(boxed(), replace, "1 2>Some(6) 7", &[5, 106, 7]);
}

#[test]
fn an_enum_that_its_own_match_switches_is_visited_once() {
    #[derive(Mangle, Debug, PartialEq)]
    enum Phase {
        Solid(u32),
        Liquid(u32),
        Gas(u32),
    }
    #[system]
    fn heat(mut it: Match<&u32, Kitchen>) {
        let phase = it.find::<&mut Phase>(it.handle()).unwrap();
        *phase = match *phase {
            Phase::Solid(mass) => Phase::Liquid(mass),
            Phase::Liquid(mass) | Phase::Gas(mass) => Phase::Gas(mass),
        };
    }
    #[derive(Schema)]
    #[mangle(types(Phase), systems(heat))]
    struct Kitchen;

    let mut registry = Registry::<Kitchen>::default();
    let ice = registry.add(Phase::Solid(1));
    registry.process(0.0).unwrap();
    assert_eq!(registry.get(ice), Some(&Phase::Liquid(1)));
}
