//! Which row each of the scene's objects is, as the scene is loaded again and again.

use std::collections::HashMap;

use mangle_core::prelude::*;
use mangle_core::tools::SceneChange;
use mangle_core::{Scene, Shape};
use mangle_render::assets::{Asset, SceneInstance};

use super::{Editor, Error, State};
use crate::hash::hash;
use crate::plugin::EditedScene;

/// Where a row comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin<'a> {
    /// It is written in the scene.
    Scene,
    /// It is written in this file, which the scene includes. Edits are saved as overrides.
    Prefab(&'a str),
    /// The game made it, so edits to it aren't saved.
    Game,
}

#[derive(Default)]
pub(super) struct Objects {
    /// The row whose `SceneInstance` loads them.
    pub(super) holder: Option<AnyHandle>,
    /// Each object's row, in the draft's order.
    pub(super) rows: Vec<AnyHandle>,
    numbers: HashMap<AnyHandle, usize>,
    keys: Vec<u64>,
    keys_given: u64,
    /// Whether the draft has edits that the scene's asset lacks.
    pub(super) is_unpublished: bool,
}

/// A row, in a way that outlasts a reload of the same text.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Object(usize),
    Row(AnyHandle),
}

impl Objects {
    pub(super) fn number(&self, row: AnyHandle) -> Option<usize> {
        self.numbers.get(&row).copied()
    }

    pub(super) fn target(&self, row: AnyHandle) -> Target {
        self.number(row).map_or(Target::Row(row), Target::Object)
    }

    pub(super) fn row(&self, target: Target) -> AnyHandle {
        match target {
            Target::Object(number) => self.rows.get(number).copied().unwrap_or_default(),
            Target::Row(row) => row,
        }
    }

    /// Takes new rows. `earlier` gives the number that each had before.
    fn replace(&mut self, rows: Vec<AnyHandle>, earlier: impl Fn(usize) -> Option<usize>) {
        let key = |number| {
            earlier(number).and_then(|it| self.keys.get(it).copied()).unwrap_or_else(|| {
                self.keys_given += 1;
                self.keys_given
            })
        };
        self.keys = (0..rows.len()).map(key).collect();
        self.numbers = rows.iter().copied().zip(0..).collect();
        self.rows = rows;
    }
}

/// How the objects' numbers have changed since they were last loaded.
#[derive(Clone, Copy)]
pub(super) enum Renumbering<'a> {
    Same,
    Done(&'a SceneChange),
    Undone(&'a SceneChange),
    Unrelated,
}

impl Renumbering<'_> {
    fn earlier(self, number: usize) -> Option<usize> {
        match self {
            Self::Same => Some(number),
            Self::Done(change) => change.old_index(number),
            Self::Undone(change) => change.new_index(number),
            Self::Unrelated => None,
        }
    }

    fn later(self, number: usize) -> Option<usize> {
        match self {
            Self::Done(change) => Self::Undone(change).earlier(number),
            Self::Undone(change) => Self::Done(change).earlier(number),
            _ => self.earlier(number),
        }
    }
}

impl Editor<'_> {
    /// The row of each of the scene's objects, in the order of the file.
    pub fn objects(&self) -> &[AnyHandle] {
        &self.state.objects.rows
    }

    /// The row of the object with this name, such as `"hero"`, or `"left/gun"` in a prefab.
    pub fn object(&mut self, name: &str) -> Option<AnyHandle> {
        let holder = self.holder()?;
        self.world(|world| world.peek::<&SceneInstance>(holder)?.get(name))
    }

    /// What the scene calls a row, if anything.
    pub fn name(&self, row: AnyHandle) -> Option<String> {
        self.state.draft.name(self.state.objects.number(row)?)
    }

    /// Where a row comes from.
    pub fn origin(&self, row: AnyHandle) -> Origin<'_> {
        let Some(number) = self.state.objects.number(row) else { return Origin::Game };
        self.state.draft.prefab(number).map_or(Origin::Scene, Origin::Prefab)
    }

    /// Its name, or else its type's.
    pub(crate) fn label(&self, row: AnyHandle) -> String {
        self.name(row).unwrap_or_else(|| self.type_name(row))
    }

    pub(crate) fn shape_of(&self, row: AnyHandle) -> Option<&'static Shape> {
        Some(self.registry.inspect(row)?.shape())
    }

    pub(crate) fn type_name(&self, row: AnyHandle) -> String {
        self.shape_of(row).map(ToString::to_string).unwrap_or_default()
    }

    /// The top object of the prefab that a row is in, or else the row.
    pub(crate) fn outermost(&self, row: AnyHandle) -> AnyHandle {
        let State { draft, objects, .. } = &self.state;
        let above = |&object: &usize| draft.parent(object).filter(|&it| draft.prefab(it).is_some());
        std::iter::successors(objects.number(row), above)
            .last()
            .map_or(row, |object| objects.rows[object])
    }

    /// What [`rename`](Self::rename) changes, which for a prefab's top object is its include's name.
    pub(crate) fn entry_name(&self, row: AnyHandle) -> String {
        match (self.name(row).unwrap_or_default(), self.origin(row)) {
            (name, Origin::Scene) => name,
            (name, _) => name.split_once('/').unwrap_or_default().0.to_owned(),
        }
    }

    /// The row that the scene's top objects are children of.
    pub(crate) fn holder(&self) -> Option<AnyHandle> {
        self.state.objects.holder
    }

    /// Stands for a row even when the scene is loaded again.
    pub(crate) fn key(&self, row: AnyHandle) -> u64 {
        match self.state.objects.number(row) {
            Some(number) => self.state.objects.keys[number],
            None => hash(row) | 1 << 63,
        }
    }

    /// Notices that the game has restarted the scene or dropped rows.
    pub(super) fn follow_game(&mut self) {
        if self.holder().is_none() {
            return;
        }
        if self.read_rows() != self.objects() {
            self.take_rows(Renumbering::Same);
            if self.state.objects.is_unpublished && self.state.play.is_none() {
                let published = self.publish(Renumbering::Same);
                self.report(published);
            }
        }
        self.state.selection.rows.retain(|&row| self.registry.contains(row));
    }

    /// Replaces the scene's rows with what the draft says.
    pub(super) fn publish(&mut self, renumbering: Renumbering) -> Result<(), Error> {
        let (asset, scene) = (self.asset(), self.state.draft.scene());
        let is_same = self.assets().peek(&asset).is_some_and(|known| *known == scene);
        self.assets().insert(&asset, scene);
        let holder = self.holder();
        let holder = self.world(|world| {
            let Some((holder, instance)) =
                holder.and_then(|row| Some((row, world.find::<&mut SceneInstance>(row)?)))
            else {
                return world.append_deferred(EditedScene(SceneInstance::new(asset))).into();
            };
            instance.scene = asset;
            // A new version is loaded unasked, and a restart would load the old one first.
            if is_same {
                instance.restart();
            }
            holder
        });
        self.state.objects.holder = Some(holder);
        self.state.objects.is_unpublished = false;
        let loaded = SceneInstance::load_now(self.registry);
        self.take_rows(renumbering);
        loaded.map_err(|error| Error::NotLoaded(error.to_string()))?;
        let refusal =
            self.world(|world| Some(world.peek::<&SceneInstance>(holder)?.error()?.to_owned()));
        refusal.map(Error::NotLoaded).map_or(Ok(()), Err)
    }

    pub(super) fn asset(&self) -> Asset<Scene> {
        self.state.draft.path().to_owned().into()
    }

    fn take_rows(&mut self, renumbering: Renumbering) {
        let rows = self.read_rows();
        let state = &mut self.state;
        let selected: Vec<_> =
            state.selection.rows.iter().map(|&it| state.objects.target(it)).collect();
        state.objects.replace(rows, |number| renumbering.earlier(number));
        let follow = |target| match target {
            Target::Object(number) => state.objects.rows.get(renumbering.later(number)?).copied(),
            Target::Row(row) => Some(row).filter(|&row| self.registry.contains(row)),
        };
        state.selection.rows = selected.into_iter().filter_map(follow).collect();
        state.revision += 1;
        self.follow_parents();
    }

    /// There are none while the game has gone on to another scene.
    fn read_rows(&mut self) -> Vec<AnyHandle> {
        let (holder, asset, len) = (self.holder(), self.asset(), self.state.draft.len());
        self.world(|world| {
            let instance = holder.and_then(|row| world.peek::<&SceneInstance>(row));
            let loaded = instance.filter(|it| it.scene == asset).and_then(SceneInstance::loaded);
            loaded.map(|it| it.rows()).filter(|rows| rows.len() == len).unwrap_or_default().to_vec()
        })
    }
}
