//! The registry after a caught panic in a system.

use crate::support::*;

#[derive(Mangle)]
struct Row(Id, Token, String);

fn row(id: u32, ledger: &Ledger) -> Row {
    Row(Id(id), ledger.token(id), id.to_string())
}

/// Replaces each row, and panics at the third.
fn replace(id: u32, cx: &mut Context<impl Stores<Row>>, ledger: &Ledger) {
    if id <= 3 {
        cx.drop_deferred(cx.handle());
        cx.append_deferred(row(id + 10, ledger));
        cx.post(ledger.token(id + 100));
        assert!(id != 3, "third row");
    }
}

#[derive(Mangle)]
struct Books(Ledger);

#[system]
fn refuse_posts(#[event] _: &Token) -> SystemResult {
    Err("a post outlived the panic".into())
}

fn check_recovery<R: Schema<Extra = Books> + Stores<Row>>() {
    let ledger = Ledger::default();
    let mut registry = Registry::<R>::new(Books(ledger.clone()));
    registry.extend((1..=5).map(|id| row(id, &ledger)));
    assert_eq!(panic_of(|| registry.process(0.0)), "third row");
    assert_eq!(ids(&registry), [1, 2, 3, 4, 5]);

    registry.process(0.0).unwrap();
    assert_eq!(ids(&registry), [5, 11, 12, 4, 13]);
    for (id, token, text) in registry.iter::<(&Id, &Token, &String)>() {
        assert_eq!((*token.number, text), (*id, &id.to_string()));
    }
    drop(registry);
    assert_eq!(ledger.destroyed(), [1, 2, 3, 4, 5, 11, 12, 13, 101, 102, 103]);
}

#[test]
fn after_a_system_panics_its_queued_work_takes_effect_and_its_posts_do_not() {
    #[system]
    fn work(id: &Id, #[extra] books: &Books, mut cx: Context<Game>) {
        replace(*id, &mut cx, &books.0);
    }
    #[derive(Schema)]
    #[mangle(types(Row), systems(work, refuse_posts), extra(Books))]
    struct Game;
    check_recovery::<Game>();
}

#[test]
fn the_same_holds_after_a_receiver_panics() {
    #[system]
    fn start(mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Ping)?)
    }
    #[system]
    fn work(#[event] _: &Ping, id: &Id, #[extra] books: &Books, mut cx: Context<Game>) {
        replace(*id, &mut cx, &books.0);
    }
    #[derive(Schema)]
    #[mangle(types(Row), systems(start, work, refuse_posts), extra(Books))]
    struct Game;
    check_recovery::<Game>();
}

#[system]
fn explode(#[event] _: &Ping, id: &Id, mut it: Context<Nested>) {
    it.post(0_u8);
    // Without the panic hook, which is slow under a memory checker when it prints backtraces.
    std::panic::resume_unwind(Box::new(id.to_string()));
}

#[system]
fn contain(mut it: Match<&Id, Nested>) {
    for _ in 0..=mangle_core::MAX_EVENT_DEPTH {
        assert_eq!(panic_of(|| it.emit(Ping)), "1");
    }
    let id = *it.fields().unwrap();
    it.extra_mut().note(id);
}

#[system]
fn note_post(#[event] _: &u8, #[extra] log: &mut Log) {
    log.note("post");
}

#[derive(Schema)]
#[mangle(types(Bag), systems(explode, contain, note_post), extra(Log))]
struct Nested;

#[test]
fn a_system_can_catch_panics_of_receivers_without_using_up_the_depth() {
    let mut registry = Registry::<Nested>::default();
    registry.add(bag([1, 2]));
    assert_eq!(frame(&mut registry), "1 2");
}

#[test]
fn a_detach_cut_short_by_a_panic_never_hits_another_part() {
    #[system]
    fn shed(#[event] _: &Ping, id: &Id, mut cx: Context<Game>) {
        assert!(*id != 2, "second part");
        cx.detach();
    }
    #[system]
    fn idle(_: &Id, _: Context<Game>) {}
    game!(types(Bag), systems(shed, idle));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(bag(1..=3));
    panic_of(|| registry.emit(Ping));
    assert!(ids(&registry).ends_with(&[2, 3]));
    *registry.get_mut(first).unwrap().things = things(4..=6);
    frame(&mut registry);
    assert_eq!(ids(&registry), [4, 5, 6]);
}

#[test]
fn a_row_whose_dropped_receiver_panics_still_goes_and_is_told_once() {
    #[system]
    fn protest(#[event] _: &Dropped, id: &Id) {
        assert!(*id != 1, "protest");
    }
    game!(types(Thing), systems(note_dropped, protest, drop_target));

    let endings: [Ending<Game>; 2] = [
        |registry, handle| _ = registry.remove(handle),
        |registry, handle| _ = registry.emit(Kill(handle.into())),
    ];
    for end in endings {
        let mut registry = Registry::<Game>::default();
        let [first, _] = [1, 2].map(|id| registry.add(thing(id)));
        assert_eq!(panic_of(|| end(&mut registry, first)), "protest");
        assert_eq!(frame(&mut registry), "-1");
        assert_eq!(ids(&registry), [2]);
    }
}

#[test]
fn a_panic_in_the_iterator_of_extend_keeps_the_rows_so_far() {
    game!(types(Thing));

    let mut registry = Registry::<Game>::default();
    panic_of(|| registry.extend((1..9).inspect(|id| assert!(*id < 3)).map(thing)));
    assert_eq!(ids(&registry), [1, 2]);
}
