//! Whole texts as pictures, for space. There a text is seen at every size and angle at once, so it
//! needs mipmaps, which glyphs packed in the atlas can't have.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::glyph_cache::Cut;
use super::layout::Typesetter;
use super::outline::rasterise;
use super::{Align, Text, TextCache};
use crate::base::color::{Blend, Color};
use crate::base::geometry::Rect;
use crate::base::image::{Filter, Image};

/// In texels to the em.
const COARSEST: f32 = 32.0;
const FINEST: f32 = 256.0;
/// In texels.
const LONGEST_SIDE: f32 = 2000.0;
const WIDEST_SWELL: f32 = 24.0;

/// A text's picture, and how to show it.
pub(crate) struct TextImage {
    pub(crate) image: Arc<Image>,
    /// In units, from the text's position.
    pub(crate) area: Rect,
    pub(crate) tint: Color,
}

/// All but the string that decides what is in a picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    face: usize,
    lengths: [u32; 4],
    align: Align,
    filter: Filter,
    /// The letters' and the outline's. With no outline the picture is white, and is tinted.
    colors: [[u8; 4]; 2],
}

struct Sheet {
    /// And where it lies, in ems from the top left of the box. A text of spaces has none.
    picture: Option<(Arc<Image>, Rect)>,
    box_size: Vec2,
    /// The texels to the em that were asked for.
    fineness: f32,
    is_shown: bool,
}

#[derive(Default)]
pub(super) struct Sheets(FxHashMap<Style, FxHashMap<Box<str>, Sheet>>);

impl Sheets {
    /// Drops those that the last frame didn't show.
    pub(super) fn begin_frame(&mut self) {
        self.0.retain(|_, sheets| {
            sheets.retain(|_, sheet| std::mem::take(&mut sheet.is_shown));
            !sheets.is_empty()
        });
    }

    pub(super) fn forget(&mut self, face: usize) {
        self.0.retain(|style, _| style.face != face);
    }
}

impl TextCache {
    /// A picture that is fine enough where a unit is so many pixels long.
    pub(crate) fn image(
        &mut self,
        text: &Text<impl std::fmt::Display>,
        pixels: f32,
        assets: &Assets,
    ) -> Option<TextImage> {
        let text = &text.erased();
        let typesetter = self.typesetter.get_mut();
        let draft = typesetter.draft(text, assets)?;
        let color = if draft.has_broken_font { Color::hex(0xff00ff) } else { text.color };
        let swell = text.outline.filter(|&width| width > 0.0);
        let swell = swell.map_or(0.0, |width| (width / text.size).min(0.25));
        let (inks, tint) = match swell > 0.0 {
            true => ([color.with_alpha(1.0), text.outline_color], Color::WHITE.with_alpha(color.a)),
            false => ([Color::WHITE, Color::TRANSPARENT], color),
        };
        let [wrap, gap] = [text.wrap.unwrap_or(f32::INFINITY), text.letter_spacing];
        let style = Style {
            face: draft.face,
            lengths: [wrap / text.size, gap / text.size, text.line_spacing, swell]
                .map(f32::to_bits),
            align: text.align,
            filter: text.filter,
            colors: inks.map(|ink| ink.pack(Blend::Alpha).to_le_bytes()),
        };
        let fineness = match text.filter {
            Filter::Nearest => text.size.clamp(3.0, FINEST),
            Filter::Linear if pixels.is_nan() => return None,
            Filter::Linear => (pixels * text.size).clamp(COARSEST, FINEST).log2().ceil().exp2(),
        };

        let sheets = self.sheets.0.entry(style).or_default();
        let will_do = |sheet: &Sheet| match text.filter {
            Filter::Nearest => sheet.fineness == fineness,
            Filter::Linear => sheet.fineness >= fineness,
        };
        if !sheets.get(&*typesetter.string).is_some_and(will_do) {
            let box_size = typesetter.set(draft, text);
            let cut = Cut { size: fineness, shift: 0.0, swell, filter: text.filter };
            let picture = print(typesetter, cut, style.colors);
            let sheet = Sheet { picture, box_size, fineness, is_shown: true };
            sheets.insert(typesetter.string.as_str().into(), sheet);
        }
        let sheet = sheets.get_mut(&*typesetter.string)?;
        sheet.is_shown = true;
        let (image, area) = sheet.picture.clone()?;
        let corner = (crate::base::geometry::Anchor::TOP_LEFT.0 - text.anchor.0) * sheet.box_size;
        let area = Rect::new((area.min + corner) * text.size, (area.max + corner) * text.size);
        Some(TextImage { image, area, tint })
    }
}

/// Draws the letters that were last set. The colours are premultiplied.
fn print(
    typesetter: &Typesetter,
    mut cut: Cut,
    [fill, border]: [[u8; 4]; 2],
) -> Option<(Arc<Image>, Rect)> {
    let letters = typesetter.letters.iter().filter_map(|letter| Some((letter, letter.glyph.ink?)));
    let inks =
        letters.clone().map(|(it, ink)| Rect::new(ink.min + it.position, ink.max + it.position));
    let ink = inks.reduce(Rect::union).filter(|ink| ink.size().is_finite())?;
    let longest = ink.size().max_element() + 2.0 * cut.swell;
    cut.size = cut.size.min(LONGEST_SIDE / longest).min(WIDEST_SWELL / cut.swell);
    let in_texels = |ink: Rect, shift: Vec2, margin: f32| {
        let [min, max] = [ink.min - cut.swell, ink.max + cut.swell].map(|it| it * cut.size + shift);
        Rect::new(min.floor() - margin, max.ceil() + margin)
    };
    // The clear border keeps the coarser mipmaps from ending in a hard edge.
    let whole = in_texels(ink, Vec2::ZERO, 2.0 + (cut.size / 16.0).floor());
    let size = whole.size().as_uvec2();

    let mut covers = vec![[0_u8; 2]; size.element_product() as usize];
    for (letter, ink) in letters {
        let pen = letter.position * cut.size;
        let pen =
            if cut.filter == Filter::Nearest { pen.round() } else { pen.with_y(pen.y.round()) };
        let shift = pen.x - pen.x.floor();
        let area = in_texels(ink, vec2(shift, 0.0), 1.0);
        let left = pen.x.floor() + area.min.x - whole.min.x;
        let corner = vec2(left, whole.max.y - pen.y - area.max.y).as_uvec2();
        let tables = typesetter.faces.get(letter.glyph.face).font.tables();
        for (side, swell) in
            [0.0, cut.swell].into_iter().enumerate().take(1 + usize::from(cut.swell > 0.0))
        {
            let glyph = rasterise(&tables, letter.glyph.id, Cut { shift, swell, ..cut }, area);
            for (index, &[.., alpha]) in (0..).zip(glyph.pixels()) {
                let at = corner + uvec2(index % glyph.size().x, index / glyph.size().x);
                if at.cmplt(size).all() {
                    let cover = &mut covers[(at.y * size.x + at.x) as usize][side];
                    *cover = alpha.max(*cover);
                }
            }
        }
    }

    let [fill, border] = [fill, border].map(|ink| Vec4::from(ink.map(f32::from)));
    let pixels = covers.into_iter().map(|covers| {
        let [inside, around] = covers.map(|cover| f32::from(cover) / 255.0);
        let mixed = fill * inside + border * around * (1.0 - inside);
        let straight = (mixed.xyz() * (255.0 / mixed.w.max(1e-3))).extend(mixed.w);
        (straight + 0.5).to_array().map(|part| part as u8)
    });
    let image = Image::from_pixels(size.x, size.y, pixels.collect())?;
    Some((Arc::new(image), Rect::new(whole.min / cut.size, whole.max / cut.size)))
}
