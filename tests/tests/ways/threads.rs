//! Row-local systems spread over threads without being asked.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use mangle_core::inspect::Reason;
use mangle_core::prelude::*;
use mangle_core::tuning::{Choice, Tuning};
use rayon_core::ThreadPoolBuilder;

#[derive(Alias)]
struct RanOn(Option<ThreadId>);

#[derive(Mangle)]
struct Task(RanOn);

/// Sleeping, unlike computing, gets faster with threads however busy the machine is.
#[system]
fn toil(ran_on: &mut RanOn) {
    thread::sleep(Duration::from_micros(300));
    *ran_on = Some(thread::current().id());
}

fn tasks<R: Stores<Task, Extra: Default>>(rows: usize) -> Registry<R> {
    let mut registry = Registry::<R>::default();
    registry.set_tuned(Tuning { lanes: Choice::Never, ..Tuning::ON });
    registry.extend((0..rows).map(|_| Task(RanOn(None))));
    registry
}

fn threads_used<R: Schema>(registry: &Registry<R>) -> usize {
    registry.iter::<&RanOn>().collect::<HashSet<_>>().len()
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn heavy_work_is_found_to_be_faster_on_threads_except_in_a_debug_build() {
    #[derive(Schema)]
    #[mangle(types(Task), systems(toil))]
    struct Game;

    ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(|| {
        let mut registry = tasks::<Game>(256);
        let threads = |registry: &Registry<Game>| {
            registry.systems().flat_map(|it| it.ways()).next().unwrap().1.threads
        };
        let [before, after] = match cfg!(debug_assertions) {
            true => [Err(Reason::DebugBuild); 2],
            false => [Err(Reason::NotTimed), Ok(())],
        };
        assert_eq!(threads(&registry), before);
        (0..8).for_each(|_| registry.process(0.0).unwrap());
        assert_eq!((threads(&registry), threads_used(&registry) > 1), (after, after.is_ok()));
    });
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_neighbour_that_cannot_leave_the_thread_keeps_the_others_there() {
    #[derive(Mangle)]
    struct Counted(RanOn, Rc<Cell<u32>>);
    #[system]
    fn count(counter: &Rc<Cell<u32>>) {
        counter.update(|count| count + 1);
    }
    #[derive(Schema)]
    #[mangle(types(Counted), systems(toil, count))]
    struct Game;

    let (mut registry, counter) = (Registry::<Game>::default(), Rc::new(Cell::new(0)));
    registry.set_tuned(crate::THREADS);
    registry.extend((0..128).map(|_| Counted(RanOn(None), counter.clone())));
    registry.process(0.0).unwrap();
    assert_eq!((threads_used(&registry), counter.get()), (1, 128));
    let threads = registry.systems().flat_map(|system| system.ways()).map(|(_, ways)| ways.threads);
    assert!(threads.eq([Err(Reason::Neighbour), Err(Reason::NotSync("counter"))]));
}
