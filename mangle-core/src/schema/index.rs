//! Finds the shapes that have a field, or that own a shape, without visiting every shape.
//!
//! A plan then costs the compiler as much as its matches, however many types the game has.

use crate::model::shape::{Edge, Field};
use crate::model::type_info::{Key, MASK_BITS, NO_KEY};

/// How many shapes one [`Block`] covers.
pub(crate) const BLOCK_LEN: usize = u128::BITS as usize;

/// For each bit of `Shape::mask`, the set of those shapes in the block that have the bit.
pub(crate) type Block = [u128; MASK_BITS];

/// One edge into a shape, and the index of the next edge into the same shape.
#[derive(Clone, Copy)]
pub(crate) struct OwnerLink {
    pub(crate) owner: usize,
    pub(crate) next: usize,
}

/// Ends a list of [`OwnerLink`]s.
pub(crate) const NO_LINK: usize = usize::MAX;

/// A model's fields and edges, reversed.
pub(crate) struct Index {
    pub(crate) blocks: &'static [Block],
    /// For each shape, the index of its first link.
    pub(crate) first_links: &'static [usize],
    pub(crate) links: &'static [OwnerLink],
}

impl Index {
    pub(crate) const EMPTY: Self = Self { blocks: &[], first_links: &[], links: &[] };
}

/// The arrays that an [`Index`] borrows.
pub(super) struct IndexArrays<const SHAPES: usize, const EDGES: usize, const BLOCKS: usize> {
    blocks: [Block; BLOCKS],
    first_links: [usize; SHAPES],
    links: [OwnerLink; EDGES],
    link_count: usize,
}

impl<const SHAPES: usize, const EDGES: usize, const BLOCKS: usize>
    IndexArrays<SHAPES, EDGES, BLOCKS>
{
    pub(super) const EMPTY: Self = Self {
        blocks: [[0; MASK_BITS]; BLOCKS],
        first_links: [NO_LINK; SHAPES],
        links: [OwnerLink { owner: 0, next: NO_LINK }; EDGES],
        link_count: 0,
    };

    pub(super) const fn add(&mut self, shape: usize, mut fields: &[Field], mut edges: &[Edge]) {
        let (block, bit) = (&mut self.blocks[shape / BLOCK_LEN], 1 << (shape % BLOCK_LEN));
        while let [Field { key, payload_key, .. }, rest @ ..] = fields {
            if *key != NO_KEY {
                block[(*key % MASK_BITS as Key) as usize] |= bit;
            }
            if *payload_key != NO_KEY {
                block[(*payload_key % MASK_BITS as Key) as usize] |= bit;
            }
            fields = rest;
        }
        while let [edge, rest @ ..] = edges {
            let first = &mut self.first_links[edge.to as usize];
            self.links[self.link_count] = OwnerLink { owner: shape, next: *first };
            *first = self.link_count;
            self.link_count += 1;
            edges = rest;
        }
    }

    pub(super) const fn borrow(&'static self) -> Index {
        Index { blocks: &self.blocks, first_links: &self.first_links, links: &self.links }
    }
}
