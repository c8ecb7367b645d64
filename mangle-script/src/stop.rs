//! Why a row's script has been stopped, and for how long.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use mangle_core::Reflect;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ScriptFailed;
use crate::program::Program;

/// Saves hold it, or a load would start a script that the saved game had stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stop {
    /// Of the program that failed. Any other may run.
    fingerprint: u64,
    /// Likewise. It is counted for each registry, so after a load it is unknown.
    #[serde(skip)]
    generation: Option<u64>,
    #[serde(with = "Failure")]
    pub(crate) failure: ScriptFailed,
}

/// With serde's traits of its own, `ScriptFailed` would be an event that scripts can send.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ScriptFailed")]
struct Failure {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    row: Option<AnyHandle>,
    message: String,
    row_id: Option<String>,
}

impl Stop {
    pub(crate) fn new(program: &Program, failure: ScriptFailed) -> Self {
        Self { fingerprint: program.fingerprint, generation: Some(program.generation), failure }
    }

    pub(crate) fn applies_to(&self, program: &Program) -> bool {
        self.fingerprint == program.fingerprint
            && self.generation.is_none_or(|generation| generation == program.generation)
    }

    /// Gives the failure if it has come from a save, and hasn't been given before.
    pub(crate) fn adopt(&mut self, program: &Program) -> Option<ScriptFailed> {
        self.generation.replace(program.generation).is_none().then(|| self.failure.clone())
    }
}

/// The same in every run. Should a new Rust change it, stopped scripts only get another try.
pub(crate) fn fingerprint(of: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((env!("CARGO_PKG_VERSION"), of))
}

/// Of the names that a script can reach, in any order.
pub(crate) fn schema_fingerprint(game: &Reflect) -> u64 {
    let fields = game.types().chain(game.extra_types()).flat_map(|(owner, shape)| {
        let fields = shape.fields().iter().map(move |field| (owner, field.name()));
        fields.chain([(owner, "")])
    });
    fingerprint(BTreeSet::from_iter(fields.chain(game.event_types().map(|event| ("", event)))))
}
