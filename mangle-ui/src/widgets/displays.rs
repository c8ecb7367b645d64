//! Widgets that only show something.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_render::{Canvas, Placement2d, Rect, Sprite, Text};
use unicode_segmentation::UnicodeSegmentation;

use crate::element::Element;
use crate::style::Alignment;
use crate::tree::{Content, Node};
use crate::ui::Ui;

impl Ui {
    /// Text in the theme's font, which wraps if it lacks room.
    #[track_caller]
    pub fn label(&mut self, label: impl Display) -> Element<'_> {
        let label = self.store(label);
        self.stored_label(label)
    }

    #[track_caller]
    pub(crate) fn stored_label(&mut self, label: Range<usize>) -> Element<'_> {
        self.leaf(Node { content: Content::Label, label, ..Node::default() })
    }

    /// A large, centred label.
    #[track_caller]
    pub fn heading(&mut self, label: impl Display) -> Element<'_> {
        let label = self.store(label);
        self.stored_heading(label)
    }

    #[track_caller]
    pub(crate) fn stored_heading(&mut self, label: Range<usize>) -> Element<'_> {
        let size = self.theme.heading_size;
        self.stored_label(label).text_size(size).align(Alignment::Center)
    }

    /// A text with its own font, size, colour and spans.
    #[track_caller]
    pub fn text(&mut self, text: Text) -> Element<'_> {
        let mut label = self.store(&text.string);
        text.spans.iter().for_each(|span| label.end = self.store(&span.string).end);
        self.leaf(Node { content: Content::Text(text), label, ..Node::default() })
    }

    /// A label that appears letter by letter, as speech does, and has its full size from the start.
    /// It starts again when the words change, and has [`changed`](Element::changed) in each frame in
    /// which a letter appears. An infinite speed shows the rest at once.
    #[track_caller]
    pub fn typewriter(&mut self, label: impl Display, letters_per_second: f32) -> Element<'_> {
        let index = self.label(label).index;
        let (node, shown) = (&self.tree.nodes[index], &self.shown);
        let words = self.tree.label(node);
        let before = shown.get(node.id).filter(|it| shown.label(it) == words);
        let before = before.map_or(0.0, |it| it.typed);
        let typed = before + (letters_per_second * self.frame_seconds).max(0.0);
        let end = |count| words.grapheme_indices(true).nth(count).map_or(words.len(), |it| it.0);
        let has_changed = end(typed as usize) > end(before as usize);
        let untyped = words.len() - end(typed as usize);
        let node = &mut self.tree.nodes[index];
        (node.typed, node.untyped) = (typed, untyped);
        Element { ui: self, index, has_changed }
    }

    /// A sprite at its own size. Given another size, it is scaled evenly to fit.
    #[track_caller]
    pub fn image(&mut self, sprite: Sprite) -> Element<'_> {
        self.content(Content::Image(sprite))
    }

    /// A bar that is filled from the left, by a fraction from 0 to 1.
    #[track_caller]
    pub fn progress(&mut self, fraction: f32) -> Element<'_> {
        let (width, height) = (self.theme.control_width, (self.theme.text.size * 0.7).round());
        let fraction = crate::layout::limited(fraction).min(1.0);
        self.content(Content::Bar { fraction, has_knob: false }).width(width).height(height)
    }

    /// Empty room, which takes what its row or column has to spare.
    #[track_caller]
    pub fn space(&mut self) -> Element<'_> {
        self.content(Content::Nothing).grow(1.0)
    }

    /// A box that the game draws in, at the end of the frame. `paint` is given the box around its
    /// own origin, and the placement of that origin.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// # use mangle_ui::prelude::*;
    /// fn swatch(ui: &mut Ui, color: Color) {
    ///     ui.painted(vec2(40.0, 40.0), move |canvas, area, at| {
    ///         canvas.draw(Circle::new(area.size().min_element() / 2.0, color), at);
    ///     });
    /// }
    /// ```
    #[track_caller]
    pub fn painted(
        &mut self,
        size: Vec2,
        paint: impl Fn(&mut Canvas, Rect, Placement2d) + Send + Sync + 'static,
    ) -> Element<'_> {
        self.content(Content::Custom(Arc::new(paint))).width(size.x).height(size.y)
    }

    #[track_caller]
    pub(crate) fn content(&mut self, content: Content) -> Element<'_> {
        self.leaf(Node { content, ..Node::default() })
    }
}
