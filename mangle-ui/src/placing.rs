//! Puts the widgets on the screen, once they have their sizes.

use mangle_core::prelude::*;
use mangle_render::{Anchor, Rect};

use crate::tree::{Node, Resolved, SCREEN, Tree};

impl Tree {
    /// Finds how high the contents of each scrolling node are, and keeps its view within them.
    /// Returns whether a bar has come or gone, which changes the room for the contents.
    pub(crate) fn measure_scrolled(&mut self) -> bool {
        let mut has_changed = false;
        for scroll in self.nodes.iter_mut().filter_map(|it| it.scroll.as_mut()) {
            scroll.length = if scroll.skipped.is_some() { scroll.length } else { 0.0 };
        }
        for index in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            let needs_bar = node.scroll_range() >= 1.0;
            node.scroll_by(0.0);
            if let Some(scroll) = &mut node.scroll {
                has_changed |= std::mem::replace(&mut scroll.has_bar, needs_bar) != needs_bar;
            }
            let Node { parent, style, resolved: Resolved { corner, size, .. }, .. } =
                self.nodes[index];
            let container = &mut self.nodes[parent];
            let below =
                style.margin.unwrap_or_default() + container.style.padding.unwrap_or_default();
            if let Some(scroll) = container.scroll.as_mut().filter(|it| it.skipped.is_none()) {
                scroll.length = scroll.length.max(f64::from(corner.y + size.y + below.y));
            }
        }
        has_changed
    }

    /// Puts each node on the screen, after scrolling.
    pub(crate) fn place(&mut self, screen: Rect) {
        self.nodes[SCREEN].resolved.rect = screen;
        for index in 1..self.nodes.len() {
            let (node, container) = (&self.nodes[index], &self.nodes[self.nodes[index].parent]);
            let (Resolved { corner, size, .. }, outer) = (node.resolved, container.resolved.rect);
            let mut top_left = outer.point(Anchor::TOP_LEFT) + vec2(corner.x, -corner.y);
            if let Some(owner) = node.hangs_from {
                let top = if owner.min.y - size.y < screen.min.y {
                    owner.max.y + size.y
                } else {
                    owner.min.y
                };
                top_left = vec2((owner.max.x - size.x).max(screen.min.x), top.min(screen.max.y));
            } else if let Some(Anchor(anchor)) = node.style.anchor {
                let (room, margin) = (container.inner(), node.style.margin.unwrap_or_default());
                let spare = room.size() - size - 2.0 * margin;
                let inset = (margin + spare * vec2(0.5 + anchor.x, 0.5 - anchor.y)).round();
                top_left = room.point(Anchor::TOP_LEFT) + vec2(inset.x, -inset.y);
            } else if let Some(scroll) = container.scroll {
                top_left.y += (scroll.offset - scroll.skipped.unwrap_or(0.0)).round() as f32;
            }
            top_left += node.style.offset.unwrap_or_default();
            let clip = container.scroll.map(|_| container.visible()).or(container.resolved.clip);
            let resolved = &mut self.nodes[index].resolved;
            resolved.rect = Rect::new(top_left - Vec2::Y * size.y, top_left + Vec2::X * size.x);
            resolved.clip = clip;
        }
    }
}
