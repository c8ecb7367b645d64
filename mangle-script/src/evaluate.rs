//! Runs lines of script against the game, for the console.

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{AST, Caches, Dynamic, Scope};

use crate::convert::{View, to_value};
use crate::sandbox::{Allowed, Code, Fault, Frame, Ran, Sandbox, block, weigh, with_stack};
use crate::{ScriptFailed, ScriptPlugin, Scripts};

/// What errors give as the file.
const FILE: &str = "console";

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
        Evaluated { printed, result: result.map_err(|fault| ScriptFailed::new(FILE, fault)) }
    }

    fn run(
        &mut self,
        sandbox: &Sandbox,
        world: &mut World<ScriptPlugin>,
        row: Option<AnyHandle>,
        line: &str,
    ) -> Result<Ran, Fault> {
        let (line, limits) = (sandbox.compile(line)?, &sandbox.host.limits);
        self.functions.combine(line.clone_functions_only());
        let code = Code {
            body: &block(line.statements().iter().cloned()),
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
