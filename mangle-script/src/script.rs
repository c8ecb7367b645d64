//! The field that gives a row a script.

use std::collections::BTreeMap;
use std::fmt;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_core::{Shape, Value, ValueError};
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::state::State;
use crate::stop::Stop;
use crate::{ScriptFailed, ScriptFile, convert};

/// As a field of a row, runs a file's hooks on that row, and holds their state.
///
/// To change the file or start afresh, assign a new one. In a scene it is written `"bat.rhai"`, or
/// `(file: "bat.rhai", state: (speed: 3), rows: {"prey": "moth"})`.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_script::Script;
/// let script = Script::new("bat.rhai").with("speed", 3.0).with("home", vec2(1.0, 2.0));
/// assert_eq!(script.get::<Vec2>("home"), Some(vec2(1.0, 2.0)));
/// ```
#[derive(Mangle, Clone, Debug, Serialize)]
#[mangle(leaf)]
pub struct Script {
    pub(crate) file: Asset<ScriptFile>,
    pub(crate) state: State,
    pub(crate) started: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stop: Option<Box<Stop>>,
}

impl Script {
    /// For a file, by its path among the assets or by its handle.
    pub fn new(file: impl Into<Asset<ScriptFile>>) -> Self {
        Self { file: file.into(), state: State::default(), started: false, stop: None }
    }

    /// Gives it an entry of state to start with.
    ///
    /// # Panics
    ///
    /// Where [`set`](Self::set) fails.
    #[must_use]
    #[track_caller]
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.set(name, value).expect("a script's state must be plain data");
        self
    }

    /// The file.
    pub fn file(&self) -> &Asset<ScriptFile> {
        &self.file
    }

    /// An entry of its state, if it has that and it fits a `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        convert::to_value(self.state.get(name)?, None).ok()?.to().ok()
    }

    /// Sets an entry of its state, or adds it.
    ///
    /// # Errors
    ///
    /// As for [`Value::of`].
    pub fn set(&mut self, name: &str, value: impl Serialize) -> Result<(), ValueError> {
        self.state.insert(name, convert::to_dynamic(&Value::of(&value)?));
        Ok(())
    }

    /// Why it has been stopped, if it has. Saves keep this. It goes on when its file is changed.
    pub fn error(&self) -> Option<&ScriptFailed> {
        self.stop.as_ref().map(|stop| &stop.failure)
    }

    pub(crate) fn is_in(shape: &Shape) -> bool {
        shape.fields().iter().any(|field| field.is::<Self>() || field.is::<Option<Self>>())
    }
}

#[derive(Deserialize)]
#[serde(rename = "Script", deny_unknown_fields)]
struct Form {
    file: Asset<ScriptFile>,
    #[serde(default)]
    state: State,
    /// More state. A scene can't tell an object's name from any other string without a type.
    #[serde(default)]
    rows: BTreeMap<String, AnyHandle>,
    #[serde(default)]
    started: bool,
    #[serde(default)]
    stop: Option<Box<Stop>>,
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PathOrForm)
    }
}

struct PathOrForm;

impl<'de> Visitor<'de> for PathOrForm {
    type Value = Script;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a `Script`: its path, or its `file` and `state`")
    }

    fn visit_str<E: Error>(self, path: &str) -> Result<Script, E> {
        Ok(Script::new(path.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Script, A::Error> {
        let Form { file, mut state, rows, started, stop } =
            Form::deserialize(MapAccessDeserializer::new(fields))?;
        rows.into_iter().for_each(|(name, row)| state.insert(&name, rhai::Dynamic::from(row)));
        Ok(Script { file, state, started, stop })
    }
}
