//! The waves file.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context as _, anyhow, bail, ensure};
use mangle_render::assets::decode_text;
use serde::Deserializer;
use serde::de::Error as _;

use crate::checks::checked;
use crate::prelude::*;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_NAME_LENGTH: usize = 24;
const MAX_COUNT: u16 = 500;
const MAX_SECONDS: f32 = 600.0;

/// One wave or more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Waves(#[serde(deserialize_with = "not_empty")] Vec<Wave>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    #[serde(deserialize_with = "name")]
    pub name: String,
    #[serde(deserialize_with = "not_empty")]
    pub groups: Vec<Group>,
}

/// `count` enemies: the first `at` seconds into the wave, and then one `every` so many seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub enemy: EnemyKind,
    #[serde(deserialize_with = "count")]
    pub count: u16,
    #[serde(default, deserialize_with = "seconds")]
    at: f32,
    #[serde(default, deserialize_with = "seconds")]
    every: f32,
}

#[derive(Mangle, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EnemyKind {
    Chaser,
    Dart,
    Gunner,
    Carrier,
    Boss,
}

impl Group {
    pub fn is_due(&self, sent: u16, clock: f32) -> bool {
        sent < self.count && clock >= self.at + self.every * f32::from(sent)
    }
}

impl Waves {
    pub fn built_in() -> anyhow::Result<Self> {
        Self::parse("waves.ron", include_bytes!("../../../assets/waves.ron"))
    }

    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("can't read {name}"))?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{name}: a waves file may be at most 1 MiB");
        Self::parse(&name, &bytes)
    }

    pub fn parse(file_name: &str, bytes: &[u8]) -> anyhow::Result<Self> {
        let text = decode_text(bytes).map_err(|error| anyhow!("{file_name}: {error}"))?;
        // ron ends a comment, and counts a line, only at a line feed.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        ensure!(
            !text.trim().is_empty(),
            "{file_name}: the file is empty; it needs a list of waves"
        );
        for (line, content) in (1..).zip(text.lines()) {
            if let Some(col) = content.chars().position(|it| it == '\x1b') {
                bail!(
                    "{file_name}:{line}:{}: this is a terminal's colour code; remove it",
                    col + 1
                );
            }
        }
        ron::from_str(&text).map_err(|error| {
            let ron::error::Position { line, col } = error.span.start;
            anyhow!("{file_name}:{line}:{col}: {}", error.code)
        })
    }
}

impl Deref for Waves {
    type Target = [Wave];

    fn deref(&self) -> &[Wave] {
        &self.0
    }
}

fn not_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    checked(input, |list: &Vec<T>| !list.is_empty(), format_args!("this list can't be empty"))
}

fn name<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let fits = |name: &String| (1..=MAX_NAME_LENGTH).contains(&name.chars().count());
    let name = checked(input, fits, format_args!("a name has 1 to {MAX_NAME_LENGTH} characters"))?;
    match name.chars().find(|letter| letter.is_control()) {
        Some(letter) => Err(D::Error::custom(format!("a name can't contain {letter:?}"))),
        None => Ok(name),
    }
}

fn count<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    let in_range = |count: &i64| (1..=MAX_COUNT.into()).contains(count);
    checked(input, in_range, format_args!("a count is from 1 to {MAX_COUNT}")).map(|it| it as u16)
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    let in_range = |seconds: &f32| (0.0..=MAX_SECONDS).contains(seconds);
    checked(input, in_range, format_args!("a time is from 0 to {MAX_SECONDS} seconds"))
}
