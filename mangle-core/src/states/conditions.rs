//! The tests that a pattern of states in `when` or `during` expands to.

use super::{StateEnum, States};

/// Whether the state on top matches. With `in_pause`, it must also be a pausing state or above one.
pub fn on_top<S: StateEnum>(states: &States<S>, in_pause: bool, matches: fn(&S) -> bool) -> bool {
    active(states, in_pause).last().is_some_and(matches)
}

/// Like [`on_top`], for any state in the stack.
pub fn in_stack<S: StateEnum>(states: &States<S>, in_pause: bool, matches: fn(&S) -> bool) -> bool {
    active(states, in_pause).iter().any(matches)
}

fn active<S: StateEnum>(states: &States<S>, in_pause: bool) -> &[S] {
    let stack = if states.pending.is_between { &[] } else { states.stack() };
    let held = stack.iter().take_while(|state| in_pause && !state.pauses()).count();
    &stack[held..]
}
