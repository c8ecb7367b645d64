//! Makes collision events from the difference between two steps' contacts.
//!
//! They go by rows and tags, and not by rapier's colliders, so they stay true when a collider is
//! rebuilt, or the whole simulation.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use mangle_core::prelude::*;

use super::collision::{Collision, Contact};
use super::dimension::Vector;
use super::dimension::rapier::dynamics::{RigidBodySet, SoftBodySet, SoftBodyTearEvent};
use super::dimension::rapier::geometry::{
    Collider, ColliderHandle, ColliderSet, CollisionEvent, ContactPair,
};
use super::dimension::rapier::pipeline::EventHandler;
use super::simulation::Simulation;
use super::sync_colliders::Label;
use crate::CollisionPhase;
use crate::row_order::RowOrder;

/// That a row, which hears of it, touches another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Touch {
    pub(super) row: AnyHandle,
    other: AnyHandle,
    tag: u32,
    other_tag: u32,
    is_overlap: bool,
}

impl Touch {
    fn key(&self, order: &RowOrder) -> impl Ord + use<> {
        let Self { row, other, tag, other_tag, is_overlap } = *self;
        (order.of_row(row), row, order.of_row(other), other, tag, other_tag, is_overlap)
    }

    fn event(self, phase: CollisionPhase, contact: Option<Contact>) -> Collision {
        let Self { other, tag, other_tag, is_overlap, .. } = self;
        Collision { phase, other, tag, other_tag, is_overlap, contact }
    }
}

#[derive(Clone, Copy)]
struct Found {
    touch: Touch,
    contact: Option<Contact>,
    /// rapier keeps contacts a little apart. Those go on with a touch, but don't begin one.
    is_firm: bool,
}

#[derive(Clone, Default)]
pub(super) struct Touches {
    /// Those of the last step, in order.
    pub(super) last: Vec<Touch>,
    next: Vec<Touch>,
    found: Vec<Found>,
}

impl Touches {
    #[cfg(feature = "scene")]
    pub(super) fn loaded(last: Vec<Touch>) -> Self {
        Self { last, ..Self::default() }
    }

    /// After a load, saved rows go on from what they had heard when saved, and transient rows from
    /// what they have heard by now.
    pub(super) fn resume(
        &mut self,
        of_transient_rows: &[Touch],
        order: &RowOrder,
        is_transient: impl Fn(AnyHandle) -> bool,
    ) {
        let dead = AnyHandle::default();
        self.last.retain(|touch| touch.row != dead && !is_transient(touch.row));
        self.last.extend(of_transient_rows);
        self.last.sort_by_key(|touch| touch.key(order));
        // Different rows may have loaded as the dead handle, and each owes an exit.
        self.last.dedup_by(|a, b| a == b && a.other != dead);
    }

    pub(super) fn find(
        &mut self,
        simulation: &Simulation,
        crossings: Crossings,
        order: &RowOrder,
        is_heard: impl Fn(AnyHandle) -> bool,
    ) {
        let found = &mut self.found;
        for number in simulation.index.of_types(order, &is_heard) {
            let start = found.len();
            let body = &simulation.engine.bodies[simulation.records[number].handle];
            let colliders = body.colliders().iter().copied().chain(simulation.loose_tiles(number));
            colliders.for_each(|collider| simulation.find_touches(collider, found));
            found[start..].sort_unstable_by_key(|it| it.touch.key(order));
        }
        let sorted = found.len();
        for (a, b) in crossings.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let both_ways = [simulation.overlap(a, b), simulation.overlap(b, a)];
            found.extend(both_ways.into_iter().filter(|it| is_heard(it.touch.row)));
        }
        for &(own, other, contact) in &simulation.scratch.met {
            let reversed = contact.map(|it| Contact { normal: -it.normal, ..it });
            let both_ways = [(own, other, contact), (other, own, reversed)]
                .map(|(a, b, contact)| Found { contact, ..simulation.overlap(a, b) });
            found.extend(both_ways.into_iter().filter(|it| is_heard(it.touch.row)));
        }
        if found.len() > sorted {
            found.sort_by_key(|it| it.touch.key(order));
        }
    }

    /// Another registry's transient rows load as the dead handle. A touch of such a row goes on with
    /// a transient row that is found in its place, so a crate doesn't land again on the new ground.
    pub(super) fn pass_on(&mut self, order: &RowOrder, is_transient: impl Fn(AnyHandle) -> bool) {
        let dead = AnyHandle::default();
        if self.last.iter().all(|touch| touch.other != dead) {
            return;
        }
        let mut known: HashSet<_> = self.last.iter().copied().collect();
        let mut successors = HashMap::<_, Vec<_>>::new();
        for &Found { touch, .. } in &self.found {
            if is_transient(touch.other) && known.insert(touch) {
                successors.entry(Touch { other: dead, ..touch }).or_default().push(touch.other);
            }
        }
        for touch in &mut self.last {
            touch.other = successors.get_mut(touch).and_then(Vec::pop).unwrap_or(touch.other);
        }
        self.last.sort_by_key(|touch| touch.key(order));
    }

    pub(super) fn report(&mut self, order: &RowOrder, mut send: impl FnMut(AnyHandle, Collision)) {
        let mut last = self.last.drain(..).peekable();
        for alike in self.found.chunk_by(|a, b| a.touch == b.touch) {
            let touch = alike[0].touch;
            while let Some(ended) =
                last.next_if(|it| *it != touch && it.key(order) < touch.key(order))
            {
                send(ended.row, ended.event(CollisionPhase::Exit, None));
            }
            let phase =
                last.next_if_eq(&touch).map_or(CollisionPhase::Enter, |_| CollisionPhase::Stay);
            if phase == CollisionPhase::Stay || alike.iter().any(|it| it.is_firm) {
                self.next.push(touch);
                send(touch.row, touch.event(phase, joined(alike)));
            }
        }
        last.for_each(|ended| send(ended.row, ended.event(CollisionPhase::Exit, None)));
        self.found.clear();
        std::mem::swap(&mut self.last, &mut self.next);
    }
}

/// The hardest of the contacts, with the impulse of them all.
fn joined(alike: &[Found]) -> Option<Contact> {
    let contacts = || alike.iter().filter_map(|it| it.contact);
    let hardest = contacts().max_by(|a, b| a.impulse.total_cmp(&b.impulse))?;
    Some(Contact { impulse: contacts().map(|it| it.impulse).sum(), ..hardest })
}

impl Simulation {
    fn touch(&self, own: &Collider, other: &Collider) -> Touch {
        let is_overlap = own.is_sensor() || other.is_sensor();
        let (own, other) = (Label::of(own), Label::of(other));
        let (row, tag, other_tag) = (self.motions[own.record].row, own.tag, other.tag);
        Touch { row, other: self.motions[other.record].row, tag, other_tag, is_overlap }
    }

    fn overlap(&self, own: ColliderHandle, other: ColliderHandle) -> Found {
        let touch = self.touch(&self.engine.colliders[own], &self.engine.colliders[other]);
        Found { touch, contact: None, is_firm: true }
    }

    fn find_touches(&self, own: ColliderHandle, found: &mut Vec<Found>) {
        let narrow_phase = &self.engine.narrow_phase;
        let overlaps = narrow_phase.intersection_pairs_with(own).filter(|pair| pair.2);
        found.extend(overlaps.map(|(a, b, _)| self.overlap(own, if a == own { b } else { a })));
        let pairs = narrow_phase.contact_pairs_with(own).filter(|it| it.has_any_active_contact());
        found.extend(pairs.filter_map(|pair| self.contact(pair, pair.collider1 == own)));
    }

    fn contact(&self, pair: &ContactPair, is_first: bool) -> Option<Found> {
        let [first, second] = [pair.collider1, pair.collider2].map(|it| &self.engine.colliders[it]);
        let (manifold, deepest) = pair.find_deepest_contact()?;
        let slack = self.engine.integration_parameters.allowed_linear_error();
        let (mut sum, mut count) = (Vector::ZERO, 0.0);
        for it in manifold.points.iter().filter(|it| it.dist <= deepest.dist + slack) {
            sum += first.position() * it.local_p1 + second.position() * it.local_p2;
            count += 2.0;
        }
        let (normal, impulse) = (manifold.data.normal, pair.total_impulse_magnitude());
        // `dist` is only brought up to date now and then.
        let apart = second.position() * deepest.local_p2 - first.position() * deepest.local_p1;
        let is_firm = impulse > 0.0 || deepest.dist <= 0.0 || {
            let is_dynamic = |it: &Collider| self.motions[Label::of(it).record].is_dynamic();
            !is_dynamic(first) && !is_dynamic(second) && apart.dot(normal) <= 0.0
        };
        let (touch, normal) = match is_first {
            true => (self.touch(first, second), -normal),
            false => (self.touch(second, first), normal),
        };
        Some(Found {
            touch,
            contact: Some(Contact { point: sum / count, normal, impulse }),
            is_firm,
        })
    }
}

/// The overlaps that began in a step. That of a fast body may be over by its end.
#[derive(Default)]
pub(super) struct Crossings(Mutex<Vec<(ColliderHandle, ColliderHandle)>>);

impl EventHandler for Crossings {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        if let CollisionEvent::Started(a, b, _) = event {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push((a, b));
        }
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
