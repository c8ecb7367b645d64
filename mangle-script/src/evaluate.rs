//! Runs lines of script against the game, for the console.

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{AST, Caches, Dynamic, Scope};

use crate::convert::{View, to_value};
use crate::program::body_of;
use crate::sandbox::{Allowed, Code, Fault, Frame, Ran, Sandbox, block, weigh, with_stack};
use crate::{ScriptFailed, ScriptPlugin, Scripts};

/// What errors give as the file.
const FILE: &str = "console";

const WRAPPER: &str = "console_line";

/// Keeps variables and functions from line to line.
#[derive(Default)]
pub(crate) struct Evaluator {
    scope: Scope<'static>,
    functions: AST,
}

pub(crate) struct Evaluated {
    pub(crate) printed: Vec<String>,
    pub(crate) result: Result<Value, ScriptFailed>,
}

impl Evaluator {
    pub(crate) fn evaluate(
        &mut self,
        world: &mut World<ScriptPlugin>,
        this: Option<AnyHandle>,
        line: &str,
    ) -> Evaluated {
        let (sandbox, mut printed) = (Scripts::sandbox(world), Vec::new());
        let result = with_stack(|| {
            let ran = self.run(&sandbox, world, this, line)?;
            printed = ran.frame.printed;
            shown(&sandbox, &ran.result?)
        });
        let result = result.map_err(|fault| {
            let mut failure = ScriptFailed::new(FILE, fault);
            failure.line = failure.line.map(|line| (line - usize::from(this.is_some())).max(1));
            failure
        });
        Evaluated { printed, result }
    }

    fn run(
        &mut self,
        sandbox: &Sandbox,
        world: &mut World<ScriptPlugin>,
        row: Option<AnyHandle>,
        line: &str,
    ) -> Result<Ran, Fault> {
        // rhai allows `this` only in a function.
        let source = if row.is_some() { &format!("fn {WRAPPER}() {{\n{line}\n}}") } else { line };
        let (line, limits) = (sandbox.compile(source)?, &sandbox.host.limits);
        let wrapper = line.iter_fn_def().find(|it| row.is_some() && it.name == WRAPPER);
        self.functions.combine(line.clone_functions_only());
        let code = Code {
            body: &wrapper.map_or_else(|| block(line.statements().iter().cloned()), body_of),
            functions: &self.functions,
            caches: &mut Caches::new(),
            scope: &mut self.scope,
            operations: limits.operations,
        };
        let ran = sandbox.run(Some(world), Frame { row, ..Frame::default() }, code);

        // Hidden variables would pile up, and those past the limits can't be used again.
        let mut kept = Scope::new();
        for (name, is_constant, value) in self.scope.clone_visible().iter() {
            match weigh(&value, limits, Allowed::Anything) {
                Ok(_) if is_constant => kept.push_constant_dynamic(name, value),
                Ok(_) => kept.push_dynamic(name, value),
                Err(_) => continue,
            };
        }
        self.scope = kept;
        Ok(ran)
    }
}

fn shown(sandbox: &Sandbox, value: &Dynamic) -> Result<Value, Fault> {
    weigh(value, &sandbox.host.limits, Allowed::Anything).map_err(Fault::new)?;
    match View::of(value) {
        View::Unit => Ok(Value::Unit),
        _ => to_value(value, None).map_err(Fault::new),
    }
}
