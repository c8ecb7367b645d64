//! Moves the focus, and keeps it on a control as widgets come and go.

use mangle_core::prelude::*;
use mangle_render::Rect;

use super::{InputState, Router, UiFeedback};
use crate::tree::{Node, SCREEN, Tree};

/// How far `to` is from `from` in a direction, or `None` if it doesn't lie that way. A box straight
/// ahead is nearer than one to the side.
fn distance(from: Rect, to: Rect, way: Vec2) -> Option<f32> {
    let between = (to.center() - from.center(), (from.size() + to.size()) / 2.0);
    let ahead = between.0.dot(way) - between.1.dot(way.abs());
    let across = between.0.dot(way.perp()).abs();
    let aside = (across - between.1.dot(way.perp().abs()) + 1.0).max(0.0);
    (ahead > -1.0)
        .then_some(ahead + if aside > 0.0 { 1e4 + 2.0 * aside } else { 0.0 } + 1e-3 * across)
}

impl Tree {
    /// The control nearest to `from` in a direction, among those that pass `filter`.
    fn nearest(&self, from: Rect, way: Vec2, filter: impl Fn(usize) -> bool) -> Option<usize> {
        let measure =
            |index: usize| Some((distance(from, self.nodes[index].resolved.rect, way)?, index));
        let candidates = self.focusable().filter(|&it| filter(it)).filter_map(measure);
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    /// Whether a node is inside `outer`, and isn't scrolled out of any node between the two.
    fn is_offered_by(&self, index: usize, outer: usize) -> bool {
        let rect = self.nodes[index].resolved.rect;
        let shows = |node: &Node| {
            let view = node.resolved.rect;
            node.scroll.is_none() || rect.min.y < view.max.y && rect.max.y > view.min.y
        };
        self.outwards(index)
            .take_while(|&it| it == outer || shows(&self.nodes[it]))
            .any(|it| it == outer)
    }

    /// Scrolls a node into sight. Returns whether anything has moved.
    fn reveal(&mut self, index: usize) -> bool {
        let (mut rect, mut scroller, mut has_moved) =
            (self.nodes[index].resolved.rect, self.nodes[index].resolved.scroller, false);
        while let Some(node) = scroller.map(|it| &mut self.nodes[it]) {
            let view = node.inner();
            let down = (view.min.y - rect.min.y).max(0.0).min(view.max.y - rect.max.y);
            has_moved |= node.scroll_by(down.into());
            (rect, scroller) = (
                Rect::new(rect.min + Vec2::Y * down, rect.max + Vec2::Y * down),
                node.resolved.scroller,
            );
        }
        has_moved
    }
}

impl Router<'_> {
    fn give_focus(&mut self, index: usize) {
        let id = self.tree.nodes[index].id;
        if self.state.focus.replace(id) != Some(id) {
            self.state.feedback.push(UiFeedback::Focused);
        }
        if self.tree.reveal(index) {
            self.tree.place(self.canvas.screen());
        }
    }

    /// With `may_wrap`, the focus goes from the bottom to the top, and back.
    pub(super) fn move_focus(&mut self, way: IVec2, may_wrap: bool) {
        let (tree, way, size) = (&*self.tree, way.as_vec2(), self.theme.text.size);
        let Some(focus) = tree.index(self.state.focus).map(|it| &tree.nodes[it].resolved) else {
            self.scroll_scope(|_| -2.0 * size * way.y);
            return;
        };
        // A control that is scrolled out of sight may lie behind others, so the search goes outwards
        // through the scrolling nodes around the focus.
        let rect = focus.rect;
        let around = std::iter::successors(focus.scroller, |&it| tree.nodes[it].resolved.scroller);
        let next = around
            .chain([SCREEN])
            .find_map(|outer| tree.nearest(rect, way, |it| tree.is_offered_by(it, outer)));
        let beyond = Rect::around(rect.center() - 1e5 * way, rect.size());
        // A list has only the rows that are in sight, and so no end to go to.
        let is_listed = |it: usize| {
            tree.outwards(it).any(|it| tree.nodes[it].scroll.is_some_and(|it| it.skipped.is_some()))
        };
        let wrapped =
            tree.nearest(beyond, way, |it| !is_listed(it)).filter(|_| may_wrap && way.x == 0.0);
        match next {
            Some(next) => self.give_focus(next),
            None if self.scroll_scope(|_| -2.0 * size * way.y) => {}
            None => wrapped.into_iter().for_each(|it| self.give_focus(it)),
        }
    }

    /// Moves the focus in the order in which the controls were added.
    pub(super) fn tab(&mut self, is_backwards: bool) {
        let Some(focus) = self.tree.index(self.state.focus) else { return };
        let tree = &*self.tree;
        let is_stop = |&it: &usize| tree.takes_focus(it);
        let mut others = (focus + 1..tree.nodes.len()).chain(0..focus).filter(is_stop);
        if let Some(next) = if is_backwards { others.next_back() } else { others.next() } {
            self.give_focus(next);
        }
    }

    /// Scrolls the node around the focus, or else the scope's first that can move, such as a long
    /// text. `distance` is given that node's height. Returns whether anything has moved.
    pub(super) fn scroll_scope(&mut self, distance: impl Fn(f32) -> f32) -> bool {
        let focus = self.tree.index(self.state.focus);
        let own = focus.and_then(|it| self.tree.nodes[it].resolved.scroller);
        let scope = self.tree.scope;
        own.into_iter().chain(0..self.tree.nodes.len()).any(|index| {
            let node = &mut self.tree.nodes[index];
            node.resolved.scope == scope && node.scroll_by(distance(node.resolved.size.y).into())
        })
    }
}

impl InputState {
    /// Fits the focus and the rest to a frame's widgets, which have just been laid out.
    pub(crate) fn settle(&mut self, tree: &mut Tree, shown: &Tree, screen: Rect) {
        let scope_of = |tree: &Tree| tree.scope.map(|it| tree.nodes[it].id);
        let (scope, last_scope) = (scope_of(tree), scope_of(shown));
        if scope != last_scope {
            self.remembered.retain(|&(of, _)| scope.is_some() && Some(of) != last_scope);
            self.remembered.extend(scope.and(last_scope).zip(self.focus));
            let known = self.remembered.iter().position(|&(of, _)| Some(of) == scope);
            // Going back to a menu closes the menus that were opened from it.
            self.focus =
                known.and_then(|known| self.remembered.drain(known..).next()).map(|it| it.1);
            self.must_reveal = self.focus.is_some();
        }
        // A row that has only been scrolled into a list hasn't appeared.
        let is_new = |&it: &usize| {
            let is_old = |it: usize| shown.get(tree.nodes[it].id).is_some();
            let mut rows = tree.outwards(it).filter(|&it| tree.nodes[it].list_row.is_some());
            tree.nodes[it].wants_focus
                && !is_old(it)
                && !rows.any(|it| is_old(tree.nodes[it].parent))
        };
        let keeps_focus = |&it: &usize| tree.takes_focus(it);
        let kept = tree.index(self.focus).filter(keeps_focus);
        let asked = (0..tree.nodes.len()).filter(is_new).find(keeps_focus);
        let asked = asked.filter(|_| kept.is_none() || scope == last_scope);
        let asked = tree.index(self.requested.take()).filter(keeps_focus).or(asked);
        self.must_reveal |= asked.is_some();
        // When the control with the focus goes, the nearest takes over.
        let last = self.focus.and_then(|it| shown.get(it)).filter(|_| scope == last_scope);
        let remoteness = |it: usize| {
            let node = &tree.nodes[it];
            let gap = last.map_or(0.0, |last| {
                last.resolved.rect.center().distance(node.resolved.rect.center())
            });
            (last.is_some() && !node.is_in_sight(), gap as u32)
        };
        let focus = asked.or(kept).or_else(|| tree.focusable().min_by_key(|&it| remoteness(it)));
        self.focus = focus.map(|it| tree.nodes[it].id);
        if std::mem::take(&mut self.must_reveal) && focus.is_some_and(|it| tree.reveal(it)) {
            tree.place(screen);
        }

        // In a menu the focus follows the cursor, but not into or out of a text field.
        let is_field = |it: usize| tree.field_in(it).is_some();
        let hovered = tree.control_at(self.cursor).filter(|_| self.is_hovering);
        let hovered = hovered
            .filter(|&it| !tree.takes_focus(it) || is_field(it) || focus.is_some_and(is_field));
        self.hovered = hovered.map(|it| tree.nodes[it].id);
        self.open = self.open.filter(|&it| tree.get(it).is_some_and(|it| it.resolved.is_enabled));
        self.listener = self.listener.filter(|it| tree.get(it.control).is_some());
        self.editing.control = self.editing.control.filter(|&it| self.focus == Some(it));
        if let Some(press) = &mut self.press {
            press.control =
                press.control.filter(|&it| tree.get(it).is_some_and(|it| tree.is_usable(it)));
        }
    }
}
