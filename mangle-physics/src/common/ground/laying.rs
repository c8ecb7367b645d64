//! Gives rapier the pieces of maps that it needs, and takes away the others.
//!
//! Whatever can touch a map *watches* a box around itself, and rapier has every piece of a fixed map
//! that meets a watched box. Each of those has a body of its own, since rapier would wake all that rests on a body
//! whenever the body got a collider. A map that moves has all its pieces, on its body.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, Piece};

use super::super::dimension::rapier::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use super::super::dimension::rapier::geometry::{Aabb, ActiveCollisionTypes, ColliderHandle};
use super::super::dimension::rapier::math::Pose;
use super::super::simulation::Simulation;
use super::super::sync_colliders::Label;
use super::tile::Frame;
use crate::BodyKind;

const EVERYWHERE: [Vec2; 2] = [Vec2::NEG_INFINITY, Vec2::INFINITY];

#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Laying {
    /// By the numbers of the maps' records.
    pub(super) laid: BTreeMap<usize, Laid>,
    /// By the numbers of records. Empty while no fixed map collides.
    pub(super) watches: Vec<Option<Aabb>>,
    /// Pieces that nothing watches are removed when more than this many are laid.
    pub(super) limit: usize,
}

#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Laid {
    body: RigidBodyHandle,
    pub(super) is_fixed: bool,
    /// In the world for a fixed map, and on the body for any other.
    pub(super) frame: Frame,
    hash: u64,
    /// The tree of that hash, which only narrows the search for changes.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) ground: Option<Arc<Ground>>,
    /// By their hashes, each with its bounds in the map.
    pub(super) pieces: BTreeMap<u64, (ColliderHandle, [Vec2; 2])>,
}

impl Simulation {
    /// Takes in the changes to the maps. Runs before bodies are weighed.
    pub(in super::super) fn follow_maps(&mut self) {
        if self.grounds.maps.is_empty() && self.grounds.laying.laid.is_empty() {
            return;
        }
        let (maps, mut laying) = (self.grounds.maps.clone(), take(&mut self.grounds.laying));
        let mut old = take(&mut laying.laid);
        for (number, ground) in &maps {
            let Some(mut new) = self.unlaid(*number) else { continue };
            let is_same = |it: &Laid| (it.body, it.frame) == (new.body, new.frame);
            if old.get(number).is_some_and(is_same) {
                new = old.remove(number).expect("it was just found");
            }
            self.follow(*number, &mut new, ground, &laying.watches);
            laying.laid.insert(*number, new);
        }
        for (number, mut laid) in old {
            self.lift(number, &mut laid, |_, _| true);
        }
        self.grounds.laying = laying;
    }

    /// The pieces of a record's map that aren't on its body.
    pub(in super::super) fn loose_tiles(
        &self,
        number: usize,
    ) -> impl Iterator<Item = ColliderHandle> {
        let laid = self.grounds.laying.laid.get(&number).filter(|laid| laid.is_fixed);
        laid.into_iter().flat_map(|laid| laid.pieces.values().map(|it| it.0))
    }

    fn unlaid(&self, number: usize) -> Option<Laid> {
        let (mut frame, body) = (self.frame(number)?, self.records[number].handle);
        let is_fixed = self.motions[number].kind == Some(BodyKind::Fixed);
        if !is_fixed {
            frame.pose = Pose::IDENTITY;
        }
        Some(Laid { body, is_fixed, frame, hash: 0, ground: None, pieces: BTreeMap::new() })
    }

    /// Brings the laid pieces up to date with a version of the map.
    fn follow(
        &mut self,
        number: usize,
        laid: &mut Laid,
        new: &Arc<Ground>,
        watches: &[Option<Aabb>],
    ) {
        let old = laid.ground.replace(new.clone());
        if std::mem::replace(&mut laid.hash, new.hash) == new.hash {
            return;
        }
        let Some(changed) = old.map_or(Some(EVERYWHERE), |old| difference(&old, new)) else {
            return;
        };
        self.lift(number, laid, |hash, bounds| {
            let mut is_gone = meets(bounds, changed);
            if is_gone {
                new.each_within(bounds, &mut |piece| is_gone &= piece.hash != hash);
            }
            is_gone
        });
        let (frame, is_fixed) = (laid.frame, laid.is_fixed);
        let watched = watches.iter().flatten().filter(|_| is_fixed).map(|it| frame.to_map(it));
        let areas = watched.filter(|&it| meets(it, changed)).chain((!is_fixed).then_some(changed));
        self.lay(number, laid, areas);
    }

    /// Adds the missing pieces in some boxes of the map, in the order of their hashes.
    pub(super) fn lay(
        &mut self,
        number: usize,
        laid: &mut Laid,
        areas: impl Iterator<Item = [Vec2; 2]>,
    ) {
        let Some(ground) = &laid.ground else { return };
        let mut missing = BTreeMap::<u64, &Piece>::new();
        for area in areas {
            ground.each_within(area, &mut |piece| {
                if !laid.pieces.contains_key(&piece.hash) {
                    missing.insert(piece.hash, piece);
                }
            });
        }
        for (hash, piece) in missing {
            let Some(mut tile) = self.tile(number, piece, laid.frame) else { continue };
            tile.user_data |= Label::TILE;
            let mut body = laid.body;
            if laid.is_fixed {
                body = self.insert_for(number, RigidBodyBuilder::fixed());
                // A sensor would otherwise report the fixed bodies that happen to be near a watcher.
                let types = ActiveCollisionTypes::default() | ActiveCollisionTypes::KINEMATIC_FIXED;
                tile = tile.active_collision_types(types);
            } else {
                self.scratch.reshaped.push(number);
            }
            let handle = self.engine.insert_collider(tile, Some(body));
            self.scratch.placed.push(handle);
            laid.pieces.insert(hash, (handle, piece.bounds));
        }
    }

    /// Removes the pieces that pass a test of their hash and bounds.
    pub(super) fn lift(
        &mut self,
        number: usize,
        laid: &mut Laid,
        test: impl Fn(u64, [Vec2; 2]) -> bool,
    ) {
        for (_, (handle, _)) in laid.pieces.extract_if(.., |&hash, it| test(hash, it.1)) {
            // A body that is gone has taken its colliders with it.
            match self.engine.colliders.get(handle).and_then(|it| it.parent()) {
                Some(body) if laid.is_fixed => _ = self.engine.remove_body(body),
                Some(_) => {
                    self.engine.remove_collider(handle);
                    self.scratch.reshaped.push(number);
                }
                None => {}
            }
        }
    }
}

fn meets(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    (a[0].cmple(b[1]) & b[0].cmple(a[1])).all()
}

/// A box around the pieces that are in only one of two trees.
fn difference(old: &Ground, new: &Ground) -> Option<[Vec2; 2]> {
    let union = |a: [Vec2; 2], b: [Vec2; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    if old.hash == new.hash {
        None
    } else if old.branches.len() == new.branches.len() && !old.branches.is_empty() {
        old.branches.iter().zip(&new.branches).filter_map(|(a, b)| difference(a, b)).reduce(union)
    } else {
        Some(union(old.bounds, new.bounds))
    }
}
