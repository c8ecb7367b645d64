//! Nine-slices, which resize an image and keep its borders.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::drawables::Draw;
use crate::base::{Anchor, Blend, Color, Filter, Image, Region};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad::{Corners, Paint};

/// An image at any size, whose corners keep their pixels while its edges and centre fill the rest:
/// a panel, a button or a platform.
///
/// Along an axis that is shorter than its two borders, the borders shrink in proportion.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let panel = NineSlice::new("panel.png", Borders::all(8), vec2(300.0, 120.0))
///     .with_edges(SliceFill::Tile)
///     .with_filter(Filter::Nearest);
/// assert_eq!(panel.borders.left, 8);
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct NineSlice {
    /// The image to show.
    pub image: Asset<Image>,
    /// The region to slice, or `None` for the whole image. The region is clipped to the image.
    pub region: Option<Region>,
    /// Where the image is cut.
    pub borders: Borders,
    /// The whole width and height. A negative side mirrors the image.
    pub size: Vec2,
    /// The size of one of the image's pixels in the borders and the tiles; 1 by default.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub scale: f32,
    /// How the four edges fill their lengths.
    #[cfg_attr(feature = "scene", serde(default))]
    pub edges: SliceFill,
    /// How the centre fills its area.
    #[cfg_attr(feature = "scene", serde(default))]
    pub center: SliceFill,
    /// The point that sits at the transform's position.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// The tint that each pixel is multiplied by; white by default.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// How the image is sampled.
    #[cfg_attr(feature = "scene", serde(default))]
    pub filter: Filter,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

/// The widths of a [`NineSlice`]'s borders, in the image's pixels. Borders that would overlap are
/// narrowed, the right and the bottom one first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Borders {
    /// The left border.
    pub left: u16,
    /// The right border.
    pub right: u16,
    /// The top border.
    pub top: u16,
    /// The bottom border.
    pub bottom: u16,
}

impl Borders {
    /// Four equal borders.
    pub const fn all(width: u16) -> Self {
        Self { left: width, right: width, top: width, bottom: width }
    }
}

/// How a part of a [`NineSlice`] fills its space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum SliceFill {
    /// The part is stretched.
    #[default]
    Stretch,
    /// The part repeats from the top left, and the last tile is cut short. Where more than 256 tiles
    /// would be needed along an axis, 256 are stretched to fit.
    Tile,
    /// The part isn't drawn.
    Empty,
}

const MAX_TILES: f32 = 256.0;

impl NineSlice {
    /// A whole image, with stretched edges and centre.
    pub fn new(image: impl Into<Asset<Image>>, borders: Borders, size: Vec2) -> Self {
        let (region, edges, center, anchor, color, filter, blend) = Default::default();
        let image = image.into();
        Self {
            image,
            region,
            borders,
            size,
            scale: 1.0,
            edges,
            center,
            anchor,
            color,
            filter,
            blend,
        }
    }

    setters! {
        with_region => region: Region as Some,
        with_scale => scale: f32,
        with_edges => edges: SliceFill,
        with_center => center: SliceFill,
        with_anchor => anchor: Anchor,
        with_color => color: Color,
        with_filter => filter: Filter,
        with_blend => blend: Blend,
    }
}

impl Draw for NineSlice {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| self.push_slices(canvas, at));
    }
}

impl NineSlice {
    fn push_slices(&self, canvas: &mut Canvas, at: Placement2d) {
        let slot = match canvas.images.get(&self.image, &canvas.assets) {
            LoadState::Ready(slot) => slot,
            LoadState::Loading => return,
            LoadState::Broken => {
                let paint = canvas.images.placeholder_paint();
                return canvas.push(Corners::of_box(&at, self.size, self.anchor), paint, at.depth);
            }
        };
        let whole = Paint::image(&slot, self.color.pack(self.blend), self.filter);
        let region = self.region.unwrap_or(Region::new(0, 0, u16::MAX, u16::MAX));
        let Some((paint, pixels)) = whole.part(region).filter(|_| self.size.is_finite()) else {
            return;
        };
        let Borders { left, right, top, bottom } = self.borders;
        let (size, scale) =
            (self.size.abs(), if self.scale > 0.0 { self.scale.min(1e9) } else { 0.0 });
        let columns = Strip::three(pixels.x as u16, [left, right], size.x, scale);
        let rows = Strip::three(pixels.y as u16, [top, bottom], size.y, scale);

        // Every corner comes from this function, so neighbouring quads meet without a gap.
        let (mirror, center) = (self.size.signum(), -self.anchor.0 * size);
        let corner = |x: f32, y: f32| {
            at.point(center + mirror * vec2(x - size.x / 2.0, size.y / 2.0 - y)).to_array()
        };
        for (row, column) in rows.into_iter().flat_map(|row| columns.map(|column| (row, column))) {
            let fill = match (row.is_middle, column.is_middle) {
                (true, true) => self.center,
                (false, false) => SliceFill::Stretch,
                _ => self.edges,
            };
            for down in row.pieces(fill, scale) {
                for across in column.pieces(fill, scale) {
                    let part = Region::new(across.first, down.first, across.pixels, down.pixels);
                    let Some((paint, _)) = paint.part(part) else { continue };
                    let [top, bottom] = [down.start, down.end]
                        .map(|y| [across.start, across.end].map(|x| corner(x, y)));
                    canvas.push(Corners([top[0], top[1], bottom[0], bottom[1]]), paint, at.depth);
                }
            }
        }
    }
}

/// Along one axis: some of the image's pixels, and the stretch of the nine-slice that shows them.
#[derive(Clone, Copy)]
struct Strip {
    first: u16,
    pixels: u16,
    start: f32,
    end: f32,
    is_middle: bool,
}

impl Strip {
    /// The two borders of an axis, and the middle between them.
    fn three(pixels: u16, [before, after]: [u16; 2], length: f32, scale: f32) -> [Self; 3] {
        let before = before.min(pixels);
        let after = after.min(pixels - before);
        let scale = scale.min(length / f32::from((before + after).max(1)));
        let start = f32::from(before) * scale;
        let end = (length - f32::from(after) * scale).max(start);
        // Borders that meet leave no middle, so the nearest pixel stands in for one.
        let (first, middle) = (before.min(pixels - 1), (pixels - before - after).max(1));
        [
            Self { first: 0, pixels: before, start: 0.0, end: start, is_middle: false },
            Self { first, pixels: middle, start, end, is_middle: true },
            Self {
                first: pixels - after,
                pixels: after,
                start: end,
                end: length,
                is_middle: false,
            },
        ]
    }

    fn pieces(self, fill: SliceFill, scale: f32) -> impl Iterator<Item = Self> {
        let length = self.end - self.start;
        // One pixel looks the same stretched, and would take a quad for each unit.
        let is_tiled = self.is_middle && fill == SliceFill::Tile && self.pixels > 1 && scale > 0.0;
        let tile = (f32::from(self.pixels) * scale).max(length / MAX_TILES);
        let count = match fill {
            _ if length <= 0.0 => 0,
            SliceFill::Empty => 0,
            // A sliver that only rounding has left goes to the tile before it.
            _ if is_tiled => (length / tile - 1e-4).ceil().max(1.0) as u32,
            _ => 1,
        };
        (0..count).map(move |index| {
            let edge = |index| self.start + index as f32 * tile;
            match is_tiled {
                false => self,
                true if index + 1 < count => {
                    Self { start: edge(index), end: edge(index + 1), ..self }
                }
                true => {
                    let shown = (self.end - edge(index)) / tile * f32::from(self.pixels);
                    let pixels = (shown.round() as u16).clamp(1, self.pixels);
                    Self { pixels, start: edge(index), ..self }
                }
            }
        })
    }
}
