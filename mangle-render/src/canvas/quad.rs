//! The quad, which is the only 2D draw command: sprites, shapes, glyphs and tiles all become quads.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::AtlasSlot;
use crate::base::{Anchor, Filter, Region};

/// Laid out as `quad.vert` reads it: three texels of four 32-bit words.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    pub(crate) corners: Corners,
    pub(crate) paint: Paint,
}

/// The positions of the image's top left, top right, bottom left and bottom right corners. Adjacent
/// quads with identical corners meet without a gap.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corners(pub(crate) [[f32; 2]; 4]);

impl Corners {
    /// A negative width or height mirrors the image.
    #[inline]
    pub(crate) fn of_box(at: &Placement2d, size: Vec2, anchor: Anchor) -> Self {
        let (size, anchor) = (size.xyxy(), anchor.0.xyxy());
        // The left, bottom, right and top edges, measured from the anchor.
        let edges = size * vec4(-0.5, -0.5, 0.5, 0.5) - anchor * size.abs();
        // Each `Vec4` holds a left and a right corner, as `[x, y, x, y]`.
        let (level, y_axis) =
            (at.position.xyxy() + at.x_axis.xyxy() * edges.xxzz(), at.y_axis.xyxy());
        bytemuck::cast([edges.wwww(), edges.yyyy()].map(|y| (level + y_axis * y).to_array()))
    }

    /// Whether the corners are finite and their bounds overlap the rectangle from `min` to `max`.
    /// Both `min` and `max` are given as `[x, y, x, y]`.
    #[inline]
    pub(super) fn overlap(&self, min: Vec4, max: Vec4) -> bool {
        let [top, bottom] = bytemuck::cast::<_, [[f32; 4]; 2]>(self.0).map(Vec4::from_array);
        if (top.cmpgt(min) & top.cmplt(max)).all() {
            return true;
        }
        std::hint::cold_path();
        let (low, high) = (top.min(bottom), top.max(bottom));
        let (low, high) = (low.min(low.zwxy()), high.max(high.zwxy()));
        // Infinity or NaN times zero is NaN, so the last comparison tests for finite corners.
        (low.cmple(max) & high.cmpge(min) & ((top + bottom) * 0.0).cmpeq(Vec4::ZERO)).all()
    }
}

/// What fills a quad.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint {
    /// From `Color::pack`. With [`ShaderFeatures::STATE`], an index into the frame's states.
    color: u32,
    /// From the lowest bit: 8 bits of atlas page, 8 of [`ShaderFeatures`], and 16 of texture
    /// number.
    style: u32,
    /// For an image, its region: the first texel and the exclusive end, each as `x | y << 16`. For
    /// a shape, the `f32` bits of the corner radius and of the outline's width (-1 if filled).
    region_or_shape: [u32; 2],
}

/// A [`Paint`], unpacked. Radii and outlines are fractions of half the quad's shorter side.
pub(super) enum Fill {
    Image { texture: u16, page: u8, first: UVec2, end: UVec2 },
    Box { radius: f32, outline: Option<f32> },
    Ellipse { outline: Option<f32> },
}

/// Bit flags for the quad shader's features. A layer is drawn with only the features that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShaderFeatures(pub(crate) u8);

impl ShaderFeatures {
    pub(crate) const LINEAR: u8 = 1;
    pub(crate) const NEAREST: u8 = 2;
    const IMAGE: u8 = Self::LINEAR | Self::NEAREST;
    pub(crate) const BOX: u8 = 4;
    pub(crate) const ELLIPSE: u8 = 8;
    /// A texture that isn't the shared atlas.
    pub(crate) const OWN_TEXTURE: u8 = 16;
    /// See `quad_state.rs`.
    pub(crate) const STATE: u8 = 32;
    /// An image that shares no edge with other quads, so that pixel art may move it by itself.
    pub(crate) const LONE: u8 = 64;
    /// Comes with `LINEAR`.
    pub(crate) const MIPMAPPED: u8 = 128;

    #[inline]
    pub(super) fn of_style(style: u32) -> Self {
        Self((style >> 8) as u8)
    }
}

#[inline(always)]
fn pair(x: u16, y: u16) -> u32 {
    u32::from(x) | u32::from(y) << 16
}

impl Paint {
    /// A whole image.
    #[inline]
    pub(crate) fn image(slot: &AtlasSlot, color: u32, filter: Filter) -> Self {
        Self::unfinished(slot).finish(color, filter)
    }

    /// A whole image that has no colour or filter yet.
    #[inline]
    pub(super) fn unfinished(slot: &AtlasSlot) -> Self {
        let features = if slot.texture == 0 { 0 } else { ShaderFeatures::OWN_TEXTURE };
        let style = u32::from(slot.page) | u32::from(features) << 8 | u32::from(slot.texture) << 16;
        let Region { x, y, width, height } = slot.region;
        let region_or_shape = [pair(x, y), pair(x, y) + pair(width, height)];
        Self { color: 0, style, region_or_shape }
    }

    /// An antialiased [`ShaderFeatures::BOX`] or [`ShaderFeatures::ELLIPSE`]. The corner radius and
    /// the outline's width are fractions of half the shorter side.
    #[inline]
    pub(crate) fn shape(kind: u8, color: u32, radius: f32, outline: Option<f32>) -> Self {
        let outline = outline.map_or(-1.0, |width| width.max(0.0));
        let radius = if radius > 0.0 { radius.min(1.0) } else { 0.0 };
        let region_or_shape = [radius.to_bits(), outline.to_bits()];
        Self { color, style: u32::from(kind) << 8, region_or_shape }
    }

    /// Crops an image to a region. Returns the new paint and its size, or `None` if nothing is
    /// left.
    #[inline]
    pub(crate) fn part(self, part: Region) -> Option<(Self, Vec2)> {
        let [first, end] = self.region_or_shape;
        let whole = end - first;
        let width = (whole as u16).saturating_sub(part.x).min(part.width);
        let height = ((whole >> 16) as u16).saturating_sub(part.y).min(part.height);
        (width != 0 && height != 0).then(|| {
            let first = first + pair(part.x, part.y);
            let region_or_shape = [first, first + pair(width, height)];
            (Self { region_or_shape, ..self }, vec2(width.into(), height.into()))
        })
    }

    #[inline]
    fn texels(&self) -> [UVec2; 2] {
        self.region_or_shape.map(|pair| uvec2(pair & 0xffff, pair >> 16))
    }

    pub(super) fn fill(&self) -> Fill {
        let ([first, end], [radius, outline]) =
            (self.texels(), self.region_or_shape.map(f32::from_bits));
        let outline = (outline >= 0.0).then_some(outline);
        match self.texture() {
            Some(texture) => Fill::Image { texture, page: self.style as u8, first, end },
            None if self.features().0 & ShaderFeatures::ELLIPSE != 0 => Fill::Ellipse { outline },
            None => Fill::Box { radius, outline },
        }
    }

    /// Gives an [unfinished](Self::unfinished) paint its colour and its filter.
    #[inline]
    pub(crate) fn finish(self, color: u32, filter: Filter) -> Self {
        let filter = match filter {
            Filter::Linear => ShaderFeatures::LINEAR,
            Filter::Nearest => ShaderFeatures::NEAREST,
            Filter::Mipmapped => ShaderFeatures::LINEAR | ShaderFeatures::MIPMAPPED,
        };
        Self { color, style: self.style | u32::from(filter) << 8, ..self }
    }

    #[inline(always)]
    pub(crate) fn with_color(self, color: u32) -> Self {
        Self { color, ..self }
    }

    /// Keeps the bits of the colour that `mask` has.
    #[inline(always)]
    pub(crate) fn masked(self, mask: u32) -> Self {
        self.with_color(self.color & mask)
    }

    pub(super) fn lone(self) -> Self {
        Self { style: self.style | u32::from(ShaderFeatures::LONE) << 8, ..self }
    }

    /// Moves the colour into a state. `add` stores that state, and returns its index.
    pub(super) fn with_state(self, add: impl FnOnce(u32) -> u32) -> Self {
        // A colour of zero would be culled.
        let (color, style) =
            (add(self.color) + 1, self.style | u32::from(ShaderFeatures::STATE) << 8);
        Self { color, style, ..self }
    }

    pub(crate) fn state(&self) -> Option<usize> {
        (self.features().0 & ShaderFeatures::STATE != 0).then(|| self.color as usize - 1)
    }

    #[inline]
    pub(super) fn is_invisible(&self) -> bool {
        self.color == 0
    }

    #[inline]
    pub(super) fn style(&self) -> u32 {
        self.style
    }

    #[inline]
    pub(crate) fn features(&self) -> ShaderFeatures {
        ShaderFeatures::of_style(self.style)
    }

    /// The texture to bind, or `None` for a shape.
    pub(crate) fn texture(&self) -> Option<u16> {
        (self.features().0 & ShaderFeatures::IMAGE != 0).then_some((self.style >> 16) as u16)
    }
}
