//! What a text field and a layout engine ask of a text: carets, selections and the least width.

use std::fmt::Display;
use std::ops::Range;

use mangle_core::prelude::*;

use super::Text;
use super::layout::{Layout, Line};
use crate::base::Rect;
use crate::canvas::Canvas;

impl Canvas {
    /// The least [`wrap`](Text::wrap) at which no word of a text is broken.
    ///
    /// ```
    /// use mangle_render::prelude::*;
    ///
    /// let mut canvas = Canvas::default();
    /// assert_eq!(canvas.min_width(&Text::new("Mind the gap")), canvas.measure(&Text::new("Mind")).x);
    /// ```
    pub fn min_width(&mut self, text: &Text<impl Display>) -> f32 {
        let width = self.text.typesetter.get_mut().min_width(&text.erased(), &self.assets);
        width.map_or(0.0, |width| width * text.size)
    }

    /// Where a caret stands before a byte of a text: a box with no width, one line high.
    ///
    /// The box is in units from the top left of [the text's box](Self::measure), whatever the
    /// anchor, and y grows *downwards*. The index counts the bytes of the string and then of its
    /// spans. It is rounded down to a grapheme, and may be past the end. At a wrap, the caret is at
    /// the start of the later line.
    ///
    /// ```
    /// use mangle_render::prelude::*;
    ///
    /// let (mut canvas, text) = (Canvas::default(), Text::new("one\ntwo"));
    /// let caret = canvas.caret(&text, 5);
    /// assert_eq!(caret.max.y, canvas.measure(&text).y);
    /// assert_eq!(canvas.index_at(&text, caret.center()), 5);
    /// ```
    pub fn caret(&mut self, text: &Text<impl Display>, byte_index: usize) -> Rect {
        let caret = self.layout_of(text).map(|layout| layout.caret(byte_index, text.size));
        caret.unwrap_or(Rect::new(Vec2::ZERO, Vec2::ZERO))
    }

    /// The byte index of the grapheme boundary whose [`caret`](Self::caret) is nearest to a point,
    /// in the nearest line.
    pub fn index_at(&mut self, text: &Text<impl Display>, point: Vec2) -> usize {
        self.layout_of(text).map_or(0, |layout| layout.index_at(point / text.size))
    }

    /// Calls `each` with the boxes that cover a range of bytes, measured as for
    /// [`caret`](Self::caret). A line has several boxes where directions are mixed.
    pub fn selection(
        &mut self,
        text: &Text<impl Display>,
        range: Range<usize>,
        mut each: impl FnMut(Rect),
    ) {
        if let Some(layout) = self.layout_of(text) {
            layout.selection(range, text.size, &mut each);
        }
    }

    fn layout_of(&mut self, text: &Text<impl Display>) -> Option<&Layout> {
        self.text.typesetter.get_mut().lay_out(&text.erased(), &self.assets)
    }
}

impl Line {
    fn area(&self, left: f32, right: f32, size: f32) -> Rect {
        Rect::new(vec2(left, -self.top) * size, vec2(right, -self.bottom) * size)
    }
}

impl Layout {
    fn line_of(&self, index: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= index) - 1
    }

    /// Each place in a line where a caret can stand, as a byte index and an x.
    fn stops(&self, line: &Line) -> impl Iterator<Item = (usize, f32)> {
        let graphemes = &self.graphemes[line.graphemes.clone()];
        let end = (line.bytes.end, graphemes.last().map_or(line.left, |last| last.edges[1]));
        graphemes.iter().map(|it| (it.start, it.edges[0])).chain([end])
    }

    fn caret(&self, index: usize, size: f32) -> Rect {
        let line = &self.lines[self.line_of(index)];
        let stop = self.stops(line).take_while(|stop| stop.0 <= index).last();
        let x = stop.map_or(line.left, |stop| stop.1);
        line.area(x, x, size)
    }

    fn index_at(&self, point: Vec2) -> usize {
        let is_past = |pair: &&[Line]| -point.y <= pair[0].bottom.midpoint(pair[1].top);
        let line = &self.lines[self.lines.windows(2).take_while(is_past).count()];
        // After the space at a wrap, the caret would be on the next line.
        let stops = self.stops(line).filter(|stop| !line.ends_in_space || stop.0 < line.bytes.end);
        // Far from the line, rounding would make all stops seem equally near.
        let reach = self.stops(line).map(|stop| stop.1.abs()).fold(0.0, f32::max);
        let distance = |stop: &(usize, f32)| (stop.1 - point.x.clamp(-reach, reach)).abs();
        stops.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(0, |stop| stop.0)
    }

    fn selection(&self, range: Range<usize>, size: f32, each: &mut dyn FnMut(Rect)) {
        /// In ems. Edges this close are one edge.
        const TOUCHING: f32 = 1e-3;
        let lines = self.lines[self.line_of(range.start)..].iter();
        for line in lines.take_while(|line| line.bytes.start < range.end) {
            let graphemes = self.graphemes[line.graphemes.clone()].iter();
            let mut spans = graphemes
                .filter(|it| range.contains(&it.start))
                .map(|it| (it.edges[0].min(it.edges[1]), it.edges[0].max(it.edges[1])))
                .filter(|(left, right)| left < right)
                .peekable();
            while let Some((mut left, mut right)) = spans.next() {
                while let Some(next) =
                    spans.next_if(|it| it.0 <= right + TOUCHING && it.1 >= left - TOUCHING)
                {
                    (left, right) = (left.min(next.0), right.max(next.1));
                }
                each(line.area(left, right, size));
            }
        }
    }
}
