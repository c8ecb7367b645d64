//! Calls one hook of one row's script, and deals with how it ends.

use std::sync::Arc;

use mangle_core::prelude::*;
use rhai::{Dynamic, Scope};

use crate::program::{Hook, Occasion, Program};
use crate::sandbox::{Allowed, Code, Fault, Frame, Ran, weigh, with_stack};
use crate::state::State;
use crate::stop::Stop;
use crate::{Script, ScriptFailed, ScriptPlugin, Scripts};

type Rows<'a> = World<'a, ScriptPlugin>;

/// A row whose script has a program, and hasn't been stopped.
pub(crate) struct Runner {
    row: AnyHandle,
    program: Arc<Program>,
    pub(crate) has_started: bool,
}

impl Runner {
    /// Lets a stopped script go on if its file has changed.
    pub(crate) fn of(world: &mut Rows, row: AnyHandle) -> Option<Self> {
        let script = world.peek::<&Script>(row)?;
        let (file, has_started) = (script.file.clone(), script.started);
        let is_stopped = script.stop.is_some();
        let program = Scripts::program(world, &file)?;
        if is_stopped {
            let stop = &mut world.find::<&mut Script>(row)?.stop;
            stop.take_if(|stop| !stop.applies_to(&program));
            if let Some(stop) = stop {
                stop.adopt(&program).inspect(|failure| Scripts::of(world).log(failure));
                return None;
            }
        }
        Some(Self { row, program, has_started })
    }

    pub(crate) fn has(&self, occasion: Occasion<&str>) -> bool {
        self.program.hook(occasion).is_some()
    }

    pub(crate) fn start(&self, world: &mut Rows) {
        let Some(script) = world.peek::<&Script>(self.row) else { return };
        let given = script.state.clone();
        match self.program.declared_state.as_ref().map(|declared| given.initial(declared)) {
            Some(Err(error)) => return self.stop(world, Fault::new(error)),
            Some(Ok(state)) => {
                if let Err(fault) = self.set_state(world, state) {
                    return self.stop(world, fault);
                }
            }
            None => {}
        }
        let Some(script) = self.own_script(world) else { return };
        script.started = true;
        if !self.call(world, Occasion::Start, |_| Ok(Dynamic::UNIT))
            && let Some(script) = self.own_script(world)
        {
            script.started = false;
            let (bytes, undone) = (given.bytes(), std::mem::replace(&mut script.state, given));
            Scripts::of(world).count_state(undone.bytes(), bytes);
        }
    }

    /// Returns `false` if the hook failed, or couldn't be begun.
    pub(crate) fn call(
        &self,
        world: &mut Rows,
        occasion: Occasion<&str>,
        argument: impl FnOnce(&mut Rows) -> Result<Dynamic, Fault>,
    ) -> bool {
        let Some(hook) = self.program.hook(occasion) else { return true };
        if !Scripts::sandbox(world).admits_hook() {
            return false;
        }
        let result = with_stack(|| self.run(world, hook, argument));
        result.map_err(|fault| self.stop(world, fault.or_at(hook.position))).is_ok()
    }

    fn run(
        &self,
        world: &mut Rows,
        hook: &Hook,
        argument: impl FnOnce(&mut Rows) -> Result<Dynamic, Fault>,
    ) -> Result<(), Fault> {
        let (sandbox, program, mut scope) = (Scripts::sandbox(world), &self.program, Scope::new());
        let limits = &sandbox.host.limits;
        if let Some(name) = &hook.parameter {
            scope.push_dynamic(name.clone(), argument(world)?);
        }
        let mut caches = std::mem::take(&mut *program.caches.lock());
        let code = Code {
            body: &hook.body,
            functions: &program.functions,
            caches: &mut caches,
            scope: &mut scope,
            operations: program.allowance(limits),
        };
        let frame =
            Frame { row: Some(self.row), program: Some(program.clone()), ..Frame::default() };
        let Ran { result, frame, operations } = sandbox.run(Some(world), frame, code);
        program.count(operations, result.is_err());
        result.map(drop)?;
        *program.caches.lock() = caches;

        // A closure in there may share it.
        drop(scope);
        let Some(state) = frame.state else { return Ok(()) };
        weigh(&state, limits, Allowed::PlainData)
            .map_err(|cause| Fault::new(format_args!("in `state`, {cause}")))?;
        let state =
            state.flatten().try_cast().ok_or_else(|| Fault::new("`state` must be a map"))?;
        match self.own_script(world).is_some_and(|script| script.started) {
            true => self.set_state(world, State::new(state)),
            false => Ok(()),
        }
    }

    fn set_state(&self, world: &mut Rows, state: State) -> Result<(), Fault> {
        let old = self.own_script(world).map_or(0, |script| script.state.bytes());
        Scripts::of(world).admit_state(old, state.bytes()).map_err(Fault::new)?;
        if let Some(script) = self.own_script(world) {
            script.state = state;
        }
        Ok(())
    }

    /// Unless the hook has given the row another.
    fn own_script<'a>(&self, world: &'a mut Rows) -> Option<&'a mut Script> {
        world.find::<&mut Script>(self.row).filter(|script| script.file == self.program.file)
    }

    fn stop(&self, world: &mut Rows, fault: Fault) {
        let failure = ScriptFailed {
            row: Some(self.row),
            row_id: Some(world.reflect().id(self.row)),
            ..ScriptFailed::new(self.program.file.path(), fault)
        };
        if let Some(script) = world.find::<&mut Script>(self.row) {
            // Or two files could fail in turn for ever.
            if script.file != self.program.file {
                *script = Script::new(self.program.file.clone());
            }
            // A hook that interrupted this one has failed already.
            if script.stop.is_some() {
                return;
            }
            script.stop = Some(Box::new(Stop::new(&self.program, failure.clone())));
        }
        Scripts::of(world).log(&failure);
        world.post_to(self.row, failure);
    }
}
