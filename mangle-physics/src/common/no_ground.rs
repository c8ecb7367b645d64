//! Stands in for `ground/` in 3D, which has no maps.

use mangle_core::prelude::*;

use super::casts::Impact;
use super::controller::Walker;
use super::dimension::Vector;
use super::dimension::rapier::geometry::{Aabb, Collider, ColliderHandle};
use super::outlines::Outline;
use super::pieces::Sweep;
use super::simulation::Simulation;

pub(super) type Grounds = ();

#[derive(Schema)]
pub(super) struct GroundPlugin;

pub(super) fn find_maps<R: Schema>(_: &mut World<R>, _: &mut Simulation) {}

pub(super) fn map_outlines<R: Schema>(
    _: &World<R>,
    _: &mut dyn FnMut(AnyHandle, Vector) -> bool,
) -> Vec<Outline> {
    Vec::new()
}

impl Simulation {
    pub(super) fn follow_maps(&mut self) {}

    pub(super) fn watch_maps(&mut self, _: &[Walker]) {}

    pub(super) fn loose_tiles(&self, _: usize) -> Option<ColliderHandle> {
        None
    }

    pub(super) fn each_tile(&self, _: &Aabb, _: &mut dyn FnMut(&Collider)) {}

    pub(super) fn first_tile(
        &self,
        _: &Sweep,
        _: &dyn Fn(&Collider, f32) -> Option<Impact>,
    ) -> Option<Impact> {
        None
    }

    pub(super) fn trace_tiles(&self, _: Option<Aabb>, _: &mut Vec<Outline>) {}
}
