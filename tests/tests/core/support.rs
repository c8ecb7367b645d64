//! The types and probes that the topics share.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mangle_core::Identity;
pub(crate) use mangle_core::prelude::*;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Defines the schema `Game` from these lists, with a [`Log`] as its extra data.
macro_rules! game {
    ($($lists:tt)*) => {
        #[derive(Schema)]
        #[mangle(extra(Log), $($lists)*)]
        struct Game;
    };
}

#[derive(Alias, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Id(pub(crate) u32);

#[derive(Alias, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Health(pub(crate) i32);

#[derive(Mangle, Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    pub(crate) id: Id,
}

pub(crate) fn thing(id: u32) -> Thing {
    Thing { id: Id(id) }
}

pub(crate) fn things(ids: impl IntoIterator<Item = u32>) -> Vec<Thing> {
    ids.into_iter().map(thing).collect()
}

/// Owns things, and has no `Id` itself.
#[derive(Mangle)]
pub(crate) struct Bag {
    pub(crate) things: Vec<Thing>,
}

pub(crate) fn bag(ids: impl IntoIterator<Item = u32>) -> Bag {
    Bag { things: things(ids) }
}

#[derive(Mangle)]
pub(crate) struct Node {
    pub(crate) id: Id,
    pub(crate) children: Vec<Node>,
}

pub(crate) fn node<const N: usize>(id: u32, children: [Node; N]) -> Node {
    Node { id: Id(id), children: children.into() }
}

pub(crate) struct Ping;

/// What happened, in order.
#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Log {
    words: Vec<String>,
}

impl Log {
    pub(crate) fn note(&mut self, word: impl Display) {
        self.words.push(word.to_string());
    }

    pub(crate) fn take(&mut self) -> String {
        std::mem::take(&mut self.words).join(" ")
    }
}

#[system]
pub(crate) fn note_id(id: &Id, #[extra] log: &mut Log) {
    log.note(id);
}

#[system]
pub(crate) fn note_ping(#[event] _: &Ping, id: &Id, #[extra] log: &mut Log) {
    log.note(format!("ping{id}"));
}

#[system]
pub(crate) fn note_added(#[event] _: &Added, id: &Id, #[extra] log: &mut Log) {
    log.note(format!("+{id}"));
}

#[system]
pub(crate) fn note_dropped(#[event] _: &Dropped, id: &Id, #[extra] log: &mut Log) {
    log.note(format!("-{id}"));
}

/// A registry that stops a chain of posts or appends after about a thousand.
pub(crate) fn limited<R: Schema<Extra = Log>>() -> Registry<R> {
    let mut registry = Registry::<R>::default();
    registry.set_chain_limit(110_000);
    registry
}

/// Runs a frame too short for a fixed step, and takes the log.
#[track_caller]
pub(crate) fn frame<R: Schema<Extra = Log>>(registry: &mut Registry<R>) -> String {
    registry.process(0.0).unwrap();
    registry.extra_mut().take()
}

/// Emits an event, and takes the log.
#[track_caller]
pub(crate) fn heard<R: Schema<Extra = Log>>(
    registry: &mut Registry<R>,
    event: impl std::any::Any,
) -> String {
    registry.emit(event).unwrap();
    registry.extra_mut().take()
}

/// Takes the log of a call that must succeed.
#[track_caller]
pub(crate) fn log_of<R: Schema<Extra = Log>, T>(
    registry: &mut Registry<R>,
    call: impl FnOnce(&mut Registry<R>) -> Result<T, mangle_core::Error>,
) -> String {
    call(registry).unwrap();
    registry.extra_mut().take()
}

/// Runs a test on the same random inputs each time. A release build has time for more.
pub(crate) fn for_random<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let cases = if cfg!(debug_assertions) { cases } else { 20 * cases };
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let seeded = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let outcome = TestRunner::new_with_rng(config, seeded).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Every field that matches as `T`, in the order visited.
pub(crate) fn all<T: Identity<Value: Clone>>(registry: &Registry<impl Schema>) -> Vec<T::Value> {
    registry.iter::<&T>().cloned().collect()
}

pub(crate) fn ids(registry: &Registry<impl Schema>) -> Vec<u32> {
    all::<Id>(registry)
}

#[track_caller]
pub(crate) fn panic_of<T>(action: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).err().expect("it should have panicked");
    match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => payload.downcast_ref::<&str>().expect("a panic with text").to_string(),
    }
}

/// Records which of its tokens have been destroyed, and how often.
#[derive(Clone, Default)]
pub(crate) struct Ledger(Rc<RefCell<Vec<u32>>>);

impl Ledger {
    pub(crate) fn token(&self, number: u32) -> Token {
        Token { number: Box::new(number), ledger: self.clone() }
    }

    pub(crate) fn destroyed(&self) -> Vec<u32> {
        let mut numbers = self.0.borrow().clone();
        numbers.sort_unstable();
        numbers
    }
}

#[derive(Mangle)]
#[mangle(leaf)]
pub(crate) struct Token {
    /// On the heap, so that a memory checker sees a leak or a second drop too.
    pub(crate) number: Box<u32>,
    ledger: Ledger,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.ledger.0.borrow_mut().push(*self.number);
    }
}

/// One of the ways to end a row.
pub(crate) type Ending<R> = fn(&mut Registry<R>, Handle<Thing>);

/// Asks [`drop_target`] to queue a drop.
pub(crate) struct Kill(pub(crate) AnyHandle);

#[system]
pub(crate) fn drop_target<R: Schema>(#[event] kill: &Kill, mut cx: Context<R>) {
    cx.drop_deferred(kill.0);
}

/// Adds a thing for each number, and makes each the child of the one before.
pub(crate) fn chain<R: Stores<Thing>, const N: usize>(
    registry: &mut Registry<R>,
    ids: [u32; N],
) -> [Handle<Thing>; N] {
    let handles = ids.map(|id| registry.add(thing(id)));
    handles.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
    handles
}
