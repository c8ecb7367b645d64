//! A `#[system(parallel)]` has the outcome of the same system on one thread.

#![forbid(unsafe_code)]

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use mangle_core::inspect::Reason;
use mangle_core::prelude::*;
use rayon_core::ThreadPoolBuilder;

#[derive(Alias)]
struct Id(u32);

#[derive(Mangle)]
struct Cell {
    id: Id,
    mass: f32,
    partner: AnyHandle,
    buds: Vec<Cell>,
}

fn cell(id: u32) -> Cell {
    let bud = |id| Cell { id: Id(id), mass: 0.3, partner: AnyHandle::default(), buds: vec![] };
    Cell { buds: (0..id % 4).map(|nth| bud(id * 7 + nth)).collect(), ..bud(id) }
}

#[derive(Mangle, Default)]
struct Trace(Vec<String>);

struct Pulse;

#[system]
fn record(#[event] event: &AnyEvent, #[extra] trace: &mut Trace) {
    let number = event.downcast_ref::<u32>();
    trace.0.push(format!("{} {number:?} {:?}", event.type_name(), event.target()));
}

/// Defines the same game under a name, with these options on its systems.
macro_rules! colony {
    ($module:ident, $($option:ident)?) => {
        mod $module {
            use super::*;

            #[system($($option)?)]
            fn grow(mass: &mut f32, #[owner] parent: Option<&f32>, delta: Delta) {
                *mass = *mass * 1.1 + parent.unwrap_or(&0.7) * delta.seconds();
            }

            #[system($($option)?)]
            fn act(id: &mut Id, partner: &mut AnyHandle, mut cx: Context<Game>) {
                *id = id.wrapping_mul(31).wrapping_add(7) % 100_003;
                match *id % 11 {
                    0 => *partner = cx.append_deferred(cell(*id)).into(),
                    1 => cx.detach(),
                    2 => cx.post(*cx.arena().alloc(*id)),
                    3 => cx.post_to(cx.handle(), *id),
                    4 => *id += u32::from(cx.drop_deferred(*partner)),
                    5 => *id += u32::from(cx.is_dropping(*partner)),
                    _ => {}
                }
            }

            /// Discards what queueing returns, and so stays on threads.
            #[system($($option)?)]
            fn breed(id: &mut Id, partner: &AnyHandle, mut cx: Context<Game>) {
                *id = id.wrapping_mul(17).wrapping_add(3) % 100_003;
                match *id % 13 {
                    0 => _ = cx.append_deferred(cell(*id)),
                    1 => cx.detach(),
                    2 => cx.post(*cx.arena().alloc(*id)),
                    3 => {
                        cx.drop_deferred(*partner);
                        cx.post_to(*partner, *id);
                        let _ = cx.append_deferred(cell(*id + 1));
                    }
                    _ => {}
                }
            }

            #[system($($option)?)]
            fn answer(#[event] _: &Pulse, id: &Id, partner: &AnyHandle, _: Live, mut cx: Context<Game>) {
                if id % 13 == 0 && cx.drop_deferred(*partner) {
                    cx.post(*id);
                }
            }

            #[system($($option)?)]
            fn echo(#[event] _: &Pulse, id: &Id, mut cx: Context<Game>) {
                if id % 5 == 0 {
                    cx.post(*id);
                }
            }

            #[system($($option)?)]
            fn burst(#[event] fatal: &u64, id: &Id, mut cx: Context<Game>) {
                assert!(u64::from(*id) != *fatal, "burst");
                if id % 100 == 0 {
                    cx.drop_deferred(cx.handle());
                    cx.post(*id);
                }
            }

            #[derive(Schema)]
            #[mangle(types(Cell), systems(grow, act, breed, answer, echo, burst, record), extra(Trace))]
            pub(super) struct Game;
        }
    };
}

colony!(serial,);
colony!(threaded, parallel);

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Many rows share a partner, so it matters which of them drops it first.
fn populated<R: Schema<Extra = Trace> + Stores<Cell>>(rows: u32) -> Registry<R> {
    let mut registry = Registry::<R>::default();
    let handles: Vec<_> = (0..rows).map(|id| registry.add(cell(id))).collect();
    let mut partners = handles.iter().rev().step_by(9).cycle();
    registry.each::<&mut AnyHandle>(|partner| *partner = (*partners.next().unwrap()).into());
    registry
}

fn outcome<R: Schema<Extra = Trace>>(mut registry: Registry<R>) -> Vec<String> {
    let mut lines = std::mem::take(&mut registry.extra_mut().0);
    for (id, mass, partner, row) in registry.iter::<(&Id, &f32, &AnyHandle, AnyHandle)>() {
        lines.push(format!("{id} {} {partner:?} {row:?}", mass.to_bits()));
    }
    lines
}

fn play<R: Schema<Extra = Trace> + Stores<Cell>>(rows: u32) -> Vec<String> {
    let mut registry = populated::<R>(rows);
    for _ in 0..4 {
        registry.process(0.1).unwrap();
        registry.emit(Pulse).unwrap();
    }
    outcome(registry)
}

#[track_caller]
fn assert_same(found: &[String], expected: &[String]) {
    let difference = found.iter().zip(expected).find(|(found, expected)| found != expected);
    assert_eq!((difference, found.len()), (None, expected.len()));
}

#[test]
fn fields_parts_handles_queues_and_posts_are_those_of_one_thread() {
    for rows in [1, 255, 256, 257, 3001] {
        let expected = play::<serial::Game>(rows);
        assert_same(&play::<threaded::Game>(rows), &expected);
        for threads in [1, 2, 5] {
            assert_same(&on_threads(threads, || play::<threaded::Game>(rows)), &expected);
        }
    }
}

#[test]
fn only_a_system_that_depends_on_earlier_rows_stays_on_one_thread() {
    let registry = populated::<threaded::Game>(256);
    let threads = registry.systems().flat_map(|system| system.ways()).map(|(_, ways)| ways.threads);
    let refused = Err(Reason::UsesReturnValues);
    assert_eq!(Vec::from_iter(threads), [Ok(()), refused, Ok(()), refused, Ok(()), Ok(())]);
}

#[test]
#[expect(clippy::let_with_type_underscore, reason = "it looks like `_ =`, but keeps the value")]
fn every_use_of_a_return_value_is_noticed() {
    fn helper(cx: &mut mangle_core::ParallelContext<'_, Readers>) -> bool {
        cx.drop_deferred(cx.handle())
    }
    macro_rules! value_of {
        ({ $call:expr; }) => {
            $call
        };
    }
    macro_rules! readers {
        ($($name:ident |$id:ident, $cx:ident| { $($body:tt)* })*) => {
            $(#[system(parallel)]
            fn $name($id: &mut Id, mut $cx: Context<Readers>) { $($body)* })*

            #[derive(Schema)]
            #[mangle(types(Cell), systems($($name),*))]
            struct Readers;
        };
    }
    readers! {
        passed |id, cx| { *id = helper(&mut cx).into(); }
        block |id, cx| { *id = { *id += 1; cx.drop_deferred(cx.handle()) }.into(); }
        inferred |id, cx| { let answer: _ = cx.drop_deferred(cx.handle()); *id = answer.into(); }
        chained |id, cx| { cx.drop_deferred(cx.handle()).then(|| *id = 1); }
        closure |id, cx| { let mut ask = || cx.drop_deferred(cx.handle()); *id = ask().into(); }
        array |id, cx| { *id = [cx.drop_deferred(cx.handle()); 2][0].into(); }
        in_macro |id, cx| { *id = value_of!({ cx.drop_deferred(cx.handle()); }).into(); }
        asked |id, cx| { *id = cx.is_dropping(cx.handle()).into(); cx.detach(); }
    }
    let mut registry = Registry::<Readers>::default();
    registry.extend((0..256).map(cell));
    for system in registry.systems() {
        assert_eq!(
            system.ways().next().unwrap().1.threads,
            Err(Reason::UsesReturnValues),
            "{}",
            system.name()
        );
    }
}

#[test]
fn a_lock_may_be_held_while_queueing() {
    #[derive(Mangle, Default)]
    struct Log(Mutex<Vec<u32>>);
    #[system(parallel)]
    fn die(id: &Id, _: Root, #[extra] log: &Log, mut cx: Context<Dying>) {
        let mut log = log.0.lock().unwrap();
        log.push(*id);
        cx.drop_deferred(cx.handle());
        if *id == 0 {
            cx.exit();
        }
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(die), extra(Log))]
    struct Dying;

    on_threads(4, || {
        let mut registry = Registry::<Dying>::default();
        registry.extend((0..20_000).map(cell));
        assert!(
            registry
                .systems()
                .flat_map(|system| system.ways())
                .all(|(_, ways)| ways.threads.is_ok())
        );
        registry.process(0.1).unwrap();
        assert!(registry.is_empty::<Cell>() && !registry.is_running());
        assert_eq!(registry.extra().0.lock().unwrap().len(), 20_000);
    });
}

/// The first row waits until the last has queued its work.
#[test]
fn queueing_waits_for_no_earlier_row() {
    #[system(parallel)]
    fn race(id: &Id, _: Root, #[extra] meeting: &Meeting, mut cx: Context<Racing>) {
        cx.append_deferred(cell(*id));
        if matches!(id, 0 | 255) {
            attend(id, meeting);
        }
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(race), extra(Meeting))]
    struct Racing;

    on_threads(2, || {
        let mut registry = Registry::<Racing>::new(Meeting { crew: Crew::default(), awaited: 2 });
        registry.extend((0..256).map(cell));
        registry.process(0.0).unwrap();
        assert!(registry.iter::<(&Id, Root)>().map(|(id, _)| *id).eq((0..256).chain(0..256)));
    });
}

#[test]
fn a_panic_reaches_the_caller_and_leaves_a_usable_registry_without_its_posts() {
    for fatal in [1_u64, 1501, 2999] {
        on_threads(4, || {
            let mut registry = populated::<threaded::Game>(3000);
            let panic = catch_unwind(AssertUnwindSafe(|| registry.emit(fatal))).unwrap_err();
            assert_eq!(panic.downcast_ref::<&str>(), Some(&"burst"));
            registry.run(Stage::Last, 0.0).unwrap();
            assert!(!registry.extra().0.iter().any(|line| line.starts_with("u32")));

            registry.emit(u64::MAX).unwrap();
            assert!(registry.iter::<&Id>().all(|id| id % 100 != 0));
            assert!(registry.len::<Cell>() > 2900);
        });
    }
}

/// The threads that have run a system.
#[derive(Default)]
struct Crew {
    threads: Mutex<HashSet<ThreadId>>,
    grew: Condvar,
}

#[derive(Mangle)]
struct Meeting {
    crew: Crew,
    awaited: usize,
}

/// Waits for the others, so that one quick thread can't take every row.
#[system(parallel)]
fn attend(_: &Id, #[extra] Meeting { crew, awaited }: &Meeting) {
    let mut threads = crew.threads.lock().unwrap();
    threads.insert(thread::current().id());
    crew.grew.notify_all();
    let patience = Duration::from_secs(60);
    let wait = crew.grew.wait_timeout_while(threads, patience, |seen| seen.len() < *awaited);
    assert!(!wait.unwrap().1.timed_out(), "no other thread came");
}

#[derive(Schema)]
#[mangle(types(Cell), systems(attend), extra(Meeting))]
struct Assembly;

fn threads_used(rows: u32, awaited: usize) -> HashSet<ThreadId> {
    let mut registry = Registry::<Assembly>::new(Meeting { crew: Crew::default(), awaited });
    registry.extend((0..rows).map(cell));
    registry.process(0.0).unwrap();
    registry.extra().crew.threads.lock().unwrap().clone()
}

#[test]
fn a_small_table_stays_on_the_calling_thread() {
    assert_eq!(threads_used(255, 1), HashSet::from([thread::current().id()]));
}

#[test]
fn a_large_table_is_shared_among_threads() {
    assert!(on_threads(3, || threads_used(256, 2)).len() >= 2);
}

#[test]
fn a_system_may_use_the_thread_pool_itself() {
    #[system(parallel)]
    fn fork(id: &Id, _: Root, mut cx: Context<Forking>) {
        let nested = || rayon_core::join(|| *id, thread::yield_now).0;
        let (a, b) = rayon_core::join(nested, nested);
        cx.append_deferred(cell(a + b));
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(fork))]
    struct Forking;

    for threads in [1, 2, 4] {
        let ids: Vec<u32> = on_threads(threads, || {
            let mut registry = Registry::<Forking>::default();
            registry.extend((0..1000).map(cell));
            registry.process(0.0).unwrap();
            registry.iter::<(&Id, Root)>().map(|(id, _)| *id).collect()
        });
        assert!(ids.into_iter().eq((0..1000).chain((0..1000).map(|id| id * 2))));
    }
}

/// A thread that waits for a piece of the system's own rayon work may be handed the rows again.
#[test]
fn slow_rayon_work_inside_a_system_that_queues_comes_to_an_end() {
    fn fan_out(depth: u32) {
        match depth {
            0 => thread::sleep(Duration::from_micros(100)),
            _ => _ = rayon_core::join(|| fan_out(depth - 1), || fan_out(depth - 1)),
        }
    }
    #[system(parallel)]
    fn fork(id: &Id, _: Root, mut cx: Context<Forking>) {
        if *id < 32 && id % 8 == 0 {
            fan_out(4);
        }
        cx.drop_deferred(cx.handle());
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(fork))]
    struct Forking;

    on_threads(8, || {
        let mut registry = Registry::<Forking>::default();
        for _ in 0..30 {
            registry.extend((0..256).map(cell));
            registry.process(0.0).unwrap();
            assert!(registry.is_empty::<Cell>());
        }
    });
}

/// The lender may still hold the frame's arena, which only one thread may use.
#[test]
fn a_receiver_is_split_unless_it_interrupts_a_lender() {
    #[system(parallel)]
    fn hear(#[event] _: &Pulse, id: &Id, _: Root, #[extra] meeting: &Meeting) {
        attend(id, meeting);
        thread::sleep(Duration::from_micros(200));
    }
    #[system]
    fn lend(mut world: World<Hall>) -> SystemResult {
        Ok(world.emit(Pulse)?)
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(hear, lend), extra(Meeting))]
    struct Hall;

    on_threads(3, || {
        let mut registry = Registry::<Hall>::new(Meeting { crew: Crew::default(), awaited: 1 });
        registry.extend((0..256).map(cell));
        let used = |registry: &Registry<Hall>| registry.extra().crew.threads.lock().unwrap().len();
        (0..5).for_each(|_| registry.process(0.0).unwrap());
        assert_eq!(used(&registry), 1);
        registry.extra_mut().awaited = 2;
        registry.emit(Pulse).unwrap();
        assert!(used(&registry) >= 2);
    });
}

#[test]
fn posts_to_rows_that_a_parallel_system_has_just_appended_are_heard() {
    #[derive(Mangle)]
    struct Hen(u32);
    #[derive(Mangle)]
    struct Egg(u64);
    struct Numbers(Vec<u64>);
    #[system(parallel)]
    fn lay(number: &u32, mut cx: Context<Farm>) {
        let egg = cx.append_deferred(Egg(0));
        cx.post_to(egg, Numbers(vec![u64::from(*number)]));
    }
    #[system]
    fn stamp(#[event] numbers: &Numbers, stamp: &mut u64) {
        *stamp = numbers.0[0];
    }
    #[derive(Schema)]
    #[mangle(types(Hen, Egg), systems(lay, stamp))]
    struct Farm;

    let mut registry = Registry::<Farm>::default();
    registry.extend((1..=2000).map(Hen));
    registry.process(0.0).unwrap();
    assert!(registry.iter::<&u64>().copied().eq(1..=2000));
}

/// The events lie in the threads' arenas, which the next call must not reuse while they wait.
#[test]
fn the_threads_posts_to_new_rows_outlast_an_error() {
    #[derive(Mangle)]
    struct Hen(u32, AnyHandle);
    #[derive(Mangle)]
    struct Egg(u64);
    struct Number(Box<u64>);
    #[system]
    fn lay(egg: &mut AnyHandle, mut cx: Context<Farm>) {
        *egg = cx.append_deferred(Egg(0)).into();
    }
    #[system(parallel)]
    fn label(number: &u32, egg: &AnyHandle, mut cx: Context<Farm>) {
        cx.post_to(*egg, Number(Box::new(u64::from(*number))));
    }
    #[system]
    fn fail() -> SystemResult {
        Err("no".into())
    }
    #[system]
    fn stamp(#[event] number: &Number, stamp: &mut u64) {
        *stamp = *number.0;
    }
    /// Fills the same arenas before the waiting events are heard.
    #[system(parallel)]
    fn cluck(#[event] _: &Pulse, _: &u32, mut cx: Context<Farm>) {
        cx.post([usize::MAX; 4]);
    }
    #[system]
    fn hatch(#[event] _: &Added, _: &u64, #[extra] trace: &mut Trace, mut cx: Context<Farm>) {
        if trace.0.is_empty() {
            trace.0.push("clucked".into());
            cx.post(Pulse);
        }
    }
    #[derive(Schema)]
    #[mangle(types(Hen, Egg), extra(Trace), systems(lay, label, fail, stamp, cluck, hatch))]
    struct Farm;

    let mut registry = Registry::<Farm>::default();
    registry.extend((1..=2000).map(|number| Hen(number, AnyHandle::default())));
    assert!(registry.process(0.0).is_err());
    registry.run(Stage::First, 0.0).unwrap();
    assert!(registry.iter::<&u64>().copied().eq(1..=2000));
}
