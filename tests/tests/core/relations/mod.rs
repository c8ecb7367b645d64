//! Rows that hang from other rows.

mod random;
mod relinked;

use mangle_core::{Error, RelationError};

use crate::support::*;

game!(types(Thing, Bag), systems(note_dropped, drop_target));

fn named(registry: &Registry<Game>, rows: impl Iterator<Item = AnyHandle>) -> Vec<u32> {
    rows.map(|row| *registry.peek::<&Id>(row).unwrap()).collect()
}

/// The first has the children 1 and 3, and 2 is a child of 1.
fn family() -> (Registry<Game>, [Handle<Thing>; 4]) {
    let mut registry = Registry::<Game>::default();
    let [root, elder, grandchild] = chain(&mut registry, [0, 1, 2]);
    let younger = registry.add(thing(3));
    registry.set_parent(younger, root).unwrap();
    (registry, [root, elder, grandchild, younger])
}

#[test]
fn each_walk_has_its_order() {
    let (registry, [root, elder, grandchild, _]) = family();
    assert_eq!((registry.parent(root), registry.parent(elder)), (None, Some(root.into())));
    assert_eq!(named(&registry, registry.children(root)), [1, 3]);
    assert_eq!(named(&registry, registry.descendants(root)), [1, 2, 3]);
    assert_eq!(named(&registry, registry.descendants(elder)), [2]);
    assert_eq!(named(&registry, registry.ancestors(grandchild)), [1, 0]);
    assert_eq!(named(&registry, registry.parents()), [0, 1]);
    assert_eq!(format!("{:?}", registry.children(elder)), "[AnyHandle(0:2v1)]");
}

#[test]
fn a_new_parent_takes_the_place_of_the_old_and_the_same_one_changes_nothing() {
    let (mut registry, [root, elder, grandchild, younger]) = family();
    registry.set_parent(elder, root).unwrap();
    registry.set_parent(grandchild, root).unwrap();
    assert_eq!(named(&registry, registry.children(root)), [1, 3, 2]);
    registry.set_parent(elder, younger).unwrap();
    assert_eq!(named(&registry, registry.descendants(root)), [3, 1, 2]);
}

#[test]
fn a_freed_row_keeps_its_children() {
    let (mut registry, [root, elder, ..]) = family();
    assert_eq!(registry.remove_parent(elder), Some(root.into()));
    assert_eq!(registry.remove_parent(elder), None);
    registry.remove(root);
    assert_eq!(named(&registry, registry.descendants(elder)), [2]);
}

#[test]
fn cycles_and_dead_handles_are_refused_and_change_nothing() {
    let (mut registry, [root, elder, grandchild, younger]) = family();
    registry.remove(younger);
    registry.add(thing(4));
    assert_eq!(registry.set_parent(elder, elder), Err(RelationError::Cycle));
    assert_eq!(registry.set_parent(root, grandchild), Err(RelationError::Cycle));
    assert_eq!(registry.set_parent(younger, root), Err(RelationError::DeadChild));
    for dead in [younger.into(), AnyHandle::default()] {
        assert_eq!(registry.set_parent(elder, dead), Err(RelationError::DeadParent));
        assert_eq!((registry.parent(dead), registry.children(dead).count()), (None, 0));
    }
    assert_eq!(named(&registry, registry.descendants(root)), [1, 2]);
}

#[test]
fn children_go_after_their_parent_in_the_same_flush() {
    let (mut registry, [root, ..]) = family();
    assert_eq!(heard(&mut registry, Kill(root.into())), "-0 -1 -3 -2");
    assert_eq!((ids(&registry), registry.parents().count()), (vec![], 0));

    let (mut registry, [_, elder, ..]) = family();
    assert_eq!(registry.remove(elder), Some(thing(1)));
    assert_eq!((registry.extra_mut().take(), ids(&registry)), ("-1 -2".into(), vec![0, 3]));
}

#[test]
fn clearing_leaves_no_link_for_later_rows() {
    let (mut registry, _) = family();
    registry.clear();
    let [later] = chain(&mut registry, [7]);
    assert_eq!((registry.children(later).count(), registry.parents().count()), (0, 0));
}

#[test]
fn a_receiver_of_dropped_still_has_its_children_and_can_save_one() {
    #[system]
    fn bequeath(#[event] _: &Dropped, mut cx: Context<Game>) {
        if let (Some(heir), Some(above)) = (cx.children(cx.handle()).next(), cx.parent(cx.handle()))
        {
            cx.set_parent(heir, above).unwrap();
        }
    }
    game!(types(Thing), systems(bequeath));

    let mut registry = Registry::<Game>::default();
    let [root, middle, heir] = chain(&mut registry, [0, 1, 2]);
    registry.remove(middle);
    assert_eq!(registry.parent(heir), Some(root.into()));
}

#[test]
fn children_still_go_if_a_receiver_of_dropped_fails_or_panics() {
    #[system]
    fn object(#[event] _: &Dropped, id: &Id) -> Result<(), &'static str> {
        assert!(*id != 1, "not me");
        if *id == 0 { Err("nor me") } else { Ok(()) }
    }
    game!(types(Thing), systems(object, drop_target));

    let mut registry = Registry::<Game>::default();
    let [root, ..] = chain(&mut registry, [0, 1, 2]);
    assert!(registry.emit(Kill(root.into())).is_err());
    assert_eq!(panic_of(|| registry.process(0.0)), "not me");
    registry.process(0.0).unwrap();
    assert_eq!(ids(&registry), []);
}

#[test]
fn rows_that_are_called_off_leave_no_link() {
    #[system]
    fn breed(#[event] _: &Added, _: &Id, mut cx: Context<Game>) {
        let child = cx.append_deferred(thing(1));
        cx.set_parent(child, cx.handle()).unwrap();
    }
    game!(types(Thing), systems(breed));

    let mut registry = limited::<Game>();
    let root = registry.add(thing(0));
    assert!(matches!(registry.process(0.0), Err(Error::EndlessAppends { .. })));
    assert_eq!(registry.descendants(root).count(), registry.len::<Thing>() - 1);
}

#[test]
fn a_walk_does_not_meet_the_links_that_are_made_during_it() {
    let (mut registry, [root, ..]) = family();
    let counts = registry.with_world(|mut world: World<Game>| {
        let parents = world.parents().take(99).inspect(|_| {
            let [child, parent] = [8, 9].map(|id| world.append_deferred(thing(id)));
            world.set_parent(child, parent).unwrap();
        });
        let parents = parents.count();
        let children = world.children(root).take(99).inspect(|&child| {
            world.remove_parent(child);
            world.set_parent(child, root).unwrap();
        });
        (parents, children.count())
    });
    assert_eq!(counts.unwrap(), (2, 2));
}

#[test]
fn a_walk_that_loses_its_way_panics() {
    for deep in [false, true] {
        let (mut registry, [root, _, _, younger]) = family();
        let message = panic_of(|| {
            registry.with_world(|mut world: World<Game>| {
                let walk = if deep { world.descendants(root) } else { world.children(root) };
                walk.for_each(|_| _ = world.remove_parent(younger));
            })
        });
        assert!(message.contains("collect the rows first"), "{message}");
    }
}

#[test]
fn each_in_keeps_to_one_row_and_its_parts() {
    let (mut registry, [root, elder, ..]) = family();
    let [_, second] = [bag([4]), bag([5, 6])].map(|bag| registry.add(bag));
    registry.remove(elder);
    let mut seen = Vec::new();
    for row in [root.into(), elder.into(), second.into(), AnyHandle::default()] {
        registry.each_in::<&Id>(row, |id| seen.push(*id));
        registry.each_in::<&Health>(row, |_| panic!("no row has one"));
    }
    assert_eq!(seen, [0, 5, 6]);
}
