//! Widgets that hold others.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_render::Anchor;

use crate::element::Element;
use crate::style::{Alignment, Length, Style};
use crate::theme::Skin;
use crate::tree::{Background, Flow, Node, Scroll};
use crate::ui::Ui;

impl Ui {
    /// Puts widgets one under another, and stretches them to one width.
    #[track_caller]
    pub fn column(&mut self, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        self.container(Node::default(), contents)
    }

    /// Puts widgets side by side, from the left.
    #[track_caller]
    pub fn row(&mut self, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        self.container(Node { flow: Flow::Row, ..Node::default() }, contents)
    }

    /// Puts widgets in columns of one width, a row at a time. There are from 1 to 1,000 columns.
    #[track_caller]
    pub fn grid(&mut self, columns: usize, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        let flow = Flow::Grid(columns.clamp(1, 1000) as u16);
        self.container(Node { flow, ..Node::default() }, contents)
    }

    /// A column on the theme's panel.
    #[track_caller]
    pub fn panel(&mut self, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        let style = Style { padding: Some(self.theme.panel_padding), ..Style::default() };
        let background = Background::Themed(|theme| &theme.panel);
        self.container(Node { style, background, ..Node::default() }, contents)
    }

    /// A column that takes the focus, so that the keyboard and gamepads work its controls. Of several
    /// menus, the last one added has the focus. Inside a dialog or another menu, it is only a column.
    #[track_caller]
    pub fn menu(&mut self, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        let is_scope = self.scope_around().is_none();
        self.container(Node { is_scope, ..Node::default() }, contents)
    }

    /// A menu on a panel, in front of everything, with a heading unless `title` is empty. Nothing
    /// behind the dialog gets the mouse. Its contents scroll if the screen is too low for them.
    #[track_caller]
    pub fn dialog(&mut self, title: impl Display, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        let (shade, mut panel) = (Skin::flat(self.theme.shade), None);
        let cover = self.cover(shade);
        self.fill(cover, |ui| {
            let inside = |ui: &mut Self| {
                let title = ui.store(title);
                if !title.is_empty() {
                    ui.stored_heading(title);
                }
                ui.scroll(contents);
            };
            panel = Some(ui.panel(inside).index);
        });
        self.element(panel.unwrap_or(cover))
    }

    /// Adds a scope that covers the screen, in front of everything.
    #[track_caller]
    pub(crate) fn cover(&mut self, skin: Skin) -> usize {
        let (whole, center) = (Some(Length::Percent(100.0)), Some(Alignment::Center));
        let style = Style {
            width: whole,
            height: whole,
            anchor: Some(Anchor::CENTER),
            padding: Some(Vec2::splat(self.theme.gap)),
            align: center,
            justify: center,
            ..Style::default()
        };
        let background = Background::Own(skin);
        let index = self.add(Node { style, background, is_scope: true, ..Node::default() });
        self.bring_to_front(index);
        index
    }

    /// A column that scrolls when its contents are higher than it is: by the wheel, by its bar, under
    /// a finger, and to keep the focus in sight. Give it a `height`, or it takes all that it needs
    /// and the screen has.
    #[track_caller]
    pub fn scroll(&mut self, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        let index = self.add(Node::default());
        let last = self.shown.get(self.tree.nodes[index].id).and_then(|it| it.scroll);
        self.tree.nodes[index].scroll =
            Some(Scroll { skipped: None, wanted: None, ..last.unwrap_or_default() });
        self.fill(index, contents)
    }
}
