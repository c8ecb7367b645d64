//! The ways of running the systems of one stage, and the choice among them.
#![expect(unsafe_code, reason = "the compiled loops take raw columns")]

pub(crate) mod blocks;
mod fused;
pub(crate) mod fusion;
pub(crate) mod tuning;
mod unrolled;

use std::time::Instant;

use super::call::Call;
use super::dispatch::Dispatcher;
use super::stage::Stage;
use super::state::TypedState;
use crate::api::schema::Schema;
use crate::error::Error;

impl<'a> Dispatcher<'a> {
    /// Runs the systems of a stage.
    #[inline(always)]
    pub(crate) fn run_stage<R: Schema>(
        state: &'a mut TypedState<R>,
        stage: Stage,
    ) -> Result<(), Error> {
        let this = Self::new(state);
        let (state, call) = (this.state, &Call::new(this.state, None));
        match const { &unrolled::stages::<R>() }[stage as usize] {
            // SAFETY: the state is of `R`, and its width is checked.
            Some(run) if state.tuning.is_wide() && !state.tuning.uses_blocks() => unsafe {
                run(this, call)
            },
            _ => this.run_steps(call, stage, const { &fused::stages::<R>() }[stage as usize]()),
        }
    }

    fn run_steps(self, call: &Call<'_>, stage: Stage, fused: &fused::OfStage) -> Result<(), Error> {
        let all = self.state.schedule.list(stage as usize);
        let mut steps = all;
        while let [step, rest @ ..] = steps {
            if step.group > 1 && self.state.tuning.uses_blocks() {
                let start = all.len() - steps.len();
                let group;
                (group, steps) = steps.split_at(step.group);
                let fused = fused.iter().map_while(Option::as_ref);
                self.run_in_blocks(call, group, fused.filter(|fused| fused.group == start));
            } else {
                // SAFETY: the step and the width are this registry's.
                unsafe { self.run_whole(call, step, self.state.tuning.is_wide()) }?;
                steps = rest;
            }
        }
        Ok(())
    }

    /// Runs the systems of a stage one by one, and if they are timed, notes how long each takes.
    #[cold]
    pub(crate) fn run_one_by_one(self, stage: Stage) -> Result<(), Error> {
        let call = &Call::new(self.state, None);
        for (index, step) in self.state.schedule.list(stage as usize).iter().enumerate() {
            let start = self.state.timers.on.get().then(Instant::now);
            // SAFETY: the step and the width are this registry's.
            unsafe { self.run_whole(call, step, self.state.tuning.is_wide()) }?;
            start.inspect(|&start| self.state.timers.of_step(stage, index).add_since(start));
        }
        Ok(())
    }
}
