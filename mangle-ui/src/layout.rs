//! Works out each widget's size, with taffy.

use mangle_core::prelude::*;
use mangle_render::{Align, Anchor, Assets, Canvas, Text};
use taffy::prelude::{auto, fr, length, minmax, percent};
use taffy::{AlignContent, AlignItems, AvailableSpace, Overflow, Position, Size, TaffyTree};

use crate::style::{Alignment, Length, Style};
use crate::tree::{Content, Flow, Node, Resolved, SCREEN, Tree};
use crate::ui::Ui;

/// No widget is larger, so that sums of sizes stay finite.
const MAX_LENGTH: f32 = 1e6;
const KNOWN: &str = "taffy fails only for a node that it doesn't have";
/// The opacity of a widget that isn't enabled.
const DIMMED: f32 = 0.4;

impl Ui {
    pub(crate) fn lay_out(&mut self, canvas: &mut Canvas, assets: &Assets) {
        let size = canvas.size();
        self.screen_height = size.y;
        let screen = &mut self.tree.nodes[SCREEN];
        (screen.style.width, screen.style.height) = (Some(size.x.into()), Some(size.y.into()));
        screen.resolved = Resolved {
            is_enabled: true,
            text_size: self.theme.text.size,
            opacity: 1.0,
            rect: canvas.screen(),
            ..Resolved::default()
        };
        for index in 0..self.tree.nodes.len() {
            self.resolve(index, canvas, assets);
        }
        self.stack_covers();
        let Tree { nodes, order, scope, .. } = &mut self.tree;
        order.extend(0..nodes.len());
        order.sort_unstable_by_key(|&index| (nodes[index].layer, index));
        *scope = order.iter().rev().copied().find(|&index| nodes[index].is_scope);

        if has_same_sizes(&self.tree, &self.shown) {
            for (new, old) in self.tree.nodes.iter_mut().zip(&self.shown.nodes) {
                (new.resolved.corner, new.resolved.size) = (old.resolved.corner, old.resolved.size);
            }
        } else {
            self.compute_sizes(canvas).expect(KNOWN);
        }
        if self.tree.measure_scrolled() {
            self.compute_sizes(canvas).expect(KNOWN);
            self.tree.measure_scrolled();
        }
        self.tree.place(canvas.screen());
    }

    /// Puts the dialog that opened last in front, whichever system adds it.
    fn stack_covers(&mut self) {
        let (tree, covers) = (&mut self.tree, &mut self.covers);
        covers.retain(|id| tree.by_id.contains_key(id));
        for index in 1..tree.nodes.len() {
            let Node { id, parent, layer, .. } = tree.nodes[index];
            tree.nodes[index].layer = if parent == SCREEN && layer != 0 {
                let known = covers.iter().position(|&it| it == id);
                covers.extend(known.is_none().then_some(id));
                known.map_or(covers.len(), |place| place + 1) as u32
            } else {
                tree.nodes[parent].layer
            };
        }
    }

    /// Gives a node what it inherits from its container, and measures its content.
    fn resolve(&mut self, index: usize, canvas: &Canvas, assets: &Assets) {
        let Tree { nodes, labels, by_id, .. } = &mut self.tree;
        let (container, node) = (&nodes[nodes[index].parent], &nodes[index]);
        let (outer, mut style) = (container.resolved, within_limits(node.style));
        style.gap = style.gap.or(Some(limited(self.theme.gap)));
        let dimming = if outer.is_enabled && style.enabled == Some(false) { DIMMED } else { 1.0 };
        let mut resolved = Resolved {
            scope: if container.is_scope { Some(node.parent) } else { outer.scope },
            scroller: if container.scroll.is_some() { Some(node.parent) } else { outer.scroller },
            is_enabled: outer.is_enabled && style.enabled != Some(false),
            text_size: style.text_size.unwrap_or(outer.text_size),
            opacity: outer.opacity * style.opacity.unwrap_or(1.0) * dimming,
            ..Resolved::default()
        };
        let natural = match &node.content {
            Content::Label | Content::Field => {
                // A field is as wide as its style says, whatever is typed.
                let is_label = matches!(node.content, Content::Label);
                let string = if is_label { &labels[node.label.clone()] } else { "" };
                let mut measure =
                    |it| canvas.measure(write(&mut self.pen, it, resolved.text_size, None));
                let widest = Some(&labels[node.widest.clone()]).filter(|it| !it.is_empty());
                measure(string).max(widest.map_or(Vec2::ZERO, measure))
            }
            Content::Text(text) => canvas.measure(text),
            Content::Image(sprite) => {
                let whole = || Some(assets.get(&sprite.image)?.size().as_vec2());
                let size = sprite.size.or(sprite.region.map(|it| it.size())).or_else(whole);
                (size.unwrap_or_default() * sprite.scale).abs()
            }
            _ => Vec2::ZERO,
        };
        resolved.natural = natural.map(limited).ceil();
        by_id.insert(node.id, index);
        (nodes[index].style, nodes[index].resolved) = (style, resolved);
    }

    fn compute_sizes(&mut self, canvas: &mut Canvas) -> taffy::TaffyResult<()> {
        let Self { tree, pen, theme, .. } = self;
        let mut taffy = TaffyTree::with_capacity(tree.nodes.len());
        let mut ids = Vec::with_capacity(tree.nodes.len());
        let mut holds_scroller = vec![false; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            holds_scroller[node.parent] |= holds_scroller[index] || node.scroll.is_some();
        }
        for (index, node) in tree.nodes.iter().enumerate() {
            let style = taffy_style(
                node,
                &tree.nodes[node.parent],
                holds_scroller[index],
                theme.bar_width(),
            );
            ids.push(taffy.new_leaf_with_context(style, node)?);
            if index != SCREEN {
                taffy.add_child(ids[node.parent], ids[index])?;
            }
        }
        let room = Size { width: length(canvas.size().x), height: length(canvas.size().y) };
        taffy.compute_layout_with_measure(ids[SCREEN], room, |inputs, _, node, style| {
            let measure = |_, room: Size<AvailableSpace>| {
                let size = node.map_or(Vec2::ZERO, |it| measure(it, room.width, tree, pen, canvas));
                Size { width: size.x, height: size.y }
            };
            taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
        })?;
        let layouts = ids.iter().map(|&id| taffy.layout(id).map(|it| (it.location, it.size)));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        drop(taffy);
        for (node, (corner, size)) in tree.nodes.iter_mut().zip(layouts) {
            node.resolved.corner = vec2(corner.x, corner.y);
            node.resolved.size = vec2(size.width, size.height);
        }
        Ok(())
    }
}

/// Sets the pen to a label, anchored at its top left.
pub(crate) fn write<'a>(
    pen: &'a mut Text,
    label: &str,
    size: f32,
    wrap: Option<f32>,
) -> &'a mut Text {
    pen.set(label);
    (pen.size, pen.wrap, pen.anchor, pen.align) = (size, wrap, Anchor::TOP_LEFT, Align::Start);
    pen
}

/// The size of a node's content, if it has this much room.
fn measure(
    node: &Node,
    room: AvailableSpace,
    tree: &Tree,
    pen: &mut Text,
    canvas: &mut Canvas,
) -> Vec2 {
    let Resolved { natural, text_size, .. } = node.resolved;
    let mut own;
    let text = match &node.content {
        _ if room == AvailableSpace::MaxContent => return natural,
        _ if room.into_option().is_some_and(|width| width >= natural.x) => return natural,
        Content::Label => write(pen, tree.label(node), text_size, None),
        Content::Text(text) => {
            own = text.clone();
            &mut own
        }
        _ => return natural,
    };
    text.wrap = Some(room.into_option().unwrap_or_else(|| canvas.min_width(text).ceil()));
    canvas.measure(text).map(limited).ceil()
}

/// Whether taffy would give the sizes that it gave in the last frame.
fn has_same_sizes(new: &Tree, old: &Tree) -> bool {
    // These settings are applied after taffy, so animating them costs no layout.
    let sizing =
        |style: Style| Style { offset: None, color: None, opacity: None, enabled: None, ..style };
    let is_same = |(a, b): (&Node, &Node)| {
        let is_wrapped = b.inner().size().x < b.resolved.natural.x;
        (a.parent, a.flow, a.resolved.natural) == (b.parent, b.flow, b.resolved.natural)
            && sizing(a.style) == sizing(b.style)
            && a.scroll.map(|it| it.has_bar) == b.scroll.map(|it| it.has_bar)
            && match (&a.content, &b.content) {
                (Content::Label, Content::Label) => !is_wrapped || new.label(a) == old.label(b),
                (Content::Text(a), Content::Text(b)) => !is_wrapped || a == b,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            }
    };
    new.nodes.len() == old.nodes.len() && new.nodes.iter().zip(&old.nodes).all(is_same)
}

/// NaN becomes zero.
pub(crate) fn limited(length: f32) -> f32 {
    if length > 0.0 { length.min(MAX_LENGTH) } else { 0.0 }
}

fn within_limits(style: Style) -> Style {
    let side = |length| match length {
        Length::Units(units) => Length::Units(limited(units)),
        Length::Percent(percent) => Length::Percent(limited(percent).min(100.0)),
    };
    Style {
        width: style.width.map(side),
        height: style.height.map(side),
        grow: style.grow.map(limited),
        gap: style.gap.map(limited),
        padding: style.padding.map(|it| it.map(limited)),
        margin: style.margin.map(|it| it.map(limited)),
        anchor: style.anchor.map(|it| if it.0.is_finite() { it } else { Anchor::CENTER }),
        offset: style.offset.filter(|it| it.is_finite()),
        text_size: style.text_size.map(limited),
        opacity: style.opacity.map(|it| limited(it).min(1.0)),
        ..style
    }
}

fn taffy_style(
    node: &Node,
    container: &Node,
    holds_scroller: bool,
    bar_width: f32,
) -> taffy::Style {
    let Style { width, height, grow, gap, padding, margin, anchor, align, justify, .. } =
        node.style;
    let side = |side| match side {
        Some(Length::Units(units)) => length(units),
        Some(Length::Percent(share)) => percent(share / 100.0),
        None => auto(),
    };
    let (padding, margin) = (padding.unwrap_or_default(), margin.unwrap_or_default());
    let is_row = node.flow == Flow::Row;
    let align = match align.unwrap_or(if is_row { Alignment::Center } else { Alignment::Fill }) {
        Alignment::Start => AlignItems::START,
        Alignment::Center => AlignItems::SAFE_CENTER,
        Alignment::End => AlignItems::SAFE_END,
        Alignment::Fill => AlignItems::STRETCH,
    };
    let mut style = taffy::Style {
        display: taffy::Display::Flex,
        position: if anchor.is_some() { Position::Absolute } else { Position::Relative },
        flex_direction: if is_row {
            taffy::FlexDirection::Row
        } else {
            taffy::FlexDirection::Column
        },
        size: Size { width: side(width), height: side(height) },
        flex_grow: grow.unwrap_or(0.0),
        gap: length(gap.unwrap_or(0.0)),
        padding: sides(padding),
        margin: sides(margin),
        align_items: align,
        justify_content: match justify.unwrap_or(Alignment::Start) {
            Alignment::Start => AlignContent::START,
            Alignment::Center => AlignContent::SAFE_CENTER,
            Alignment::End => AlignContent::SAFE_END,
            Alignment::Fill => AlignContent::SPACE_BETWEEN,
        },
        ..Default::default()
    };
    if let Flow::Grid(columns) = node.flow {
        (style.display, style.justify_items) = (taffy::Display::Grid, align);
        style.grid_template_columns = vec![minmax(auto(), fr(1.0)); columns.into()];
    }
    // A widget keeps inside its container, and text wraps for that, unless the container scrolls.
    if container.scroll.is_some() {
        style.flex_shrink = 0.0;
    } else if node.parent == SCREEN || anchor.is_some() || container.is_scope {
        style.max_size = percent(1.0);
    }
    if matches!(node.content, Content::Switch(_) | Content::Arrow | Content::Custom(_)) {
        style.flex_shrink = 0.0;
    }
    if holds_scroller {
        // Otherwise the contents of that scrolling node would keep this one from shrinking.
        style.min_size.height = length(0.0);
    }
    if let Some(scroll) = node.scroll {
        style.overflow.y = Overflow::Scroll;
        style.scrollbar_width = 2.0 * bar_width * f32::from(scroll.has_bar);
    }
    style
}

fn sides<T: taffy::style_helpers::FromLength>(room: Vec2) -> taffy::Rect<T> {
    let (x, y) = (|| length(room.x), || length(room.y));
    taffy::Rect { left: x(), right: x(), top: y(), bottom: y() }
}
