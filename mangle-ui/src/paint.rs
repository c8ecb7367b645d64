//! Draws the widgets on the canvas's screen layer.

use mangle_core::prelude::*;
use mangle_render::{
    Align, Anchor, Canvas, Color, Draw, Line, Placement2d, Rect, Rectangle, Span, Text,
};

use crate::input::InputState;
use crate::layout::write;
use crate::style::Alignment;
use crate::theme::{Skin, Theme};
use crate::tree::{Background, Content, Node, Resolved, SCREEN};
use crate::ui::Ui;

fn at(position: Vec2) -> Placement2d {
    Placement2d { position, depth: Ui::DEPTH, ..Placement2d::IDENTITY }
}

/// Draws with an opacity, on the screen layer.
struct Brush<'a> {
    canvas: &'a mut Canvas,
    opacity: f32,
}

impl Brush<'_> {
    fn faded(&self, color: Color) -> Color {
        color.with_alpha(color.a * self.opacity)
    }

    fn draw(&mut self, what: impl Draw, position: Vec2) {
        self.canvas.draw_on_screen(what, at(position));
    }

    fn fill(&mut self, rect: Rect, color: Color) {
        self.draw(Rectangle::new(rect.size(), self.faded(color)), rect.center());
    }

    fn skin(&mut self, skin: &Skin, rect: Rect) {
        let (size, center) = (rect.size(), rect.center());
        let shape = |color| Rectangle::new(size, color).with_corner_radius(skin.radius);
        self.draw(shape(self.faded(skin.fill)), center);
        if let Some(mut slices) = skin.slices.clone() {
            (slices.size, slices.anchor) = (size, Anchor::CENTER);
            slices.color = self.faded(slices.color);
            self.draw(slices, center);
        }
        if skin.border > 0.0 {
            self.draw(shape(self.faded(skin.border_color)).with_outline(skin.border), center);
        }
    }

    /// Draws text in the middle of a node's height, and wraps it if the node is too narrow.
    fn text(&mut self, text: &mut Text, node: &Node) {
        let room = node.inner();
        if room.size().x < node.resolved.natural.x {
            text.wrap = Some(room.size().x);
        }
        (text.anchor, text.align) = match node.style.align {
            Some(Alignment::Center) => (Anchor::CENTER, Align::Center),
            Some(Alignment::End) => (Anchor::RIGHT, Align::Right),
            _ => (Anchor::LEFT, text.align),
        };
        text.color = self.faded(text.color);
        self.draw(&*text, room.point(text.anchor));
    }

    fn bar(&mut self, theme: &Theme, room: Rect, fraction: f32, has_knob: bool) {
        let knob = if has_knob { knob_size(room) } else { Vec2::ZERO };
        let thinning = if has_knob { (room.size().y * 0.3).round() } else { 0.0 };
        let track = Rect::new(room.min + Vec2::Y * thinning, room.max - Vec2::Y * thinning);
        let end = room.min.x + knob.x / 2.0 + (room.size().x - knob.x) * fraction;
        self.skin(&theme.track, track);
        if fraction > 0.0 {
            self.skin(&theme.fill, Rect::new(track.min, track.max.with_x(end)));
        }
        if has_knob {
            self.skin(&theme.knob, Rect::around(room.center().with_x(end), knob));
        }
    }

    fn switch(&mut self, theme: &Theme, room: Rect, is_on: bool) {
        self.skin(if is_on { &theme.fill } else { &theme.track }, room);
        let height = room.size().y;
        let x = if is_on { room.max.x - height / 2.0 } else { room.min.x + height / 2.0 };
        let side = height - 2.0 * (height / 7.0).round();
        self.skin(&theme.knob, Rect::around(room.center().with_x(x), Vec2::splat(side)));
    }

    fn arrow(&mut self, room: Rect, color: Color) {
        let (reach, color) = (room.size().x / 2.0, self.faded(color));
        for side in [-reach, reach] {
            let stroke =
                Line::new(vec2(side, reach / 2.0), vec2(0.0, -reach / 2.0), reach / 3.0, color);
            self.draw(stroke.with_round_ends(true), room.center());
        }
    }

    /// Draws a text field's string, moved so that the caret is in sight.
    fn field(
        &mut self,
        theme: &Theme,
        text: &mut Text,
        node: &Node,
        input: Option<&mut InputState>,
    ) {
        let (room, visible) = (node.inner(), node.visible());
        let (mut selected, mut caret, mut shift) = (0..0, None, 0.0);
        if let Some(input) = input {
            let shows_caret = input.shows_caret();
            let editing = &mut input.editing;
            selected = editing.selection(&text.string);
            let place = self.canvas.caret(text, editing.caret(&text.string));
            let overhang = (self.canvas.measure(text).x - room.size().x).max(0.0);
            let kept = editing.shift.min(overhang).min(place.min.x);
            editing.shift = kept.max(place.min.x - room.size().x).max(0.0);
            (caret, shift) = (shows_caret.then_some(place), editing.shift);
        }
        let origin = room.point(Anchor::TOP_LEFT) - Vec2::X * shift;
        let placed = |it: Rect| {
            Rect::new(origin + vec2(it.min.x, -it.max.y), origin + vec2(it.max.x, -it.min.y))
        };
        let mut boxes = Vec::new();
        if !selected.is_empty() {
            self.canvas.selection(text, selected, |it| boxes.push(it));
        }
        let (opacity, half) = (self.opacity, Vec2::X * (text.size / 24.0).max(0.5));
        let clip = Rect::new(
            visible.min.max((room.min - half).with_y(visible.min.y)),
            visible.max.min((room.max + half).with_y(visible.max.y)),
        );
        self.canvas.clipped(clip, |canvas| {
            let mut brush = Brush { canvas, opacity };
            boxes.into_iter().for_each(|it| brush.fill(placed(it), theme.selection));
            if let Some(Rect { min, max }) = caret.map(placed) {
                brush.fill(Rect::new(min - half, max + half), text.color);
            }
            text.color = brush.faded(text.color);
            brush.draw(&*text, origin);
        });
    }
}

/// The size of the knob of a slider that fills `room`.
pub(crate) fn knob_size(room: Rect) -> Vec2 {
    vec2((room.size().y * 0.6).round(), room.size().y)
}

/// Runs a game's painter so that its `Canvas::draw` reaches the screen layer, in a widget's place.
struct Custom<'a>(&'a (dyn Fn(&mut Canvas, Rect, Placement2d) + Send + Sync), Vec2);

impl Draw for Custom<'_> {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        self.0(canvas, Rect::around(Vec2::ZERO, self.1), at);
    }
}

impl Ui {
    pub(crate) fn paint(&mut self, canvas: &mut Canvas) {
        for place in 0..self.tree.order.len() {
            let index = self.tree.order[place];
            let node = &self.tree.nodes[index];
            let inherited = match index {
                SCREEN => self.theme.text.color,
                _ => self.tree.nodes[node.parent].resolved.color,
            };
            let on_skin = skin_of(node, &self.theme, &self.input).and_then(|it| it.text_color);
            let Resolved { rect, clip, .. } = node.resolved;
            let is_hidden = clip.is_some() && !node.is_in_sight();
            if let Some(row) = node.row.filter(|_| !is_hidden) {
                canvas.mark_on_screen(row, node.visible(), Self::DEPTH + place as f32);
            }
            self.tree.nodes[index].resolved.color =
                node.style.color.or(on_skin).unwrap_or(inherited);
            match clip {
                _ if is_hidden || !rect.size().is_finite() => {}
                Some(clip) => canvas.clipped(clip, |canvas| self.paint_node(index, canvas)),
                None => self.paint_node(index, canvas),
            }
        }
    }

    fn paint_node(&mut self, index: usize, canvas: &mut Canvas) {
        let Self { tree, theme, input, pen, .. } = self;
        let node = &tree.nodes[index];
        let Resolved { rect, color, opacity, text_size, .. } = node.resolved;
        let (mut brush, room) = (Brush { canvas, opacity }, node.inner());
        if let Some(skin) = skin_of(node, theme, input) {
            brush.skin(skin, rect);
        }
        if let Some(thumb) = node.thumb(theme.bar_width()) {
            Brush { opacity: opacity * 0.5, canvas: brush.canvas }.skin(&theme.knob, thumb);
        }
        pen.color = color;
        match &node.content {
            Content::Nothing => {}
            // The rest is laid out too, so that no word jumps to the next line as it is typed.
            Content::Label if node.untyped > 0 => {
                let label = tree.label(node);
                let (typed, rest) = label.split_at(label.len() - node.untyped);
                let rest = Span::new(rest.to_owned()).with_color(Color::TRANSPARENT);
                brush.text(&mut write(pen, typed, text_size, None).clone().with_span(rest), node);
            }
            Content::Label => brush.text(write(pen, tree.label(node), text_size, None), node),
            Content::Text(_) => {
                // The text is changed to draw it, and put back to be compared with the next frame's.
                let Content::Text(mut text) = std::mem::take(&mut tree.nodes[index].content) else {
                    return;
                };
                let kept = (text.wrap, text.anchor, text.align, text.color);
                brush.text(&mut text, &tree.nodes[index]);
                (text.wrap, text.anchor, text.align, text.color) = kept;
                tree.nodes[index].content = Content::Text(text);
            }
            Content::Image(sprite) => {
                let (mut sprite, natural) = (sprite.clone(), node.resolved.natural.max(Vec2::ONE));
                let size = natural * (room.size() / natural).min_element();
                (sprite.size, sprite.scale, sprite.anchor) = (Some(size), 1.0, Anchor::CENTER);
                sprite.color = brush.faded(sprite.color);
                brush.draw(sprite, room.center());
            }
            Content::Field => {
                let control = tree.nodes[node.parent].id;
                let is_edited = input.focus == Some(control);
                if is_edited {
                    input.editing.switch_to(control);
                }
                let text = write(pen, tree.label(node), text_size, None);
                brush.field(theme, text, node, is_edited.then_some(input));
            }
            Content::Bar { fraction, has_knob } => brush.bar(theme, room, *fraction, *has_knob),
            Content::Switch(is_on) => brush.switch(theme, room, *is_on),
            Content::Arrow => brush.arrow(room, color),
            Content::Custom(painter) => brush.draw(Custom(&**painter, room.size()), room.center()),
        }
    }
}

fn skin_of<'a>(node: &'a Node, theme: &'a Theme, input: &InputState) -> Option<&'a Skin> {
    match &node.background {
        Background::None => None,
        Background::Own(skin) => Some(skin),
        Background::Themed(of) => Some(of(theme)),
        Background::Control(of) => Some(match input.interaction(node.id) {
            it if it.is_held => &of(theme).pressed,
            it if it.is_focused => &of(theme).focused,
            _ => &of(theme).normal,
        }),
    }
}
