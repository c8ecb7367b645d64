//! The particles' random values, which depend only on the seed and a particle's number.
//!
//! A hash for each value would cost more than the rest of a particle. Instead, each block of
//! particles hashes once for a place in a table, for each property, and reads on from there.

use super::wide::{LANES, Wide, each_lane};

/// How many consecutive particles share their places in the table.
pub(super) const BLOCK: u32 = 64;
const PLACE_BITS: usize = 12;
const PLACES: usize = 1 << PLACE_BITS;
/// Enough that a value for each lane can be read, from the last particle of a block on.
const WINDOW: usize = BLOCK as usize + LANES - 1;
const LENGTH: usize = PLACES + WINDOW;

/// Evenly spaced fractions between 0 and 1, shuffled.
static FRACTIONS: [f32; LENGTH] = {
    let (mut table, mut index) = ([0.0; LENGTH], 0);
    while index < LENGTH {
        let other = (mix(index as u64) % (index as u64 + 1)) as usize;
        table[index] = table[other];
        table[other] = (index as f32 + 0.5) / LENGTH as f32;
        index += 1;
    }
    table
};

/// The SplitMix64 hash.
#[inline]
pub(super) const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// What a random value is for. A particle's properties are independent of each other.
#[derive(Clone, Copy)]
pub(super) enum Property {
    Life,
    Speed,
    OutwardSpeed,
    Heading,
    Elevation,
    Size,
    Rotation,
    Spin,
    Tint,
    Cell,
    /// This and the next four choose a point of the spawn shape.
    ShapeA,
    ShapeB,
    ShapeC,
    ShapeD,
    ShapeE,
}

const PROPERTIES: usize = Property::ShapeE as usize + 1;

/// One block's part of the table, for each property.
pub(super) struct Block([&'static [f32; WINDOW]; PROPERTIES]);

impl Block {
    /// The block that has the particle with this number.
    #[inline]
    pub(super) fn of(seed: u32, number: u32) -> Self {
        const IN_A_HASH: usize = u64::BITS as usize / PLACE_BITS;
        let key = u64::from(seed) << 32 | u64::from(number / BLOCK * BLOCK);
        let hashes = [mix(key), mix(key + 1), mix(key + 2)];
        Self(std::array::from_fn(|property| {
            let bits = hashes[property / IN_A_HASH] >> (property % IN_A_HASH * PLACE_BITS);
            FRACTIONS[bits as usize % PLACES..].first_chunk().expect("the table has room")
        }))
    }
}

/// The random fractions of a group of particles in a block, from the particle with this number on.
#[derive(Clone, Copy)]
pub(super) struct Random<'a> {
    pub(super) block: &'a Block,
    pub(super) number: u32,
}

impl Random<'_> {
    /// The fractions of a later group in the same block.
    #[inline(always)]
    pub(super) fn group(self, index: usize) -> Self {
        Self { number: self.number.wrapping_add((LANES * index) as u32), ..self }
    }

    #[inline(always)]
    pub(super) fn of(self, property: Property) -> Wide {
        let (window, first) = (self.block.0[property as usize], (self.number % BLOCK) as usize);
        Wide(each_lane(|lane| window[first + lane]))
    }
}
