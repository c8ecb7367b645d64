//! Calls one hook of one row's script, and deals with how it ends.

use std::sync::Arc;

use mangle_core::prelude::*;
use rhai::{Dynamic, Scope};

use crate::program::{Hook, Occasion, Program};
use crate::sandbox::{Allowed, Code, Fault, Frame, Ran, weigh, with_stack};
use crate::script::Stop;
use crate::state::State;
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
        let stopped_in = script.stop.as_ref().map(|stop| stop.version);
        let program = Scripts::program(world, &file).filter(|it| stopped_in != Some(it.version))?;
        if stopped_in.is_some() {
            world.find::<&mut Script>(row)?.stop = None;
        }
        Some(Self { row, program, has_started })
    }

    pub(crate) fn has(&self, occasion: Occasion<&str>) -> bool {
        self.program.hook(occasion).is_some()
    }

    pub(crate) fn start(&self, world: &mut Rows) {
        let Some(script) = world.find::<&mut Script>(self.row) else { return };
        let given = script.state.clone();
        match self.program.declared_state.as_ref().map(|declared| given.initial(declared)) {
            Some(Err(error)) => return self.stop(world, Fault::new(error)),
            Some(Ok(state)) => script.state = state,
            None => {}
        }
        script.started = true;
        if !self.call(world, Occasion::Start, |_| Ok(Dynamic::UNIT))
            && let Some(script) = self.own_script(world)
        {
            (script.started, script.state) = (false, given);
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
        if let Some(script) = self.own_script(world).filter(|script| script.started) {
            script.state = State(state);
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
            let version = self.program.version;
            script.stop = Some(Arc::new(Stop { version, failure: failure.clone() }));
        }
        Scripts::of(world).log(&failure);
        world.post_to(self.row, failure);
    }
}
