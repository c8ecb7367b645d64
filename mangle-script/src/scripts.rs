//! The game's settings for scripts, and the programs that it has compiled.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use mangle_assets::{Asset, AssetError, Assets};
use mangle_core::log;
use mangle_core::prelude::*;

use crate::error::DataError;
use crate::function::Registered;
use crate::order::Order;
use crate::program::Program;
use crate::sandbox::{Fault, Sandbox, with_stack};
use crate::stop::{fingerprint, schema_fingerprint};
use crate::{ScriptFailed, ScriptFile, ScriptFunction, ScriptLimits, ScriptPlugin};

/// The extra data of [`ScriptPlugin`]: the functions that scripts may call, and their limits. No
/// save or snapshot holds or changes it.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_script::{ScriptCall, ScriptPlugin, Scripts};
/// # #[derive(Schema)] #[mangle(plugins(ScriptPlugin))] struct Game;
/// let mut registry = Registry::<Game>::default();
/// let scripts = registry.extra_of_mut::<Scripts>().unwrap();
/// scripts.register("height_at", |_: &mut ScriptCall, at: Vec2| at.x.sin() * at.y.cos());
/// ```
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct Scripts {
    limits: ScriptLimits,
    functions: Vec<Registered>,
    /// Built when it is first needed.
    sandbox: Option<Arc<Sandbox>>,
    files: HashMap<Asset<ScriptFile>, Known>,
    /// How often the functions or the limits have been changed.
    generation: u64,
    /// Of all rows. It is counted afresh before each stage's hooks, and kept up in between.
    pub(crate) state_bytes: usize,
    pub(crate) order: Order,
    /// The dice of transient rows, once they have been rolled.
    pub(crate) transient_seed: Option<u64>,
    /// In this frame, and so perhaps not yet counted among the rows.
    pub(crate) appended: usize,
    pub(crate) has_warned: bool,
    /// The last one that was logged in this frame, and how many rows have repeated it since.
    last_failure: Option<(ScriptFailed, usize)>,
}

/// What the store last had for a file.
#[derive(Default)]
struct Known {
    revision: Option<u64>,
    source: Option<Arc<ScriptFile>>,
    asset_error: Option<AssetError>,
    last_good: Option<Arc<Program>>,
    failure: Option<ScriptFailed>,
}

impl Scripts {
    /// Lets scripts call `function` by `name`. It replaces any of the game's with that name and as
    /// many parameters. See [`ScriptFunction`] for what it may take and give.
    pub fn register<Parameters>(
        &mut self,
        name: &str,
        function: impl ScriptFunction<Parameters>,
    ) -> &mut Self {
        self.functions.push(Registered::new(name, function));
        self.start_afresh();
        self
    }

    /// How much a script may do.
    pub fn limits(&self) -> &ScriptLimits {
        &self.limits
    }

    /// The limits, to change them. Files are compiled again, and stopped scripts get another try.
    pub fn limits_mut(&mut self) -> &mut ScriptLimits {
        self.start_afresh();
        &mut self.limits
    }

    /// What is wrong with a file that a row has asked for, even if an older version of it runs.
    pub fn error(&self, file: &Asset<ScriptFile>) -> Option<&ScriptFailed> {
        self.files.get(file)?.failure.as_ref()
    }

    /// Compiles `text` as the file at `path`, to find its first mistake of syntax, or in a hook's
    /// name or definition. Nothing is run, kept, logged or posted.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_script::{ScriptPlugin, Scripts};
    /// # #[derive(Schema)] #[mangle(plugins(ScriptPlugin))] struct Game;
    /// let mut registry = Registry::<Game>::default();
    /// let checked = registry.with_world(|mut world: World<ScriptPlugin>| {
    ///     Scripts::check(&mut world, "bat.rhai", "fn start() {\n  let = 1;\n}")
    /// })?;
    /// assert_eq!(checked.unwrap_err().line, Some(2));
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    pub fn check(
        world: &mut World<ScriptPlugin>,
        path: &str,
        text: &str,
    ) -> Result<(), ScriptFailed> {
        let (sandbox, source) = (Self::sandbox(world), ScriptFile::new(text));
        let events: Vec<_> = world.reflect().event_types().collect();
        with_stack(|| Program::check(&sandbox, &source, &events))
            .map_err(|fault| ScriptFailed::new(path, fault))
    }

    fn start_afresh(&mut self) {
        (self.sandbox, self.generation) = (None, self.generation + 1);
        for known in self.files.values_mut() {
            (known.revision, known.source) = (None, None);
            known.last_good.iter().for_each(|old| *old.caches.lock() = rhai::Caches::new());
        }
    }

    pub(crate) fn of<'a>(world: &'a mut World<ScriptPlugin>) -> &'a mut Self {
        world.extra_mut()
    }

    /// Counts a change in the size of a row's state, unless it grows past the limit.
    pub(crate) fn admit_state(&mut self, old: usize, new: usize) -> Result<(), DataError> {
        let limit = self.limits.state_memory;
        if new > old && self.state_bytes + (new - old) > limit {
            return Err(DataError::StateTooLarge { limit });
        }
        self.count_state(old, new);
        Ok(())
    }

    pub(crate) fn count_state(&mut self, old: usize, new: usize) {
        self.state_bytes = self.state_bytes.saturating_sub(old) + new;
    }

    pub(crate) fn sandbox(world: &mut World<ScriptPlugin>) -> Arc<Sandbox> {
        let scripts = Self::of(world);
        if let Some(sandbox) = &scripts.sandbox {
            return sandbox.clone();
        }
        let (limits, functions) = (scripts.limits, scripts.functions.clone());
        let sandbox = Arc::new(Sandbox::new(limits, &functions, world));
        Self::of(world).sandbox.insert(sandbox).clone()
    }

    /// The last good version of a file.
    pub(crate) fn program(
        world: &mut World<ScriptPlugin>,
        file: &Asset<ScriptFile>,
    ) -> Option<Arc<Program>> {
        let revision = assets(world).revision();
        match Self::of(world).files.get(file) {
            Some(known) if known.revision == Some(revision) => known.last_good.clone(),
            _ => {
                let mut known = Self::of(world).files.remove(file).unwrap_or_default();
                known.refresh(world, file);
                Self::of(world).files.entry(file.clone()).or_insert(known).last_good.clone()
            }
        }
    }

    /// A mistake in a file that many rows run is written out once.
    pub(crate) fn log(&mut self, failure: &ScriptFailed) {
        match &mut self.last_failure {
            Some((last, repeats)) if (&last.file, last.line) == (&failure.file, failure.line) => {
                *repeats += 1;
            }
            _ => {
                self.log_repeats();
                log::error!("{failure}");
                self.last_failure = Some((failure.clone(), 0));
            }
        }
    }

    fn log_repeats(&mut self) {
        if let Some((last, repeats @ 1..)) = self.last_failure.take() {
            log::error!("{}: the script has stopped there in {repeats} more rows", last.file);
        }
    }

    pub(crate) fn end_frame(&mut self) {
        self.log_repeats();
        self.appended = 0;
        for program in self.files.values().filter_map(|known| known.last_good.as_ref()) {
            program.end_frame();
        }
    }
}

fn assets<'a>(world: &'a World<ScriptPlugin>) -> &'a Assets {
    world.extra_of().expect("the plugin lists the one that has it")
}

impl Known {
    fn refresh(&mut self, world: &mut World<ScriptPlugin>, file: &Asset<ScriptFile>) {
        // Waiting makes a script start in the same frame in every run.
        let assets = assets(world);
        let source = assets.peek(file).or_else(|| assets.wait(file));
        self.revision = Some(assets.revision());
        let error = assets.error(file);
        let has_error_changed = std::mem::replace(&mut self.asset_error, error.clone()) != error;

        let is_new = |source: &Arc<_>| {
            self.source.as_ref() != Some(source) || (has_error_changed && error.is_none())
        };
        if let Some(source) = source.filter(is_new) {
            self.compile(world, file, &source);
            self.source = Some(source);
        }
        if let Some(error) = error.filter(|_| has_error_changed) {
            // The store has logged it.
            self.fail(world, ScriptFailed::new(file.path(), Fault::new(error)));
        }
    }

    fn compile(
        &mut self,
        world: &mut World<ScriptPlugin>,
        file: &Asset<ScriptFile>,
        source: &ScriptFile,
    ) {
        let (sandbox, schema) = (Scripts::sandbox(world), schema_fingerprint(&world.reflect()));
        let scripts = Scripts::of(world);
        let functions = BTreeSet::from_iter(scripts.functions.iter().map(Registered::signature));
        let fingerprint = fingerprint((source, schema, functions, scripts.limits));
        let identity = (file, fingerprint, scripts.generation);
        let events: Vec<_> = world.reflect().event_types().collect();
        let faults = match with_stack(|| Program::compile(&sandbox, identity, source, &events)) {
            Ok((program, misspelt)) => {
                (self.last_good, self.failure) = (Some(Arc::new(program)), None);
                misspelt
            }
            Err(fault) => vec![fault],
        };
        for failure in faults.into_iter().map(|fault| ScriptFailed::new(file.path(), fault)) {
            log::error!("{failure}");
            self.fail(world, failure);
        }
    }

    fn fail(&mut self, world: &mut World<ScriptPlugin>, failure: ScriptFailed) {
        world.post(self.failure.insert(failure).clone());
    }
}

impl fmt::Debug for Scripts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scripts").field("limits", &self.limits).finish_non_exhaustive()
    }
}
