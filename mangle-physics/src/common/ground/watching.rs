//! Keeps a box around each thing that can touch a fixed map, and lays the pieces in that box.

use std::collections::BTreeSet;
use std::mem::take;

use mangle_core::prelude::*;

use super::super::controller::Walker;
use super::super::dimension::rapier::geometry::{Aabb, BoundingVolume};
use super::super::simulation::{Simulation, sort_once_each};
use super::laying::Laying;

/// In metres: how far pieces must reach around a body at rest, and how much further it watches.
const MARGIN: f32 = 0.25;
const SPARE: f32 = 0.5;
/// In metres: the most that a body is expected to be deflected in one step.
const MOST_DEFLECTION: f32 = 10.0;

impl Simulation {
    /// Runs once bodies and characters have their velocities for the step.
    pub(in super::super) fn watch_maps(&mut self, walkers: &[Walker]) {
        let mut laying = take(&mut self.grounds.laying);
        if laying.laid.values().any(|laid| laid.is_fixed) {
            self.watch(&mut laying, walkers);
            self.collect(&mut laying);
        } else {
            laying.watches.clear();
        }
        self.grounds.laying = laying;
    }

    /// Moves each watch that may be left in this step.
    fn watch(&mut self, laying: &mut Laying, walkers: &[Walker]) {
        let is_first = laying.watches.is_empty();
        laying.watches.resize(self.records.len(), None);
        let (scratch, settings) = (&self.scratch, &self.engine.integration_parameters);
        let numbers = (0..if is_first { self.records.len() } else { 0 })
            .chain(scratch.stirred.iter().copied())
            .chain(scratch.astir.iter().map(|&it| it as usize));
        let bodies = numbers.filter(|&it| !self.motions[it].is_character);
        let bodies = bodies.map(|number| (number, self.reach_of_body(number)));
        let characters = walkers.iter().map(|it| it.reach(self.engine.gravity, settings.dt));
        let characters = characters.map(|(it, way)| (it, self.reach_of_character(it, way)));

        let mut moved = Vec::new();
        for (number, reach) in bodies.chain(characters) {
            let watch = &mut laying.watches[number];
            let Some((reach, stride)) = reach.filter(|it| it.0.extents().is_finite()) else {
                *watch = None;
                continue;
            };
            let needed = reach.loosened(MARGIN * settings.length_unit);
            if watch.is_none_or(|watch| !watch.contains(&needed)) {
                *watch = Some(needed.loosened(SPARE * settings.length_unit + stride));
                moved.push(number);
            }
        }
        sort_once_each(&mut moved);
        for (&number, laid) in laying.laid.iter_mut().filter(|it| it.1.is_fixed) {
            let (frame, watches) = (laid.frame, moved.iter().flat_map(|&it| &laying.watches[it]));
            self.lay(number, laid, watches.map(|it| frame.to_map(it)));
        }
    }

    /// The box around those of a record's colliders that can touch a fixed map.
    fn bounds_of(&self, number: usize) -> Option<Aabb> {
        let body = self.engine.bodies.get(self.records[number].handle)?;
        let colliders = body.colliders().iter().map(|&it| &self.engine.colliders[it]);
        let boxes = colliders.filter(|it| !body.is_fixed() || it.is_sensor()).filter_map(|it| {
            Some(it.shape().compute_aabb(&(body.position() * it.position_wrt_parent()?)))
        });
        boxes.reduce(|a, b| a.merged(&b))
    }

    /// The box that a body may reach in this step, and about how far it goes.
    fn reach_of_body(&self, number: usize) -> Option<(Aabb, f32)> {
        let (now, engine) = (self.bounds_of(number)?, &self.engine);
        let (body, settings) =
            (&engine.bodies[self.records[number].handle], &engine.integration_parameters);
        let travel = match body.is_dynamic() {
            true => {
                let push = body.user_force() / body.mass().max(f32::MIN_POSITIVE);
                let pull = engine.gravity * body.gravity_scale() + push;
                (body.linvel() + pull * settings.dt) * settings.dt
            }
            false => body.next_position().translation - body.translation(),
        };
        // A bounce turns the travel in any direction, and a hit passes on up to twice as much.
        let deflection = (2.0 * travel.length()).min(MOST_DEFLECTION * settings.length_unit);
        let swing = (body.angvel().abs() * settings.dt).min(1.0) * now.extents().length();
        let swept = now.merged(&Aabb::new(now.mins + travel, now.maxs + travel));
        (deflection + swing).is_finite().then(|| (swept.loosened(deflection + swing), deflection))
    }

    /// The same for a character that goes a way in any direction.
    fn reach_of_character(&self, number: usize, way: f32) -> Option<(Aabb, f32)> {
        /// As many as the controller passes through.
        const MOST_LAYERS: usize = 16;
        let now = self.bounds_of(number)?;
        // One that was put inside the ground goes out, and no further than the top is.
        let mut depth = 0.0_f32;
        for _ in 0..if self.records[number].put_by > 0.0 { MOST_LAYERS } else { 0 } {
            let (lift, before) = (Vec2::Y * (depth + 0.01 * now.extents().y), depth);
            self.each_tile(&Aabb::new(now.mins + lift, now.maxs + lift), &mut |tile| {
                if !tile.is_sensor() {
                    depth = depth.max(tile.compute_aabb().maxs.y - now.mins.y);
                }
            });
            if depth == before {
                break;
            }
        }
        Some((now.loosened(way + depth + now.extents().max_element()), way))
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
