//! The one kind of draw command. Sprites, shapes, glyphs and tiles all become this.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::Patch;
use crate::{Anchor, Filter, Region};

/// As `quad.vert` reads it: three texels of four words.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub(crate) corners: Corners,
    pub(crate) paint: Paint,
}

/// The x and y of the corners that show a picture's top left, top right, bottom left and bottom
/// right. Neighbours that are given the same numbers meet with no gap.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corners(pub(crate) [[f32; 2]; 4]);

impl Corners {
    /// A negative width or height mirrors the picture.
    #[inline]
    pub(crate) fn of_box(at: &Placement2d, size: Vec2, anchor: Anchor) -> Self {
        let center = at.point(-anchor.0 * size.abs());
        let (right, up) = (at.x_axis * (size.x / 2.0), at.y_axis * (size.y / 2.0));
        let (top, bottom) = (center + up, center - up);
        Self([top - right, top + right, bottom - right, bottom + right].map(Vec2::into))
    }

    /// Whether all are finite, and their bounds touch these, which are `[x, y, x, y]`.
    #[inline]
    pub(super) fn touch(&self, min: Vec4, max: Vec4) -> bool {
        let [top, bottom] = bytemuck::cast::<_, [[f32; 4]; 2]>(self.0).map(Vec4::from_array);
        let (low, high) = (top.min(bottom), top.max(bottom));
        let (low, high) = (low.min(low.zwxy()), high.max(high.zwxy()));
        // Only zero times a finite number is zero.
        (low.cmple(max) & high.cmpge(min) & ((top + bottom) * 0.0).cmpeq(Vec4::ZERO)).all()
    }
}

/// What fills a quad.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint {
    /// From `Color::pack`.
    color: u32,
    /// From the lowest bit: 8 of atlas page, 8 of [`Uses`], and 16 of texture.
    style: u32,
    /// For a picture its first and its end texel, and for a shape its radius and outline.
    detail: [u32; 2],
}

/// A set of the shader's abilities. A frame is drawn with no more than it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Uses(pub(crate) u8);

impl Uses {
    pub(crate) const LINEAR: u8 = 1;
    pub(crate) const NEAREST: u8 = 2;
    pub(crate) const BOX: u8 = 4;
    pub(crate) const ELLIPSE: u8 = 8;
    /// A texture that isn't the shared atlas.
    pub(crate) const OWN_TEXTURE: u8 = 16;
}

impl Paint {
    /// Part of a patch, which must lie inside it.
    #[inline]
    pub(crate) fn picture(patch: &Patch, part: Region, color: u32, filter: Filter) -> Self {
        let filter = if filter == Filter::Nearest { Uses::NEAREST } else { Uses::LINEAR };
        let uses = filter | if patch.texture == 0 { 0 } else { Uses::OWN_TEXTURE };
        let pair = |x: u16, y: u16| u32::from(x) | u32::from(y) << 16;
        let first = pair(patch.region.x, patch.region.y) + pair(part.x, part.y);
        Self {
            color,
            style: u32::from(patch.page) | u32::from(uses) << 8 | u32::from(patch.texture) << 16,
            detail: [first, first + pair(part.width, part.height)],
        }
    }

    /// A smooth-edged [`Uses::BOX`] or [`Uses::ELLIPSE`]. The corners' radius and the outline's
    /// width are fractions of half its shorter side.
    #[inline]
    pub(crate) fn shape(kind: u8, color: u32, radius: f32, outline: Option<f32>) -> Self {
        let outline = outline.map_or(-1.0, |width| width.max(0.0));
        let radius = if radius > 0.0 { radius.min(1.0) } else { 0.0 };
        let detail = [radius.to_bits(), outline.to_bits()];
        Self { color, style: u32::from(kind) << 8, detail }
    }

    #[inline]
    pub(crate) fn uses(&self) -> Uses {
        Uses((self.style >> 8) as u8)
    }

    /// The texture that must be bound, if it is a picture.
    pub(crate) fn texture(&self) -> Option<u16> {
        (self.uses().0 & (Uses::LINEAR | Uses::NEAREST) != 0).then_some((self.style >> 16) as u16)
    }
}
