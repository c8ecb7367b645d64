//! How a map's shapes reach physics. Neither crate knows the other, and a game has no need of this.
//!
//! Physics lists the extra data [`GroundLink`]. The renderer puts its functions there once it sees a
//! map, so their code is only in a game that has both.

use std::sync::Arc;

use mangle_core::prelude::*;

use crate::Transform2dPlugin;

/// What a [`Piece`] is made of. The fields are those of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "a collider documents them")]
pub struct Surface {
    pub friction: f32,
    pub restitution: f32,
    pub sensor: bool,
    pub one_way: bool,
    pub layers: u32,
    pub mask: u32,
    pub tag: u32,
}

impl Surface {
    /// Its bits, for sorting and hashing.
    pub fn words(&self) -> [u32; 6] {
        let Self { friction, restitution, sensor, one_way, layers, mask, tag } = *self;
        let switches = u32::from(sensor) | u32::from(one_way) << 1;
        [friction.to_bits(), restitution.to_bits(), switches, layers, mask, tag]
    }
}

/// A convex polygon or a segment, in the map's space.
#[derive(Debug)]
pub struct Piece {
    /// Anticlockwise.
    pub points: Box<[Vec2]>,
    /// Its material.
    pub surface: Surface,
    /// The least and the greatest corner of the box around it.
    pub bounds: [Vec2; 2],
    /// Equal pieces have equal hashes, on every platform.
    pub hash: u64,
}

impl Piece {
    /// A piece with at least two points.
    pub fn new(points: Box<[Vec2]>, surface: Surface) -> Self {
        let words = points.iter().flat_map(|point| point.to_array().map(f32::to_bits));
        let hash = hash_of(words.chain(surface.words()).map(u64::from));
        Self { bounds: around(points.iter().map(|&point| [point; 2])), points, surface, hash }
    }
}

/// A tree of pieces. Versions of a map share the branches that they have in common.
#[derive(Debug)]
pub struct Ground {
    /// The pieces at this node.
    pub pieces: Vec<Piece>,
    /// The nodes below.
    pub branches: Vec<Arc<Ground>>,
    /// The box around all its pieces.
    pub bounds: [Vec2; 2],
    /// A hash of all its pieces.
    pub hash: u64,
}

impl Ground {
    /// A node with these pieces, unless there are none.
    pub fn leaf(pieces: Vec<Piece>) -> Option<Arc<Self>> {
        let bounds = around(pieces.iter().map(|it| it.bounds));
        let hash = hash_of(pieces.iter().map(|it| it.hash));
        (!pieces.is_empty()).then(|| Arc::new(Self { pieces, branches: Vec::new(), bounds, hash }))
    }

    /// A tree over some nodes, unless there are none. Neighbours in the list share a branch.
    pub fn join(nodes: &[Arc<Self>]) -> Option<Arc<Self>> {
        const WIDTH: usize = 8;
        if nodes.len() <= 1 {
            return nodes.first().cloned();
        }
        let branches: Vec<_> =
            nodes.chunks(nodes.len().div_ceil(WIDTH)).filter_map(Self::join).collect();
        let bounds = around(branches.iter().map(|it| it.bounds));
        let hash = hash_of(branches.iter().map(|it| it.hash));
        Some(Arc::new(Self { pieces: Vec::new(), branches, bounds, hash }))
    }

    /// Visits the pieces whose bounds meet a box.
    pub fn each_within<'a>(&'a self, [min, max]: [Vec2; 2], visit: &mut dyn FnMut(&'a Piece)) {
        let meets = |bounds: [Vec2; 2]| (bounds[0].cmple(max) & min.cmple(bounds[1])).all();
        if meets(self.bounds) {
            self.pieces.iter().filter(|it| meets(it.bounds)).for_each(&mut *visit);
            self.branches.iter().for_each(|it| it.each_within([min, max], visit));
        }
    }
}

fn around(boxes: impl Iterator<Item = [Vec2; 2]>) -> [Vec2; 2] {
    boxes.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

fn hash_of(words: impl Iterator<Item = u64>) -> u64 {
    // Each round is the finaliser of SplitMix64.
    words.fold(0, |hash, word| {
        let hash = hash.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
        let hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        hash ^ hash >> 31
    })
}

/// The world, seen through a plugin that the renderer and physics both list.
pub type SharedWorld<'a> = World<'a, Transform2dPlugin>;

/// The renderer's functions.
#[derive(Clone, Copy)]
pub struct GroundSource {
    /// The rows whose maps may collide, each with whether the game has asked for that.
    pub rows: fn(&SharedWorld<'_>) -> Vec<(AnyHandle, bool)>,
    /// Waits for a row's map, if that is still loading.
    pub wait: fn(SharedWorld<'_>, AnyHandle),
    /// The shapes of a row's map as it is now.
    pub ground: fn(&SharedWorld<'_>, AnyHandle) -> Option<Arc<Ground>>,
}

/// Extra data of the physics plugin. It has a source once the game has had a map.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct GroundLink(pub Option<GroundSource>);

/// Posted when a load brings a registry its first map, since physics may have heard `Restored` first.
#[derive(Clone, Copy, Debug)]
pub struct GroundConnected;
