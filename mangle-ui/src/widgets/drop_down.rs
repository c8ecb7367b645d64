//! The drop-down.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_render::Anchor;

use crate::element::Element;
use crate::input::Sense;
use crate::theme::Skin;
use crate::tree::{Background, Content, Flow, Node};
use crate::ui::Ui;

impl Ui {
    /// Shows the option at the index `chosen`. A click opens the list of options, and left and right
    /// go through them.
    #[track_caller]
    pub fn drop_down(
        &mut self,
        label: impl Display,
        chosen: &mut usize,
        options: &[impl Display],
    ) -> Element<'_> {
        let before = *chosen;
        let line = self.control(label, Sense::Adjust, |ui, player| {
            let id = ui.current().id;
            if let (1.., Some(last)) = (player.steps.abs(), options.len().checked_sub(1)) {
                *chosen = chosen.saturating_add_signed(player.steps as isize).min(last);
            }
            if player.is_clicked && !options.is_empty() {
                ui.input.open = Some(id);
            }
            ui.line_label();
            let (width, size, padding) =
                (ui.theme.control_width, ui.theme.text.size, ui.box_padding());
            let background = Background::Themed(|theme| &theme.track);
            let index = ui.add(Node { flow: Flow::Row, background, ..Node::default() });
            let rect = ui.element(index).width(width).padding(padding).rect();
            if let Some(rect) = rect.filter(|_| ui.input.open == Some(id)) {
                ui.options(rect, chosen, options);
            }
            ui.fill(index, |ui| {
                ui.label(options.get(*chosen).map_or(&"" as &dyn Display, |it| it)).grow(1.0);
                ui.content(Content::Arrow).width((size / 2.0).round()).height(size.round());
            });
        });
        line.into_line(*chosen != before)
    }

    /// The padding of a box inside a line.
    pub(crate) fn box_padding(&self) -> Vec2 {
        (self.theme.padding * vec2(0.6, 0.4)).round()
    }

    fn options(
        &mut self,
        owner: mangle_render::Rect,
        chosen: &mut usize,
        options: &[impl Display],
    ) {
        let (cover, padding) = (self.cover(Skin::default()), self.box_padding());
        self.fill(cover, |ui| {
            let mut closes = ui.back();
            let buttons = |ui: &mut Self| {
                for (index, option) in options.iter().enumerate() {
                    let button =
                        ui.control(option, Sense::Click, |ui, _| _ = ui.own_label().grow(1.0));
                    let button = button.into_line(false).padding(padding);
                    if if index == *chosen { button.autofocus() } else { button }.clicked() {
                        (*chosen, closes) = (index, true);
                    }
                }
            };
            let panel = ui.panel(|ui| _ = ui.scroll(buttons).gap(0.0));
            let mut panel = panel
                .anchor(Anchor::TOP_LEFT)
                .width(owner.size().x)
                .padding(Vec2::splat(padding.y));
            panel.node().hangs_from = Some(owner);
            if closes {
                ui.input.open = None;
            }
        });
    }
}
