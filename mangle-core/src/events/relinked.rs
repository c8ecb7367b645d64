//! The `Relinked` event, which lists the rows whose ancestors have changed.

use super::posts::AnyEvent;
use crate::error::Error;
use crate::handle::AnyHandle;
use crate::run::dispatch::Dispatcher;
use crate::run::state::State;

/// Sent when rows' ancestors have changed, so that a plugin can update inherited values, as the
/// transform plugins do. Changes are batched, and sent at the end of the stage that made them,
/// before the next stage begins, and before a save or a snapshot.
///
/// A receiver with no field entries runs once. Other receivers run on each of the
/// [`rows`](Self::rows) and its parts. `AnyEvent` receivers don't get this event, and it isn't
/// logged. After a load or a restore, it lists only the rows whose parents differ from the saved
/// ones.
///
/// ```
/// # use mangle_core::{Relinked, prelude::*};
/// #[derive(Mangle)] struct Folder { depth: usize }
///
/// #[system]
/// fn measure(#[event] _: &Relinked, depth: &mut usize, cx: Context<Game>) {
///     *depth = cx.ancestors(cx.handle()).count();
/// }
/// # #[derive(Schema)] #[mangle(types(Folder), systems(measure))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let [root, middle, leaf] = [(); 3].map(|()| registry.add(Folder { depth: 0 }));
/// registry.set_parent(leaf, middle).unwrap();
/// registry.set_parent(middle, root).unwrap();
/// registry.process(0.0)?;
/// assert!(registry.iter::<&usize>().eq(&[0, 1, 2]));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Relinked {
    rows: Vec<AnyHandle>,
}

impl Relinked {
    /// The rows that have gained or lost a parent, and their descendants, each listed once. A child
    /// may come before its parent.
    pub fn rows(&self) -> &[AnyHandle] {
        &self.rows
    }
}

impl State {
    /// Sends `Relinked` if any row's ancestors have changed. The queue of appends and drops must be
    /// empty. Changes that the receivers make are reported by the next call.
    #[inline(always)]
    pub(crate) fn emit_relinked(&mut self) -> Result<(), Error> {
        if self.relations.get_mut().has_moved_rows() { self.emit_moved_rows() } else { Ok(()) }
    }

    #[inline(never)]
    fn emit_moved_rows(&mut self) -> Result<(), Error> {
        let mut rows = std::mem::take(&mut self.events.relinked);
        self.relations.borrow_mut().take_moved_rows(|row| {
            rows.extend(self.locate(row).map(|_| self.any_handle(row)));
        });
        let mut event = Relinked { rows };
        let outcome = AnyEvent::with(&event, None, |erased| {
            Dispatcher::new(self).notify(erased, Some(&event.rows))
        });
        event.rows.clear();
        self.events.relinked = event.rows;
        outcome?;
        self.flush()
    }
}
