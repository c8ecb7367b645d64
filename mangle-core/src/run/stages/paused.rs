//! Runs the stages of a paused frame.
#![expect(unsafe_code, reason = "tests conditions, which trust their bindings")]

use crate::error::Error;
use crate::run::bound_system::Condition;
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::run::time::Delta;

impl State {
    /// Runs a paused frame or, if the pause `began_midway`, the stages from `Update` on.
    #[cold]
    #[inline(never)]
    pub(crate) fn run_paused(&mut self, began_midway: bool) -> Result<(), Error> {
        use Stage::*;
        let stages = [First, PreUpdate, Update, PostUpdate, PreRender, Render, PostRender, Last];
        self.time.pause.set_in_frame(true);
        let outcome = (stages.into_iter().skip(if began_midway { 2 } else { 0 }))
            .try_for_each(|stage| self.run_paused_stage(stage, began_midway));
        self.time.pause.set_in_frame(false);
        outcome
    }

    fn run_paused_stage(&mut self, stage: Stage, began_midway: bool) -> Result<(), Error> {
        self.time.stage = stage;
        let is_held = matches!(stage, Stage::PreUpdate | Stage::Update | Stage::PostUpdate);
        // A pause menu waits for the next frame, or it would see the press that opened it.
        let runs_menus = !(is_held && began_midway);
        for step in self.schedule.list(stage as usize) {
            let goes_on = step.system.info.while_paused
                || (runs_menus && step.is_conditional && self.belongs_to_pause(step));
            if goes_on || !is_held {
                self.time.delta = if goes_on { self.time.real_delta } else { Delta::default() };
                let start = self.timers.start();
                Dispatcher::new(self).run_ungrouped(step)?;
                start.inspect(|start| self.timers.add(step, start.elapsed()));
            }
        }
        self.time.delta = Delta::default();
        let start = self.timers.start();
        self.end_stage()?;
        start.inspect(|start| self.timers.add_flush(stage, start.elapsed()));
        Ok(())
    }

    /// Whether the step is tied to a pausing state, or to one above it. A plugin is only if it would
    /// not run otherwise, so the plugins that a menu shares with the game stay paused.
    fn belongs_to_pause(&mut self, step: &Step) -> bool {
        // SAFETY: `State::new` checked the conditions' types, and `self` is borrowed exclusively.
        let in_pause = |it: &Condition| unsafe { self.extras.condition_is_in_pause(it) };
        // SAFETY: as above.
        let holds = |it: &Condition| unsafe { self.extras.condition_holds(it) };
        step.conditions.iter().chain(step.system.conditions()).any(in_pause)
            || !self.schedule.system_list.reaches(step.schema, &|it| holds(it) && !in_pause(it))
    }
}

impl Dispatcher<'_> {
    /// Runs a step apart from its group, whose steps would have to share one delta.
    fn run_ungrouped(self, step: &Step) -> Result<(), Error> {
        let call = &Call::new(self.state, None);
        if !step.system.mode.row_local || !self.state.is_interleaved(step) {
            return self.run_step(call, step, None);
        }
        self.run_posting(step, || {
            let tables = step.tables.iter().map(|&table| usize::from(table));
            let rows = tables.map(|table| (table, 0..self.state.tables[table].len()));
            rows.filter(|(_, rows)| !rows.is_empty())
                .try_for_each(|(table, rows)| self.run_table(call, step.system, table, rows))
        })
    }
}
