//! Evaluating script, and passing on what scripts say.

use mangle_core::prelude::*;
use mangle_core::{Value, log};

use super::Console;
use super::failure::{Failure, Kind, Place};
use super::message::Notice;
use crate::evaluate::Evaluated;
use crate::{ScriptFailed, ScriptPlugin, ScriptPrinted};

pub(super) fn eval(
    registry: &mut AnyRegistry,
    code: &str,
    row: Option<AnyHandle>,
) -> Result<Value, Failure> {
    let mut evaluator = std::mem::take(&mut Console::listed(registry).evaluator);
    let evaluated = registry.with_world(|mut world| evaluator.evaluate(&mut world, row, code));
    let console = Console::listed(registry);
    console.evaluator = evaluator;
    let Evaluated { printed, result } = evaluated?;
    printed.into_iter().for_each(|text| console.print(text));
    result.map_err(|failed| Failure {
        place: Place { file: None, ..place(&failed) },
        ..Failure::new(Kind::Script, failed.message)
    })
}

#[system]
pub(super) fn pass_on_failure(#[event] failed: &ScriptFailed, mut world: World<ScriptPlugin>) {
    let row = failed.row.map(|row| world.reflect().id(row));
    let was_logged = log::is_enabled(log::Level::Error, module_path!());
    if let Some(console) = listener(&mut world, was_logged) {
        let Failure { message, .. } = Failure::new(Kind::Script, &failed.message);
        console.notify(Notice::ScriptError { message, place: place(failed), row });
    }
}

#[system]
pub(super) fn pass_on_print(#[event] printed: &ScriptPrinted, mut world: World<ScriptPlugin>) {
    let row = Some(world.reflect().id(printed.row));
    if let Some(console) = listener(&mut world, true) {
        console.notify(Notice::print(&printed.text, row));
    }
}

/// A person at a terminal has seen what went to standard error.
fn listener<'a>(world: &'a mut World<ScriptPlugin>, is_on_stderr: bool) -> Option<&'a mut Console> {
    world.extra_of_mut::<Console>().filter(|console| {
        console.connection.as_ref().is_some_and(|it| !(is_on_stderr && it.shows_stderr()))
    })
}

fn place(failed: &ScriptFailed) -> Place {
    Place { file: Some(failed.file.clone()), line: failed.line, column: failed.column }
}
