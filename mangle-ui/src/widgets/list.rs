//! The list, which builds only the rows in sight.

use mangle_core::prelude::*;
use mangle_render::Anchor;

use crate::element::Element;
use crate::layout::limited;
use crate::style::{Length, Style};
use crate::tree::{Flow, Id, Node, Scroll};
use crate::ui::Ui;

impl Ui {
    /// A scrolling list of `count` rows of one height. `row` is called only for the rows in sight and
    /// the one with the focus, with each one's index, so a list costs the same at any length. Give it
    /// a `width`, or it fits those rows. In a dialog it takes at most half of the screen's height,
    /// unless it is given a `height`.
    #[track_caller]
    pub fn list(
        &mut self,
        count: usize,
        row_height: f32,
        mut row: impl FnMut(&mut Self, usize),
    ) -> Element<'_> {
        let index = self.add(Node::default());
        let (id, row_height) = (self.tree.nodes[index].id, limited(row_height).round().max(1.0));
        let (height, last) = (f64::from(row_height), self.shown.get(id));
        let length = count as f64 * height;
        // A container that scrolls would give the list all that it asks for.
        let is_scrolled = self.tree.outwards(index).any(|it| self.tree.nodes[it].scroll.is_some());
        let tallest = self.screen_height * if is_scrolled { 0.5 } else { 1.0 };
        let view = f64::from(last.map_or(self.screen_height, |it| it.resolved.size.y));
        let Scroll { offset, wanted, .. } = last.and_then(|it| it.scroll).unwrap_or_default();
        let offset = wanted.unwrap_or(offset).min((length - view).max(0.0));
        // A row beyond each edge gives the focus somewhere to go.
        let first = ((offset / height) as usize).saturating_sub(1);
        let end = offset + view.min(4.0 * f64::from(self.screen_height));
        let end = ((end / height) as usize).saturating_add(2).min(count);
        let focused = self.focused_row(id).filter(|it| *it < count && !(first..end).contains(it));

        let (skipped, has_bar) = (Some(first as f64 * height), length > view);
        let node = &mut self.tree.nodes[index];
        node.scroll = Some(Scroll { offset, length, skipped, has_bar, wanted: None });
        (node.style.gap, node.style.height) = (Some(0.0), Some(tallest.min(length as f32).into()));
        self.fill(index, |ui| {
            for number in (first..end).chain(focused) {
                let mut style = Style { height: Some(row_height.into()), ..Style::default() };
                if Some(number) == focused {
                    (style.anchor, style.width) = (Some(Anchor::TOP), Some(Length::Percent(100.0)));
                    style.offset = Some(Vec2::Y * (offset - number as f64 * height) as f32);
                }
                let node =
                    Node { flow: Flow::Row, style, list_row: Some(number), ..Node::default() };
                ui.keyed(number, |ui| _ = ui.container(node, |ui| row(ui, number)));
            }
        })
    }

    /// The number of a list's row that had the focus in the last frame.
    fn focused_row(&self, list: Id) -> Option<usize> {
        let tree = &self.shown;
        let mut around = tree.outwards(tree.index(self.input.focus)?).map(|it| &tree.nodes[it]);
        around.find(|node| tree.nodes[node.parent].id == list)?.list_row
    }
}
