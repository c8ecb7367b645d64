//! The report on how a system runs on one type's rows.

use std::fmt;

use super::reason::Reason;

/// Which of the faster ways a system uses on the rows of one type, and why it doesn't use the
/// others. It displays as one line, or with `{:#}` as a word or two.
///
/// ```
/// # use mangle_core::{inspect::Reason, prelude::*};
/// #[derive(Mangle)] struct Bubble { size: f32 }
/// #[system] fn pop(_: &f32, mut cx: Context<Game>) { cx.drop_deferred(cx.handle()); }
/// # #[derive(Schema)] #[mangle(types(Bubble), systems(pop))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Bubble { size: 1.0 });
///
/// let (shape, ways) = registry.systems().flat_map(|system| system.ways()).next().unwrap();
/// assert_eq!((shape.name(), ways.lanes), ("Bubble", Err(Reason::TakesContext)));
/// assert_eq!(ways.to_string(), "not in lanes, fused or on threads, because it takes a `Context`");
/// assert_eq!(format!("{ways:#}"), "plain: Context");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ways {
    /// Whether the system runs on many rows at once.
    pub lanes: Result<(), Reason>,
    /// Whether the system shares one loop with its neighbours. That loop is in lanes.
    pub fusion: Result<(), Reason>,
    /// Whether the rows are split over threads.
    pub threads: Result<(), Reason>,
}

impl Ways {
    fn write_briefly(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.fusion.map_or("lanes", |()| "fused"), self.threads) {
            (Ok(()), rows, Ok(())) => write!(out, "{rows}, threads"),
            (Ok(()), rows, Err(_)) => out.write_str(rows),
            (Err(_), _, Ok(())) => out.write_str("threads"),
            (Err(reason), _, Err(_)) => write!(out, "plain: {}", reason.brief()),
        }
    }
}

impl fmt::Display for Ways {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if out.alternate() {
            return self.write_briefly(out);
        }
        let ways = [("in lanes", self.lanes), ("fused", self.fusion), ("on threads", self.threads)];
        for (index, alike) in ways.chunk_by(|a, b| a.1 == b.1).enumerate() {
            let outcome = alike[0].1;
            out.write_str(if index == 0 { "" } else { "; " })?;
            for (index, (name, _)) in alike.iter().enumerate() {
                let lead = match (index, outcome) {
                    (0, Ok(())) => "",
                    (0, Err(_)) => "not ",
                    _ if index + 1 < alike.len() => ", ",
                    (_, Ok(())) => " and ",
                    (_, Err(_)) => " or ",
                };
                write!(out, "{lead}{name}")?;
            }
            outcome.or_else(|reason| write!(out, ", because {reason}"))?;
        }
        Ok(())
    }
}
