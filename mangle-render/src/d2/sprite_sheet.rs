//! An image as a grid of cells.

use crate::base::Region;

/// How an image is divided into cells of one size, numbered row by row from the top left.
///
/// ```
/// use mangle_render::{Region, SpriteSheet};
///
/// let sheet = SpriteSheet::new(16, 24, 4).with_spacing(2);
/// assert_eq!(sheet.cell(5), Region::new(18, 26, 16, 24));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct SpriteSheet {
    /// The width of a cell, in pixels.
    pub width: u16,
    /// The height of a cell.
    pub height: u16,
    /// How many cells a row has.
    pub columns: u16,
    /// The pixels above and to the left of the first cell.
    #[cfg_attr(feature = "scene", serde(default))]
    pub margin: u16,
    /// The pixels between cells.
    #[cfg_attr(feature = "scene", serde(default))]
    pub spacing: u16,
}

impl SpriteSheet {
    /// A sheet with cells of this size, and no margin or spacing.
    pub const fn new(width: u16, height: u16, columns: u16) -> Self {
        Self { width, height, columns, margin: 0, spacing: 0 }
    }

    setters! {
        with_margin => margin: u16,
        with_spacing => spacing: u16,
    }

    /// A cell's region of the image.
    #[inline]
    pub fn cell(&self, cell: u32) -> Region {
        let columns = u32::from(self.columns.max(1));
        let start = |cells: u32, size: u16| {
            let pitch = u64::from(size) + u64::from(self.spacing);
            u16::try_from(u64::from(cells) * pitch + u64::from(self.margin)).unwrap_or(u16::MAX)
        };
        let (x, y) = (start(cell % columns, self.width), start(cell / columns, self.height));
        Region::new(x, y, self.width, self.height)
    }
}
