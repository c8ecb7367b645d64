//! Systems written by hand.

use super::lend::Match;
use super::schema::Schema;
use super::signature::Signature;
use crate::error::SystemResult;
use crate::run::stage::Stage;

/// A system written without `#[system]`. It has a signature, and runs in a stage, receives an
/// event, or both.
///
/// List the type in the `systems(..)` of `R`. `#[system]` functions are shorter and, where they
/// take plain references, faster.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Charge(u32);
/// #[derive(Mangle)] struct Battery { charge: Charge }
/// struct Drain;
///
/// struct Charger;
///
/// impl System<Game> for Charger {
///     type Signature = &'static mut Charge;
///     type Event = Drain;
///
///     fn process(mut it: Match<Self::Signature, Game>) -> SystemResult {
///         *it.fields().ok_or("the battery is gone")? += 1;
///         Ok(())
///     }
///
///     fn receive(_: &Drain, mut it: Match<Self::Signature, Game>) -> SystemResult {
///         *it.fields().ok_or("the battery is gone")? = 0;
///         Ok(())
///     }
/// }
///
/// #[derive(Schema)]
/// #[mangle(types(Battery), systems(Charger))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let battery = registry.add(Battery { charge: Charge(5) });
/// registry.emit(Drain)?;
/// registry.process(0.1)?;
/// assert_eq!(registry.find::<&Charge>(battery), Some(&1));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub trait System<R: Schema>: 'static {
    /// The signature to match. With `()` the system runs once.
    type Signature: Signature;

    /// The event type of [`receive`](Self::receive): [`AnyEvent`](crate::AnyEvent) for all events,
    /// or `()` if the system only runs in a stage.
    type Event: 'static;

    /// The stage of [`process`](Self::process). A system that only receives events can set `None`,
    /// which avoids visiting its matches every frame.
    const STAGE: Option<Stage> = Some(Stage::Update);

    /// Whether the system is allowed to match no type.
    const OPTIONAL: bool = false;

    /// Runs on each match in its stage.
    ///
    /// # Errors
    ///
    /// An error stops the frame, and is returned as [`Error::System`](crate::Error::System).
    fn process(it: Match<'_, Self::Signature, R>) -> SystemResult {
        let _ = it;
        Ok(())
    }

    /// Runs on each match that an event reaches.
    ///
    /// # Errors
    ///
    /// An error stops the event, and is returned as [`Error::System`](crate::Error::System).
    fn receive(event: &Self::Event, it: Match<'_, Self::Signature, R>) -> SystemResult {
        let _ = (event, it);
        Ok(())
    }
}
