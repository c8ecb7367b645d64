//! Turns graphemes into glyphs: with harfrust, or by a bitmap font's advances and kerning.

use harfrust::{
    Buffer, BufferFlags, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag,
};
use mangle_core::prelude::*;

use super::fallback::composed;
use super::graphemes::{Cell, Kind, Shaped};
use super::lines::Unaligned;
use super::{Job, PlacedGlyph};
use crate::d2::text::font::BitmapFont;
use crate::d2::text::font::face::Face;
use crate::d2::text::raster::Glyph;

/// The buffers for one layout.
#[derive(Default)]
pub(super) struct Shaper {
    pub(super) cells: Vec<Cell>,
    /// A line's cells from left to right.
    pub(super) order: Vec<usize>,
    pub(super) lines: Vec<Unaligned>,
    pub(super) output: Output,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) glyphs: Vec<PlacedGlyph>,
    /// The glyphs of one run, from left to right.
    run: Vec<RunGlyph>,
    buffer: Buffer,
}

/// In ems of the run's own size.
#[derive(Clone, Copy)]
struct RunGlyph {
    id: u32,
    /// The index in the run of the cluster's first cell.
    cell: usize,
    offset: Vec2,
    advance: f32,
    depends_on_previous: bool,
}

impl Output {
    /// Shapes cells as if nothing came before or after them.
    pub(super) fn shape(&mut self, job: &mut Job<'_>, cells: &mut [Cell]) {
        /// Keeps a run within what the shaper accepts.
        const MAX_RUN: usize = 1 << 16;
        let source = job.source;
        let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return };
        let whole = first.bytes.start..last.bytes.end;
        let scale = |cell: &Cell| source.pieces[cell.piece as usize].scale;
        // A change of colour doesn't end a run, so that it doesn't change the shapes.
        let is_same_run = |a: &Cell, b: &Cell| {
            (a.face, a.script, a.level, scale(a)) == (b.face, b.script, b.level, scale(b))
                && a.kind != Kind::Tab
                && b.kind != Kind::Tab
        };
        for run in cells.chunk_by_mut(is_same_run).flat_map(|run| run.chunks_mut(MAX_RUN)) {
            run.iter_mut().for_each(|cell| cell.shaped = Shaped::default());
            let Some(index) = run[0].face else { continue };
            let face = &mut job.faces.all[index];
            let spacing = if is_joined(run[0].script) {
                0.0
            } else {
                job.text.letter_spacing / job.text.size
            };
            self.run.clear();
            if let Some(font) = face.bitmap() {
                self.map_bitmap(font, &source.string, run);
            } else {
                self.buffer.clear();
                self.buffer.set_pre_context(&source.string[whole.start..run[0].bytes.start]);
                for (index, cell) in (0..).zip(&*run) {
                    characters(cell, &source.string)
                        .chars()
                        .for_each(|it| self.buffer.push(it.into(), index));
                }
                self.buffer
                    .set_post_context(&source.string[run[run.len() - 1].bytes.end..whole.end]);
                self.shape_buffer(face, &run[0], spacing == 0.0);
            }
            self.distribute(run, (index, face), scale(&run[0]), spacing);
        }
    }

    fn shape_buffer(&mut self, face: &mut Face, first: &Cell, has_ligatures: bool) {
        let Some(font) = &face.instance else { return };
        let direction =
            if first.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
        let script = Some(first.script);
        let off = [b"liga", b"clig"].map(|tag| Feature::new(Tag::new(tag), 0, ..));
        let features = if has_ligatures { &[][..] } else { &off };
        let wanted = (has_ligatures, direction, script);
        let known = face
            .plans
            .iter()
            .position(|(it, plan)| (*it, plan.direction(), plan.script()) == wanted);
        let plan = known.unwrap_or_else(|| {
            face.plans
                .push((has_ligatures, ShapePlan::new(font, direction, script, None, features)));
            face.plans.len() - 1
        });
        let buffer = &mut self.buffer;
        buffer.set_direction(direction);
        buffer.set_script(script);
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        let options = ShapeOptions::new().plan(Some(&face.plans[plan].1)).features(features);
        if harfrust::shape(&ShaperFont::new(font), buffer, options).is_err() {
            return;
        }
        let em = f32::from(font.units_per_em());
        self.run.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(
            |(info, place)| RunGlyph {
                id: info.glyph_id,
                cell: info.cluster as usize,
                offset: vec2(place.x_offset as f32, place.y_offset as f32) / em,
                advance: place.x_advance as f32 / em
                    + if place.x_advance > 0 { 2.0 * face.embolden } else { 0.0 },
                depends_on_previous: info.unsafe_to_break(),
            },
        ));
    }

    fn map_bitmap(&mut self, font: &BitmapFont, string: &str, run: &[Cell]) {
        let is_rtl = run[0].is_rtl();
        for step in 0..run.len() {
            let cell = if is_rtl { run.len() - 1 - step } else { step };
            let grapheme = characters(&run[cell], string);
            let mut add = |character: char| {
                let mirrored = mirror(character).filter(|&it| is_rtl && font.has(it));
                let character = mirrored.unwrap_or(character);
                let mut glyph = RunGlyph {
                    id: character.into(),
                    cell,
                    offset: Vec2::ZERO,
                    advance: font.advance(character, None),
                    depends_on_previous: false,
                };
                if let Some(left) = self.run.last_mut() {
                    let alone = left.advance;
                    left.advance = char::from_u32(left.id)
                        .map_or(alone, |it| font.advance(it, Some(character)));
                    let is_kerned = left.advance != alone;
                    (if is_rtl { left } else { &mut glyph }).depends_on_previous |= is_kerned;
                }
                self.run.push(glyph);
            };
            let is_drawn = |&it: &char| font.has(it) || it.is_whitespace();
            match composed(grapheme).all(|it| is_drawn(&it)) {
                true => composed(grapheme).for_each(&mut add),
                false => grapheme.chars().filter(is_drawn).for_each(&mut add),
            }
        }
    }

    /// Hands the run's glyphs to its cells.
    fn distribute(
        &mut self,
        run: &mut [Cell],
        (index, face): (usize, &mut Face),
        scale: f32,
        spacing: f32,
    ) {
        let is_rtl = run[0].is_rtl();
        let mut clusters = self.run.chunk_by(|a, b| a.cell == b.cell);
        let mut end = run.len();
        // From the last cluster to the first, since each ends where the next starts.
        while let Some(cluster) = if is_rtl { clusters.next() } else { clusters.next_back() } {
            let Some(cells) = run.get_mut(cluster[0].cell..end) else { continue };
            end = cluster[0].cell;
            let count = cells.iter().filter(|cell| cell.kind != Kind::Invisible).count();
            let advance = cluster.iter().map(|glyph| glyph.advance).sum::<f32>() * scale + spacing;
            let share = advance / count.max(1) as f32;
            for (number, cell) in
                cells.iter_mut().filter(|cell| cell.kind != Kind::Invisible).enumerate()
            {
                let first = self.glyphs.len();
                let mut pen = vec2(if is_rtl { share - advance } else { 0.0 }, 0.0);
                for glyph in cluster.iter().filter(|_| number == 0) {
                    if let Some((ink, look)) = face.ink(glyph.id) {
                        let position = pen + glyph.offset * scale;
                        let glyph = Glyph { face: index, id: glyph.id, ink, look };
                        self.glyphs.push(PlacedGlyph { glyph, position, scale, piece: cell.piece });
                    }
                    pen.x += glyph.advance * scale;
                }
                cell.shaped = Shaped {
                    glyphs: first..self.glyphs.len(),
                    advance: share,
                    spacing,
                    continues_cluster: number > 0,
                    depends_on_previous: number > 0
                        || cluster.iter().any(|it| it.depends_on_previous),
                };
            }
        }
    }
}

/// What the font is given for a cell.
fn characters<'a>(cell: &Cell, string: &'a str) -> &'a str {
    /// Bounds the cost of a pile of accents. Unicode's stream-safe text has at most 30 in a row.
    const MAX_BYTES: usize = 128;
    let grapheme = &string[cell.bytes.clone()];
    match cell.kind {
        Kind::Tab => " ",
        Kind::Invisible if !grapheme.starts_with(['\u{200c}', '\u{200d}']) => "",
        _ => &grapheme[..grapheme.floor_char_boundary(MAX_BYTES)],
    }
}

/// Whether a script's letters join, so that letter spacing would tear its words apart.
fn is_joined(script: Script) -> bool {
    matches!(
        script,
        Script::ARABIC
            | Script::SYRIAC
            | Script::NKO
            | Script::MONGOLIAN
            | Script::MANDAIC
            | Script::ADLAM
    )
}

fn mirror(character: char) -> Option<char> {
    const PAIRS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
    PAIRS.iter().position(|&it| it == character).map(|index| PAIRS[index ^ 1])
}
