//! Gives rapier the pieces of maps that it needs, and takes away the others.
//!
//! Whatever can touch a map *watches* a box around itself, and rapier has every piece of a fixed map
//! that meets a watched box. Each of those has a body of its own, since rapier would wake all that rests on a body
//! whenever the body got a collider. A map that moves has all its pieces, on its body.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, Piece};

use super::super::dimension::rapier::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use super::super::dimension::rapier::geometry::{
    Aabb, ActiveCollisionTypes, BoundingVolume, ColliderHandle,
};
use super::super::dimension::rapier::math::Pose;
use super::super::simulation::{Simulation, sort_once_each};
use super::super::sync_colliders::Label;
use super::tile::Frame;
use crate::BodyKind;

const EVERYWHERE: [Vec2; 2] = [Vec2::NEG_INFINITY, Vec2::INFINITY];
/// In metres: how far pieces must reach around a body at rest, and how much further it watches.
const MARGIN: f32 = 0.25;
const SPARE: f32 = 0.5;
/// In metres: the most that a body is expected to be deflected in one step.
const MOST_DEFLECTION: f32 = 10.0;

#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Laying {
    /// By the numbers of the maps' records.
    laid: BTreeMap<usize, Laid>,
    /// By the numbers of records. Empty while no fixed map collides.
    watches: Vec<Option<Aabb>>,
    /// Pieces that nothing watches are removed when more than this many are laid.
    limit: usize,
}

#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
struct Laid {
    body: RigidBodyHandle,
    is_fixed: bool,
    /// In the world for a fixed map, and on the body for any other.
    frame: Frame,
    hash: u64,
    /// The tree of that hash, which only narrows the search for changes.
    #[cfg_attr(feature = "scene", serde(skip))]
    ground: Option<Arc<Ground>>,
    /// By their hashes, each with its bounds in the map.
    pieces: BTreeMap<u64, (ColliderHandle, [Vec2; 2])>,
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

    /// Lays the pieces around the bodies, once those have their velocities for the step.
    pub(in super::super) fn watch_maps(&mut self) {
        let mut laying = take(&mut self.grounds.laying);
        if laying.laid.values().any(|laid| laid.is_fixed) {
            self.watch(&mut laying);
            self.collect(&mut laying);
        } else {
            laying.watches.clear();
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
    fn lay(&mut self, number: usize, laid: &mut Laid, areas: impl Iterator<Item = [Vec2; 2]>) {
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
    fn lift(&mut self, number: usize, laid: &mut Laid, test: impl Fn(u64, [Vec2; 2]) -> bool) {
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

    /// Moves the watch of each body that may leave it in this step.
    fn watch(&mut self, laying: &mut Laying) {
        let mut numbers = take(&mut self.scratch.stirred);
        if laying.watches.is_empty() {
            numbers.extend(0..self.records.len());
        }
        laying.watches.resize(self.records.len(), None);
        let mut moved = Vec::new();
        for number in
            numbers.iter().copied().chain(self.scratch.astir.iter().map(|&it| it as usize))
        {
            let (reach, watch) = (self.reach(number), &mut laying.watches[number]);
            let Some((needed, spare)) = reach else {
                *watch = None;
                continue;
            };
            if watch.is_none_or(|watch| !watch.contains(&needed)) {
                *watch = Some(needed.loosened(spare));
                moved.push(number);
            }
        }
        self.scratch.stirred = numbers;
        sort_once_each(&mut moved);
        for (&number, laid) in laying.laid.iter_mut().filter(|it| it.1.is_fixed) {
            let (frame, watches) = (laid.frame, moved.iter().flat_map(|&it| &laying.watches[it]));
            self.lay(number, laid, watches.map(|it| frame.to_map(it)));
        }
    }

    /// The box that a record's colliders may reach in this step, and how much more to watch.
    fn reach(&self, number: usize) -> Option<(Aabb, f32)> {
        let (engine, settings) = (&self.engine, &self.engine.integration_parameters);
        let body = engine.bodies.get(self.records[number].handle)?;
        let colliders = body.colliders().iter().map(|&it| &engine.colliders[it]);
        let boxes = colliders.filter(|it| !body.is_fixed() || it.is_sensor()).filter_map(|it| {
            Some(it.shape().compute_aabb(&(body.position() * it.position_wrt_parent()?)))
        });
        let now = boxes.reduce(|a, b| a.merged(&b))?;
        let (seconds, metre) = (settings.dt, settings.length_unit);
        let travel = match body.is_dynamic() {
            true => {
                let pull = engine.gravity * body.gravity_scale() + body.user_force() / body.mass();
                (body.linvel() + pull * seconds) * seconds
            }
            false => body.next_position().translation - body.translation(),
        };
        // A bounce turns the travel in any direction, and a hit passes on up to twice as much.
        let deflection = (2.0 * travel.length()).min(MOST_DEFLECTION * metre);
        let swing = (body.angvel().abs() * seconds).min(1.0) * now.extents().length();
        let swept = now.merged(&Aabb::new(now.mins + travel, now.maxs + travel));
        let needed = swept.loosened(MARGIN * metre + deflection + swing);
        (needed.extents().is_finite()).then_some((needed, SPARE * metre + deflection))
    }

    /// Removes the pieces that nothing watches, once enough have piled up.
    fn collect(&mut self, laying: &mut Laying) {
        let count = |laying: &Laying| laying.laid.values().map(|it| it.pieces.len()).sum::<usize>();
        if count(laying) <= laying.limit {
            return;
        }
        for (watch, record) in laying.watches.iter_mut().zip(&self.records) {
            watch.take_if(|_| !record.is_in_engine());
        }
        for (&number, laid) in laying.laid.iter_mut().filter(|it| it.1.is_fixed) {
            let mut watched = BTreeSet::new();
            for (ground, watch) in laid.ground.iter().cycle().zip(laying.watches.iter().flatten()) {
                ground.each_within(laid.frame.to_map(watch), &mut |it| _ = watched.insert(it.hash));
            }
            self.lift(number, laid, |hash, _| !watched.contains(&hash));
        }
        laying.limit = 2 * count(laying) + 32;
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
