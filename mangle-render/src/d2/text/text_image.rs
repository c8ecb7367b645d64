//! Renders whole texts to images, for 3D. Text in 3D is seen at any size and angle, so it needs
//! mipmaps, which glyphs packed in the atlas can't have.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::TextCache;
use super::draw::MAX_OUTLINE;
use super::layout::Typeset;
use super::raster::{Look, RasterParams, blank, premultiply, straighten};
use super::style::AnyText;
use crate::base::{Blend, Color, Filter, Image, Rect};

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
    pub(crate) filter: Filter,
}

struct CachedImage {
    /// The image and its bounds, in ems from the top left of the text's box. `None` for blank text.
    image: Option<(Arc<Image>, Rect)>,
    /// The requested texels per em.
    resolution: f32,
    was_drawn: bool,
}

#[derive(Default)]
pub(super) struct TextImageCache {
    /// By the layout's key, followed by the outline, the filter and the colours.
    images: FxHashMap<Box<[u8]>, CachedImage>,
    key: Vec<u8>,
}

impl TextImageCache {
    /// Evicts the images that the last frame didn't draw.
    pub(super) fn begin_frame(&mut self) {
        self.images.retain(|_, cached| std::mem::take(&mut cached.was_drawn));
    }

    pub(super) fn clear(&mut self) {
        self.images.clear();
    }

    fn get(&mut self, typeset: &Typeset<'_>, text: &AnyText<'_>, pixels: f32) -> Option<TextImage> {
        let stroke = text.outline.filter(|&width| width > 0.0);
        let stroke = stroke.map_or(0.0, |width| (width / text.size).min(MAX_OUTLINE));
        // An image of one colour is white, and is tinted when drawn. So is any image's alpha.
        let own = typeset.color(text, 0).0;
        let is_plain = stroke == 0.0
            && text.spans.is_empty()
            && typeset.layout.glyphs.iter().all(|it| it.glyph.look != Look::Color);
        let tint = if is_plain { own } else { Color::WHITE.with_alpha(own.a) };
        let opaque = AnyText { color: text.color.with_alpha(1.0), ..*text };
        let fill = |piece| if is_plain { Color::WHITE } else { typeset.color(&opaque, piece).0 };

        let (filter, resolution) = match (typeset.layout.glyphs.first()?.glyph.look, text.filter) {
            (Look::Bitmap { size, is_hard: true }, _) => (Filter::Nearest, size),
            (_, Filter::Nearest) => (Filter::Nearest, text.size.clamp(3.0, MAX_RESOLUTION)),
            _ if pixels.is_nan() => return None,
            (_, filter) => {
                let wanted = (pixels * text.size).clamp(MIN_RESOLUTION, MAX_RESOLUTION);
                (filter, wanted.log2().ceil().exp2())
            }
        };
        self.key.clone_from(&typeset.source.key);
        let colors = (0..=text.spans.len() as u32).map(fill).chain([text.outline_color]);
        let words = colors.map(|it| it.pack(Blend::Alpha)).chain([stroke.to_bits(), filter as u32]);
        self.key.extend(words.flat_map(u32::to_ne_bytes));

        let is_sharp_enough = |cached: &CachedImage| match filter {
            Filter::Nearest => cached.resolution == resolution,
            _ => cached.resolution >= resolution,
        };
        if !self.images.get(&*self.key).is_some_and(is_sharp_enough) {
            let params = RasterParams { size: resolution, shift: 0.0, stroke, filter };
            let image = render_image(typeset, params, &fill, text.outline_color);
            self.images
                .insert(self.key[..].into(), CachedImage { image, resolution, was_drawn: true });
        }
        let cached = self.images.get_mut(&*self.key)?;
        cached.was_drawn = true;
        let (image, area) = cached.image.clone()?;
        let area = area.translated(typeset.corner(text.anchor));
        let area = Rect::new(area.min * text.size, area.max * text.size);
        Some(TextImage { image, area, tint, filter })
    }
}

impl TextCache {
    /// Returns an image of the text that is sharp enough for `pixels` pixels per unit.
    pub(crate) fn image(
        &mut self,
        text: &AnyText<'_>,
        pixels: f32,
        assets: &Assets,
    ) -> Option<TextImage> {
        let typesetter = self.typesetter.get_mut();
        typesetter.prepare(text, assets)?;
        let mut images = std::mem::take(&mut typesetter.images);
        let image = images.get(&typesetter.typeset(text, assets), text, pixels);
        typesetter.images = images;
        image
    }
}

fn render_image(
    Typeset { layout, faces, .. }: &Typeset<'_>,
    mut params: RasterParams,
    fill: &dyn Fn(u32) -> Color,
    border: Color,
) -> Option<(Arc<Image>, Rect)> {
    let inks = layout.glyphs.iter().map(|it| {
        Rect::new(it.glyph.ink.min * it.scale, it.glyph.ink.max * it.scale).translated(it.position)
    });
    let inks = inks.chain(layout.underlines.iter().map(|it| it.0));
    let ink = inks.reduce(Rect::union).filter(|ink| ink.size().is_finite())?;
    let longest = ink.size().max_element() + 2.0 * params.stroke;
    params.size = params.size.min(MAX_SIDE / longest).min(MAX_STROKE / params.stroke);
    // The transparent border keeps the smaller mip levels from ending in a hard edge.
    let whole = params.texel_bounds(ink, 2.0 + (params.size / 16.0).floor());
    let mut image = blank(whole.size().as_uvec2());

    for stroke in [params.stroke, 0.0].into_iter().skip(usize::from(params.stroke == 0.0)) {
        // Outlines that overlap are merged, so that a translucent one is even.
        let mut stamp = |mark: &Image, area: Rect, color: Color| {
            let color = if stroke > 0.0 { border } else { color };
            let color = Vec4::from(color.pack(Blend::Alpha).to_le_bytes().map(f32::from)) / 255.0;
            let corner = vec2(area.min.x - whole.min.x, whole.max.y - area.max.y).as_uvec2();
            let size = image.size();
            for (index, &pixel) in (0..).zip(mark.pixels()).filter(|(_, pixel)| pixel[3] > 0) {
                let at = corner + uvec2(index % mark.size().x, index / mark.size().x);
                if at.cmplt(size).all() {
                    let texel = &mut image.pixels_mut()[(at.y * size.x + at.x) as usize];
                    let (above, below) = (premultiply(pixel) * color, premultiply(*texel));
                    *texel = straighten(if stroke > 0.0 {
                        above.max(below)
                    } else {
                        above + below * (1.0 - above.w)
                    });
                }
            }
        };
        for &(area, piece) in &layout.underlines {
            let [min, max] =
                [area.min - stroke, area.max + stroke].map(|it| (it * params.size).round());
            let size = (max - min).max(Vec2::ONE);
            let bar = Image::from_fn(size.x as u32, size.y as u32, |_, _| [255; 4]);
            stamp(&bar, Rect::new(max - size, max), fill(piece));
        }
        for placed in
            layout.glyphs.iter().filter(|it| stroke == 0.0 || it.glyph.look != Look::Color)
        {
            let (glyph, pen) = (placed.glyph, placed.position * params.size);
            let pen = if params.filter == Filter::Nearest {
                pen.round()
            } else {
                pen.with_y(pen.y.round())
            };
            let (size, shift) = (params.size * placed.scale, pen.x - pen.x.floor());
            let params = RasterParams { size, shift, stroke: stroke / placed.scale, ..params };
            let area = params.texel_bounds(glyph.ink, 1.0);
            let color = fill(placed.piece);
            let color =
                if glyph.look == Look::Color { Color::WHITE.with_alpha(color.a) } else { color };
            stamp(
                &faces.all[glyph.face].rasterise(glyph.id, params, area),
                area.translated(pen.floor()),
                color,
            );
        }
    }
    Some((Arc::new(image), Rect::new(whole.min / params.size, whole.max / params.size)))
}
