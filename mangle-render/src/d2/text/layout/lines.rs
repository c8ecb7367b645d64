//! Breaks shaped paragraphs into lines, and places their glyphs.

use std::ops::Range;

use mangle_core::prelude::*;

use super::graphemes::{Cell, Kind, is_line_end};
use super::shaping::Shaper;
use super::{Grapheme, Job, Layout, Line, PlacedGlyph};
use crate::base::Rect;
use crate::d2::text::Align;
use crate::d2::text::font::face::LineMetrics;

/// How many spaces apart the tab stops are.
const TAB_SPACES: f32 = 4.0;
/// How often a line is shaped again and cut shorter, if that has made it too wide.
const MAX_REFITS: usize = 3;

/// A line's cells in its paragraph.
#[derive(Clone, Copy)]
struct Fit {
    end: usize,
    width: f32,
}

/// What a line needs in order to be aligned, once the box's width is known.
pub(super) struct Unaligned {
    width: f32,
    is_rtl: bool,
    glyphs: Range<usize>,
    underlines: Range<usize>,
    gap: f32,
    baseline: f32,
}

impl Shaper {
    pub(super) fn lay_out(&mut self, job: &mut Job<'_>, layout: &mut Layout) {
        layout.glyphs.clear();
        layout.underlines.clear();
        layout.graphemes.clear();
        layout.lines.clear();
        layout.size = Vec2::ZERO;
        self.lines.clear();
        let (string, mut start) = (&job.source.string, 0);
        loop {
            let end = string[start..].find(is_line_end).map_or(string.len(), |it| start + it);
            self.add_paragraph(job, start..end, layout);
            let Some(line_end) = string[end..].chars().next() else { break };
            start = end + if string[end..].starts_with("\r\n") { 2 } else { line_end.len_utf8() };
        }
        self.align(job, layout);
    }

    fn add_paragraph(&mut self, job: &mut Job<'_>, bytes: Range<usize>, layout: &mut Layout) {
        let level = job.split(bytes.clone(), &mut self.cells);
        self.output.glyphs.clear();
        self.output.shape(job, &mut self.cells);
        let (mut start, mut is_cut_before) = (0, false);
        loop {
            let cells = &mut self.cells[start..];
            let mut fit = fit_line(cells, job.wrap);
            let uncut_width = fit.width;
            // A break through a ligature, a kerned pair or joined letters changes their glyphs.
            let mut is_cut = cells.get(fit.end).is_some_and(|next| {
                next.shaped.depends_on_previous && cells[fit.end - 1].kind != Kind::Space
            });
            let mut refits = 0;
            while is_cut || is_cut_before {
                self.output.shape(job, &mut cells[..fit.end]);
                let again = fit_line(&cells[..fit.end], job.wrap);
                if again.end == fit.end {
                    let is_wrapped = fit.end < cells.len();
                    fit.width = if is_wrapped { ink_width(&cells[..fit.end]) } else { again.width };
                    break;
                }
                if refits == MAX_REFITS {
                    fit.width = ink_width(&cells[..fit.end]);
                    break;
                }
                (fit, is_cut, refits) = (again, true, refits + 1);
            }
            if job.wrap.is_none() {
                fit.width = fit.width.max(uncut_width);
            }
            let first = cells.first().map_or(bytes.start, |cell| cell.bytes.start);
            let last = cells.get(fit.end).map_or(bytes.end, |cell| cell.bytes.start);
            self.add_line(job, (start..start + fit.end, first..last), (fit.width, level), layout);
            (start, is_cut_before) = (start + fit.end, is_cut);
            if start == self.cells.len() {
                return;
            }
        }
    }

    fn add_line(
        &mut self,
        job: &Job<'_>,
        (range, bytes): (Range<usize>, Range<usize>),
        (width, level): (f32, u8),
        layout: &mut Layout,
    ) {
        let is_wrapped = range.end < self.cells.len();
        let cells = &mut self.cells[range];
        let LineMetrics { ascent, descent, gap } = line_metrics(job, cells);
        let baseline = match (self.lines.last(), layout.lines.last()) {
            (Some(last), Some(line)) => {
                let step = last.baseline - line.bottom + last.gap + ascent;
                last.baseline - step * job.text.line_spacing.max(0.0)
            }
            _ => -ascent,
        };
        let mut total = 0.0;
        for cell in cells.iter_mut() {
            cell.shaped.advance = advance(cell, total);
            total += cell.shaped.advance;
        }
        reorder(cells, level, &mut self.order);

        let (glyphs, underlines, first) =
            (layout.glyphs.len(), layout.underlines.len(), layout.graphemes.len());
        layout
            .graphemes
            .extend(cells.iter().map(|it| Grapheme { start: it.bytes.start, edges: [0.0; 2] }));
        // Spaces at a wrap hang outside the box, on the side where the line ends.
        let is_rtl = level % 2 == 1;
        let spacing = self.order.last().map_or(0.0, |&last| cells[last].shaped.spacing);
        let mut pen = if is_rtl { width + spacing - total } else { 0.0 };
        for &index in &self.order {
            let (cell, left) = (&cells[index], pen);
            pen += cell.shaped.advance;
            layout.graphemes[first + index].edges =
                if cell.is_rtl() { [pen, left] } else { [left, pen] };
            let place = |it: &PlacedGlyph| PlacedGlyph {
                position: it.position + vec2(left, baseline),
                ..*it
            };
            layout.glyphs.extend(self.output.glyphs[cell.shaped.glyphs.clone()].iter().map(place));
            let piece = &job.source.pieces[cell.piece as usize];
            let (left, right) = (left.max(0.0), pen.min(width));
            if piece.is_underlined && left < right {
                let (height, thickness) = job.faces.all[piece.face].underline;
                let top = baseline + height * piece.scale;
                let area = Rect::new(vec2(left, top - thickness * piece.scale), vec2(right, top));
                match layout.underlines[underlines..].last_mut() {
                    Some((last, piece)) if *piece == cell.piece && last.max.x == left => {
                        last.max.x = right
                    }
                    _ => layout.underlines.push((area, cell.piece)),
                }
            }
        }
        layout.size = layout.size.max(vec2(width, descent - baseline));
        layout.lines.push(Line {
            bytes,
            graphemes: first..layout.graphemes.len(),
            top: baseline + ascent,
            bottom: baseline - descent,
            left: 0.0,
            ends_in_space: is_wrapped && cells.last().is_some_and(|it| it.kind != Kind::Plain),
        });
        let (glyphs, underlines) =
            (glyphs..layout.glyphs.len(), underlines..layout.underlines.len());
        self.lines.push(Unaligned { width, is_rtl, glyphs, underlines, gap, baseline });
    }

    fn align(&self, job: &Job<'_>, layout: &mut Layout) {
        let bitmap = job.faces.all[job.source.pieces[0].face].bitmap();
        for (unaligned, line) in self.lines.iter().zip(&mut layout.lines) {
            let share = match (job.text.align, unaligned.is_rtl) {
                (Align::Left, _) | (Align::Start, false) | (Align::End, true) => 0.0,
                (Align::Center, _) => 0.5,
                (Align::Right, _) | (Align::Start, true) | (Align::End, false) => 1.0,
            };
            let left = (layout.size.x - unaligned.width) * share;
            line.left = bitmap.map_or(left, |font| (left * font.size + 0.25).floor() / font.size);
            let shift = vec2(line.left, 0.0);
            layout.glyphs[unaligned.glyphs.clone()].iter_mut().for_each(|it| it.position += shift);
            for (area, _) in &mut layout.underlines[unaligned.underlines.clone()] {
                *area = area.translated(shift);
            }
            for grapheme in &mut layout.graphemes[line.graphemes.clone()] {
                grapheme.edges = grapheme.edges.map(|edge| edge + line.left);
            }
        }
    }
}

/// The longest line that fits. Spaces at a wrap belong to the line, but don't count towards its
/// width. With no `wrap`, the line is one word.
fn fit_line(cells: &[Cell], wrap: Option<f32>) -> Fit {
    let (mut pen, mut whole_width, mut ink_width, mut has_ink) = (0.0_f32, 0.0_f32, 0.0_f32, false);
    // A word that is longer than the line is broken between clusters.
    let (mut last_word, mut last_cluster) = (None, None);
    let limit = wrap.unwrap_or(f32::NEG_INFINITY);
    for (end, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.kind != Kind::Invisible) {
        let here = Some(Fit { end, width: ink_width });
        if cell.starts_word && has_ink {
            last_word = here;
        }
        if cell.kind == Kind::Plain && pen != 0.0 && !cell.is_tied && !cell.shaped.continues_cluster
        {
            last_cluster = here.filter(|_| wrap.is_some());
        }
        pen += advance(cell, pen);
        whole_width = pen - cell.shaped.spacing;
        if cell.kind == Kind::Plain {
            if whole_width > limit
                && let Some(full) = last_word.or(last_cluster)
            {
                return full;
            }
            (ink_width, has_ink) = (whole_width, true);
        }
    }
    Fit { end: cells.len(), width: whole_width.min(limit).max(ink_width) }
}

/// The width of a line without its trailing spaces.
fn ink_width(cells: &[Cell]) -> f32 {
    let end = cells.iter().rposition(|cell| cell.kind == Kind::Plain).map_or(0, |last| last + 1);
    fit_line(&cells[..end], Some(f32::INFINITY)).width
}

/// How far a cell moves the pen.
fn advance(cell: &Cell, pen: f32) -> f32 {
    let stop = (cell.shaped.advance - cell.shaped.spacing) * TAB_SPACES;
    match cell.kind {
        // A tab is at least half a space wide.
        Kind::Tab if stop > 0.0 => {
            ((pen / stop + 0.5 / TAB_SPACES).floor() + 1.0) * stop + cell.shaped.spacing - pen
        }
        _ => cell.shaped.advance,
    }
}

/// The greatest metrics of the text's font and the line's spans. Fallback fonts don't count, so
/// that lines don't move as a player types.
fn line_metrics(job: &Job<'_>, cells: &[Cell]) -> LineMetrics {
    let own = job.faces.all[job.source.pieces[0].face].line;
    cells.chunk_by(|a, b| a.piece == b.piece).fold(own, |most, run| {
        let piece = &job.source.pieces[run[0].piece as usize];
        let line = job.faces.all[piece.face].line;
        LineMetrics {
            ascent: most.ascent.max(line.ascent * piece.scale),
            descent: most.descent.max(line.descent * piece.scale),
            gap: most.gap.max(line.gap * piece.scale),
        }
    })
}

/// Lists a line's cells from left to right, by the rules L1 and L2 of Unicode's bidirectional
/// algorithm. unicode-bidi's own function for this copies the whole paragraph for each line.
fn reorder(cells: &mut [Cell], paragraph_level: u8, order: &mut Vec<usize>) {
    let mut is_trailing = true;
    for cell in cells.iter_mut().rev() {
        is_trailing = cell.kind == Kind::Tab || (is_trailing && cell.kind != Kind::Plain);
        if is_trailing {
            cell.level = paragraph_level;
        }
    }
    order.clear();
    order.extend(0..cells.len());
    for level in (1..=cells.iter().map(|cell| cell.level).max().unwrap_or(0)).rev() {
        let is_within = |index: usize| cells[index].level >= level;
        order.chunk_by_mut(|&a, &b| is_within(a) && is_within(b)).for_each(<[_]>::reverse);
    }
}
