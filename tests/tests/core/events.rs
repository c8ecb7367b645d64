//! `emit` and `post`.

use crate::support::*;

#[test]
fn a_receiver_runs_on_its_type_of_event_alone_and_not_in_a_frame() {
    struct Wrapped<T>(T);
    #[system]
    fn hear(#[event] event: &Wrapped<u8>, #[extra] log: &mut Log) {
        log.note(event.0);
    }
    #[system]
    fn hear_text(#[event] text: &&'static str, #[extra] log: &mut Log) {
        log.note(text);
    }
    game!(systems(hear, hear_text));

    let mut registry = Registry::<Game>::default();
    assert_eq!(frame(&mut registry), "");
    assert_eq!(heard(&mut registry, Wrapped(1_u8)), "1");
    assert_eq!(heard(&mut registry, Wrapped(1_i8)), "");
    assert_eq!(heard(&mut registry, "text"), "text");
    assert_eq!(heard(&mut registry, String::new()), "");
}

#[test]
fn an_alias_is_an_event_of_its_own_type_and_stays_wrapped() {
    #[system]
    fn hear(#[event] id: &Id, #[extra] log: &mut Log) {
        log.note(id.0);
    }
    game!(systems(hear));

    let mut registry = Registry::<Game>::default();
    assert_eq!((heard(&mut registry, Id(1)), heard(&mut registry, 2_u32)), ("1".into(), "".into()));
}

#[test]
fn emit_interrupts_and_reaches_the_row_of_the_emitter() {
    #[system]
    fn shout(mut it: Match<&Id, Game>) -> SystemResult {
        it.emit(Ping)?;
        let id = *it.fields().ok_or("gone")?;
        it.extra_mut().note(format!("back{id}"));
        Ok(())
    }
    #[system]
    fn bump(#[event] _: &Ping, id: &mut Id) {
        *id += 10;
    }
    game!(types(Node), systems(shout, bump, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, [node(2, [])]));
    assert_eq!(frame(&mut registry), "ping11 ping12 back11 ping21 ping22 back22");
}

#[test]
fn emit_to_reaches_one_row_what_it_owns_and_receivers_without_fields() {
    #[system]
    fn once(#[event] _: &Ping, mut world: World<Game>, cx: Context<Game>) {
        let target = world.peek::<&Id>(cx.handle()).copied();
        world.extra_mut().note(format!("{target:?}"));
    }
    game!(types(Node, Thing), systems(note_ping, once));

    let mut registry = Registry::<Game>::default();
    let other = registry.add(node(1, [node(2, [])]));
    let target = registry.add(node(3, [node(4, [node(5, [])])]));
    registry.add(thing(6));
    registry.emit_to(target, Ping).unwrap();
    assert_eq!(registry.extra_mut().take(), "ping3 ping4 ping5 Some(3)");
    registry.remove(other);
    registry.emit_to(other, Ping).unwrap();
    assert_eq!(registry.extra_mut().take(), "");
}

#[system]
fn note_number(#[event] number: &u32, #[extra] log: &mut Log) {
    log.note(format!("#{number}"));
}

#[test]
fn posts_arrive_in_order_when_the_system_has_finished_and_before_the_next() {
    #[system]
    fn send(id: &mut Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
        cx.post(*id);
        cx.post_to(cx.handle(), Ping);
        log.note("sent");
    }
    game!(types(Thing, Bag), systems(send, note_id, note_number, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(bag([2]));
    assert_eq!(frame(&mut registry), "sent sent #1 ping1 #2 ping2 1 2");
}

#[test]
fn an_emit_does_not_deliver_the_posts_of_the_system_it_interrupts() {
    #[system]
    fn send(mut world: World<Game>) -> SystemResult {
        world.post(1_u32);
        world.emit(Ping)?;
        world.extra_mut().note("back");
        Ok(())
    }
    #[system]
    fn answer(#[event] _: &Ping, mut cx: Context<Game>) {
        cx.post(2_u32);
    }
    game!(systems(send, answer, note_number));

    assert_eq!(frame(&mut Registry::<Game>::default()), "#2 back #1");
}

#[test]
fn a_post_reaches_a_dropping_row_and_a_pending_one() {
    #[system]
    fn send(_: &Id, mut cx: Context<Game>) {
        let pending = cx.append_deferred(thing(2));
        cx.drop_deferred(cx.handle());
        cx.post_to(pending, Ping);
        cx.post_to(cx.handle(), Ping);
    }
    game!(types(Thing), systems(send, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "ping1 ping2");
}

#[test]
fn an_event_emitted_again_by_its_first_receiver_reaches_each_receiver_once() {
    #[system]
    fn echo(#[event] number: &u32, mut world: World<Game>) -> SystemResult {
        world.extra_mut().note(format!("echo{number}"));
        if *number == 1 {
            world.emit(2_u32)?;
        }
        Ok(())
    }
    game!(systems(echo, note_number));

    assert_eq!(heard(&mut Registry::<Game>::default(), 1_u32), "echo1 echo2 #2 #1");
}

#[test]
fn any_event_hears_everything_in_its_place_among_the_receivers() {
    #[system]
    fn spy(#[event] event: &AnyEvent, _: &Id, #[extra] log: &mut Log) {
        let name = event.type_name().rsplit("::").next().unwrap();
        assert_eq!(event.is::<u32>(), name == "u32");
        log.note(format!("{name}/{:?}/{}", event.downcast_ref::<u32>(), event.target().is_some()));
    }
    game!(types(Thing), systems(note_ping, spy, note_number));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing(1));
    registry.emit_to(row, Ping).unwrap();
    let expected = "Added/None/true ping1 Ping/None/true u32/Some(7)/false #7";
    assert_eq!(heard(&mut registry, 7_u32), expected);
}

#[test]
fn a_receiver_gets_the_delta_of_the_system_it_interrupts_or_zero() {
    #[system]
    fn send(mut cx: Context<Game>) {
        cx.post(Ping);
    }
    #[system]
    fn hear(#[event] _: &Ping, delta: Delta, #[extra] log: &mut Log) {
        log.note(delta.seconds());
    }
    game!(systems(send, hear));

    let mut registry = Registry::<Game>::default();
    registry.process(0.5).unwrap();
    assert_eq!(heard(&mut registry, Ping), "0.5 0");
}

#[test]
fn an_event_is_destroyed_once_whether_or_not_anyone_hears_it() {
    #[system]
    fn forward(#[event] ledger: &Ledger, mut cx: Context<Game>) {
        cx.post(ledger.token(1));
        cx.post(Some(ledger.token(2)));
        cx.post_to(AnyHandle::default(), ledger.token(3));
    }
    #[system]
    fn hear(#[event] token: &Token, #[extra] log: &mut Log) {
        log.note(&token.number);
    }
    game!(systems(forward, hear));

    let ledger = Ledger::default();
    let mut registry = Registry::<Game>::default();
    registry.emit(ledger.token(0)).unwrap();
    assert_eq!(heard(&mut registry, ledger.clone()), "0 1");
    assert_eq!(ledger.destroyed(), [0, 1, 2, 3]);
}
