//! Systems that run only where a field has changed.

mod random;

use crate::support::*;

#[system]
fn note_change(#[changed] id: &Id, _: Root, #[extra] log: &mut Log) {
    log.note(id);
}

game!(types(Thing, Bag), systems(note_change));

fn set(registry: &mut Registry<impl Schema>, row: impl Into<AnyHandle>, id: u32) {
    *registry.find::<&mut Id>(row).unwrap() = id;
}

#[test]
fn values_are_compared_so_an_equal_one_is_no_change() {
    let mut registry = Registry::<Game>::default();
    let [a, b, c] = [1, 2, 3].map(|id| registry.add(thing(id)));
    registry.add(bag([9]));
    assert_eq!([frame(&mut registry), frame(&mut registry)], ["1 2 3", ""]);
    for (row, id) in [(a, 1), (b, 7), (b, 2), (c, 4)] {
        set(&mut registry, row, id);
    }
    assert_eq!(frame(&mut registry), "4");
}

#[test]
fn a_new_row_has_changed_even_in_the_slot_of_an_equal_one_and_a_moved_row_has_not() {
    let mut registry = Registry::<Game>::default();
    let [first, _] = [1, 2].map(|id| registry.add(thing(id)));
    frame(&mut registry);
    registry.remove(first);
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "1");
}

#[test]
fn nan_always_differs_and_a_marker_only_at_first() {
    #[derive(Mangle, Clone, PartialEq)]
    struct Fresh;
    #[derive(Mangle)]
    struct Gauge(f32, Fresh);
    #[system]
    fn read(#[changed] level: &f32, #[extra] log: &mut Log) {
        log.note(level);
    }
    #[system]
    fn greet(#[changed] _: &Fresh, #[extra] log: &mut Log) {
        log.note("new");
    }
    game!(types(Gauge), systems(read, greet));

    let mut registry = Registry::<Game>::default();
    registry.extend([f32::NAN, 0.0].map(|level| Gauge(level, Fresh)));
    assert_eq!([frame(&mut registry), frame(&mut registry)], ["NaN 0 new new", "NaN"]);
}

#[test]
fn a_system_misses_its_own_writes_and_sees_those_of_others() {
    #[system]
    fn double(#[changed] id: &mut Id) {
        *id *= 2;
    }
    game!(types(Thing), systems(note_change, double));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!([(); 3].map(|()| frame(&mut registry)), ["1", "2", ""]);
}

#[test]
fn a_system_that_is_listed_twice_has_one_memory_and_each_generic_one_its_own() {
    #[system]
    fn tagged<const TAG: char>(#[changed] _: &Id, #[extra] log: &mut Log) {
        log.note(TAG);
    }
    game!(types(Thing), systems(tagged<'a'>, tagged<'b'>, tagged<'a'>));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "a b");
}

#[test]
fn a_receiver_compares_with_when_it_last_heard_on_that_row() {
    #[system]
    fn hear(#[event] _: &Ping, #[changed] id: &Id, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Thing), systems(hear));

    let mut registry = Registry::<Game>::default();
    let [_, second, _] = chain(&mut registry, [1, 2, 3]);
    assert_eq!(log_of(&mut registry, |it| it.emit_to(second, Ping)), "2");
    assert_eq!(log_of(&mut registry, |it| it.emit_up(second, Ping)), "1");
    assert_eq!(heard(&mut registry, Ping), "3");
}

#[test]
fn a_row_on_which_the_system_failed_is_tried_again() {
    #[system]
    fn check(#[changed] id: &Id, #[extra] log: &mut Log) -> Result<(), &'static str> {
        log.note(id);
        if *id == 2 { Err("two") } else { Ok(()) }
    }
    game!(types(Thing), systems(check));

    let mut registry = Registry::<Game>::default();
    let [_, second, _] = chain(&mut registry, [1, 2, 3]);
    assert!(registry.process(0.0).is_err() && registry.process(0.0).is_err());
    set(&mut registry, second, 4);
    assert_eq!(frame(&mut registry), "1 2 2 4 3");
}

#[test]
fn a_panic_in_clone_or_in_the_comparison_leaves_the_registry_usable() {
    #[derive(Mangle)]
    #[mangle(leaf)]
    struct Touchy(Box<u8>);
    impl Clone for Touchy {
        fn clone(&self) -> Self {
            assert!(*self.0 != 1, "in clone");
            Self(self.0.clone())
        }
    }
    impl PartialEq for Touchy {
        fn eq(&self, other: &Self) -> bool {
            assert!(*self.0 != 2 && *other.0 != 2, "in eq");
            self.0 == other.0
        }
    }
    #[system]
    fn watch(#[changed] touchy: &Touchy, #[extra] log: &mut Log) {
        log.note(&touchy.0);
    }
    game!(types(Touchy), systems(watch));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(Touchy(Box::new(0)));
    frame(&mut registry);
    for (value, message) in [(1, "in clone"), (2, "in eq")] {
        *registry.get_mut(row).unwrap().0 = value;
        assert_eq!(panic_of(|| registry.process(0.0)), message);
    }
    *registry.get_mut(row).unwrap().0 = 3;
    assert_eq!([frame(&mut registry), frame(&mut registry)], ["1 3", ""]);
}

#[test]
fn a_plugin_watches_the_types_of_the_game_in_tables_of_many_blocks() {
    #[system]
    fn bump(id: &mut Id) {
        *id += u32::from(*id >= 1099);
    }
    #[derive(Schema)]
    #[mangle(plugin, systems(bump, note_change))]
    struct Watching;
    game!(types(Thing), plugins(Watching), systems(bump));

    let mut registry = Registry::<Game>::default();
    registry.extend(things(0..1100));
    frame(&mut registry);
    assert_eq!(frame(&mut registry), "1102");
}
