//! Applies queued changes of state: runs `on_exit` and `on_enter` systems, and drops rows.
//!
//! Those systems are receivers of [`Exited`] and [`Entered`], on the condition that their state is
//! on top. A change is completed even if one of them fails, and the first error is returned.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;

use mangle_derive::system;

use super::stack::{Change, Stack};
use super::{InState, StateEnum, States};
use crate::api::context::Context;
use crate::api::schema::Schema;
use crate::error::Error;
use crate::events::posts::AnyEvent;
use crate::run::dispatch::Dispatcher;
use crate::run::state::State;
use crate::run::time::Delta;

/// How many changes may be applied at one point of a frame, beyond those that were queued before.
const MAX_CHAINED_CHANGES: usize = 1000;

/// How often a state's rows are dropped, while receivers of `Dropped` keep appending more.
const MAX_SWEEPS: usize = 64;

/// Sent when a state of `S` has been put on top.
pub struct Entered<S>(PhantomData<S>);

/// Sent before the top state of `S` is removed.
pub struct Exited<S>(PhantomData<S>);

/// Sent when a state has left its stack, to drop its rows.
pub struct Left {
    state: Box<dyn Any>,
    only_transient: bool,
    found_any: Cell<bool>,
}

/// The derive lists this for each enum in `states(..)`.
#[system(crate = crate, optional)]
pub fn leave_state<S: StateEnum, R: Schema>(
    #[event] left: &Left,
    in_state: &InState<S>,
    mut cx: Context<R>,
) {
    if left.state.downcast_ref() == Some(&in_state.0)
        && (!left.only_transient || cx.is_transient(cx.handle()))
    {
        cx.detach();
        left.found_any.set(true);
    }
}

type Outcome = Result<(), Error>;

/// The type-erased functions of one enum of states.
pub struct StateMachine {
    pauses: fn(&mut State) -> bool,
    /// Enters the first state if that is still to do, and returns how many changes are queued.
    start: fn(&mut State) -> Result<usize, Error>,
    /// Applies the queued changes, at one unit of the budget each.
    apply: fn(&mut State, budget: &mut usize) -> Outcome,
    #[cfg(feature = "scene")]
    prepare_load: fn(&SavedExtras) -> BeforeLoad,
}

/// The extra data that a load or a restore will install.
#[cfg(feature = "scene")]
type SavedExtras = [Option<Box<dyn Any>>];

#[cfg(feature = "scene")]
type BeforeLoad = Box<dyn FnOnce(&mut State) -> Outcome>;

impl StateMachine {
    /// The functions of `S`.
    pub const fn of<S: StateEnum>() -> Self {
        Self {
            pauses: |state| states::<S>(state).stack().iter().any(S::pauses),
            start: start::<S>,
            apply: apply::<S>,
            #[cfg(feature = "scene")]
            prepare_load: prepare_load::<S>,
        }
    }
}

impl State {
    /// Enters the first states, and unless `only_start` is set, applies the queued changes. Changes
    /// that these queue are applied too: the next chance would depend on the frame rate.
    #[inline(never)]
    pub(crate) fn change_states(&mut self, only_start: bool) -> Outcome {
        let mut budget = MAX_CHAINED_CHANGES;
        self.update_state_pause();
        for machine in 0..self.machines.len() {
            budget += (self.machines[machine].start)(self)?;
        }
        let mut last_budget = 0;
        while !only_start && std::mem::replace(&mut last_budget, budget) != budget {
            for machine in 0..self.machines.len() {
                (self.machines[machine].apply)(self, &mut budget)?;
            }
        }
        Ok(())
    }

    /// A load leaves transient rows alone, so the result drops those of the states that `saved`
    /// lacks. Call it before the load, which then undoes what receivers of `Dropped` do.
    #[cfg(feature = "scene")]
    pub(crate) fn prepare_states_for(
        &self,
        saved: &SavedExtras,
    ) -> impl FnOnce(&mut Self) -> Outcome + use<> {
        let calls = Vec::from_iter(self.machines.iter().map(|it| (it.prepare_load)(saved)));
        |state| calls.into_iter().map(|call| call(state)).fold(Ok(()), Outcome::and)
    }

    pub(crate) fn update_state_pause(&mut self) {
        let pauses = (0..self.machines.len()).any(|machine| (self.machines[machine].pauses)(self));
        self.time.pause.set_by_state(pauses);
    }

    fn notify_of_change<E: 'static>(&mut self, event: &E) -> Outcome {
        self.time.delta = Delta::default();
        let outcome =
            AnyEvent::with(event, None, |event| Dispatcher::new(self).notify(event, None));
        outcome.and(self.end_stage())
    }

    fn drop_rows_of(&mut self, state: Box<dyn Any>, only_transient: bool) -> Outcome {
        let (left, mut outcome) = (Left { state, only_transient, found_any: true.into() }, Ok(()));
        for _ in (0..MAX_SWEEPS).take_while(|_| left.found_any.take()) {
            outcome = outcome.and(self.notify_of_change(&left));
        }
        outcome
    }
}

fn states<S: StateEnum>(state: &mut State) -> &mut States<S> {
    state.extras.get_mut().expect("the derive lists the stack with its machine")
}

fn start<S: StateEnum>(state: &mut State) -> Result<usize, Error> {
    let States { stack, pending } = states::<S>(state);
    // A panic may have left it set.
    pending.is_between = false;
    if std::mem::take(&mut pending.start) {
        while let Some(Change::Set(first)) = pending.changes.front() {
            *stack = Stack::new(first.clone());
            pending.changes.pop_front();
        }
        enter::<S>(state)?;
    }
    Ok(states::<S>(state).pending.changes.len())
}

fn apply<S: StateEnum>(state: &mut State, budget: &mut usize) -> Outcome {
    while let Some(change) = states::<S>(state).pending.changes.pop_front() {
        if *budget == 0 {
            states::<S>(state).pending.changes.clear();
            return Err(Error::EndlessStateChanges { states: S::TYPE_INFO.name });
        }
        *budget -= 1;
        match (change, states::<S>(state).stack().len()) {
            (Change::Pop, 1) => {}
            (Change::Pop, _) => exit::<S>(state)?,
            (Change::Push(next), _) => {
                states(state).stack.push(next);
                enter::<S>(state)?;
            }
            (Change::Set(next), depth) => {
                let exits = (0..depth).map(|_| exit::<S>(state)).fold(Ok(()), Outcome::and);
                states(state).stack = Stack::new(next);
                exits.and(enter::<S>(state))?;
            }
        }
    }
    Ok(())
}

fn enter<S: StateEnum>(state: &mut State) -> Outcome {
    states::<S>(state).pending.is_between = false;
    state.update_state_pause();
    state.notify_of_change(&Entered::<S>(PhantomData))
}

/// Exits the top state. The last one stays in the stack, for the caller to replace.
fn exit<S: StateEnum>(state: &mut State) -> Outcome {
    let outcome = state.notify_of_change(&Exited::<S>(PhantomData));
    let states = states::<S>(state);
    let (top, below) = states.stack().split_last().expect("a stack is never empty");
    let left = (!below.contains(top)).then(|| Box::new(top.clone()));
    states.pending.is_between = below.is_empty();
    states.stack.pop();
    state.update_state_pause();
    outcome.and(left.map_or(Ok(()), |left| state.drop_rows_of(left, false)))
}

#[cfg(feature = "scene")]
fn prepare_load<S: StateEnum>(saved: &SavedExtras) -> BeforeLoad {
    let saved = saved.iter().flatten().find_map(|extra| extra.downcast_ref::<States<S>>());
    // A stack that hasn't started will enter its state, and so make the rows again.
    let kept = saved.filter(|it| !it.pending.start).map_or(Vec::new(), |it| it.stack().to_vec());
    Box::new(move |state| {
        let mut lost = states::<S>(state).stack().to_vec();
        lost.retain(|old| !kept.contains(old));
        lost.into_iter().try_for_each(|left| state.drop_rows_of(Box::new(left), true))
    })
}
