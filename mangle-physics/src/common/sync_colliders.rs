//! Tells rapier what has changed in a row's colliders.

use super::collider::{Collider, ColliderPrint};
use super::dimension::rapier::dynamics::CoefficientCombineRule;
use super::dimension::rapier::geometry::{
    self, ActiveCollisionTypes, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, SharedShape,
};
use super::dimension::rapier::pipeline::ActiveEvents;
use super::dimension::{self, Affine, DIMENSIONS, Vector};
use super::parts::Within;
use super::place::{Place, is_near};
use super::simulation::Simulation;
use crate::BodyKind;
use crate::check::{self, Cause};

/// A collider that rapier has.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Attached {
    pub(super) collider: Collider,
    handle: ColliderHandle,
    /// Where its transform is on the body.
    at: Affine,
    /// What its shape was built at.
    scale: Vector,
}

/// What rapier's collider carries for us.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) record: usize,
    pub(super) tag: u32,
    /// rapier's own flag is also set on those that have no body.
    pub(super) is_sensor: bool,
}

impl Label {
    pub(super) fn of(collider: &geometry::Collider) -> Self {
        let bits = collider.user_data;
        Self { record: bits as u32 as usize, tag: (bits >> 32) as u32, is_sensor: bits >> 64 != 0 }
    }

    fn bits(self) -> u128 {
        self.record as u128 | u128::from(self.tag) << 32 | u128::from(self.is_sensor) << 64
    }
}

impl Collider {
    /// Checks it, and says where its shape is if its transform is at `at`.
    pub(super) fn place_within(&self, at: Affine) -> Result<Place, Cause> {
        self.check()?;
        let rotation = dimension::checked_rotation("collider's rotation", self.rotation)?;
        let own = Place { position: self.offset, rotation, scale: Vector::ONE };
        let names = ["collider's position", "collider's rotation", "collider's scale"];
        let place = Place::from_map(at * own.map()).checked(names)?;
        check::offset(names[0], place.position).map(|_| place)
    }
}

impl Simulation {
    pub(super) fn read_collider(
        &mut self,
        number: usize,
        collider: Option<&Collider>,
        is_rescaled: bool,
    ) -> Result<(), Cause> {
        let print = collider.map_or(ColliderPrint::NONE, Collider::print);
        let is_same =
            std::mem::replace(&mut self.prints[number].collider, print).unlike(&print) == 0;
        if is_same && !is_rescaled {
            return Ok(());
        }
        let record = &mut self.records[number];
        let (old, at) = (record.collider.take(), Affine::from_scale(record.scale));
        match (collider, old) {
            (Some(collider), old) => {
                self.records[number].collider = Some(self.attach(number, old, collider, at)?);
            }
            (None, Some(old)) => self.detach(number, &old),
            (None, None) => {}
        }
        Ok(())
    }

    /// Takes in the next collider of a row's parts and lists.
    pub(super) fn read_part(&mut self, number: usize, collider: &Collider, within: Within) {
        let record = &mut self.records[number];
        if self.motions[number].is_gone {
            return;
        }
        let at = within.on_body(record.scale, || *self.engine.bodies[record.handle].rotation());
        let place = record.parts_seen as usize;
        record.parts_seen += 1;
        self.has_parts = true;
        let old = record.parts.get(place);
        if old.is_some_and(|old| old.at == at && collider.is_same(&old.collider)) {
            return;
        }
        let old = old.cloned();
        let attached = self.attach(number, old, collider, at);
        let parts = &mut self.records[number].parts;
        match attached {
            Ok(attached) if place < parts.len() => parts[place] = attached,
            Ok(attached) => parts.push(attached),
            Err(cause) => self.reject(number, cause),
        }
    }

    pub(super) fn drop_unseen_parts(&mut self, number: usize) {
        let record = &mut self.records[number];
        let seen = std::mem::take(&mut record.parts_seen) as usize;
        self.has_parts |= seen > 0;
        for old in record.parts.split_off(seen) {
            self.detach(number, &old);
        }
    }

    /// Keeps as much of the `old` one as still fits.
    fn attach(
        &mut self,
        number: usize,
        old: Option<Attached>,
        collider: &Collider,
        at: Affine,
    ) -> Result<Attached, Cause> {
        let is_equal =
            |old: &Attached| collider.is_same(&old.collider) || *collider == old.collider;
        if let Some(old) = &old
            && old.at == at
            && is_equal(old)
        {
            return Ok(Attached { collider: collider.clone(), ..*old });
        }
        let mut place = collider.place_within(at)?;

        let fitting = old.as_ref().filter(|old| is_near(old.scale, place.scale));
        let handle = match fitting {
            Some(old) if is_equal(old) => {
                self.engine.colliders[old.handle].set_position_wrt_parent(place.pose());
                old.handle
            }
            _ => {
                let shape = match fitting.filter(|old| old.collider.shape == collider.shape) {
                    Some(old) => self.engine.colliders[old.handle].shared_shape().clone(),
                    None => collider.shape.build(place.scale)?,
                };
                old.iter().for_each(|old| self.detach(number, old));
                let built = self.build(number, collider, shape).position(place.pose());
                self.engine.insert_collider(built, Some(self.records[number].handle))
            }
        };
        // So that small changes can't add up unnoticed.
        if let Some(old) = fitting.filter(|old| old.collider.shape == collider.shape) {
            place.scale = old.scale;
        }
        self.scratch.reshaped.push(number);
        Ok(Attached { collider: collider.clone(), handle, at, scale: place.scale })
    }

    fn detach(&mut self, number: usize, old: &Attached) {
        self.engine.remove_collider(old.handle);
        self.scratch.reshaped.push(number);
    }

    fn build(&self, record: usize, collider: &Collider, shape: SharedShape) -> ColliderBuilder {
        let kind = self.motions[record].kind;
        let [layers, mask] = [collider.layers, collider.mask].map(Group::from_bits_retain);
        let builder = ColliderBuilder::new(shape)
            .user_data(Label { record, tag: collider.tag, is_sensor: collider.sensor }.bits())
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
        builder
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
        reshaped.sort_unstable();
        reshaped.dedup();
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
            body.recompute_mass_properties_from_colliders(&engine.colliders);
            body.wake_up(true);
            motion.mass = body.mass();
        }
        self.scratch.reshaped = reshaped;
    }
}
