//! The interpreter, and the walls around it.

mod captures;
mod fault;
mod host;
mod loan;
mod meter;
mod stack;
mod watch;
mod weight;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mangle_core::prelude::*;
use rhai::packages::{self, Package};
use rhai::{AST, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, Position, Scope, Stmt};

pub(crate) use self::fault::{Fault, OrRaise};
pub(crate) use self::host::{Frame, Host, harmless, show};
pub(crate) use self::stack::with_stack;
pub(crate) use self::weight::{Allowed, weigh, weigh_copies};
use crate::function::Registered;
use crate::{ScriptLimits, ScriptPlugin, library};

pub(crate) type Outcome<T> = Result<T, Box<EvalAltResult>>;

pub(crate) struct Sandbox {
    engine: Engine,
    pub(crate) host: Arc<Host>,
}

/// What to run.
pub(crate) struct Code<'a, 'scope> {
    /// From [`block`].
    pub(crate) body: &'a Expr,
    /// The functions that it may call.
    pub(crate) functions: &'a AST,
    /// Good only for those functions.
    pub(crate) caches: &'a mut Caches,
    /// It keeps the variables that the body makes.
    pub(crate) scope: &'a mut Scope<'scope>,
    pub(crate) operations: u32,
}

pub(crate) struct Ran {
    pub(crate) result: Result<Dynamic, Fault>,
    pub(crate) frame: Frame,
    pub(crate) operations: u64,
}

pub(crate) fn block(statements: impl IntoIterator<Item = Stmt>) -> Expr {
    Expr::Stmt(Box::new(rhai::StmtBlock::new(statements, Position::NONE, Position::NONE)))
}

impl Sandbox {
    pub(crate) fn new(
        limits: ScriptLimits,
        functions: &[Registered],
        world: &mut World<ScriptPlugin>,
    ) -> Self {
        let host = Arc::new(Host { limits, ..Host::default() });
        let mut engine = language(&limits);
        watch(&mut engine, &host);
        library::install(&mut engine, &host, world);
        functions.iter().for_each(|function| function.install(&mut engine, &host));
        Self { engine, host }
    }

    pub(crate) fn compile(&self, source: &str) -> Result<AST, Fault> {
        let most = self.host.limits.source_bytes;
        if source.len() > most {
            return Err(Fault::new(format_args!("a script may have at most {most} bytes")));
        }
        guarded(|| self.engine.compile(source).map_err(|it| Fault::of_syntax(it, &self.host)))
    }

    /// Whether a hook may run now. If not, those that are running fail.
    pub(crate) fn admits_hook(&self) -> bool {
        let depth = self.host.frames.lock().len();
        depth == 0 || self.host.meter.admits(depth >= ScriptLimits::HOOK_DEPTH)
    }

    /// `this` is the frame's row.
    pub(crate) fn run(
        &self,
        world: Option<&mut World<ScriptPlugin>>,
        frame: Frame,
        code: Code,
    ) -> Ran {
        let (host, this) = (&self.host, frame.row.map(Dynamic::from));
        let mut frames = host.frames.lock();
        if frames.is_empty() {
            host.meter.begin_chain(host.limits.operations);
        }
        frames.push(frame);
        drop(frames);

        let paused = host.meter.begin(code.operations);
        let result = guarded(|| match world {
            Some(world) => host.loan.lend(world, || self.evaluate(code, this)),
            None => self.evaluate(code, this),
        });
        let operations = host.meter.end(paused);
        Ran { result, operations, frame: host.end_frame() }
    }

    /// `Engine::call_fn` would lose the line of an endless loop, and look up each function afresh.
    fn evaluate(&self, code: Code, mut this: Option<Dynamic>) -> Result<Dynamic, Fault> {
        let Code { body, functions, caches, scope, .. } = code;
        let mut global = self.engine.new_global_runtime_state();
        global.lib.push(functions.shared_lib().clone());
        let mut context = EvalContext::new(&self.engine, &mut global, caches, scope, this.as_mut());
        #[expect(deprecated, reason = "rhai marks so what may change")]
        let result = context.eval_expression_tree_raw(&body.into(), false);
        result.or_else(|error| match *error {
            EvalAltResult::Return(value, _) => Ok(value),
            error => Err(Fault::of_error(error, &self.host, scope)),
        })
    }
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    with_stack(|| catch_unwind(AssertUnwindSafe(work)))
        .unwrap_or_else(|panic| Err(Fault::of_panic(&*panic)))
}

/// A raw engine reads no modules. The packages with `sleep` and the clock are left out.
fn language(limits: &ScriptLimits) -> Engine {
    let mut engine = Engine::new_raw();
    for package in [
        packages::ArithmeticPackage::new().as_shared_module(),
        packages::LogicPackage::new().as_shared_module(),
        packages::BasicMathPackage::new().as_shared_module(),
        packages::BasicStringPackage::new().as_shared_module(),
        packages::MoreStringPackage::new().as_shared_module(),
        packages::BasicIteratorPackage::new().as_shared_module(),
        packages::BasicFnPackage::new().as_shared_module(),
        packages::BasicArrayPackage::new().as_shared_module(),
        packages::BasicMapPackage::new().as_shared_module(),
    ] {
        engine.register_global_module(package);
    }
    // `curry` copies values where nothing weighs them.
    for keyword in ["eval", "import", "export", "curry"] {
        engine.disable_symbol(keyword);
    }
    // To rhai, a limit of zero is none.
    let depth = limits.expression_depth.max(1);
    engine
        // The optimiser would run parts of a script with nothing counting.
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_fail_on_invalid_map_property(true)
        .set_max_call_levels(limits.call_depth)
        .set_max_expr_depths(depth, depth)
        .set_max_string_size(limits.string_bytes.max(1))
        .set_max_array_size(limits.items.max(1))
        .set_max_map_size(limits.items.max(1))
        .set_max_variables(limits.variables);
    engine
}

#[expect(deprecated, reason = "rhai marks so what may change")]
fn watch(engine: &mut Engine, host: &Arc<Host>) {
    let [a, b, c, d] = [(); 4].map(|()| host.clone());
    engine
        .on_progress(move |_| a.meter.tick(&a.limits).map(Dynamic::from))
        .on_var(move |name, _, context| b.variable(name, context.scope()))
        .on_print(move |text| c.print(text))
        .on_debug(move |text, _, _| d.print(text));
}
