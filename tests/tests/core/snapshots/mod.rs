//! Copies of a registry in memory.

mod random;

use std::cell::Cell;
use std::rc::Rc;

use mangle_core::{Error, Restored, Snapshot};

use crate::support::*;

#[derive(Mangle)]
#[mangle(transient)]
struct Spark(Id);

#[system]
fn note_restored(#[event] _: &Restored, #[extra] log: &mut Log) {
    log.note("restored");
}

game!(types(Thing, Spark), systems(note_added, note_dropped, note_restored));

fn restore<R: Schema<Extra = Log>>(registry: &mut Registry<R>, snapshot: &Snapshot) -> String {
    registry.extra_mut().take();
    log_of(registry, |registry| registry.restore(snapshot))
}

#[test]
fn rows_come_back_with_their_handles_and_only_restored_is_heard() {
    let mut registry = Registry::<Game>::default();
    let [parent, child] = chain(&mut registry, [1, 2]);
    let snapshot = registry.snapshot().unwrap();
    let later = registry.add(thing(3));
    registry.remove(parent);
    assert_eq!(restore(&mut registry, &snapshot), "restored");
    assert_eq!((ids(&registry), registry.parent(child)), (vec![1, 2], Some(parent.into())));
    assert!(!registry.contains(later));
    assert_eq!(registry.add(thing(3)), later);
}

#[test]
fn a_transient_row_stays_as_it_is_unless_its_parent_goes() {
    let mut registry = Registry::<Game>::default();
    let (kept, removed) = (registry.add(thing(1)), registry.add(Spark(Id(2))));
    let snapshot = registry.snapshot().unwrap();
    registry.remove(removed);
    let later = registry.add(thing(3));
    let sparks = [4, 5, 6].map(|id| registry.add(Spark(Id(id))));
    registry.set_parent(sparks[0], kept).unwrap();
    registry.set_parent(sparks[1], later).unwrap();
    registry.set_parent(sparks[2], sparks[1]).unwrap();
    assert_eq!(restore(&mut registry, &snapshot), "-5 -6 restored");
    assert_eq!((ids(&registry), registry.parent(sparks[0])), (vec![1, 4], Some(kept.into())));
}

#[test]
fn a_restored_row_does_not_go_with_a_transient_parent() {
    let mut registry = Registry::<Game>::default();
    let kept = registry.add(thing(1));
    let snapshot = registry.snapshot().unwrap();
    let later = registry.add(thing(2));
    let [upper, lower] = [3, 4].map(|id| registry.add(Spark(Id(id))));
    registry.set_parent(upper, later).unwrap();
    registry.set_parent(lower, upper).unwrap();
    registry.set_parent(kept, lower).unwrap();
    assert_eq!(restore(&mut registry, &snapshot), "-3 -4 restored");
    assert_eq!((ids(&registry), registry.parent(kept)), (vec![1], None));
}

#[test]
fn an_empty_snapshot_or_one_of_another_schema_is_refused_but_can_be_filled() {
    #[derive(Schema)]
    #[mangle(types(Health))]
    struct Other;
    #[derive(Mangle, Clone)]
    struct Health(String);

    let (mut registry, mut other) = (Registry::<Game>::default(), Registry::<Other>::default());
    registry.add(thing(1));
    other.add(Health("good".into()));
    let mut snapshot = other.snapshot().unwrap();
    assert_eq!(format!("{snapshot:?}"), r#"Snapshot { schema: Some("Other"), .. }"#);
    let error = registry.restore(&snapshot).unwrap_err();
    assert_eq!(error.to_string(), "a registry of `Game` was used as one of `Other`");
    assert!(matches!(registry.restore(&Snapshot::default()), Err(Error::WrongSchema { .. })));

    registry.snapshot_into(&mut snapshot).unwrap();
    registry.clear();
    registry.restore(&snapshot).unwrap();
    assert_eq!(ids(&registry), [1]);
}

#[test]
fn a_type_that_is_not_clone_is_named_and_the_older_snapshot_stays() {
    #[derive(Mangle, Default)]
    struct Score(u32);
    #[derive(Schema)]
    #[mangle(types(Bag))]
    struct Rows;
    #[derive(Schema)]
    #[mangle(extra(Score))]
    struct Extra;

    let mut registry = Registry::<Game>::default();
    let mut snapshot = registry.snapshot().unwrap();
    let of_rows = Registry::<Rows>::default().snapshot_into(&mut snapshot);
    assert!(matches!(of_rows, Err(Error::NotClone { name: "Bag", .. })));
    let of_extra = Registry::<Extra>::default().snapshot_into(&mut snapshot);
    assert!(matches!(of_extra, Err(Error::NotClone { name: "Score", .. })));
    assert_eq!(restore(&mut registry, &snapshot), "restored");
}

#[test]
fn a_new_registry_runs_its_init_stages_first_and_once() {
    #[system(stage = Init)]
    fn set_up(mut cx: Context<Game>) {
        cx.append_deferred(thing(1));
        cx.append_deferred(Spark(Id(2)));
    }
    game!(types(Thing, Spark), systems(set_up, note_id));

    let (mut first, mut second) = (Registry::<Game>::default(), Registry::<Game>::default());
    frame(&mut first);
    first.add(thing(3));
    second.restore(&first.snapshot().unwrap()).unwrap();
    assert_eq!(frame(&mut second), "1 3 2");
}

#[test]
fn work_left_by_an_error_is_done_first_and_a_failed_receiver_leaves_it_restored() {
    #[system]
    fn fail(#[event] _: &AnyEvent, id: &Id, mut cx: Context<Game>) -> Result<(), &'static str> {
        if *id == 1 {
            cx.append_deferred(thing(2));
        }
        if *id == 2 { Ok(()) } else { Err("no") }
    }
    game!(types(Thing, Spark), systems(note_restored, fail));

    let mut registry = Registry::<Game>::default();
    let kept = registry.add(thing(2));
    let plain = registry.snapshot().unwrap();
    *registry.find::<&mut Id>(kept).unwrap() = 1;
    assert!(registry.emit(Ping).is_err());
    let failing = registry.snapshot().unwrap();
    let (later, spark) = (registry.add(thing(2)), registry.add(Spark(Id(2))));
    registry.set_parent(spark, later).unwrap();
    *registry.find::<&mut Id>(spark).unwrap() = 3;

    assert!(registry.restore(&plain).is_err());
    assert_eq!((registry.extra_mut().take(), ids(&registry)), ("restored".into(), vec![2]));
    assert!(registry.restore(&failing).is_err());
    assert_eq!(ids(&registry), [1, 2]);
}

#[test]
fn rows_of_any_size_and_alignment_are_copied() {
    #[derive(Mangle, Clone, Copy)]
    struct Nothing;
    #[derive(Mangle, Clone)]
    struct Hollow((), Nothing);
    #[derive(Mangle, Clone, Copy, Debug, PartialEq)]
    #[repr(align(256))]
    struct Page(u8);
    #[derive(Mangle, Clone, Copy)]
    struct Copied(u16, Page);
    #[derive(Mangle, Clone)]
    #[repr(align(512))]
    struct Cloned(String, Page);
    game!(types(Nothing, Hollow, Copied, Cloned));

    let mut first = Registry::<Game>::default();
    for page in (0..20).map(Page) {
        first.add(Nothing);
        first.add(Hollow((), Nothing));
        first.add(Copied(7, page));
        first.add(Cloned("text".into(), page));
    }
    let mut second = Registry::<Game>::default();
    second.restore(&first.snapshot().unwrap()).unwrap();
    assert!(second.row_counts().all(|(_, rows)| rows == 20));
    assert_eq!(all::<Page>(&second), all::<Page>(&first));
    assert_eq!((all::<u16>(&second), all::<String>(&second).concat().len()), (vec![7; 20], 80));
}

#[test]
fn a_panic_in_clone_or_in_a_destructor_loses_no_value() {
    /// Panics at whichever clone or drop uses up the fuse.
    struct Fused(Rc<Cell<u32>>);
    impl Clone for Fused {
        fn clone(&self) -> Self {
            drop(Self(self.0.clone()));
            Self(self.0.clone())
        }
    }
    impl Drop for Fused {
        fn drop(&mut self) {
            assert!(self.0.replace(self.0.get().saturating_sub(1)) != 1, "the fuse");
        }
    }
    #[derive(Mangle, Clone)]
    struct Bomb(Id, Fused);
    game!(types(Bomb));

    let fuse = Rc::new(Cell::new(0));
    // Each call destroys three rows, and then clones three. A snapshot is destroyed at last.
    for (length, call) in (1..=6).flat_map(|length| (0..3).map(move |call| (length, call))) {
        let mut registry = Registry::<Game>::default();
        registry.extend((0..3).map(|id| Bomb(Id(id), Fused(fuse.clone()))));
        let (whole, mut older) = (registry.snapshot().unwrap(), registry.snapshot().unwrap());
        fuse.set(if call == 2 { length.min(3) } else { length });
        let message = panic_of(|| match call {
            0 => registry.restore(&whole).unwrap(),
            1 => registry.snapshot_into(&mut older).unwrap(),
            _ => older = Snapshot::default(),
        });
        assert_eq!(message, "the fuse");
        registry.restore(&whole).unwrap();
        assert_eq!(ids(&registry), [0, 1, 2]);
        drop((registry, whole, older));
        assert_eq!(Rc::strong_count(&fuse), 1, "call {call} with a fuse of {length}");
    }
}
