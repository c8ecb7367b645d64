//! Handles: what they are, and that dead ones stay dead.

use std::collections::HashSet;

use crate::support::*;

game!(types(Thing, Bag), systems(drop_target, note_ping));

#[track_caller]
fn assert_dead(registry: &mut Registry<Game>, handle: Handle<Thing>) {
    let before = ids(registry);
    assert!(!registry.contains(handle));
    assert!(registry.get(handle).is_none() && registry.get_mut(handle).is_none());
    assert!(registry.find::<&Id>(handle).is_none() && registry.with_mut(handle, |_| ()).is_none());
    assert_eq!(registry.remove(handle), None);
    registry.emit_to(handle, Ping).unwrap();
    assert_eq!(heard(registry, Kill(handle.into())), "");
    assert_eq!(ids(registry), before);
}

#[test]
fn a_handle_is_small_copyable_and_hashable_whatever_its_type() {
    let mut registry = Registry::<Game>::default();
    let [a, b] = [bag([]), bag([])].map(|bag| registry.add(bag));
    assert_eq!(HashSet::from([a, b, a]).len(), 2);
    assert_eq!((size_of::<Handle<Bag>>(), size_of::<Option<Handle<Bag>>>()), (8, 8));
}

#[test]
fn a_handle_converts_to_any_handle_and_back_to_its_own_type_only() {
    let mut registry = Registry::<Game>::default();
    let typed = registry.add(thing(1));
    let any = AnyHandle::from(typed);
    assert_ne!(any, AnyHandle::from(registry.add(bag([]))));
    registry.remove(typed);
    assert_eq!((Handle::try_from(any), any.downcast()), (Ok(typed), Some(typed)));
    assert!(any == typed && any.is::<Thing>() && !any.is::<Bag>());
    assert!(Handle::<Bag>::try_from(any).unwrap_err().to_string().contains("Bag"));
}

#[test]
fn the_default_handle_is_dead() {
    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_dead(&mut registry, Handle::default());
    assert!(!registry.contains(AnyHandle::default()));
}

#[test]
fn a_handle_stays_dead_when_its_slot_is_reused() {
    let endings: [Ending<Game>; 4] = [
        |registry, handle| _ = registry.remove(handle),
        |registry, handle| registry.emit(Kill(handle.into())).unwrap(),
        |registry, _| registry.clear(),
        |registry, _| {
            registry.clear();
            registry.shrink_to_fit();
        },
    ];
    for end in endings {
        let mut registry = Registry::<Game>::default();
        let old = registry.add(thing(0));
        end(&mut registry, old);
        assert_dead(&mut registry, old);
        registry.extend(things(1..10));
        assert_dead(&mut registry, old);
    }
}

#[test]
fn a_handle_follows_its_row_through_growth_and_the_removal_of_others() {
    let mut registry = Registry::<Game>::default();
    let rows: Vec<_> = (0..100).map(|id| (id, registry.add(thing(id)))).collect();
    for &(id, handle) in rows.iter().step_by(3) {
        assert_eq!(registry.remove(handle), Some(thing(id)));
    }
    for (id, handle) in rows {
        assert_eq!(registry.peek::<&Id>(handle), (id % 3 != 0).then_some(&id));
    }
}

#[test]
fn a_handle_from_another_registry_reaches_a_real_row_or_nothing() {
    #[derive(Schema)]
    #[mangle(types(Bag, Thing, Node))]
    struct Other;

    let mut other = Registry::<Other>::default();
    let strangers: Vec<_> = (0..40).map(|id| other.add(thing(id))).collect();
    let past_the_tables = other.add(node(0, []));
    let mut registry = Registry::<Game>::default();
    registry.add(thing(100));
    registry.add(bag([101]));

    assert!(!registry.contains(past_the_tables) && registry.get(past_the_tables).is_none());
    assert!(registry.remove(past_the_tables).is_none());
    registry.emit_to(past_the_tables, Ping).unwrap();
    registry.emit(Kill(past_the_tables.into())).unwrap();
    for stranger in strangers {
        assert!(registry.get(stranger).is_none_or(|row| *row.id == Id(100)));
        assert!(registry.peek::<&Id>(stranger).is_none_or(|id| *id == 100));
        assert!(registry.remove(stranger).is_none_or(|row| row == thing(100)));
        registry.emit(Kill(stranger.into())).unwrap();
    }
    assert!(ids(&registry).iter().all(|id| [100, 101].contains(id)));
}
