//! Renders whole texts to images, for 3D. Text in 3D is seen at any size and angle, so it needs
//! mipmaps, which glyphs packed in the atlas can't have.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::draw::MAX_OUTLINE;
use super::glyph_cache::RasterParams;
use super::layout::Typesetter;
use super::outline::rasterise;
use super::{Align, Text, TextCache};
use crate::base::{Anchor, Blend, Color, Filter, Image, Rect};

/// In texels per em.
const MIN_RESOLUTION: f32 = 32.0;
const MAX_RESOLUTION: f32 = 256.0;
/// In texels.
const MAX_SIDE: f32 = 2000.0;
const MAX_STROKE: f32 = 24.0;

/// A text's image, with its placement and tint.
pub(crate) struct TextImage {
    pub(crate) image: Arc<Image>,
    /// In units, from the text's position.
    pub(crate) area: Rect,
    pub(crate) tint: Color,
}

/// Everything besides the string that determines a text's image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    face: usize,
    /// The `f32` bits of the wrap width, letter spacing, line spacing and outline width.
    lengths: [u32; 4],
    align: Align,
    filter: Filter,
    /// The fill and outline colours. An image with no outline is white, and is tinted when drawn.
    colors: [[u8; 4]; 2],
}

struct CachedImage {
    /// The image and its bounds, in ems from the top left of the text's box. `None` for blank text.
    image: Option<(Arc<Image>, Rect)>,
    box_size: Vec2,
    /// The requested texels per em.
    resolution: f32,
    was_drawn: bool,
}

#[derive(Default)]
pub(super) struct TextImageCache(FxHashMap<Style, FxHashMap<Box<str>, CachedImage>>);

impl TextImageCache {
    /// Evicts the images that the last frame didn't draw.
    pub(super) fn begin_frame(&mut self) {
        self.0.retain(|_, images| {
            images.retain(|_, cached| std::mem::take(&mut cached.was_drawn));
            !images.is_empty()
        });
    }

    pub(super) fn evict_face(&mut self, face: usize) {
        self.0.retain(|style, _| style.face != face);
    }
}

impl TextCache {
    /// Returns an image of the text that is sharp enough for `pixels` pixels per unit.
    pub(crate) fn image(
        &mut self,
        text: &Text<impl std::fmt::Display>,
        pixels: f32,
        assets: &Assets,
    ) -> Option<TextImage> {
        let text = &text.erased();
        let typesetter = self.typesetter.get_mut();
        let prepared = typesetter.prepare(text, assets)?;
        let color = if prepared.has_broken_font { Color::hex(0xff00ff) } else { text.color };
        let stroke = text.outline.filter(|&width| width > 0.0);
        let stroke = stroke.map_or(0.0, |width| (width / text.size).min(MAX_OUTLINE));
        let (inks, tint) = match stroke > 0.0 {
            true => ([color.with_alpha(1.0), text.outline_color], Color::WHITE.with_alpha(color.a)),
            false => ([Color::WHITE, Color::TRANSPARENT], color),
        };
        let [wrap, gap] = [text.wrap.unwrap_or(f32::INFINITY), text.letter_spacing];
        let style = Style {
            face: prepared.face,
            lengths: [wrap / text.size, gap / text.size, text.line_spacing, stroke]
                .map(f32::to_bits),
            align: text.align,
            filter: text.filter,
            colors: inks.map(|ink| ink.pack(Blend::Alpha).to_le_bytes()),
        };
        let resolution = match text.filter {
            Filter::Nearest => text.size.clamp(3.0, MAX_RESOLUTION),
            _ if pixels.is_nan() => return None,
            _ => (pixels * text.size).clamp(MIN_RESOLUTION, MAX_RESOLUTION).log2().ceil().exp2(),
        };

        let images = self.images.0.entry(style).or_default();
        let is_sharp_enough = |cached: &CachedImage| match text.filter {
            Filter::Nearest => cached.resolution == resolution,
            _ => cached.resolution >= resolution,
        };
        if !images.get(&*typesetter.string).is_some_and(is_sharp_enough) {
            let box_size = typesetter.layout(prepared, text);
            let params = RasterParams { size: resolution, shift: 0.0, stroke, filter: text.filter };
            let image = render_image(typesetter, params, style.colors);
            let cached = CachedImage { image, box_size, resolution, was_drawn: true };
            images.insert(typesetter.string.as_str().into(), cached);
        }
        let cached = images.get_mut(&*typesetter.string)?;
        cached.was_drawn = true;
        let (image, area) = cached.image.clone()?;
        let corner = (Anchor::TOP_LEFT.0 - text.anchor.0) * cached.box_size;
        let area = Rect::new((area.min + corner) * text.size, (area.max + corner) * text.size);
        Some(TextImage { image, area, tint })
    }
}

/// Renders the glyphs that were last laid out. The colours are premultiplied.
fn render_image(
    typesetter: &Typesetter,
    mut params: RasterParams,
    [fill, border]: [[u8; 4]; 2],
) -> Option<(Arc<Image>, Rect)> {
    let glyphs = typesetter.glyphs.iter().filter_map(|shaped| Some((shaped, shaped.glyph.ink?)));
    let inks = glyphs.clone().map(|(shaped, ink)| ink.translated(shaped.position));
    let ink = inks.reduce(Rect::union).filter(|ink| ink.size().is_finite())?;
    let longest = ink.size().max_element() + 2.0 * params.stroke;
    params.size = params.size.min(MAX_SIDE / longest).min(MAX_STROKE / params.stroke);
    // The transparent border keeps the smaller mip levels from ending in a hard edge.
    let whole = params.texel_bounds(ink, 2.0 + (params.size / 16.0).floor());
    let size = whole.size().as_uvec2();

    // Each texel holds the coverage of the fill, and of the outline.
    let strokes = &[0.0, params.stroke][..1 + usize::from(params.stroke > 0.0)];
    let mut coverage = vec![[0_u8; 2]; size.element_product() as usize];
    for (shaped, ink) in glyphs {
        let pen = shaped.position * params.size;
        let pen =
            if params.filter == Filter::Nearest { pen.round() } else { pen.with_y(pen.y.round()) };
        params.shift = pen.x - pen.x.floor();
        let area = params.texel_bounds(ink, 1.0);
        let left = pen.x.floor() + area.min.x - whole.min.x;
        let corner = vec2(left, whole.max.y - pen.y - area.max.y).as_uvec2();
        let tables = typesetter.faces.get(shaped.glyph.face).font.tables();
        for (channel, &stroke) in strokes.iter().enumerate() {
            let glyph =
                rasterise(&tables, shaped.glyph.id, RasterParams { stroke, ..params }, area);
            for (index, &[.., alpha]) in (0..).zip(glyph.pixels()) {
                let at = corner + uvec2(index % glyph.size().x, index / glyph.size().x);
                if at.cmplt(size).all() {
                    let cover = &mut coverage[(at.y * size.x + at.x) as usize][channel];
                    *cover = alpha.max(*cover);
                }
            }
        }
    }

    let [fill, border] = [fill, border].map(|ink| Vec4::from(ink.map(f32::from)));
    let pixels = coverage.into_iter().map(|coverage| {
        let [inside, around] = coverage.map(|cover| f32::from(cover) / 255.0);
        let mixed = fill * inside + border * around * (1.0 - inside);
        let straight = (mixed.xyz() * (255.0 / mixed.w.max(1e-3))).extend(mixed.w);
        (straight + 0.5).to_array().map(|part| part as u8)
    });
    let image = Image::from_pixels(size.x, size.y, pixels.collect())?;
    Some((Arc::new(image), Rect::new(whole.min / params.size, whole.max / params.size)))
}
