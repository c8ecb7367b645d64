//! A script's file, and the hooks that it is compiled to.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use heck::ToSnakeCase;
use mangle_assets::{Asset, AssetKind, Loader, decode_text};
use mangle_core::{BoxError, ValueError, log};
use parking_lot::Mutex;
use rhai::{
    AST, ASTNode, Caches, Dynamic, Expr, ImmutableString, Map, Module, Position, Scope,
    ScriptFuncDef,
};

use crate::ScriptLimits;
use crate::sandbox::{Allowed, Code, Fault, Frame, Sandbox, block, show, weigh};
use crate::spelling::{meant_hook, used_names};

/// The text of a script, as an asset.
///
/// ```
/// # use mangle_assets::Assets;
/// # use mangle_script::{Script, ScriptFile};
/// # let assets = Assets::default();
/// let file = assets.insert("made in code", ScriptFile::new("fn start() { print(this); }"));
/// let script = Script::new(file);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScriptFile(String);

impl ScriptFile {
    /// From its text. Every line end is read as `\n`.
    pub fn new(text: &str) -> Self {
        Self(text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

impl AssetKind for ScriptFile {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(Self::new(&decode_text(bytes)?))
    }
}

/// When a hook is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion<Name> {
    Start,
    Update,
    FixedUpdate,
    Dropped,
    Event(Name),
}

pub(crate) struct Hook {
    occasion: Occasion<String>,
    pub(crate) parameter: Option<ImmutableString>,
    pub(crate) body: Expr,
    pub(crate) position: Position,
}

pub(crate) struct Program {
    pub(crate) file: Asset<ScriptFile>,
    /// Of its text, and of the names and limits that the game gives it.
    pub(crate) fingerprint: u64,
    /// That of the game's `Scripts` when it was compiled.
    pub(crate) generation: u64,
    pub(crate) functions: AST,
    pub(crate) caches: Mutex<Caches>,
    pub(crate) constants: Map,
    pub(crate) declared_state: Option<Map>,
    hooks: Vec<Hook>,
    /// The operations of its hooks in this frame, and of those that failed.
    used: AtomicU64,
    wasted: AtomicU64,
}

impl Program {
    /// `events` are the names of the game's. It also gives the misspelt hooks, which don't keep the
    /// rest from running.
    pub(crate) fn compile(
        sandbox: &Sandbox,
        (file, fingerprint, generation): (&Asset<ScriptFile>, u64, u64),
        source: &ScriptFile,
        events: &[&str],
    ) -> Result<(Self, Vec<Fault>), Fault> {
        let functions = sandbox.compile(&source.0)?;
        let (hooks, misspelt) =
            hooks(&functions, events, |line, doubt| log::warn!("{file}:{line}: {doubt}"))?;
        let mut constants = variables(sandbox, file, &functions)?;
        let declared_state = constants.remove("state").map(Dynamic::try_cast);
        if matches!(declared_state, Some(None)) {
            return Err(Fault::new("`state` must be a map, such as `#{ speed: 3.0 }`"));
        }
        let program = Self {
            file: file.clone(),
            fingerprint,
            generation,
            functions,
            caches: Mutex::default(),
            constants,
            declared_state: declared_state.flatten(),
            hooks,
            used: AtomicU64::new(0),
            wasted: AtomicU64::new(0),
        };
        Ok((program, misspelt))
    }

    /// The part of compiling that runs nothing.
    pub(crate) fn check(
        sandbox: &Sandbox,
        source: &ScriptFile,
        events: &[&str],
    ) -> Result<(), Fault> {
        let (_, misspelt) = hooks(&sandbox.compile(&source.0)?, events, |_, _| {})?;
        misspelt.into_iter().next().map_or(Ok(()), Err)
    }

    pub(crate) fn hook(&self, occasion: Occasion<&str>) -> Option<&Hook> {
        self.hooks.iter().find(|hook| match (&hook.occasion, occasion) {
            (Occasion::Event(own), Occasion::Event(name)) => own == name,
            (Occasion::Start, Occasion::Start)
            | (Occasion::Update, Occasion::Update)
            | (Occasion::FixedUpdate, Occasion::FixedUpdate)
            | (Occasion::Dropped, Occasion::Dropped) => true,
            _ => false,
        })
    }

    /// What its next hook may use. That halves each time that failures have used a whole
    /// allowance, so that an endless loop on many rows doesn't hold up the frame for long.
    pub(crate) fn allowance(&self, limits: &ScriptLimits) -> u32 {
        let least = limits.operations.min(1_000);
        if self.used.load(Relaxed) > limits.frame_operations {
            return least;
        }
        let halvings = self.wasted.load(Relaxed) / u64::from(limits.operations.max(1));
        (limits.operations >> halvings.min(31)).max(least)
    }

    pub(crate) fn count(&self, operations: u64, has_failed: bool) {
        self.used.fetch_add(operations, Relaxed);
        if has_failed {
            self.wasted.fetch_add(operations, Relaxed);
        }
    }

    pub(crate) fn end_frame(&self) {
        self.used.store(0, Relaxed);
        self.wasted.store(0, Relaxed);
    }
}

/// Gives the hooks, and a fault for each that is misspelt. `warn` hears of any other unused `on_`
/// function, and of its line: it may be for an event that only another game has.
fn hooks(
    functions: &AST,
    events: &[&str],
    warn: impl Fn(usize, ValueError),
) -> Result<(Vec<Hook>, Vec<Fault>), Fault> {
    let mut names: Vec<_> = events.iter().map(|it| format!("on_{}", it.to_snake_case())).collect();
    names.push("on_dropped".to_owned());
    let mut definitions: Vec<_> = functions.iter_fn_def().collect();
    definitions.sort_by_key(|definition| definition.body.start_position());

    let (defined, used) = (
        HashSet::<_>::from_iter(definitions.iter().map(|it| it.name.as_str())),
        used_names(functions),
    );
    let all = names.iter().map(String::as_str).chain(["start", "update", "fixed_update"]);
    let missing = all.filter(|name| !defined.contains(name));

    let (mut hooks, mut misspelt) = (Vec::<Hook>::new(), Vec::new());
    for &definition in &definitions {
        let (name, position) = (definition.name.as_str(), definition.body.start_position());
        let (occasion, most) = match (name, names.iter().position(|known| known == name)) {
            ("start", _) => (Occasion::Start, 0),
            ("update", _) => (Occasion::Update, 1),
            ("fixed_update", _) => (Occasion::FixedUpdate, 1),
            ("on_dropped", _) => (Occasion::Dropped, 0),
            (_, Some(index)) => (Occasion::Event(events[index].to_owned()), 1),
            _ if used.contains(name) => continue,
            _ if let Some(meant) = meant_hook(name, missing.clone()) => {
                let cause = format_args!("unknown hook `{name}`; did you mean `{meant}`?");
                misspelt.push(Fault::new(cause).or_at(position));
                continue;
            }
            _ if name.starts_with("on_") => {
                let known: Vec<_> = names.iter().map(String::as_str).collect();
                warn(position.line().unwrap_or(1), ValueError::unknown("hook", name, &known));
                continue;
            }
            _ => continue,
        };
        let refuse = |cause| Err(Fault::new(format_args!("`{name}` {cause}")).or_at(position));
        if definition.params.len() > most {
            return refuse(["takes no parameters", "takes one parameter at most"][most]);
        } else if hooks.iter().any(|hook| hook.occasion == occasion) {
            return refuse("is defined twice");
        }
        let (parameter, body) = (definition.params.first().cloned(), body_of(definition));
        hooks.push(Hook { occasion, parameter, body, position });
    }
    Ok((hooks, misspelt))
}

/// rhai shows a function's statements only to a walk.
pub(crate) fn body_of(definition: &Arc<ScriptFuncDef>) -> Expr {
    let (mut statements, mut alone) = (Vec::new(), Module::new());
    alone.set_script_fn(definition.clone());
    AST::new([], alone).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    block(statements)
}

/// Runs what is outside the functions, and gives the variables that it has made.
fn variables(sandbox: &Sandbox, file: &Asset<ScriptFile>, functions: &AST) -> Result<Map, Fault> {
    let (mut scope, limits) = (Scope::new(), &sandbox.host.limits);
    let code = Code {
        body: &block(functions.statements().iter().cloned()),
        functions,
        caches: &mut Caches::new(),
        scope: &mut scope,
        operations: limits.operations,
    };
    let ran = sandbox.run(None, Frame::default(), code);
    ran.frame.printed.iter().for_each(|text| show(file.path(), text));
    ran.result.map(drop)?;

    let mut variables = Map::new();
    for (name, value, _) in scope {
        weigh(&value, limits, Allowed::PlainData)
            .map_err(|cause| Fault::new(format_args!("in `{name}`, {cause}")))?;
        // A clone is never constant.
        variables.insert(name.as_str().into(), value.flatten_clone());
    }
    Ok(variables)
}
