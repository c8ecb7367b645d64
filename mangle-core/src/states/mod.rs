//! A game's states: the stack, and the field that ties a row to a state.

pub(crate) mod changes;
pub(crate) mod conditions;
mod stack;

use std::fmt::Debug;

use mangle_derive::data;

use self::stack::{Change, Pending, Stack};
use crate::model::identity::Identity;

/// An enum of a game's states. [`#[state]`](macro@crate::state) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an enum of states",
    label = "it needs `#[state]`"
)]
pub trait StateEnum: Identity<Value = Self> + Clone + Debug + PartialEq + Saved {
    /// The state that a game starts in.
    fn first() -> Self;

    /// Whether the game is paused while this state is in the stack.
    fn pauses(&self) -> bool;
}

cfg_select! {
    feature = "scene" => {
        /// serde's traits.
        pub trait Saved: serde::Serialize + serde::de::DeserializeOwned {}
        impl<T: serde::Serialize + serde::de::DeserializeOwned> Saved for T {}
    }
    _ => {
        /// serde's traits, with the `scene` feature.
        pub trait Saved {}
        impl<T> Saved for T {}
    }
}

/// The stack of states of the enum `S`, which is never empty. A schema's `states(S)` adds it to the
/// extra data, and saves and snapshots hold it.
///
/// Changes are queued. They are applied in order when a frame starts, after `PreUpdate`, and after
/// each fixed step.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[state]
/// enum Screen { Playing, #[state(pauses)] Paused }
/// #[derive(Schema)] #[mangle(states(Screen))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.extra_of_mut::<States<Screen>>().unwrap().push(Screen::Paused);
/// registry.process(0.1)?;
/// let screen = registry.extra_of::<States<Screen>>().unwrap();
/// assert!(screen.is(Screen::Paused) && screen.contains(Screen::Playing));
/// assert!(registry.is_paused());
/// # Ok::<(), mangle_core::Error>(())
/// ```
// The fields' types have no identity, so no `#[extra]` parameter binds them, but tools show them.
#[data(crate = crate)]
#[derive(Debug)]
#[serde(bound = "", deny_unknown_fields)]
pub struct States<S: StateEnum> {
    stack: Stack<S>,
    pending: Pending<S>,
}

impl<S: StateEnum> States<S> {
    /// A stack with only this state, for calling a system in a test.
    pub fn new(first: S) -> Self {
        Self { stack: Stack::new(first), pending: Pending::new() }
    }

    /// A stack whose states, from the bottom up, count as entered, so none of their `on_enter`
    /// systems runs. A migration gives one to a save from before the game had the enum.
    ///
    /// ```
    /// # use mangle_core::{Value, prelude::*};
    /// #[state] enum Screen { Title, Playing, #[state(pauses)] Paused }
    /// # #[derive(Schema)] #[mangle(states(Screen))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// # let mut save = registry.save()?;
    /// let screen = States::entered(Screen::Playing, [Screen::Paused]);
    /// save.set_extra("States<Screen>", Value::of(&screen)?);
    /// registry.load(&save)?;
    /// assert!(registry.is_paused());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "scene")]
    pub fn entered(bottom: S, above: impl IntoIterator<Item = S>) -> Self {
        let mut states = Self::new(bottom);
        above.into_iter().for_each(|state| states.stack.push(state));
        states.pending.start = false;
        states
    }

    /// The state on top.
    pub fn current(&self) -> &S {
        self.stack.top()
    }

    /// Whether this state is on top.
    pub fn is(&self, state: S) -> bool {
        *self.current() == state
    }

    /// Whether this state is anywhere in the stack.
    pub fn contains(&self, state: S) -> bool {
        self.stack().contains(&state)
    }

    /// The states, from the bottom up.
    pub fn stack(&self) -> &[S] {
        self.stack.as_slice()
    }

    /// Exits every state in the stack, from the top down, and enters this one. So setting the
    /// current state restarts it. Before the first state has been entered, this replaces it.
    ///
    /// A call that repeats the last queued change is ignored, so two hits in one step lose the game
    /// once.
    pub fn set(&mut self, state: S) {
        self.pending.add_once(Change::Set(state));
    }

    /// Enters this state on top of the current one, which isn't exited. As for
    /// [`set`](Self::set), a call that repeats the last queued change is ignored.
    pub fn push(&mut self, state: S) {
        self.pending.add_once(Change::Push(state));
    }

    /// Exits the state on top, unless it is the only one. The state below isn't entered again.
    pub fn pop(&mut self) {
        self.pending.changes.push_back(Change::Pop);
    }
}

/// Whether a full type name is that of a [`States`].
#[cfg(feature = "scene")]
pub(crate) fn is_stack(type_name: &str) -> bool {
    type_name.starts_with(concat!(module_path!(), "::States<"))
}

impl<S: StateEnum> Default for States<S> {
    fn default() -> Self {
        Self::new(S::first())
    }
}

/// A field that ties its row to a state: when that state leaves the stack, the row is dropped with
/// its children. A part with this field is [detached](crate::Context::detach). A scene writes only
/// the state, as in `Enemy(state: Playing)`.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[state] enum Screen { Playing, Lost }
/// #[derive(Mangle)] struct Enemy(Vec2, InState<Screen>);
/// #[derive(Schema)] #[mangle(types(Enemy), states(Screen))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let enemy = registry.add(Enemy(Vec2::ZERO, InState(Screen::Playing)));
/// registry.process(0.1)?;
/// registry.extra_of_mut::<States<Screen>>().unwrap().set(Screen::Lost);
/// registry.process(0.1)?;
/// assert!(!registry.contains(enemy));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[data(crate = crate)]
#[derive(Copy, Debug, PartialEq, Eq)]
#[mangle(leaf)]
#[serde(bound = "", transparent)]
pub struct InState<S: StateEnum>(pub S);

/// Ties a row to the first state.
impl<S: StateEnum> Default for InState<S> {
    fn default() -> Self {
        Self(S::first())
    }
}
