//! What each method of a query gives.

use super::*;

#[test]
fn a_system_with_only_queries_and_extra_data_runs_once() {
    #[system]
    fn list(all: Query<(&Id, &Health)>, #[extra] log: &mut Log) {
        log.note(all.len());
        for (id, health) in &all {
            log.note(format!("{id}:{health}"));
        }
    }
    game!(types(Knight, Orc, Thing), systems(list));

    let mut registry = Registry::<Game>::default();
    assert_eq!(frame(&mut registry), "0");
    registry.extend([orc(1, 10), orc(2, 20)]);
    registry.add(thing(3));
    registry.add(knight(4, 40));
    assert_eq!(frame(&mut registry), "3 4:40 1:10 2:20");
}

#[test]
fn first_and_single_depend_on_the_number_of_matches() {
    #[system]
    fn read(ids: Query<&Id>, #[extra] log: &mut Log) {
        log.note(format!("{} {:?} {:?}", ids.is_empty(), ids.first(), ids.single()));
    }
    #[system]
    fn write(mut all: Query<&mut Health>) {
        all.first_mut().into_iter().for_each(|health| *health += 1);
        all.single_mut().into_iter().for_each(|health| *health += 10);
    }
    game!(types(Knight, Orc), systems(read, write));

    let mut registry = Registry::<Game>::default();
    assert_eq!(frame(&mut registry), "true None None");
    registry.add(orc(1, 0));
    assert_eq!(frame(&mut registry), "false Some(1) Some(1)");
    registry.add(knight(2, 0));
    assert_eq!(frame(&mut registry), "false Some(2) None");
    assert_eq!(all::<Health>(&registry), [1, 11]);
}

#[test]
fn look_ups_find_only_stored_rows_that_match() {
    struct Ask(AnyHandle);
    #[system]
    fn ask(#[event] ask: &Ask, orcs: Query<(&Id, &Hostile)>, #[extra] log: &mut Log) {
        assert_eq!(orcs.contains(ask.0), orcs.get(ask.0).is_some());
        log.note(orcs.get(ask.0).map_or(0, |(id, _)| *id));
    }
    game!(types(Knight, Orc), systems(ask));

    let mut registry = Registry::<Game>::default();
    let (gone, kept) = (registry.add(orc(1, 0)), registry.add(orc(2, 0)));
    let other = registry.add(knight(3, 0));
    registry.remove(gone);
    let rows = [kept.into(), gone.into(), other.into(), AnyHandle::default()];
    assert_eq!(rows.map(|row| heard(&mut registry, Ask(row))), ["2", "0", "0", "0"]);
}

#[test]
fn a_pair_is_two_different_rows() {
    struct Swap(AnyHandle, AnyHandle);
    #[system]
    fn swap(#[event] swap: &Swap, mut all: Query<&mut Health>, #[extra] log: &mut Log) {
        log.note(all.get_pair_mut(swap.0, swap.1).map(|(a, b)| std::mem::swap(a, b)).is_some());
    }
    game!(types(Knight, Orc), systems(swap));

    let mut registry = Registry::<Game>::default();
    let (a, b) = (registry.add(knight(0, 1)).into(), registry.add(orc(0, 2)).into());
    assert_eq!(heard(&mut registry, Swap(a, a)), "false");
    assert_eq!(heard(&mut registry, Swap(a, AnyHandle::default())), "false");
    assert_eq!(heard(&mut registry, Swap(a, b)), "true");
    assert_eq!(all::<Health>(&registry), [2, 1]);
}

#[test]
fn queued_drops_are_seen_unless_the_query_asks_for_live_rows_and_queued_appends_are_not() {
    #[system]
    fn cull(
        all: Query<(AnyHandle, &Id)>,
        live: Query<(&Id, Live)>,
        #[extra] log: &mut Log,
        mut cx: Context<Game>,
    ) {
        for (row, _) in all.iter().filter(|&(_, id)| id % 2 == 0) {
            cx.drop_deferred(row);
            assert!(all.contains(row) && !live.contains(row));
            for _ in 0..100 {
                assert!(!all.contains(cx.append_deferred(thing(1))));
            }
        }
        log.note(format!("{} {}", all.len(), live.len()));
    }
    game!(types(Thing), systems(cull));

    let mut registry = Registry::<Game>::default();
    registry.extend(things(0..5));
    assert_eq!(frame(&mut registry), "5 2");
    assert_eq!(frame(&mut registry), "302 302");
}

#[test]
fn a_query_can_have_a_derived_signature_a_type_alias_or_a_generic_entry() {
    #[derive(Mangle)]
    struct Range {
        low: u32,
        high: u32,
    }
    #[derive(Signature)]
    struct Ends {
        #[mangle(mut)]
        high: u32,
        low: u32,
    }
    type Ranges<'a> = Query<'a, Ends>;

    #[system]
    fn widen(ranges: Ranges<'_>) {
        for ends in ranges {
            *ends.high += ends.low;
        }
    }
    #[system]
    fn count<T: mangle_core::Identity>(all: Query<&T>, #[extra] log: &mut Log) {
        log.note(all.len());
    }
    game!(types(Range, Thing), systems(widen, count<Id>));

    let mut registry = Registry::<Game>::default();
    let range = registry.add(Range { low: 2, high: 5 });
    registry.extend(things(0..3));
    assert_eq!(frame(&mut registry), "3");
    assert_eq!(*registry.get(range).unwrap().high, 7);
}

#[test]
fn a_plugins_query_sees_the_games_types_and_may_match_none_if_optional() {
    #[system(optional)]
    fn heal(mut all: Query<&mut Health>, mut cx: Context<Healing>) {
        all.iter_mut().for_each(|health| *health += 1);
        cx.post(all.len());
    }
    #[derive(Schema)]
    #[mangle(systems(heal))]
    struct Healing;
    #[system]
    fn hear(#[event] healed: &usize, #[extra] log: &mut Log) {
        log.note(healed);
    }
    game!(plugins(Healing), types(Orc), systems(hear));
    #[derive(Schema)]
    #[mangle(extra(Log), plugins(Healing), types(Thing), systems(hear))]
    struct Peaceful;

    let mut registry = Registry::<Game>::default();
    registry.add(orc(0, 5));
    assert_eq!((frame(&mut registry), all::<Health>(&registry)), ("1".to_owned(), vec![6]));

    let mut registry = Registry::<Peaceful>::default();
    registry.add(thing(0));
    assert_eq!(frame(&mut registry), "0");
    assert!(registry.explain().contains("  query all matches nothing\n"));
}
