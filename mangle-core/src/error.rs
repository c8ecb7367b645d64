//! The registry's run-time errors, and the conversion of a system's return value.

use std::fmt::Display;

/// Any error that a system returns.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The return type of a hand-written [`System`](crate::System). A `#[system]` may return it too.
pub type SystemResult = Result<(), BoxError>;

/// The maximum nesting of `emit` calls, where a receiver of one event emits the next. They nest on
/// the call stack, so going deeper is an [`Error::EventDepth`]. Posts don't nest: a chain of posts
/// is limited by [`DEFAULT_CHAIN_LIMIT`](crate::DEFAULT_CHAIN_LIMIT).
pub const MAX_EVENT_DEPTH: usize = 128;

/// An error from a call to a registry.
///
/// The registry stays consistent and usable, as it does after a caught panic. Queued appends and
/// drops stay queued, and take effect at the start of the next call that runs systems. Events that
/// wait for an appended row are kept for that row. Other undelivered posts are discarded.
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
        /// The system's name. If a receiver failed inside `emit`, this names the receiver.
        system: &'static str,
        /// The error that the system returned.
        source: BoxError,
    },

    /// Calls of `emit` nested more than [`MAX_EVENT_DEPTH`] deep, or a chain of posts went past its
    /// [limit](crate::DEFAULT_CHAIN_LIMIT).
    #[error("event `{event}` {cause}")]
    #[non_exhaustive]
    EventDepth {
        /// The type of the event that exceeded the limit.
        event: &'static str,
        /// A description of the limit.
        cause: &'static str,
    },

    /// Within one flush, the receivers of new rows kept appending rows past the
    /// [limit](crate::DEFAULT_CHAIN_LIMIT). The remaining appends, and the events that waited for
    /// new rows, were cancelled. The queued drops were carried out.
    #[error("receivers of `{event}` append `{appended}` rows without end")]
    #[non_exhaustive]
    EndlessAppends {
        /// The type of the event.
        event: &'static str,
        /// The type of the row that exceeded the limit.
        appended: &'static str,
    },

    /// `on_enter` and `on_exit` systems queued over 1,000 changes of state in a row. The enum's
    /// remaining changes were cancelled.
    #[error("systems change the state `{states}` without end")]
    #[non_exhaustive]
    EndlessStateChanges {
        /// The enum of states.
        states: &'static str,
    },

    /// A step's time was negative, infinite or not a number. Nothing was run.
    #[error("a step can't last {seconds} seconds")]
    #[non_exhaustive]
    InvalidDelta {
        /// The time that was given.
        seconds: f32,
    },

    /// The requested world, or the snapshot to restore, belongs to another schema.
    #[error("a registry of `{expected}` was used as one of `{found}`")]
    #[non_exhaustive]
    WrongSchema {
        /// The registry's schema.
        expected: &'static str,
        /// The schema of the world or snapshot.
        found: &'static str,
    },

    /// A [`Value`](crate::Value) couldn't be converted to the event's type.
    #[cfg(feature = "scene")]
    #[error(transparent)]
    Value(#[from] crate::value::ValueError),

    /// A delayed event that can't be saved was posted in a game that can otherwise be saved. This
    /// is reported once for each event type, at the end of the frame that first posts it.
    #[error("a save can't hold the delayed event `{event}`: {cure}")]
    #[non_exhaustive]
    UnsavedEvent {
        /// The type of the event.
        event: String,
        /// How to fix the problem.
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

/// The limit that a chain of events exceeded.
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

    /// Wraps a system's error in `Error::System`, unless it is already an `Error`, as from `emit`.
    #[cold]
    pub(crate) fn of_system(system: &'static str, source: BoxError) -> Self {
        source.downcast().map_or_else(|source| Self::System { system, source }, |inner| *inner)
    }
}

/// A `#[system]`'s return value. If the error converts to a [`BoxError`], the inherent method
/// shadows the one from [`IntoSystemResult`].
pub struct ReturnValue<T>(pub T);

impl<E: Into<BoxError>> ReturnValue<Result<(), E>> {
    /// Boxes the error, so that callers can downcast it.
    #[inline(always)]
    pub fn into_system_result(self) -> SystemResult {
        self.0.map_err(Into::into)
    }
}

/// The fallback conversion of a [`ReturnValue`].
pub trait IntoSystemResult {
    /// Converts an error to its message, because the error may not be `Send` and `Sync`.
    fn into_system_result(self) -> SystemResult;
}

impl<T: SystemOutput> IntoSystemResult for ReturnValue<T> {
    #[inline(always)]
    fn into_system_result(self) -> SystemResult {
        self.0.into_result()
    }
}

/// Is chosen last, for a type that is no [`SystemOutput`], so that the mistake is reported once.
impl<T> IntoSystemResult for &ReturnValue<T> {
    fn into_system_result(self) -> SystemResult {
        unreachable!("a system with this return type doesn't compile")
    }
}

/// A type that a system may return.
#[diagnostic::on_unimplemented(
    message = "a system can't return `{Self}`",
    label = "expected `()`, or a `Result<(), E>` whose error can be displayed"
)]
pub trait SystemOutput: Sized {
    /// Whether the type can hold an error.
    const FALLIBLE: bool;
    /// Converts any error to its message.
    fn into_result(self) -> SystemResult;
}

impl SystemOutput for () {
    const FALLIBLE: bool = false;

    #[inline(always)]
    fn into_result(self) -> SystemResult {
        Ok(())
    }
}

impl<E: Display> SystemOutput for Result<(), E> {
    const FALLIBLE: bool = true;

    fn into_result(self) -> SystemResult {
        self.map_err(|error| error.to_string().into())
    }
}
