//! What the functions that scripts call have in common: the world, and who is running.

use std::io::Write;
use std::sync::Arc;

use mangle_core::Value;
use mangle_core::prelude::*;
use parking_lot::Mutex;
use rhai::{Dynamic, Scope};

use super::captures::{Captures, is_same};
use super::loan::Loan;
use super::meter::Meter;
use super::weight::{Allowed, weigh};
use super::{OrRaise, Outcome};
use crate::library::Extra;
use crate::program::Program;
use crate::{Script, ScriptLimits, ScriptPlugin, ScriptPrinted, convert};

/// What a `print` counts as, so that an endless loop doesn't fill the screen for long.
const PRINT_COST: usize = 200;

#[derive(Default)]
pub(crate) struct Host {
    pub(crate) limits: ScriptLimits,
    pub(super) loan: Loan,
    pub(super) meter: Meter,
    /// The last is running, and has interrupted the one before.
    pub(super) frames: Mutex<Vec<Frame>>,
    /// Kept to say what a misspelt name inside it may have meant.
    pub(super) last_import: Mutex<Value>,
}

/// One run of a hook, of a file's own statements, or of a line from the console.
#[derive(Default)]
pub(crate) struct Frame {
    pub(crate) row: Option<AnyHandle>,
    /// Only a hook has one.
    pub(crate) program: Option<Arc<Program>>,
    /// A shared copy of the row's state, made when it is first used.
    pub(crate) state: Option<Dynamic>,
    pub(crate) appended: usize,
    /// What was printed, if it isn't a hook.
    pub(crate) printed: Vec<String>,
    pub(crate) keys: convert::Keys,
    pub(crate) captures: Captures,
    pub(crate) last_constant: Option<Dynamic>,
}

impl Frame {
    /// rhai would move an unshared one, still constant, into whatever array it is pushed on. While
    /// this holds a share it makes a copy, which can be changed.
    fn constant(&mut self, name: &str) -> Option<Dynamic> {
        let constant = self.program.as_ref()?.constants.get(name)?.clone();
        Some(self.last_constant.insert(constant.into_read_only().into_shared()).clone())
    }
}

impl Host {
    pub(crate) fn world<T>(
        &self,
        work: impl FnOnce(&mut World<ScriptPlugin>) -> Outcome<T>,
    ) -> Outcome<T> {
        self.spend(4)?;
        let outcome = self.loan.borrow(work).ok_or("the game can be reached only from a hook")?;
        if self.meter.is_cut() {
            return Err("its events set off too much: do hooks answer each other for ever?".into());
        }
        outcome
    }

    pub(crate) fn spend(&self, operations: usize) -> Outcome<()> {
        self.meter.spend(operations)
    }

    pub(crate) fn frame<T>(&self, work: impl FnOnce(&mut Frame) -> T) -> T {
        work(self.frames.lock().last_mut().expect("scripts run only inside a frame"))
    }

    /// Of all that a hook's closures share, only a row's state outlives it.
    pub(super) fn end_frame(&self) -> Frame {
        let mut frames = self.frames.lock();
        let mut frame = frames.pop().expect("scripts run only inside a frame");
        let states = frames.iter().flat_map(|outer| &outer.state).chain(&frame.state);
        let is_state = |shared: &Dynamic| states.clone().any(|state| is_same(state, shared));
        frame.captures.release(&self.limits, |it| frame.program.is_none() || is_state(it));
        frame
    }

    /// Pays for handling a value, or refuses it as too large.
    pub(crate) fn handle(&self, value: &Dynamic) -> Outcome<()> {
        self.spend(weigh(value, &self.limits, Allowed::Anything).or_raise()?)
    }

    /// Takes a value into a script.
    pub(crate) fn import(&self, value: Value) -> Outcome<Dynamic> {
        let imported = convert::to_dynamic(&value);
        *self.last_import.lock() = value;
        self.handle(&imported).map(|()| imported)
    }

    /// Takes a value out of a script.
    pub(crate) fn export(&self, value: &Dynamic, like: Option<&Value>) -> Outcome<Value> {
        self.handle(value)?;
        convert::to_value(value, like).or_raise()
    }

    /// Called for each use of a variable. Gives those that no `let` in the function has made.
    pub(super) fn variable(&self, name: &str, scope: &Scope) -> Outcome<Option<Dynamic>> {
        if let Some(local) = scope.get(name) {
            self.handle(local)?;
            if local.is_shared() {
                self.frame(|frame| frame.captures.note(local));
            }
            return Ok(None);
        }
        let value = match name {
            // rhai lets a script write to what it is given here only if that is shared.
            "extra" => Some(Dynamic::from(Extra).into_shared()),
            "state" => self.state()?,
            _ => self.frame(|frame| frame.constant(name)),
        };
        value.iter().try_for_each(|value| self.handle(value)).map(|()| value)
    }

    /// A hook that interrupts another of its own row shares that one's state.
    fn state(&self) -> Outcome<Option<Dynamic>> {
        let mut frames = self.frames.lock();
        let Some(Frame { row: Some(row), program: Some(program), .. }) = frames.last() else {
            return Ok(None);
        };
        let (row, program) = (*row, program.clone());
        let is_own = |frame: &&mut Frame| {
            frame.row == Some(row)
                && frame.program.as_ref().is_some_and(|other| Arc::ptr_eq(other, &program))
        };
        let first = frames.iter_mut().find(is_own).expect("the last one is");
        if first.state.is_none() {
            let state = self.world(|world| {
                let script = world.peek::<&Script>(row).filter(|it| it.file == program.file);
                let script = script.ok_or("its state is gone, for the row has another script")?;
                Ok(script.state.filled(program.declared_state.as_ref()))
            })?;
            first.state = Some(Dynamic::from_map(state).into_shared());
        }
        Ok(first.state.clone())
    }

    pub(super) fn print(&self, text: &str) {
        // If this is too much, the next operation says so.
        let _ = self.spend(PRINT_COST + text.len() / 8);
        let text = text.to_owned();
        let hook = self.frame(|frame| Some((frame.row?, frame.program.as_ref()?.file.to_string())));
        let Some((row, file)) = hook else {
            return self.frame(|frame| frame.printed.push(text));
        };
        show(&file, &text);
        self.loan.borrow(|world| world.post_to(row, ScriptPrinted { file, row, text }));
    }
}

pub(crate) fn show(file: &str, text: &str) {
    // A closed pipe is no reason to stop a game.
    let _ = writeln!(std::io::stderr(), "{file}: {}", harmless(text));
}

/// Without the control characters that would command a terminal.
pub(crate) fn harmless(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}
