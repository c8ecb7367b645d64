//! Loads maps from LDtk's projects, of every version since 0.1.
//!
//! Like LDtk, the reader prefers a project's definitions to the copies of them that are named `__…`,
//! which old versions lack. Auto-layers are read as LDtk last generated them: no rule is run.

mod definitions;
mod entities;
mod fields;
mod layers;
mod levels;
mod tiles;

use std::fmt::Display;

use mangle_assets::Loader;
use mangle_core::BoxError;
use mangle_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::definitions::Definitions;
use super::reading::json::{Document, Object};
use super::reading::limits::{Budget, MAX_PATH, OverLimit};
use super::reading::{Flaws, excerpt, line, parse_color};
use super::{Map, Tileset};
use crate::base::Color;

type Result<T = (), E = LdtkError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
enum LdtkError {
    /// An error at a byte of the file being read. `Reader::read_file` turns that byte into a line.
    #[error("{cause}")]
    At { offset: usize, cause: OverLimit },
    /// Another error, after the file or the line that it concerns.
    #[error("{place} {cause}")]
    Within { place: String, cause: BoxError },
    #[error("line {}: the JSON is malformed: {}", .0.line(), .0)]
    Json(#[from] serde_json::Error),
    #[error("it has no `defs`, so it is not an LDtk project")]
    NotAProject,
}

trait Place<T> {
    /// Places an error at an object of the file.
    fn at(self, object: &Object) -> Result<T>;
}

impl<T> Place<T> for Result<T, OverLimit> {
    fn at(self, object: &Object) -> Result<T> {
        self.map_err(|cause| LdtkError::At { offset: object.offset, cause })
    }
}

struct Reader<'a> {
    loader: &'a mut Loader,
    budget: Budget,
    flaws: Flaws,
    /// The major and minor version of the format.
    version: [u32; 2],
    definitions: Definitions,
    tilesets: Vec<Tileset>,
    /// The size of each background image, or `None` if the image can't be read.
    images: FxHashMap<String, Option<UVec2>>,
    /// Each entity's [`id`](super::MapObject::id), by its `iid`.
    ids: FxHashMap<String, u32>,
    used_ids: FxHashSet<u32>,
}

/// Reads a project, with its separate levels. The map is the project's first world.
pub(super) fn read(text: &str, loader: &mut Loader) -> Result<Map, BoxError> {
    let (flaws, version, definitions, tilesets, images, ids, used_ids) = Default::default();
    let (path, budget) = (loader.path().to_owned(), Budget::WORLD);
    let mut reader =
        Reader { loader, budget, flaws, version, definitions, tilesets, images, ids, used_ids };
    Ok(reader.read_file(&path, text, Reader::project)?)
}

impl Reader<'_> {
    fn read_file<T>(
        &mut self,
        path: &str,
        text: &str,
        read: impl FnOnce(&mut Self, &Object) -> Result<T>,
    ) -> Result<T> {
        let document = Document::new(path, text);
        let outcome = match self.budget.bytes.spend(text.len()) {
            Ok(()) => read(self, &document.root()?),
            Err(cause) => Err(LdtkError::At { offset: 0, cause }),
        };
        for (offset, flaw) in document.take_flaws() {
            self.flaws.warn(self.loader, (path, document.text, offset), flaw);
        }
        outcome.map_err(|error| match error {
            LdtkError::At { offset, cause } => {
                LdtkError::Within { place: line(text, offset), cause: cause.into() }
            }
            error => error,
        })
    }

    fn project(&mut self, project: &Object) -> Result<Map> {
        let version = project.text("jsonVersion");
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        self.version = [1, 0].map(|default| numbers.next().flatten().unwrap_or(default));
        self.define(&child(project, "defs").ok_or(LdtkError::NotAProject)?)?;
        let cell_size = Vec2::splat(side(project, "defaultGridSize").unwrap_or(16) as f32);
        let background = color(project, "bgColor");
        let blank = Map {
            background: color(project, "defaultLevelBgColor").or(background),
            ..Map::new(cell_size)
        };
        let mut levels = self.world(project, "", &blank)?;
        for world in project.objects("worlds") {
            levels.extend(self.world(&world, &world.text("identifier"), &blank)?);
        }
        let tilesets = std::mem::take(&mut self.tilesets);
        Ok(Map { tilesets, background, ..blank }.with_levels(levels))
    }

    /// The asset path of a file that the project names. Even a separate level's paths start there.
    fn path(&mut self, owner: &Object, written: &str) -> Result<String> {
        let path = self.loader.resolve(written);
        if path.len() > MAX_PATH {
            return Err(OverLimit { limit: MAX_PATH, what: "bytes in a path" }).at(owner);
        }
        self.budget.bytes.spend(path.len()).at(owner)?;
        Ok(path)
    }
}

fn child<'a>(parent: &Object<'a>, key: &str) -> Option<Object<'a>> {
    parent.nested(key, parent.get(key)?)
}

fn color(owner: &Object, key: &str) -> Option<Color> {
    let text: String = owner.get(key)?;
    parse_color(&text).or_else(|| ignored(owner, key, excerpt(&text)))
}

/// A length in pixels that isn't 0, and that an image can have.
fn side(owner: &Object, key: &str) -> Option<u32> {
    let length = owner.get(key)?;
    let is_valid = (1..=crate::base::Image::MAX_SIDE).contains(&length);
    is_valid.then_some(length).or_else(|| ignored(owner, key, length))
}

fn ignored<T>(owner: &Object, key: &str, value: impl Display) -> Option<T> {
    owner.warn(format_args!("`{key}` can't be `{value}`; it is ignored"));
    None
}
