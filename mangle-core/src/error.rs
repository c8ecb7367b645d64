//! What can go wrong while a registry runs.

use std::fmt::Display;

/// Any error that a system returns.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// What a hand-written [`System`](crate::System) returns. It suits a `#[system]` too.
pub type SystemResult = Result<(), BoxError>;

/// How many calls of `emit` may be under way at once, each made by a receiver of the one before.
/// They nest on the call stack, so one more is an [`Error::EventDepth`].
/// Posts don't nest: a chain of them is bounded by
/// [`DEFAULT_CHAIN_LIMIT`](crate::DEFAULT_CHAIN_LIMIT).
pub const MAX_EVENT_DEPTH: usize = 128;

/// Why a call to a registry stopped.
///
/// The registry is whole and usable afterwards, as it is after a caught panic. Appends and drops that
/// were queued stay queued, and take effect when the next call that runs systems begins. Events
/// that were waiting for an appended row stay with it. Other undelivered posts are discarded.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[system]
/// fn load() -> Result<(), std::num::ParseIntError> {
///     "three".parse::<u32>().map(drop)
/// }
/// # #[derive(Schema)] #[mangle(systems(load))] struct Game;
/// let error = Registry::<Game>::default().process(0.0).unwrap_err();
/// assert_eq!(error.to_string(), "system `load` failed: invalid digit found in string");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A system returned `Err`.
    #[error("system `{system}` failed: {source}")]
    #[non_exhaustive]
    System {
        /// The system's name. If it failed inside another's `emit`, this is still the inner one.
        system: &'static str,
        /// What it returned.
        source: BoxError,
    },

    /// Calls of `emit` nested more than [`MAX_EVENT_DEPTH`] deep, or a chain of posts went past its
    /// [limit](crate::DEFAULT_CHAIN_LIMIT).
    #[error("event `{event}` {cause}")]
    #[non_exhaustive]
    EventDepth {
        /// The type of the event that was one too many.
        event: &'static str,
        /// Which limit it met, in words.
        cause: &'static str,
    },

    /// Within one flush, the receivers of new rows went on appending rows past the
    /// [limit](crate::DEFAULT_CHAIN_LIMIT). The appends still queued, and the events that waited
    /// for new rows, were called off. The queued drops were carried out.
    #[error("receivers of `{event}` append `{appended}` rows without end")]
    #[non_exhaustive]
    EndlessAppends {
        /// The type of the event.
        event: &'static str,
        /// The type of the row that was one too many.
        appended: &'static str,
    },

    /// A step's time was negative, infinite or not a number. Nothing was run.
    #[error("a step can't last {seconds} seconds")]
    #[non_exhaustive]
    InvalidDelta {
        /// The time that was given.
        seconds: f32,
    },

    /// A world was asked for, or a snapshot was restored, that is of another schema.
    #[error("a registry of `{expected}` was used as one of `{found}`")]
    #[non_exhaustive]
    WrongSchema {
        /// The registry's schema.
        expected: &'static str,
        /// The other one.
        found: &'static str,
    },

    /// A [`Value`](crate::Value) doesn't fit the event that it was to be.
    #[cfg(feature = "scene")]
    #[error(transparent)]
    Value(#[from] crate::value::ValueError),

    /// A delayed event was posted that a save couldn't hold, in a game that can otherwise be saved.
    /// This is reported once for each type of event, when the frame of its first post ends.
    #[error("a save can't hold the delayed event `{event}`: {cure}")]
    #[non_exhaustive]
    UnsavedEvent {
        /// The type of the event.
        event: String,
        /// What to change.
        cure: &'static str,
    },

    /// A snapshot can't copy a type.
    #[error(
        "a snapshot can't hold `{name}`: derive `Clone` on it, or mark it `#[mangle(transient)]`"
    )]
    #[non_exhaustive]
    NotClone {
        /// The type of rows or of extra data.
        name: &'static str,
    },
}

/// Why events were stopped.
#[derive(Clone, Copy)]
pub(crate) enum Overrun {
    Depth,
    Posts,
}

impl Error {
    #[inline]
    pub(crate) fn of_overrun(event: &'static str, overrun: Overrun) -> Self {
        const { assert!(MAX_EVENT_DEPTH == 128, "the message states the limit") };
        let cause = match overrun {
            Overrun::Depth => {
                "was sent more than 128 events deep: `emit` nests on the call stack, so use `post` \
                 for a longer chain"
            }
            Overrun::Posts => "is posted without end: do its receivers answer each other for ever?",
        };
        Self::EventDepth { event, cause }
    }

    /// An error that a system only passed on from `emit` already names its cause.
    #[cold]
    pub(crate) fn of_system(system: &'static str, source: BoxError) -> Self {
        source.downcast().map_or_else(|source| Self::System { system, source }, |inner| *inner)
    }
}

/// What a `#[system]` returned. Its inherent `settle` hides that of [`Settle`] where it applies.
pub struct Returned<T>(pub T);

impl<E: Into<BoxError>> Returned<Result<(), E>> {
    /// Keeps the error itself.
    #[inline(always)]
    pub fn settle(self) -> SystemResult {
        self.0.map_err(Into::into)
    }
}

/// Turns what a system returned into a [`SystemResult`].
pub trait Settle {
    /// Keeps only the message of an error that can't cross threads.
    fn settle(self) -> SystemResult;
}

impl<T: Outcome> Settle for Returned<T> {
    #[inline(always)]
    fn settle(self) -> SystemResult {
        self.0.into_result()
    }
}

/// What a system may return.
#[diagnostic::on_unimplemented(
    message = "a system can't return `{Self}`",
    label = "expected `()`, or a `Result<(), E>` whose error can be displayed"
)]
pub trait Outcome: Sized {
    /// Whether it can be an error.
    const FALLIBLE: bool;
    /// Converts it.
    fn into_result(self) -> SystemResult;
}

impl Outcome for () {
    const FALLIBLE: bool = false;

    #[inline(always)]
    fn into_result(self) -> SystemResult {
        Ok(())
    }
}

impl<E: Display> Outcome for Result<(), E> {
    const FALLIBLE: bool = true;

    fn into_result(self) -> SystemResult {
        self.map_err(|error| error.to_string().into())
    }
}
