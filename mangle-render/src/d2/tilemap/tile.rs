//! A tile and its orientation.

/// A tile from one of a [`Map`](crate::Map)'s tilesets, with its orientation.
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
    /// The index in the map's `tilesets`.
    pub tileset: u16,
    /// The id within the tileset. A sheet's ids count from 0, row by row from the top left.
    pub id: u32,
    /// The orientation.
    pub flip: Flip,
    /// A further turn for hexagons, clockwise about the tile's centre, in sixths of a circle.
    pub sixths: u8,
}

impl Tile {
    /// A tile that isn't flipped.
    pub const fn new(tileset: u16, id: u32) -> Self {
        Self { tileset, id, flip: Flip::None, sixths: 0 }
    }

    setters! {
        with_flip => flip: Flip,
        with_sixths => sixths: u8,
    }
}

/// The eight orientations of a tile. The last four swap its width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Flip {
    /// Not flipped.
    #[default]
    None,
    /// Left and right are swapped.
    Horizontal,
    /// Top and bottom are swapped.
    Vertical,
    /// Rotated by 180°.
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
    /// All eight orientations, in declaration order.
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

    /// Given a box's corners, returns the corner at which each corner of the tile's image lands.
    /// Both arrays are ordered top left, top right, bottom left, bottom right.
    #[inline]
    pub fn arrange<T: Copy>(self, corners: [T; 4]) -> [T; 4] {
        let order = if self.swaps_sides() { [0, 2, 1, 3] } else { [0, 1, 2, 3] };
        order.map(|corner| corners[corner ^ (self as usize & 3)])
    }
}
