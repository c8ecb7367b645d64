//! The two fields of `States`.

use std::collections::VecDeque;

/// At least one state.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "scene", derive(serde::Serialize), serde(transparent))]
pub(super) struct Stack<S>(Vec<S>);

impl<S> Stack<S> {
    pub(super) fn new(first: S) -> Self {
        Self(vec![first])
    }

    pub(super) fn as_slice(&self) -> &[S] {
        &self.0
    }

    pub(super) fn top(&self) -> &S {
        self.0.last().expect("a stack is never empty")
    }

    pub(super) fn push(&mut self, state: S) {
        self.0.push(state);
    }

    /// Removes the top state, unless it is the only one.
    pub(super) fn pop(&mut self) {
        self.0.truncate((self.0.len() - 1).max(1));
    }
}

#[cfg(feature = "scene")]
impl<'de, S: serde::Deserialize<'de>> serde::Deserialize<'de> for Stack<S> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::deserialize(deserializer)? {
            states if states.is_empty() => {
                Err(serde::de::Error::invalid_length(0, &"at least one state"))
            }
            states => Ok(Self(states)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Change<S> {
    Set(S),
    Push(S),
    Pop,
}

/// What has yet to happen to a stack. The names here and in `Change` are part of the save format.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Pending<S> {
    /// Whether the first state has yet to be entered.
    pub(super) start: bool,
    pub(super) changes: VecDeque<Change<S>>,
    /// Whether `set` has exited the last state and not yet entered the next. No state's receivers
    /// run then, so those of `Dropped` don't take the clean-up for play.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) is_between: bool,
}

impl<S: PartialEq> Pending<S> {
    pub(super) fn new() -> Self {
        Self { start: true, changes: VecDeque::new(), is_between: false }
    }

    pub(super) fn add_once(&mut self, change: Change<S>) {
        if self.changes.back() != Some(&change) {
            self.changes.push_back(change);
        }
    }
}
