//! The callbacks that systems queue with `after_frame`, to get the whole registry.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::any_registry::AnyRegistry;
use crate::error::{Error, SystemResult};

#[derive(Default)]
pub(crate) struct AfterFrame {
    callbacks: RefCell<VecDeque<Callback>>,
    phase: Phase,
}

struct Callback {
    /// The function that the closure is written in, for error messages.
    system: &'static str,
    run: Box<dyn FnOnce(&mut AnyRegistry) -> SystemResult + Send>,
}

/// Which callbacks are running. Nested phases keep the greatest, so the order here matters.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    #[default]
    Idle,
    /// The callbacks at the end of a frame, a stage or an outside call.
    Running,
    /// The callbacks that receivers of `Restored` have queued.
    #[cfg(feature = "scene")]
    AfterRestore,
}

impl AfterFrame {
    pub(crate) fn push<F>(&self, callback: F)
    where
        F: FnOnce(&mut AnyRegistry) -> SystemResult + Send + 'static,
    {
        // A closure's type name starts with the path of its enclosing function, or with
        // `<Type as Trait>::method`.
        let name = std::any::type_name::<F>().trim_start_matches('<');
        let path = name.split(['<', '{', ' ']).next().unwrap_or_default();
        let system = path.trim_end_matches(':').rsplit(':').next().unwrap_or_default();
        self.callbacks.borrow_mut().push_back(Callback { system, run: Box::new(callback) });
    }

    #[inline(always)]
    pub(crate) fn len(&mut self) -> usize {
        self.callbacks.get_mut().len()
    }

    pub(crate) fn phase(&self) -> Phase {
        self.phase
    }
}

impl AnyRegistry {
    #[inline(always)]
    pub(super) fn run_after_frame(&mut self) -> Result<(), Error> {
        if self.state.after_frame.len() == 0 {
            Ok(())
        } else {
            self.run_callbacks(0, Phase::Running)
        }
    }

    /// Runs the callbacks from the index `first` on. Callbacks queued by a callback wait for the
    /// next call, which prevents an infinite loop.
    #[inline(never)]
    pub(crate) fn run_callbacks(&mut self, first: usize, phase: Phase) -> Result<(), Error> {
        /// Restores the outer phase, even after a panic.
        struct Guard<'a>(&'a mut AnyRegistry, Phase);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.state.after_frame.phase = self.1;
            }
        }
        let outer = self.state.after_frame.phase;
        self.state.after_frame.phase = outer.max(phase);
        let Guard(registry, _) = &mut Guard(self, outer);
        for _ in first..registry.state.after_frame.len() {
            let next = registry.state.after_frame.callbacks.get_mut().remove(first);
            let Some(Callback { system, run }) = next else { break };
            run(registry).map_err(|error| Error::of_system(system, error))?;
            registry.state.begin_call()?;
        }
        registry.state.emit_relinked()
    }
}
