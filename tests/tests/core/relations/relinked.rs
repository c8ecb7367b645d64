//! What plugins use to follow a hierarchy: `Relinked`, `Saving` and the revision.

use mangle_core::{Relinked, Saving};

use crate::support::*;

#[system]
fn count(#[event] relinked: &Relinked, #[extra] log: &mut Log) {
    log.note(format!("#{}", relinked.rows().len()));
}

#[system]
fn note_row(#[event] _: &Relinked, id: &Id, #[extra] log: &mut Log) {
    log.note(id);
}

#[system]
fn note_save(#[event] _: &Saving, #[extra] log: &mut Log) {
    log.note("saving");
}

#[system]
fn overhear(#[event] event: &AnyEvent) {
    assert!(!event.is::<Relinked>() && !event.is::<Saving>());
}

game!(types(Thing), systems(count, note_row, note_save, overhear));

#[test]
fn each_row_with_other_ancestors_is_listed_once_before_a_stage_or_a_snapshot() {
    let mut registry = Registry::<Game>::default();
    let [top, middle, low, _] = chain(&mut registry, [1, 2, 3, 4]);
    assert_eq!(frame(&mut registry), "#3 2 3 4");
    assert_eq!(frame(&mut registry), "");

    registry.set_parent(low, top).unwrap();
    registry.remove_parent(middle);
    registry.set_parent(low, middle).unwrap();
    let snapshot = registry.snapshot().unwrap();
    assert_eq!(registry.extra_mut().take(), "#3 3 2 4 saving");

    registry.restore(&snapshot).unwrap();
    registry.remove(middle);
    assert_eq!(frame(&mut registry), "");
}

#[test]
fn the_revision_changes_with_whatever_can_write_and_with_nothing_else() {
    #[system]
    fn bump(#[event] _: &Ping, id: &mut Id) {
        *id += 1;
    }
    #[system]
    fn ask(#[event] _: &Ping, world: World<Game>) {
        world.revision();
    }
    game!(types(Thing), systems(ask, bump));

    let mut registry = Registry::<Game>::default();
    let [a, b] = chain(&mut registry, [1, 2]);
    let mut changes = |action: &dyn Fn(&mut Registry<Game>)| {
        let before = registry.revision();
        action(&mut registry);
        registry.revision() != before
    };
    assert!(changes(&|it| _ = it.get_mut(a)));
    assert!(changes(&|it| _ = it.with_mut(a, |_| ())));
    assert!(changes(&|it| _ = it.find::<&mut Id>(a)));
    assert!(changes(&|it| _ = it.find_pair::<&Id, &mut Id>(a, b)));
    assert!(changes(&|it| it.each::<&mut Id>(|_| ())));
    assert!(changes(&|it| it.emit(Ping).unwrap()));
    assert!(changes(&|it| _ = it.remove_parent(b)));
    assert!(!changes(&|it| _ = it.find::<&Id>(a)));
    assert!(!changes(&|it| _ = it.add(thing(3))));
    assert!(!changes(&|it| it.extra_mut().note("extra")));

    let inside = registry.with_world(|mut world: World<Game>| {
        let before = world.revision();
        world.emit(Ping).unwrap();
        world.revision() != before
    });
    assert!(inside.unwrap());
}
