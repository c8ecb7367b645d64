//! What is known of one row's scene, and what is to be done about it.
//!
//! It isn't kept in the field, because a game may overwrite that or switch it off, and the objects
//! must still be found.

use std::collections::HashSet;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{LoadedScene, Scene};
use serde::{Deserialize, Serialize};

use crate::{Asset, AssetError, AssetErrorKind, Assets, SceneInstance};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// The default handle if a load brought back the saved objects of a transient row that is gone.
    pub(super) row: AnyHandle,
    /// What the field last asked for.
    pub(super) scene: Asset<Scene>,
    /// Whether that has yet to be answered with objects.
    pub(super) is_waiting: bool,
    /// The row of the instance whose scene this row came from.
    pub(super) source: Option<AnyHandle>,
    pub(super) loaded: Option<Arc<LoadedScene>>,
    /// The rows that a load brought back, below which the transient objects have yet to be made.
    #[serde(skip)]
    pub(super) back: Option<HashSet<AnyHandle>>,
    #[serde(skip)]
    seen: Seen,
}

/// What the store last had for the scene.
#[derive(Clone, Default)]
struct Seen {
    /// The last version that was tried, and the last that worked.
    tried: Option<Arc<Scene>>,
    good: Option<Arc<Scene>>,
    error: Option<AssetError>,
    /// Why the version that was tried doesn't fit the game.
    refusal: Option<Arc<str>>,
    /// Not so after a restore, when whatever the store has first is no news.
    is_known: bool,
    restarts: bool,
}

/// What a look at the store has found.
pub(super) enum News {
    Version(Arc<Scene>),
    Failure(String),
    /// The version from which to make the missing transient objects.
    Refill(Arc<Scene>),
}

impl Record {
    pub(super) fn new(row: AnyHandle, scene: Asset<Scene>, source: Option<AnyHandle>) -> Self {
        let seen = Seen { is_known: true, ..Seen::default() };
        Self { row, scene, is_waiting: true, source, loaded: None, back: None, seen }
    }

    pub(super) fn is_vacant(&self) -> bool {
        self.row == AnyHandle::default()
    }

    pub(super) fn move_to(&mut self, row: AnyHandle, source: Option<AnyHandle>) {
        (self.row, self.source) = (row, source);
        self.loaded.iter_mut().for_each(|loaded| Arc::make_mut(loaded).set_parent(row));
    }

    pub(super) fn forget(&mut self, is_forgotten: impl Fn(AnyHandle) -> bool) {
        self.loaded.iter_mut().for_each(|loaded| Arc::make_mut(loaded).forget(&is_forgotten));
        let holders = [&mut self.row].into_iter().chain(&mut self.source);
        holders.filter(|row| is_forgotten(**row)).for_each(|row| *row = AnyHandle::default());
    }

    pub(super) fn refill_all(&mut self) {
        self.back = Some(self.objects().iter().copied().chain([self.row]).collect());
    }

    /// Asks for fresh objects. Those of the same scene come from its last good version.
    pub(super) fn ask_for(&mut self, scene: &Asset<Scene>) {
        if self.scene == *scene && self.seen.good.is_some() {
            (self.is_waiting, self.seen.restarts) = (true, true);
        } else {
            *self = Self {
                loaded: self.loaded.take(),
                ..Self::new(self.row, scene.clone(), self.source)
            };
        }
    }

    /// Takes the store's present version for the one that the restored rows came from.
    pub(super) fn resume(&mut self, assets: &Assets) {
        self.seen = Seen { good: self.seen.good.take(), ..Seen::default() };
        self.back = None;
        if !self.is_waiting {
            self.look_in_store(assets);
        }
    }

    pub(super) fn look(&mut self, assets: &Assets) -> Option<News> {
        self.look_in_store(assets).or_else(|| {
            let needs_refill = self.back.is_some() && !self.is_waiting;
            self.seen.good.clone().filter(|_| needs_refill).map(News::Refill)
        })
    }

    fn look_in_store(&mut self, assets: &Assets) -> Option<News> {
        if std::mem::take(&mut self.seen.restarts) {
            return self.seen.good.clone().map(News::Version);
        }
        let (version, error) = (assets.get(&self.scene), assets.error(&self.scene));
        let seen = &mut self.seen;
        let is_new_error = std::mem::replace(&mut seen.error, error.clone()) != error;
        let was_known = seen.is_known;
        // A file that isn't found may only wait for the game to set its source.
        let is_broken = error.as_ref().is_some_and(|it| it.kind() != AssetErrorKind::NotFound);
        seen.is_known |= version.is_some() || is_broken;

        // An unloaded asset has no version, and comes back as an equal one.
        let is_new_version = version.as_ref().is_some_and(|version| {
            let tried = seen.tried.replace(version.clone());
            !tried.is_some_and(|tried| Arc::ptr_eq(&tried, version) || tried == *version)
        });
        seen.refusal.take_if(|_| is_new_version);
        match (version.filter(|_| is_new_version), error) {
            (Some(version), _) if was_known || self.is_waiting => Some(News::Version(version)),
            (Some(version), _) => {
                seen.good.get_or_insert(version);
                None
            }
            (None, Some(error)) if is_new_error && was_known => {
                Some(News::Failure(error.to_string()))
            }
            (None, _) => None,
        }
    }

    pub(super) fn succeed(&mut self, version: Arc<Scene>, loaded: Arc<LoadedScene>) {
        (self.loaded, self.is_waiting, self.back) = (Some(loaded), false, None);
        self.seen.good = Some(version);
    }

    pub(super) fn refuse(&mut self, message: &str) {
        self.seen.refusal = Some(message.into());
    }

    /// Gives the field what a game may ask of it.
    pub(super) fn tell(&self, instance: &mut SceneInstance) {
        let error = self.seen.error.as_ref().map(|error| error.to_string().into());
        instance.error = error.or_else(|| self.seen.refusal.clone());
        instance.loaded.clone_from(&self.loaded);
    }

    pub(super) fn objects(&self) -> &[AnyHandle] {
        self.loaded.as_ref().map_or(&[], |loaded| loaded.rows())
    }
}
