//! [`Element`], the handle of a widget that has just been added.

use mangle_render::Rect;

use crate::theme::Skin;
use crate::tree::{Background, Node};
use crate::ui::Ui;

/// A widget that has just been added. Its methods style the widget, and tell what the player did.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// # use mangle_ui::prelude::*;
/// # let (ui, mut gold) = (&mut Ui::default(), 70);
/// if ui.button("Buy a sword").width(240.0).enabled(gold >= 50).clicked() {
///     gold -= 50;
/// }
/// ui.label(format_args!("{gold} gold")).color(Color::YELLOW).anchor(Anchor::TOP_RIGHT);
/// ```
#[derive(Debug)]
pub struct Element<'a> {
    pub(crate) ui: &'a mut Ui,
    pub(crate) index: usize,
    pub(crate) has_changed: bool,
}

impl Element<'_> {
    /// Whether the player has clicked or tapped the control since the last frame, or has pressed
    /// Enter, Space or South on it. For a text field, whether Enter was pressed. Only controls are
    /// clicked, so put a picture that is to be clicked in a [`control`](Ui::control).
    pub fn clicked(&self) -> bool {
        let node = &self.ui.tree.nodes[self.index];
        node.style.enabled != Some(false) && self.ui.input.interaction(node.id).is_clicked
    }

    /// Whether the player has just changed the value of a toggle, a slider, a drop-down or a text
    /// field.
    pub fn changed(&self) -> bool {
        self.has_changed
    }

    /// Whether the control has the focus or is under the cursor, as for showing a hint.
    pub fn is_focused(&self) -> bool {
        self.ui.input.interaction(self.ui.tree.nodes[self.index].id).is_focused
    }

    /// Where on the screen the widget was in the last frame, if it was there.
    pub fn rect(&self) -> Option<Rect> {
        self.ui.shown.get(self.ui.tree.nodes[self.index].id).map(|it| it.resolved.rect)
    }

    /// Gives the control the focus when the control appears. Otherwise a menu's first control has it.
    pub fn autofocus(mut self) -> Self {
        self.node().wants_focus = true;
        self
    }

    /// Gives the control the focus now, if it is in the menu that has the focus or is a text field.
    pub fn focus(self) -> Self {
        self.ui.input.requested = Some(self.ui.tree.nodes[self.index].id);
        self
    }

    /// Scrolls a [`scroll`](Ui::scroll) or a [`list`](Ui::list) to a distance from its top. Infinity
    /// is the end. A list follows in the next frame.
    pub fn scroll_to(mut self, distance: f32) -> Self {
        let distance = f64::from(distance.max(0.0)).min(f64::MAX);
        match &mut self.node().scroll {
            Some(scroll) if scroll.skipped.is_some() => scroll.wanted = Some(distance),
            Some(scroll) => scroll.offset = distance,
            None => {}
        }
        self
    }

    /// Draws this skin behind the widget, in place of the theme's. The mouse doesn't reach the game
    /// through a widget that has a background.
    pub fn background(mut self, skin: Skin) -> Self {
        self.node().background = Background::Own(skin);
        self
    }

    pub(crate) fn node(&mut self) -> &mut Node {
        &mut self.ui.tree.nodes[self.index]
    }

    /// Makes a control a line with a label at its left, and records whether its value has changed.
    pub(crate) fn into_line(mut self, has_changed: bool) -> Self {
        self.node().background = Background::Control(|theme| &theme.line);
        Self { has_changed, ..self }
    }
}
