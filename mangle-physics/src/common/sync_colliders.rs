//! Tells rapier what has changed in a row's colliders.

use std::collections::{HashMap, HashSet};

use super::collider::Collider;
use super::dimension::rapier::dynamics::CoefficientCombineRule;
use super::dimension::rapier::geometry::{
    self, ActiveCollisionTypes, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, SharedShape,
};
use super::dimension::rapier::pipeline::{ActiveEvents, ActiveHooks};
use super::dimension::{self, Affine, DIMENSIONS, Vector};
use super::hooks::ONE_WAY_HOOKS;
use super::parts::Within;
use super::place::{Place, is_collapsed, is_near};
use super::record::Motion;
use super::simulation::{Simulation, sort_once_each};
use crate::BodyKind;
use crate::check;
use crate::error::Cause;
use crate::words::Words;

/// A collider as the last step read it.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Attached {
    pub(super) collider: Collider,
    /// Invalid while the collider is left out for lack of a shape.
    handle: ColliderHandle,
    /// Where its transform is on the body.
    at: Affine,
    /// What its shape was built at.
    scale: Vector,
}

impl Attached {
    fn is_in_engine(&self) -> bool {
        self.handle != ColliderHandle::invalid()
    }

    fn is_equal(&self, collider: &Collider) -> bool {
        collider.is_same(&self.collider) || *collider == self.collider
    }
}

/// What is to be done for a collider that is new or has changed.
enum Plan {
    /// Only its place differs from that of the one before.
    Move(Place),
    Build(Place, SharedShape),
    LeaveOut(Cause),
}

/// What rapier's collider carries for us.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) record: usize,
    pub(super) tag: u32,
    /// rapier's own flag is also set on those that have no body.
    pub(super) is_sensor: bool,
    pub(super) is_one_way: bool,
    pub(super) is_character: bool,
}

impl Label {
    /// Marks rapier's copy of a map's piece. Queries find the piece in the map instead.
    pub(super) const TILE: u128 = 1 << 127;

    pub(super) fn is_tile(collider: &geometry::Collider) -> bool {
        collider.user_data & Self::TILE != 0
    }

    pub(super) fn of(collider: &geometry::Collider) -> Self {
        let bits = collider.user_data;
        let [is_sensor, is_one_way, is_character] = [64, 65, 66].map(|bit| bits >> bit & 1 != 0);
        Self {
            record: bits as u32 as usize,
            tag: (bits >> 32) as u32,
            is_sensor,
            is_one_way,
            is_character,
        }
    }

    fn bits(self) -> u128 {
        let switches = u128::from(self.is_sensor)
            | u128::from(self.is_one_way) << 1
            | u128::from(self.is_character) << 2;
        self.record as u128 | u128::from(self.tag) << 32 | switches << 64
    }
}

impl Collider {
    /// Checks it, and says where its shape is if its transform is at `at`. Gives `None` if it is
    /// scaled to nothing.
    pub(super) fn place_within(&self, at: Affine) -> Result<Option<Place>, Cause> {
        self.check()?;
        let rotation = dimension::checked_rotation("collider's rotation", self.rotation)?;
        let own = Place { position: self.offset, rotation, scale: Vector::ONE };
        let names = ["collider's position", "collider's rotation", "collider's scale"];
        let map = at * own.map();
        if is_collapsed(map) {
            return Ok(None);
        }
        let place = Place::from_map(map).checked(names)?;
        check::offset(names[0], place.position).map(|_| Some(place))
    }
}

impl Simulation {
    pub(super) fn read_collider(
        &mut self,
        number: usize,
        collider: Option<&Collider>,
        is_rescaled: bool,
    ) -> Result<(), Cause> {
        let record = &mut self.records[number];
        let is_same = match (collider, &record.collider) {
            (Some(collider), Some(old)) => collider.is_same(&old.collider),
            (collider, old) => collider.is_none() && old.is_none(),
        };
        if is_same && !is_rescaled {
            return Ok(());
        }
        let (old, at) = (record.collider.take(), Affine::from_scale(record.scale));
        let wanted = collider.map(|collider| (collider, at));
        let new = self.refit(number, Vec::from_iter(old), wanted.as_slice(), false)?;
        self.records[number].collider = new.into_iter().next();
        Ok(())
    }

    /// Takes in all the colliders of a row's lists and parts.
    pub(super) fn read_parts<'a>(
        &mut self,
        number: usize,
        parts: impl Iterator<Item = (&'a Collider, Within)> + Clone,
    ) {
        if self.motions[number].is_gone {
            return;
        }
        let record = &mut self.records[number];
        let (bodies, body, scale) = (&self.engine.bodies, record.handle, record.scale);
        let parts = parts.map(|(collider, within)| {
            (collider, within.on_body(scale, || *bodies[body].rotation()))
        });
        record.parts_seen = parts.clone().count() as u32;
        self.with_parts.push(number);
        let is_same = |((collider, at), old): ((&Collider, Affine), &Attached)| {
            old.at == at && collider.is_same(&old.collider)
        };
        if record.parts_seen as usize == record.parts.len()
            && parts.clone().zip(&record.parts).all(is_same)
        {
            return;
        }
        let (wanted, old) = (Vec::from_iter(parts), std::mem::take(&mut record.parts));
        match self.refit(number, old, &wanted, true) {
            Ok(new) => self.records[number].parts = new,
            Err(cause) => self.reject(number, cause),
        }
    }

    /// Frees the colliders of a row's lists and parts.
    pub(super) fn drop_parts(&mut self, number: usize) {
        let old = std::mem::take(&mut self.records[number].parts);
        self.detach(number, old.iter());
    }

    /// Replaces the `old` colliders with the `wanted` ones, each with its place on the body, and
    /// keeps as much as still fits. After an error the caller must reject the row.
    fn refit(
        &mut self,
        number: usize,
        old: Vec<Attached>,
        wanted: &[(&Collider, Affine)],
        are_parts: bool,
    ) -> Result<Vec<Attached>, Cause> {
        let mut old: Vec<_> = old.into_iter().map(Some).collect();
        let unchanged = take_unchanged(&mut old, wanted);
        let (mut new, mut inserted) = (Vec::with_capacity(wanted.len()), Vec::new());
        for (index, (&(collider, at), unchanged)) in wanted.iter().zip(unchanged).enumerate() {
            let (mut handle, mut scale) = (ColliderHandle::invalid(), Vector::ONE);
            let before = old.get(index).and_then(Option::as_ref);
            match unchanged {
                Some(unchanged) => (handle, scale) = (unchanged.handle, unchanged.scale),
                None => match self.plan(before, collider, at)? {
                    Plan::Move(place) => {
                        let before = old[index].take().expect("it is what moves");
                        (handle, scale) = (before.handle, before.scale);
                        self.engine.colliders[handle].set_position_wrt_parent(place.pose());
                        self.scratch.placed.push(handle);
                        self.scratch.reshaped.push(number);
                    }
                    Plan::Build(place, shape) => {
                        scale = place.scale;
                        let built = self.build(number, collider, shape).position(place.pose());
                        inserted.push((index, built));
                    }
                    Plan::LeaveOut(cause) if before.is_none_or(Attached::is_in_engine) => {
                        let which = match are_parts {
                            true => format!("collider {index} of its lists and parts"),
                            false => "the collider".to_owned(),
                        };
                        let warning = format!("{cause}, so {which} is left out");
                        self.warn(self.motions[number].row, warning);
                    }
                    Plan::LeaveOut(_) => {}
                },
            }
            new.push(Attached { collider: collider.clone(), handle, at, scale });
        }
        self.detach(number, old.iter().flatten());
        for (index, built) in inserted {
            let body = self.records[number].handle;
            new[index].handle = self.engine.insert_collider(built, Some(body));
            self.scratch.placed.push(new[index].handle);
            self.scratch.reshaped.push(number);
        }
        Ok(new)
    }

    fn plan(
        &self,
        before: Option<&Attached>,
        collider: &Collider,
        at: Affine,
    ) -> Result<Plan, Cause> {
        let Some(place) = collider.place_within(at)? else {
            return Ok(Plan::LeaveOut(Cause::ZeroScale));
        };
        Ok(match before.filter(|it| it.is_in_engine() && is_near(it.scale, place.scale)) {
            Some(before) if before.is_equal(collider) => Plan::Move(place),
            Some(before) if before.collider.shape == collider.shape => {
                let shape = self.engine.colliders[before.handle].shared_shape().clone();
                // The shape keeps its old scale, so that small changes can't add up unnoticed.
                Plan::Build(Place { scale: before.scale, ..place }, shape)
            }
            _ => match collider.shape.build(place.scale) {
                Ok(shape) => Plan::Build(place, shape),
                Err(cause) => Plan::LeaveOut(cause),
            },
        })
    }

    fn detach<'a>(&mut self, number: usize, old: impl Iterator<Item = &'a Attached>) {
        let mut doomed: HashSet<_> =
            old.filter(|it| it.is_in_engine()).map(|it| it.handle).collect();
        self.scratch.reshaped.extend((!doomed.is_empty()).then_some(number));
        // rapier searches the body's list from the front, and moves the last collider into the gap.
        // In this order, emptying the list is linear.
        let (body, mut index) = (self.records[number].handle, 0);
        while !doomed.is_empty() {
            let handle = self.engine.bodies[body].colliders()[index];
            if doomed.remove(&handle) {
                self.engine.remove_collider(handle);
            } else {
                index += 1;
            }
        }
    }

    pub(super) fn build(
        &self,
        record: usize,
        collider: &Collider,
        shape: SharedShape,
    ) -> ColliderBuilder {
        let Motion { kind, is_character, .. } = self.motions[record];
        let [layers, mask] = [collider.layers, collider.mask].map(Group::from_bits_retain);
        let Collider { tag, sensor: is_sensor, one_way: is_one_way, .. } = *collider;
        let builder = ColliderBuilder::new(shape)
            .user_data(Label { record, tag, is_sensor, is_one_way, is_character }.bits())
            .collision_groups(InteractionGroups::new(layers, mask, InteractionTestMode::And));
        if collider.sensor || kind.is_none() {
            return builder
                .sensor(true)
                .density(0.0)
                .active_collision_types(ActiveCollisionTypes::all())
                .active_events(ActiveEvents::COLLISION_EVENTS);
        }
        let metre = self.engine.integration_parameters.length_unit;
        let builder = match collider.mass {
            Some(mass) => builder.mass(mass),
            None => builder.density(collider.density / metre.powi(DIMENSIONS)),
        };
        let mut hooks = if is_one_way { ONE_WAY_HOOKS } else { ActiveHooks::empty() };
        if is_character {
            hooks |= ActiveHooks::FILTER_CONTACT_PAIRS;
        }
        builder
            .active_hooks(hooks)
            .friction(collider.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(collider.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .active_collision_types(match kind {
                Some(BodyKind::Kinematic) => ActiveCollisionTypes::all(),
                _ => ActiveCollisionTypes::default(),
            })
    }

    /// Works out the mass of each dynamic body whose colliders have changed.
    pub(super) fn weigh(&mut self) {
        let mut reshaped = std::mem::take(&mut self.scratch.reshaped);
        sort_once_each(&mut reshaped);
        self.scratch.stirred.extend(&reshaped);
        for number in reshaped.drain(..) {
            let (motion, engine) = (&mut self.motions[number], &mut *self.engine);
            if !motion.is_dynamic() {
                continue;
            }
            let body = &mut engine.bodies[self.records[number].handle];
            let has_weight = body.colliders().iter().any(|&it| engine.colliders[it].mass() > 0.0);
            // rapier never moves a body that has no mass.
            if !has_weight || body.mass_properties().additional_local_mprops.is_some() {
                let mass = f32::from(!has_weight);
                let inertia = 0.1 * mass * engine.integration_parameters.length_unit.powi(2);
                body.set_additional_mass_properties(dimension::point_mass(mass, inertia), true);
            }
            // rapier limits spin for the sake of corners, which a wheel doesn't have.
            let is_round = |&collider: &ColliderHandle| {
                let shape = engine.colliders[collider].shape();
                either!(
                    shape.as_ball().is_some(),
                    shape.as_ball().is_some() || shape.as_cylinder().is_some()
                )
            };
            if body.colliders().iter().all(is_round) {
                body.set_allow_fast_rotation(true);
            }
            body.recompute_mass_properties_from_colliders(&engine.colliders);
            body.wake_up(true);
            motion.mass = body.mass();
        }
        self.scratch.reshaped = reshaped;
    }
}

/// For each wanted collider, takes out an old one that is the same, if there is one: at its own
/// index, or else at its offset. So taking one tile out of a long list rebuilds no other.
fn take_unchanged(
    old: &mut [Option<Attached>],
    wanted: &[(&Collider, Affine)],
) -> Vec<Option<Attached>> {
    let take = |old: &mut Option<Attached>, &(collider, at): &(&Collider, Affine)| {
        old.take_if(|old| old.at == at && old.is_equal(collider))
    };
    let mut found: Vec<_> = old.iter_mut().zip(wanted).map(|(old, new)| take(old, new)).collect();
    found.resize_with(wanted.len(), || None);
    if old.iter().flatten().nth(1).is_some() {
        let key =
            |collider: &Collider, at| (collider.offset.words(), dimension::origin(at).words());
        let left = old.iter().enumerate().filter_map(|(index, old)| Some((old.as_ref()?, index)));
        let left: HashMap<_, _> =
            left.map(|(old, index)| (key(&old.collider, old.at), index)).collect();
        for (found, new) in found.iter_mut().zip(wanted).filter(|(found, _)| found.is_none()) {
            *found = left.get(&key(new.0, new.1)).and_then(|&index| take(&mut old[index], new));
        }
    }
    found
}
