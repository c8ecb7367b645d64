//! A query beside a system's other parameters, and beside other systems.

use mangle_core::inspect::Reason;

use super::*;

#[test]
fn one_field_type_can_be_written_in_some_types_and_read_in_others() {
    #[system]
    fn feed(health: &mut Health, _: &Hostile, mut others: Query<(&mut Health, Without<Hostile>)>) {
        for (other, _) in &mut others {
            (*health, *other) = (*health + *other / 2, *other / 2);
        }
    }
    game!(types(Knight, Orc), systems(feed));

    let mut registry = Registry::<Game>::default();
    registry.extend([knight(0, 8), knight(0, 16)]);
    registry.extend([orc(0, 0), orc(0, 0)]);
    frame(&mut registry);
    assert_eq!(all::<Health>(&registry), [2, 4, 12, 6]);
}

#[test]
fn two_queries_can_share_reads_and_write_different_fields_of_one_type() {
    #[system]
    fn mix(
        mut ids: Query<(&mut Id, &Hostile)>,
        mut healths: Query<(&mut Health, &Hostile)>,
        marks: Query<&Hostile>,
    ) {
        for ((id, _), (health, _)) in ids.iter_mut().zip(&mut healths) {
            (*id, *health) = (*health as u32, (*id as usize + marks.len()) as i32);
        }
    }
    game!(types(Orc), systems(mix));

    let mut registry = Registry::<Game>::default();
    registry.extend([orc(1, 10), orc(2, 20)]);
    frame(&mut registry);
    assert_eq!((ids(&registry), all::<Health>(&registry)), (vec![10, 20], vec![3, 4]));
}

#[test]
fn a_query_stands_beside_a_changed_field_and_its_writes_count_as_changes() {
    #[system]
    fn copy(#[changed] id: &Id, _: &Friendly, mut orcs: Query<(&mut Id, &Hostile)>) {
        orcs.each(|(other, _)| *other += id);
    }
    #[system]
    fn watch(#[changed] id: &Id, _: &Hostile, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Knight, Orc), systems(copy, watch));

    let mut registry = Registry::<Game>::default();
    let source = registry.add(knight(1, 0));
    registry.add(orc(10, 0));
    assert_eq!([frame(&mut registry), frame(&mut registry)], ["11", ""]);
    registry.get_mut(source).unwrap().id.0 = 5;
    assert_eq!(frame(&mut registry), "16");
}

#[test]
fn a_query_sees_all_that_earlier_row_local_systems_did_to_a_large_table_and_none_of_the_later() {
    #[system]
    fn grow(health: &mut Health, _: &Hostile) {
        *health += 1;
    }
    #[system]
    fn total(health: &mut Health, _: &Friendly, orcs: Query<(&Health, &Hostile)>) {
        *health = orcs.iter().map(|(health, _)| health).sum();
    }
    #[system]
    fn double(health: &mut Health, _: &Hostile) {
        *health *= 2;
    }
    game!(types(Knight, Orc), systems(grow, total, double));

    let mut registry = Registry::<Game>::default();
    registry.extend((0..70).map(|id| knight(id, 0)));
    registry.extend((0..300).map(|id| orc(id, 0)));
    for each in [1, 3, 7, 15] {
        let before = registry.revision();
        frame(&mut registry);
        assert_eq!(all::<Health>(&registry)[..70], [300 * each; 70]);
        assert_ne!(registry.revision(), before);
    }
    let explained = registry.explain();
    assert!(explained.contains("  query orcs matches Orc: Health = health, Hostile = hostile\n"));
    assert!(explained.contains(&format!("because {}", Reason::TakesQuery)), "{explained}");

    let (name, reports) = registry.systems().nth(1).unwrap().queries().next().unwrap();
    assert!(name == "orcs" && reports.len() == 1 && reports[0].shape.is::<Orc>());
}

#[test]
fn a_parallel_system_can_read_rows_and_parts_through_a_query() {
    #[system(parallel)]
    fn total(health: &mut Health, id: &Id, mut parts: Query<(&Id, Part)>) {
        parts.each(|(part, _)| *health += (part * id) as i32);
        *health += parts.len() as i32;
    }
    game!(types(Orc, Bag), systems(total));

    let mut registry = Registry::<Game>::default();
    registry.extend((0..600).map(|id| orc(id, 0)));
    registry.extend([bag(1..3), bag(3..5)]);
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| frame(&mut registry));
    assert!(all::<Health>(&registry).into_iter().eq((0..600).map(|id| id * 10 + 4)));
}

#[test]
fn a_parallel_system_that_drops_rows_and_queries_live_ones_keeps_their_order() {
    #[system(parallel)]
    fn rank(health: &mut Health, live: Query<(&Id, Live)>, mut cx: Context<Game>) {
        *health = live.len() as i32;
        cx.drop_deferred(cx.handle());
    }
    #[system]
    fn check(health: &Health, id: &Id) {
        assert_eq!(*health, 260 - *id as i32);
    }
    game!(types(Orc), systems(rank, check));

    let mut registry = Registry::<Game>::default();
    registry.extend((0..260).map(|id| orc(id, 0)));
    frame(&mut registry);
    assert!(registry.is_empty::<Orc>());
}
