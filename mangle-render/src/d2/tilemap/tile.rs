//! What a cell holds.

/// One tile of one of a [`Map`](crate::Map)'s tilesets, and which way round it lies.
///
/// ```
/// use mangle_render::{Flip, Tile};
///
/// let bend = Tile::new(0, 12).with_flip(Flip::Clockwise);
/// assert_eq!((bend.tileset, bend.id), (0, 12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// Its tileset's place among the map's.
    pub tileset: u16,
    /// Its number in the tileset. In a sheet they count from 0, row by row from the top left.
    pub id: u32,
    /// Which way round it lies.
    pub flip: Flip,
}

impl Tile {
    /// An upright tile.
    pub const fn new(tileset: u16, id: u32) -> Self {
        Self { tileset, id, flip: Flip::None }
    }

    setters! {
        with_flip => flip: Flip,
    }
}

/// The eight ways in which a tile can lie. The last four swap its width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Flip {
    /// As it was painted.
    #[default]
    None,
    /// Left and right are swapped.
    Horizontal,
    /// Top and bottom are swapped.
    Vertical,
    /// Turned upside down.
    HalfTurn,
    /// The top right and bottom left corners are swapped.
    Diagonal,
    /// A quarter turn to the right.
    Clockwise,
    /// A quarter turn to the left.
    Counterclockwise,
    /// The top left and bottom right corners are swapped.
    Antidiagonal,
}

impl Flip {
    /// All eight, in the order above.
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Horizontal,
        Self::Vertical,
        Self::HalfTurn,
        Self::Diagonal,
        Self::Clockwise,
        Self::Counterclockwise,
        Self::Antidiagonal,
    ];

    pub(super) fn swaps_sides(self) -> bool {
        self as u8 & 4 != 0
    }

    /// From a box's corners to those that show the picture's. Both go top left, top right, bottom
    /// left, bottom right.
    #[inline]
    pub fn arrange<T: Copy>(self, corners: [T; 4]) -> [T; 4] {
        let order = if self.swaps_sides() { [0, 2, 1, 3] } else { [0, 1, 2, 3] };
        order.map(|corner| corners[corner ^ (self as usize & 3)])
    }
}
