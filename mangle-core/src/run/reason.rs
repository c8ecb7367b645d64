//! Why a system didn't run in one of the faster ways.

use std::fmt;

use super::lanes::plan::{MAX_COLUMNS, MAX_FIELD_SIZE, MAX_SHARED};

/// Why a system didn't run in lanes, fused or on threads. It displays as a clause to follow
/// "because". A name is that of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The system takes a `Context`.
    TakesContext,
    /// The system takes a `World` or a `Match`.
    TakesLender,
    /// The system takes an `AnyHandle`.
    TakesHandle,
    /// The system takes a `Provided`, through which it may read any field.
    TakesProvided,
    /// The system takes a `Query`, through which it reaches other rows.
    TakesQuery,
    /// The system writes extra data.
    WritesExtra(&'static str),
    /// The system has a `#[changed]` parameter.
    WatchesChanges,
    /// The system returns a `Result`.
    CanFail,
    /// The system receives an event.
    Receives,
    /// The system matches only parts of the type.
    OnlyParts,
    /// The system matches parts of the type as well as its rows.
    AlsoParts,
    /// A field is too large or too aligned, has a destructor, or is one of several `Option`s.
    NotPlain(&'static str),
    /// The system binds too many fields, or too much extra data.
    TooManyParameters,
    /// The system or its stage already has the most loops that are compiled for one.
    TooManyLoops,
    /// No neighbouring system that can run in lanes shares a field with the system.
    NoNeighbour,
    /// Another system of the group can't go along, or was held back by its `when`.
    Neighbour,
    /// A field or extra data isn't known to be `Send` and `Sync`.
    NotSync(&'static str),
    /// A field or extra data holds a lock or an atomic, or extra data isn't `Clone` and so may.
    MayLock(&'static str),
    /// A `parallel` system may use the value that queueing returns.
    UsesReturnValues,
    /// A `parallel` system takes both `Live` and a `Context`.
    LiveAndContext,
    /// The type has too few rows.
    FewRows,
    /// The rows take less time than waking a thread is worth.
    LittleWork,
    /// The way was timed, and was no faster.
    NoFaster,
    /// The way hasn't been timed yet.
    NotTimed,
    /// [`set_tuned`](crate::Registry::set_tuned) has turned the way off.
    TurnedOff,
    /// The build has debug assertions.
    DebugBuild,
    /// The processor or the target has no suitable vector instructions.
    NoVectors,
    /// The `parallel` feature is off.
    NoFeature,
}

impl Reason {
    /// A word or two, for where there is no room for the clause.
    pub(super) fn brief(self) -> &'static str {
        match self {
            Self::TakesContext | Self::UsesReturnValues | Self::LiveAndContext => "Context",
            Self::TakesLender => "lender",
            Self::TakesHandle => "handle",
            Self::TakesProvided => "Provided",
            Self::TakesQuery => "Query",
            Self::WritesExtra(_) => "mut extra",
            Self::WatchesChanges => "changed",
            Self::CanFail => "Result",
            Self::Receives => "receiver",
            Self::OnlyParts | Self::AlsoParts => "parts",
            Self::NotPlain(name) | Self::NotSync(name) | Self::MayLock(name) => name,
            Self::TooManyParameters | Self::TooManyLoops => "over limit",
            Self::NoNeighbour => "alone",
            Self::Neighbour => "neighbour",
            Self::FewRows | Self::LittleWork => "few rows",
            Self::NoFaster => "fastest",
            Self::NotTimed => "untimed",
            Self::TurnedOff | Self::NoFeature => "turned off",
            Self::DebugBuild => "debug",
            Self::NoVectors => "no vectors",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TakesContext => "it takes a `Context`",
            Self::TakesLender => "it takes a `World` or a `Match`",
            Self::TakesHandle => "it takes an `AnyHandle`",
            Self::TakesProvided => "it takes a `Provided`",
            Self::TakesQuery => "it takes a `Query`",
            Self::WritesExtra(name) => return write!(out, "it writes the extra data `{name}`"),
            Self::WatchesChanges => "it has a `#[changed]` parameter",
            Self::CanFail => "it returns a `Result`",
            Self::Receives => "it is a receiver",
            Self::OnlyParts => "it matches only parts",
            Self::AlsoParts => "it also matches parts",
            Self::NotPlain(name) => {
                return write!(
                    out,
                    "`{name}` isn't one plain value of up to {MAX_FIELD_SIZE} bytes"
                );
            }
            Self::TooManyParameters => {
                return write!(out, "it has over {MAX_COLUMNS} fields or {MAX_SHARED} extras");
            }
            Self::TooManyLoops => "too many loops are compiled already",
            Self::NoNeighbour => "no suitable neighbour shares a field with it",
            Self::Neighbour => "a neighbouring system prevents it",
            Self::NotSync(name) => {
                return write!(out, "`{name}` isn't known to be `Send` and `Sync`");
            }
            Self::MayLock(name) => {
                return write!(out, "`{name}` holds a lock or isn't `Clone`");
            }
            Self::UsesReturnValues => "it passes its `Context` on, or uses what queueing returns",
            Self::LiveAndContext => "it takes both `Live` and a `Context`",
            Self::FewRows => "there are too few rows",
            Self::LittleWork => "there is too little work",
            Self::NoFaster => "that was no faster",
            Self::NotTimed => "that hasn't been timed yet",
            Self::TurnedOff => "that is turned off",
            Self::DebugBuild => "this is a debug build",
            Self::NoVectors => "the processor has no vectors for that",
            Self::NoFeature => "the `parallel` feature is off",
        })
    }
}
