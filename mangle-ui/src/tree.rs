//! One frame's widgets, as a flat list in which each node comes after its container.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_render::{Canvas, Color, Placement2d, Rect, Sprite, Text};
use rustc_hash::{FxHashMap, FxHasher};

use crate::input::Sense;
use crate::style::Style;
use crate::theme::{Skin, Skins, Theme};

/// Identifies a widget from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Id(u64);

impl Id {
    pub(crate) fn with(self, key: impl Hash) -> Self {
        let mut hasher = FxHasher::default();
        (self, key).hash(&mut hasher);
        // The hasher only adds and multiplies, so similar keys would collide further down the tree.
        let hash = hasher.finish();
        Self((hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9))
    }
}

/// The index of the node that stands for the screen.
pub(crate) const SCREEN: usize = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Flow {
    #[default]
    Column,
    Row,
    Grid(u16),
}

pub(crate) type Painter = Arc<dyn Fn(&mut Canvas, Rect, Placement2d) + Send + Sync>;

/// What a node draws over its background.
#[derive(Clone, Default)]
pub(crate) enum Content {
    #[default]
    Nothing,
    /// The node's label, in the theme's font.
    Label,
    Text(Text),
    Image(Sprite),
    /// The node's label, being edited.
    Field,
    Bar {
        fraction: f32,
        has_knob: bool,
    },
    Switch(bool),
    Arrow,
    Custom(Painter),
}

#[derive(Clone, Default)]
pub(crate) enum Background {
    #[default]
    None,
    Themed(fn(&Theme) -> &Skin),
    Control(fn(&Theme) -> &Skins),
    Own(Skin),
}

/// Lengths are `f64`, so that a list of millions of rows still moves smoothly.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scroll {
    /// How far down the view is.
    pub(crate) offset: f64,
    /// The height of all the contents.
    pub(crate) length: f64,
    /// For a list, the height of the rows that were left out above the first child.
    pub(crate) skipped: Option<f64>,
    /// For a list, the offset that the game has asked for, which the next frame's rows go by.
    pub(crate) wanted: Option<f64>,
    /// Whether the layout leaves room for the bar.
    pub(crate) has_bar: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) id: Id,
    pub(crate) parent: usize,
    /// Each dialog and open drop-down has a layer of its own. Higher layers are in front.
    pub(crate) layer: u32,
    pub(crate) style: Style,
    pub(crate) flow: Flow,
    pub(crate) content: Content,
    pub(crate) background: Background,
    /// A range of [`Tree::labels`].
    pub(crate) label: Range<usize>,
    /// Another range of the labels, which the node is at least as wide as.
    pub(crate) widest: Range<usize>,
    /// Set for a control.
    pub(crate) sense: Option<Sense>,
    pub(crate) scroll: Option<Scroll>,
    /// Whether the node is a menu, a dialog or an open drop-down, in which the focus moves.
    pub(crate) is_scope: bool,
    /// Whether the game has asked this scope about the player's going back.
    pub(crate) hears_back: bool,
    pub(crate) wants_focus: bool,
    /// For a row of a list, its index.
    pub(crate) list_row: Option<usize>,
    /// Whether the node is the slot of a binding.
    pub(crate) can_be_emptied: bool,
    /// For an open drop-down, the box that it hangs from.
    pub(crate) hangs_from: Option<Rect>,
    /// For a typewriter, how many letters it has typed, and how many bytes of its label are left.
    pub(crate) typed: f32,
    pub(crate) untyped: usize,
    /// The row that the node shows.
    pub(crate) row: Option<AnyHandle>,
    pub(crate) resolved: Resolved,
}

/// What is worked out at the end of the frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Resolved {
    /// The nearest scope and the nearest scrolling node around this one.
    pub(crate) scope: Option<usize>,
    pub(crate) scroller: Option<usize>,
    pub(crate) is_enabled: bool,
    pub(crate) text_size: f32,
    pub(crate) color: Color,
    pub(crate) opacity: f32,
    /// The size of the content, with no wrapping.
    pub(crate) natural: Vec2,
    /// From the container's top left, with y down.
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
    /// On the screen.
    pub(crate) rect: Rect,
    /// The part of the screen that scrolling nodes leave for this one.
    pub(crate) clip: Option<Rect>,
}

impl Node {
    /// Whether the node stops the mouse from reaching the game.
    pub(crate) fn is_solid(&self) -> bool {
        self.sense.is_some()
            || self.scroll.is_some()
            || !matches!(self.background, Background::None)
    }

    /// The part of the node that scrolling leaves in sight. It may be inside out.
    pub(crate) fn visible(&self) -> Rect {
        let Resolved { rect, clip, .. } = self.resolved;
        clip.map_or(rect, |clip| Rect::new(rect.min.max(clip.min), rect.max.min(clip.max)))
    }

    pub(crate) fn is_in_sight(&self) -> bool {
        self.visible().size().cmpgt(Vec2::ZERO).all()
    }

    /// The box inside the padding.
    pub(crate) fn inner(&self) -> Rect {
        let (rect, padding) = (self.resolved.rect, self.style.padding.unwrap_or_default());
        Rect::new(rect.min + padding, rect.max - padding)
    }

    /// How far down the node can scroll.
    pub(crate) fn scroll_range(&self) -> f64 {
        self.scroll.map_or(0.0, |it| (it.length - f64::from(self.resolved.size.y)).max(0.0))
    }

    /// Returns whether the view has moved.
    pub(crate) fn scroll_by(&mut self, distance: f64) -> bool {
        let range = self.scroll_range();
        let Some(scroll) = self.scroll.as_mut().filter(|_| distance.is_finite()) else {
            return false;
        };
        let offset = (scroll.offset + distance).clamp(0.0, range);
        std::mem::replace(&mut scroll.offset, offset) != offset
    }

    /// The part of the scroll bar that moves, if the contents don't fit.
    pub(crate) fn thumb(&self, width: f32) -> Option<Rect> {
        let (scroll, range, rect) = (self.scroll?, self.scroll_range(), self.resolved.rect);
        let height = rect.size().y;
        let length = (height * height / scroll.length as f32).max(4.0 * width).min(height);
        let top = rect.max.y - (height - length) * (scroll.offset / range) as f32;
        let thumb = Rect::new(vec2(rect.max.x - width, top - length), vec2(rect.max.x, top));
        (range >= 1.0).then_some(thumb)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) labels: String,
    pub(crate) by_id: FxHashMap<Id, usize>,
    /// The nodes' indices, from back to front.
    pub(crate) order: Vec<usize>,
    /// The scope that has the keyboard and the gamepads.
    pub(crate) scope: Option<usize>,
}

impl Tree {
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.labels.clear();
        self.by_id.clear();
        self.order.clear();
        self.scope = None;
    }

    pub(crate) fn index(&self, id: Option<Id>) -> Option<usize> {
        self.by_id.get(&id?).copied()
    }

    pub(crate) fn get(&self, id: Id) -> Option<&Node> {
        self.index(Some(id)).map(|index| &self.nodes[index])
    }

    pub(crate) fn label(&self, node: &Node) -> &str {
        &self.labels[node.label.clone()]
    }

    /// A node, and then each container around it.
    pub(crate) fn outwards(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&it| (it != SCREEN).then(|| self.nodes[it].parent))
    }

    /// The solid node in front at a point of the screen.
    pub(crate) fn solid_at(&self, point: Vec2) -> Option<usize> {
        let is_hit = |node: &Node| node.is_solid() && node.visible().contains(point);
        self.order.iter().rev().copied().find(|&index| is_hit(&self.nodes[index]))
    }

    /// The enabled control that a node is, or is part of.
    pub(crate) fn control_of(&self, index: usize) -> Option<usize> {
        let control = self.outwards(index).find(|&it| self.nodes[it].sense.is_some());
        control.filter(|&it| self.nodes[it].resolved.is_enabled)
    }

    /// Whether the player can use a control, which no dialog covers.
    pub(crate) fn is_usable(&self, node: &Node) -> bool {
        let front = self.order.last().map_or(0, |&index| self.nodes[index].layer);
        node.sense.is_some() && node.resolved.is_enabled && node.layer == front
    }

    /// Whether a control may have the focus: in the scope any may, and elsewhere a text field.
    pub(crate) fn takes_focus(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let is_in_scope = self.scope.is_some() && node.resolved.scope == self.scope;
        self.is_usable(node) && (is_in_scope || self.field_in(index).is_some())
    }

    /// Scrolls the nearest node at or around `index` that can move that way.
    pub(crate) fn scroll_around(&mut self, mut index: usize, distance: f64) {
        while !self.nodes[index].scroll_by(distance) && index != SCREEN {
            index = self.nodes[index].parent;
        }
    }

    /// The controls among which the focus moves.
    pub(crate) fn focusable(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.nodes.len()).filter(|&index| {
            let node = &self.nodes[index];
            self.scope.is_some() && node.resolved.scope == self.scope && self.is_usable(node)
        })
    }

    /// The box that shows a text field's string.
    pub(crate) fn field_in(&self, control: usize) -> Option<&Node> {
        let is_field =
            |node: &&Node| node.parent == control && matches!(node.content, Content::Field);
        // Only a label and some room come before the box.
        self.nodes[control..].iter().take(4).find(is_field)
    }
}
