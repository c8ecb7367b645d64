//! Finds the boxes and hulls that adjoin, among the colliders that stand still. Only those can have
//! seams, so only those pay for rapier's hooks.

use std::sync::Arc;

use super::dimension::rapier::geometry::{Aabb, BoundingVolume, Bvh, Collider, ColliderHandle};
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::parry::partitioning::BvhBuildStrategy;
use super::dimension::rapier::pipeline::ActiveHooks;
use super::dimension::{DIMENSIONS, each_face};
use super::seams::tolerance;
use super::simulation::Simulation;

/// For the index of each collider: its handle, and the colliders that reach one of its edges. Some
/// of those may since have moved or gone. Snapshots share the lists.
#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Neighbours(Arc<Vec<(ColliderHandle, Vec<ColliderHandle>)>>);

fn index(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

impl Neighbours {
    pub(super) fn of(&self, handle: ColliderHandle) -> &[ColliderHandle] {
        self.0.get(index(handle)).filter(|it| it.0 == handle).map_or(&[], |it| &it.1)
    }

    fn of_mut(&mut self, handle: ColliderHandle) -> &mut Vec<ColliderHandle> {
        let all = Arc::make_mut(&mut self.0);
        if all.len() <= index(handle) {
            all.resize(index(handle) + 1, (ColliderHandle::invalid(), Vec::new()));
        }
        let (owner, list) = &mut all[index(handle)];
        if std::mem::replace(owner, handle) != handle {
            list.clear();
        }
        list
    }
}

/// A collider that can have seams, where the coming step will find it.
#[derive(Clone, Copy)]
struct Block<'a> {
    handle: ColliderHandle,
    collider: &'a Collider,
    pose: Pose,
}

impl Simulation {
    /// Runs before a step, for the colliders that were added or moved since the last.
    pub(super) fn find_neighbours(&mut self) {
        let mut placed = std::mem::take(&mut self.scratch.placed);
        let blocks: Vec<_> = placed.drain(..).filter_map(|it| self.block(it)).collect();
        let bounds: Vec<_> = blocks.iter().map(|it| self.loose_bounds(it, &it.pose)).collect();
        // rapier's own tree doesn't have these yet, or has them where they were.
        let tree = (blocks.len() > 1).then(|| Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds));
        let mut links = Vec::new();
        for (block, bounds) in blocks.iter().zip(&bounds) {
            let query = self.engine.query_pipeline();
            let old = query.intersect_aabb_conservative(*bounds).filter_map(|it| self.block(it.0));
            let new = tree.iter().flat_map(|tree| tree.intersect_aabb(bounds));
            for other in old.chain(new.map(|index| blocks[index as usize])) {
                for (own, other) in [(block, &other), (&other, block)] {
                    if own.handle != other.handle
                        && !self.neighbours.of(own.handle).contains(&other.handle)
                        && self.reaches_edge(own, other)
                    {
                        links.push([own.handle, other.handle]);
                    }
                }
            }
        }
        links.sort_unstable_by_key(|link| link.map(index));
        links.dedup();
        for links in links.chunk_by(|a, b| a[0] == b[0]) {
            let (own, colliders) = (links[0][0], &mut self.engine.colliders);
            let list = self.neighbours.of_mut(own);
            list.retain(|&it| colliders.contains(it));
            list.extend(links.iter().map(|link| link[1]));
            let hooks = ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS;
            if !colliders[own].active_hooks().contains(hooks) {
                colliders[own].set_active_hooks(hooks);
            }
        }
        self.scratch.placed = placed;
    }

    fn block(&self, handle: ColliderHandle) -> Option<Block<'_>> {
        let collider = self.engine.colliders.get(handle).filter(|it| !it.is_sensor())?;
        let body = Some(&self.engine.bodies[collider.parent()?]).filter(|it| !it.is_dynamic())?;
        let pose = body.position() * collider.position_wrt_parent()?;
        let mut has_faces = false;
        each_face(collider.shape(), &mut |_, _| has_faces = true);
        has_faces.then_some(Block { handle, collider, pose })
    }

    fn loose_bounds(&self, block: &Block<'_>, pose: &Pose) -> Aabb {
        let slack = tolerance(&self.engine.integration_parameters, block.pose.translation);
        block.collider.shape().compute_aabb(pose).loosened(2.0 * slack)
    }

    /// A floor needn't know of the many things that only stand in the middle of it.
    fn reaches_edge(&self, own: &Block<'_>, other: &Block<'_>) -> bool {
        let inner = own.collider.shape().compute_local_aabb();
        let outer = self.loose_bounds(other, &own.pose.inv_mul(&other.pose));
        let sides = outer.mins.cmple(inner.mins) | outer.maxs.cmpge(inner.maxs);
        let count = (0..DIMENSIONS as usize).filter(|&axis| sides.test(axis)).count();
        inner.intersects(&outer) && (count >= 2 || own.collider.shape().as_cuboid().is_none())
    }
}
