//! The types and probes that the topics share.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mangle_core::Identity;
pub(crate) use mangle_core::prelude::*;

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

#[derive(Mangle, Debug, PartialEq)]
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
