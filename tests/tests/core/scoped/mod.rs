//! Events that travel up or down through rows and parts.

mod interference;
mod random;

use mangle_core::{Error, MAX_EVENT_DEPTH};

use crate::support::*;

/// Has the structure with this number send a [`Ping`] from where it is.
enum Start {
    Up(u32),
    Down(u32),
}

#[system]
fn start<R: Schema>(#[event] start: &Start, mut it: Match<&Id, R>) -> Result<(), Error> {
    match (start, it.fields().copied()) {
        (&Start::Up(id), Some(own)) if id == own => it.emit_up_from_here(Ping),
        (&Start::Down(id), Some(own)) if id == own => it.emit_down_from_here(Ping),
        _ => Ok(()),
    }
}

#[system]
fn note_once(#[event] _: &Ping, #[extra] log: &mut Log) {
    log.note("once");
}

/// The row 1 has the children 5 and 8, and 7 is a child of 5. The rest are parts.
fn tree<R: Stores<Node> + Schema<Extra = Log>>() -> (Registry<R>, [Handle<Node>; 4]) {
    let mut registry = Registry::new(Log::default());
    let root = node(1, [node(2, [node(3, [])]), node(4, [])]);
    let rows = [root, node(5, [node(6, [])]), node(7, []), node(8, [])].map(|it| registry.add(it));
    for (child, parent) in [(1, 0), (2, 1), (3, 0)] {
        registry.set_parent(rows[child], rows[parent]).unwrap();
    }
    (registry, rows)
}

fn down<R: Schema<Extra = Log>>(registry: &mut Registry<R>, from: impl Into<AnyHandle>) -> String {
    log_of(registry, |registry| registry.emit_down(from, Ping)).replace("ping", "")
}

fn up<R: Schema<Extra = Log>>(registry: &mut Registry<R>, from: impl Into<AnyHandle>) -> String {
    log_of(registry, |registry| registry.emit_up(from, Ping)).replace("ping", "")
}

game!(types(Node), systems(start, note_ping, note_once));

#[test]
fn down_takes_in_parts_and_up_takes_only_rows() {
    let (mut registry, [root, middle, leaf, _]) = tree::<Game>();
    assert_eq!(down(&mut registry, root), "once 1 2 3 4 5 6 7 8");
    assert_eq!(down(&mut registry, middle), "once 5 6 7");
    assert_eq!(up(&mut registry, leaf), "7 5 1 once");
    registry.remove(leaf);
    assert_eq!(up(&mut registry, leaf) + &down(&mut registry, leaf), "");
}

#[test]
fn from_a_part_it_goes_through_the_owners_or_through_what_the_part_owns() {
    let (mut registry, _) = tree::<Game>();
    assert_eq!(heard(&mut registry, Start::Up(6)), "ping6 ping5 ping1 once");
    assert_eq!(heard(&mut registry, Start::Down(2)), "once ping2 ping3");
    assert_eq!(heard(&mut registry, Start::Down(5)), "once ping5 ping6 ping7");
}

#[test]
fn posts_travel_when_the_system_is_done_and_wait_at_queued_rows() {
    let (mut registry, [_, _, leaf, last]) = tree::<Game>();
    let log = log_of(&mut registry, |registry| {
        registry.with_world(|mut world: World<Game>| {
            let queued = world.append_deferred(node(9, []));
            world.post_up(leaf, Ping);
            world.post_down(last, Ping);
            world.post_down(queued, Ping);
            world.set_parent(queued, last).unwrap();
            world.set_parent(leaf, queued).unwrap();
        })
    });
    let (before_the_flush, rest_of_up) = ("ping7 once ping8", "ping9 ping8 ping1 once");
    assert_eq!(log, format!("{before_the_flush} {rest_of_up} ping9 ping7 once ping9 ping7"));
}

#[test]
fn stopping_ends_one_branch_and_only_an_event_that_travels() {
    #[system]
    fn block(#[event] _: &Ping, id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
        if [2, 5].contains(id) {
            log.note(cx.stop_event());
        }
    }
    game!(types(Node), systems(block, note_ping, note_once));

    let (mut registry, [root, middle, leaf, _]) = tree::<Game>();
    assert_eq!(down(&mut registry, root), "once 1 true 4 true 8");
    assert_eq!(up(&mut registry, leaf), "7 true");
    let direct = log_of(&mut registry, |registry| registry.emit_to(middle, Ping));
    assert_eq!(direct, "false ping5 ping6 once");
}

#[test]
fn a_replacement_does_not_reach_a_deeper_part_of_another_branch() {
    #[derive(Mangle)]
    struct Cart {
        driver: Thing,
        load: Vec<Thing>,
    }
    #[system]
    fn halve(#[event] force: &u32, id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note(format!("{id}:{force}"));
        cx.replace_event(force / 2);
    }
    game!(types(Cart), systems(halve));

    let mut registry = Registry::<Game>::default();
    let cart = registry.add(Cart { driver: thing(1), load: things([2, 3]) });
    assert_eq!(log_of(&mut registry, |registry| registry.emit_down(cart, 8_u32)), "1:8 2:8 3:8");
}

#[test]
fn every_replacement_is_destroyed_once_even_after_a_panic() {
    #[system]
    fn pass_on(#[event] heard: &(Ledger, Token), id: &Id, mut cx: Context<Game>) {
        for number in [*id, *id + 10] {
            let travels = cx.replace_event((heard.0.clone(), heard.0.token(number)));
            assert_eq!(travels, *heard.1.number != 99);
        }
        assert!(*id != 3, "the third");
    }
    game!(types(Thing), systems(pass_on));

    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    let [root, ..] = chain(&mut registry, [1, 2, 3]);
    assert_eq!(
        panic_of(|| registry.emit_down(root, (ledger.clone(), ledger.token(0)))),
        "the third"
    );
    registry.emit_to(root, (ledger.clone(), ledger.token(99))).unwrap();
    assert_eq!(ledger.destroyed(), [0, 1, 1, 2, 3, 11, 11, 12, 13, 99]);
}

#[test]
fn a_verdict_belongs_to_its_own_event() {
    struct Knock;
    #[system]
    fn relay(#[event] _: &Ping, mut it: Match<&Id, Game>) -> Result<(), Error> {
        if it.fields() == Some(&2) {
            it.stop_event();
        }
        it.post_up(it.handle(), Knock);
        it.emit_up_from_here(Knock)?;
        it.emit_to(it.handle(), Knock)
    }
    #[system]
    fn block(#[event] _: &Knock, _: &Id, mut cx: Context<Game>) {
        cx.stop_event();
    }
    game!(types(Thing), systems(note_ping, relay, block));

    let mut registry = Registry::<Game>::default();
    let [.., leaf] = chain(&mut registry, [1, 2, 3, 4]);
    assert_eq!(up(&mut registry, leaf), "4 3 2");
}

#[test]
fn the_rows_on_the_way_are_settled_when_it_sets_out() {
    #[system]
    fn turn_over(#[event] _: &Ping, _: &Id, mut cx: Context<Game>) {
        if let Some(parent) = cx.remove_parent(cx.handle()) {
            cx.set_parent(parent, cx.handle()).unwrap();
        }
        cx.drop_deferred(cx.handle());
    }
    game!(types(Thing), systems(turn_over, note_ping));

    let mut registry = Registry::<Game>::default();
    let ([first, ..], [.., last]) = (chain(&mut registry, [1, 2, 3]), chain(&mut registry, [4, 5]));
    assert_eq!(down(&mut registry, first), "1 2 3");
    assert_eq!(up(&mut registry, last), "5 4");
}

#[test]
fn every_kind_of_receiver_hears_it() {
    #[derive(Mangle)]
    struct Maybe {
        id: Option<Id>,
    }
    #[system]
    fn owned(#[event] _: &Ping, _: &Id, #[owner] above: &Id, #[extra] log: &mut Log) {
        log.note(format!("in{above}"));
    }
    #[system(parallel)]
    fn threaded(#[event] _: &Ping, id: &Id, mut cx: Context<Game>) {
        cx.post(*id);
    }
    #[system]
    fn any(#[event] event: &AnyEvent, #[extra] log: &mut Log) {
        event.downcast_ref::<u32>().into_iter().for_each(|id| log.note(id));
    }
    #[system(when = |_: &Log| false)]
    fn gated(#[event] _: &Ping, _: &Id) {
        panic!("its condition doesn't hold");
    }
    game!(types(Node, Maybe), systems(threaded, owned, any, gated));

    let (mut registry, [_, middle, ..]) = tree::<Game>();
    for id in [None, Some(Id(9))] {
        let child = registry.add(Maybe { id });
        registry.set_parent(child, middle).unwrap();
    }
    assert_eq!(down(&mut registry, middle), "5 6 in5 7 9");
}

#[test]
fn an_error_ends_the_journey_and_what_was_detached_goes() {
    #[system]
    fn fail(#[event] _: &Ping, id: &Id, mut cx: Context<Game>) -> Result<(), &'static str> {
        if *id == 3 {
            cx.detach();
            return Err("no further");
        }
        Ok(())
    }
    game!(types(Node), systems(fail, note_ping));

    let (mut registry, [root, ..]) = tree::<Game>();
    let error = registry.emit_down(root, Ping).unwrap_err();
    assert_eq!(error.to_string(), "system `fail` failed: no further");
    assert_eq!(registry.extra_mut().take(), "ping1 ping2");
    assert_eq!(down(&mut registry, root), "1 2 4 5 6 7 8");
}

#[test]
fn a_part_that_detaches_itself_still_reaches_its_owners() {
    #[system]
    fn leave(#[event] _: &Ping, id: &Id, mut cx: Context<Game>) {
        if *id == 2 {
            cx.detach();
        }
    }
    game!(types(Node), systems(start, leave, note_ping));

    let (mut registry, [root, ..]) = tree::<Game>();
    assert_eq!(heard(&mut registry, Start::Up(3)), "ping3 ping2 ping1");
    assert_eq!(down(&mut registry, root), "1 4 5 6 7 8");
}

#[test]
fn events_that_answer_each_other_meet_the_limit() {
    #[system]
    fn echo(#[event] _: &Ping, mut it: Match<(&Id, Without<Health>), Game>) {
        it.extra_mut().note("x");
        _ = it.emit_down_from_here(Ping);
        _ = it.emit_up_from_here(Ping);
    }
    game!(types(Bag), systems(echo));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(bag([1, 2]));
    assert!(matches!(registry.emit_down(row, Ping), Err(Error::EventDepth { .. })));
    assert_eq!(registry.extra_mut().take().matches('x').count(), MAX_EVENT_DEPTH);
}
