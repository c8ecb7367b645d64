//! Long chains of events and appends, and receivers that never stop.

use mangle_core::{Error, MAX_EVENT_DEPTH};

use crate::support::*;

struct Pong;

#[track_caller]
fn assert_too_deep(result: Result<(), Error>, name: &str) {
    let error = result.unwrap_err();
    assert!(matches!(error, Error::EventDepth { .. }), "{error}");
    assert!(error.to_string().contains(name), "{error}");
}

#[test]
fn events_nest_to_exactly_the_stated_depth() {
    #[system]
    fn descend(#[event] left: &usize, mut it: Match<&Id, Game>) -> Result<(), Error> {
        if *left > 1 { it.emit(left - 1) } else { Ok(()) }
    }
    game!(types(Bag), systems(descend));

    let mut registry = Registry::<Game>::default();
    registry.add(bag([1]));
    assert_too_deep(registry.emit(MAX_EVENT_DEPTH + 1), "usize");
    registry.emit(MAX_EVENT_DEPTH).unwrap();
}

#[test]
fn receivers_that_answer_each_other_for_ever_end_in_an_error() {
    #[system]
    fn ping(#[event] _: &Ping, mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Pong)?)
    }
    #[system]
    fn pong(#[event] _: &Pong, mut cx: Context<Game>) {
        cx.post(Ping);
        cx.post(Ping);
    }
    game!(systems(ping, pong));

    let mut registry = Registry::<Game>::default();
    assert_too_deep(registry.emit(Ping), "Ping");
    registry.process(0.0).unwrap();
}

#[test]
fn swallowing_the_depth_error_neither_hides_it_nor_hangs() {
    #[system]
    fn fork(#[event] _: &Ping, mut world: World<Game>) {
        _ = world.emit(Ping);
        _ = world.emit(Ping);
    }
    #[system]
    fn hear(#[event] _: &Pong, #[extra] log: &mut Log) {
        log.note("pong");
    }
    game!(systems(fork, hear));

    let mut registry = Registry::<Game>::default();
    assert_too_deep(registry.emit(Ping), "Ping");
    assert_eq!(heard(&mut registry, Pong), "pong");
}

#[test]
fn many_posts_side_by_side_are_not_deep() {
    #[system]
    fn flood(mut cx: Context<Game>) {
        (0..MAX_EVENT_DEPTH * 4).for_each(|_| cx.post(Ping));
    }
    #[system]
    fn count(#[event] _: &Ping, id: &mut Id) {
        *id += 1;
    }
    game!(types(Thing), systems(flood, count));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(0));
    frame(&mut registry);
    assert_eq!(ids(&registry), [MAX_EVENT_DEPTH as u32 * 4]);
}

#[test]
fn rows_that_append_a_successor_for_ever_end_in_an_error_and_the_rest_is_called_off() {
    #[system]
    fn breed(#[event] _: &Added, id: &Id, mut cx: Context<Game>) {
        cx.append_deferred(thing(id + 1));
    }
    game!(types(Thing), systems(breed));

    let mut registry = limited::<Game>();
    registry.add(thing(0));
    let error = registry.process(0.0).unwrap_err();
    let Error::EndlessAppends { event, appended, .. } = error else { panic!("{error}") };
    assert!(event.ends_with("Added") && appended.ends_with("Thing"), "{error}");
    let rows = registry.len::<Thing>();
    assert!(rows >= 1000);
    frame(&mut registry);
    assert_eq!(registry.len::<Thing>(), rows);
}

#[test]
fn a_long_chain_of_drops_is_not_endless() {
    #[derive(Mangle)]
    struct Link(AnyHandle);
    #[system]
    fn pull(#[event] _: &Dropped, next: &AnyHandle, mut cx: Context<Game>) {
        cx.drop_deferred(*next);
    }
    game!(types(Link), systems(pull, drop_target));

    let mut registry = Registry::<Game>::default();
    let head = (0..1000).fold(AnyHandle::default(), |next, _| registry.add(Link(next)).into());
    registry.emit(Kill(head)).unwrap();
    assert_eq!(registry.len::<Link>(), 0);
}

#[test]
fn the_error_for_deep_emits_names_the_cure() {
    #[system]
    fn echo(#[event] _: &Ping, mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Ping)?)
    }
    game!(systems(echo));

    let message = Registry::<Game>::default().emit(Ping).unwrap_err().to_string();
    assert!(message.contains("use `post` for a longer chain"), "{message}");
}

/// Each event is a node of a tree, by its index, and each of two receivers posts some children.
#[test]
fn posts_arrive_in_the_order_that_recursion_gives() {
    type Tree = std::rc::Rc<Vec<[Vec<usize>; 2]>>;
    struct Visit(Tree, usize);
    #[system]
    fn hear<const N: usize>(#[event] visit: &Visit, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note(format!("{}/{N}", visit.1));
        visit.0[visit.1][N].iter().for_each(|&next| cx.post(Visit(visit.0.clone(), next)));
    }
    fn model(tree: &Tree, node: usize, log: &mut Log) {
        for (receiver, children) in tree[node].iter().enumerate() {
            log.note(format!("{node}/{receiver}"));
            children.iter().for_each(|&child| model(tree, child, log));
        }
    }
    game!(systems(hear<0>, hear<1>));

    for_random(10, proptest::collection::vec((0..3_usize, 0..2_usize), 0..500), |links| {
        let mut tree = vec![[Vec::new(), Vec::new()]; links.len() + 1];
        for (node, (back, receiver)) in links.into_iter().enumerate() {
            tree[node.saturating_sub(back)][receiver].push(node + 1);
        }
        let (tree, mut expected) = (Tree::new(tree), Log::default());
        model(&tree, 0, &mut expected);
        assert_eq!(heard(&mut Registry::<Game>::default(), Visit(tree, 0)), expected.take());
    });
}

#[test]
fn a_long_chain_of_posts_of_any_kind_needs_little_stack() {
    struct Pass(u32, fn(&mut Context<Game>, AnyHandle, Pass));
    #[system]
    fn pass(#[event] pass: &Pass, id: &mut Id, mut cx: Context<Game>) {
        *id += 1;
        if let (Some(left), row) = (pass.0.checked_sub(1), cx.handle()) {
            pass.1(&mut cx, row, Pass(left, pass.1));
        }
    }
    game!(types(Bag), systems(pass));

    let run = || {
        let mut registry = Registry::<Game>::default();
        registry.add(bag([0]));
        registry.emit(Pass(4999, |cx, _, next| cx.post(next))).unwrap();
        registry.emit(Pass(4999, |cx, row, next| cx.post_to(row, next))).unwrap();
        registry.emit(Pass(4999, |cx, row, next| cx.post_down(row, next))).unwrap();
        ids(&registry)
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), [15_000]);
}

#[test]
fn endless_posts_end_in_an_error_as_soon_as_their_cost_demands() {
    #[derive(Clone, Copy)]
    struct Again(fn(&mut Context<Game>, Again));
    #[system]
    fn again(#[event] again: &Again, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note("x");
        again.0(&mut cx, *again);
    }
    #[system]
    fn listen(#[event] _: &Ping, _: &Id) {}
    game!(types(Thing), systems(again, listen));

    let rounds = |rows, step: fn(&mut Context<Game>, Again)| {
        let mut registry = limited::<Game>();
        chain(&mut registry, [0, 1]);
        registry.extend(things(0..rows));
        let message = registry.emit(Again(step)).unwrap_err().to_string();
        assert!(message.contains("is posted without end"), "{message}");
        let rounds = registry.extra_mut().take().matches('x').count();
        registry.process(0.0).unwrap();
        rounds
    };
    assert!((900..1200).contains(&rounds(0, |cx, again| cx.post(again))));
    assert!(rounds(0, |cx, again| cx.post_up(cx.parents().next().unwrap(), again)) < 1200);
    assert!(rounds(0, |cx, again| (0..50).for_each(|_| cx.post(again))) < 40);
    let large_events = rounds(0, |cx, again| {
        cx.post([0_u8; 10_000]);
        cx.post(again);
    });
    let appends = rounds(0, |cx, again| {
        (0..50).for_each(|id| _ = cx.append_deferred(thing(id)));
        cx.post(again);
    });
    let delays = rounds(0, |cx, again| {
        cx.post_after(1.0, [0_u8; 10_000]);
        cx.post(again);
    });
    let broadcasts = rounds(2000, |cx, again| {
        cx.post(Ping);
        cx.post(again);
    });
    assert!(large_events < 25 && appends < 70 && delays < 25 && broadcasts < 500);
}

#[test]
fn a_large_batch_of_short_chains_is_not_endless() {
    #[system]
    fn start(#[event] _: &Ping, mut cx: Context<Game>) {
        (0..500).for_each(|_| cx.post(20_u32));
    }
    #[system]
    fn count_down(#[event] left: &u32, id: &mut Id, mut cx: Context<Game>) {
        *id += 1;
        left.checked_sub(1).into_iter().for_each(|next| cx.post(next));
    }
    #[system]
    fn relay(mut cx: Context<Game>) {
        cx.post(Ping);
    }
    game!(types(Thing), systems(relay, start, count_down));

    let mut registry = limited::<Game>();
    registry.add(thing(0));
    frame(&mut registry);
    assert_eq!(ids(&registry), [500 * 21]);
}

#[test]
fn what_the_first_receivers_and_the_rows_of_a_dropped_rope_append_has_no_limit() {
    #[system]
    fn burst(#[event] _: &Dropped, _: &Id, _: Root, mut cx: Context<Game>) {
        (0..30).for_each(|_| _ = cx.append_deferred(bag([])));
    }
    #[system]
    fn fill(#[event] _: &Added, _: &Vec<Node>, mut cx: Context<Game>) {
        (0..5000).for_each(|_| _ = cx.append_deferred(bag([])));
    }
    #[system]
    fn build(#[event] _: &Ping, mut cx: Context<Game>) {
        cx.append_deferred(node(0, []));
    }
    game!(types(Thing, Bag, Node), systems(burst, fill, build));

    let mut registry = limited::<Game>();
    let [top, ..] = chain(&mut registry, [0; 300]);
    registry.remove(top);
    frame(&mut registry);
    assert_eq!((registry.len::<Thing>(), registry.len::<Bag>()), (0, 300 * 30));

    let mut registry = limited::<Game>();
    registry.emit(Ping).unwrap();
    assert_eq!(registry.len::<Bag>(), 5000);
}

#[test]
fn endless_appends_end_in_an_error_however_they_grow() {
    type Step = fn(&mut Context<Game>);
    #[derive(Mangle)]
    struct Seed(Steps);
    #[derive(Mangle, Default)]
    #[mangle(leaf)]
    struct Steps {
        on_added: Option<Step>,
        on_dropped: Option<Step>,
        on_ping: Option<Step>,
    }
    #[system]
    fn added(#[event] _: &Added, steps: &Steps, mut cx: Context<Game>) {
        steps.on_added.iter().for_each(|step| step(&mut cx));
    }
    #[system]
    fn dropped(#[event] _: &Dropped, steps: &Steps, mut cx: Context<Game>) {
        steps.on_dropped.iter().for_each(|step| step(&mut cx));
    }
    #[system]
    fn pinged(#[event] _: &Ping, steps: &Steps, mut cx: Context<Game>) {
        steps.on_ping.iter().for_each(|step| step(&mut cx));
    }
    #[system]
    fn start(#[event] step: &Step, mut cx: Context<Game>) {
        step(&mut cx);
    }
    game!(types(Seed), systems(added, dropped, pinged, start));

    fn fan_out(cx: &mut Context<Game>) {
        (0..100).for_each(|_| {
            _ = cx.append_deferred(Seed(Steps { on_added: Some(fan_out), ..Steps::default() }))
        });
    }
    fn replace_itself(cx: &mut Context<Game>) {
        let row = cx
            .append_deferred(Seed(Steps { on_dropped: Some(replace_itself), ..Steps::default() }));
        cx.drop_deferred(row);
    }
    fn by_post(cx: &mut Context<Game>) {
        let row = cx.append_deferred(Seed(Steps { on_ping: Some(by_post), ..Steps::default() }));
        cx.post_to(row, Ping);
    }
    for (step, name) in [(fan_out as Step, "Added"), (replace_itself, "Dropped"), (by_post, "Ping")]
    {
        let mut registry = limited::<Game>();
        let error = registry.emit(step).unwrap_err();
        let Error::EndlessAppends { event, .. } = error else { panic!("{error}") };
        assert!(event.ends_with(name), "{error}");
        frame(&mut registry);
        assert!(registry.len::<Seed>() < 1000);
    }
}

/// Each row starts the chain again when it hears `Ping`, or when it is dropped.
#[test]
fn an_endless_chain_leaves_nothing_that_starts_it_again() {
    #[system]
    fn on_ping(#[event] _: &Ping, _: &Id, mut cx: Context<Game>) {
        for id in 0..3 {
            let row = cx.append_deferred(thing(id));
            cx.post_to(row, Ping);
        }
    }
    #[system]
    fn on_added(#[event] _: &Added, _: &Vec<Thing>, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note("+");
        cx.drop_deferred(cx.handle());
    }
    #[system]
    fn on_dropped(
        #[event] _: &Dropped,
        _: &Vec<Thing>,
        #[extra] log: &mut Log,
        mut cx: Context<Game>,
    ) {
        log.note("-");
        let [parent, child] = [(); 2].map(|()| cx.append_deferred(bag([])));
        cx.set_parent(child, parent).unwrap();
    }
    game!(types(Thing, Bag), systems(on_ping, on_added, on_dropped));

    let mut registry = limited::<Game>();
    registry.add(thing(0));
    assert!(matches!(registry.emit(Ping), Err(Error::EndlessAppends { .. })));
    let rows = registry.len::<Thing>();
    frame(&mut registry);
    assert_eq!(registry.len::<Thing>(), rows);

    let mut registry = limited::<Game>();
    registry.add(bag([]));
    assert!(matches!(registry.process(0.0), Err(Error::EndlessAppends { .. })));
    let log = frame(&mut registry);
    assert_eq!(log.matches('+').count(), log.matches('-').count());
    assert_eq!((registry.len::<Bag>(), registry.parents().count()), (0, 0));
}

#[test]
fn what_an_endless_chain_leaves_is_destroyed_once() {
    #[derive(Mangle)]
    struct Spark(Token, Source);
    #[derive(Mangle, Clone)]
    #[mangle(leaf)]
    struct Source(Ledger, std::rc::Rc<std::cell::Cell<u32>>);
    impl Source {
        fn token(&self) -> Token {
            self.0.token(self.1.replace(self.1.get() + 1))
        }
    }
    #[system]
    fn expire(#[event] _: &Token, _: &Source, mut cx: Context<Game>) {
        cx.drop_deferred(cx.handle());
    }
    #[system]
    fn split(#[event] _: &Dropped, source: &Source, mut cx: Context<Game>) {
        for _ in 0..3 {
            let row = cx.append_deferred(Spark(source.token(), source.clone()));
            cx.post_to(row, source.token());
        }
    }
    game!(types(Spark), systems(expire, split));

    let (mut registry, source) = (limited::<Game>(), Source(Ledger::default(), Default::default()));
    let first = registry.add(Spark(source.token(), source.clone()));
    assert!(matches!(registry.emit_to(first, source.token()), Err(Error::EndlessAppends { .. })));
    frame(&mut registry);
    drop(registry);
    assert!(source.0.destroyed().into_iter().eq(0..source.1.get()));
}
