//! The ways of running the systems of one stage, and the choice among them.
#![expect(unsafe_code, reason = "calls loops that need AVX2")]

mod blocks;
mod fused_loop;
pub(super) mod fusion_plan;
pub(super) mod tuning;
mod unrolled;

use super::call::Call;
use super::dispatch::Dispatcher;
use super::stage::Stage;
use super::state::{State, TypedState};
use super::time::Delta;
use crate::api::schema::Schema;
use crate::error::Error;

impl<R: Schema> TypedState<R> {
    /// Runs the systems of a stage in the fastest way allowed, and then flushes.
    #[inline]
    pub(crate) fn run_stage(&mut self, stage: Stage, delta: Delta) -> Result<(), Error> {
        self.time.delta = delta;
        if self.timers.on.get() {
            return self.run_one_by_one(stage);
        }
        let dispatcher = Dispatcher::new(self);
        let (tuning, call) = (&dispatcher.state.tuning, &Call::new(dispatcher.state, None));
        match const { &unrolled::stages::<R>() }[stage as usize] {
            // SAFETY: the registry's schema is `R`, and the guard checks for AVX2.
            Some(run) if tuning.uses_avx2() && !tuning.uses_blocks() => unsafe {
                run(dispatcher, call)
            },
            _ => dispatcher.run_steps(
                call,
                stage,
                const { &fused_loop::stages::<R>() }[stage as usize](),
            ),
        }?;
        self.end_stage()
    }
}

impl Dispatcher<'_> {
    /// Loops over the steps of a stage. If a table is large, groups of steps run in [`blocks`].
    fn run_steps(
        self,
        call: &Call<'_>,
        stage: Stage,
        fused: &fused_loop::StageLoops,
    ) -> Result<(), Error> {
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
                // SAFETY: the step and the AVX2 flag both come from this registry.
                unsafe { self.run_whole(call, step, self.state.tuning.uses_avx2()) }?;
                steps = rest;
            }
        }
        Ok(())
    }
}

impl State {
    /// Runs each system of a stage separately, and then flushes. Times each if timing is on.
    #[cold]
    pub(crate) fn run_one_by_one(&mut self, stage: Stage) -> Result<(), Error> {
        let dispatcher @ Dispatcher { state, .. } = Dispatcher::new(self);
        let (call, steps) = (&Call::new(state, None), state.schedule.list(stage as usize));
        for (index, step) in steps.iter().enumerate() {
            let start = state.timers.start();
            // SAFETY: the step and the AVX2 flag both come from this registry.
            unsafe { dispatcher.run_whole(call, step, state.tuning.uses_avx2()) }?;
            state.timers.stop(start, stage, index);
        }
        let start = self.timers.start();
        self.end_stage()?;
        self.timers.stop(start, stage, steps.len());
        Ok(())
    }
}
