//! Finds and presses widgets by their labels, for tests.

use mangle_render::Rect;

use crate::tree::Content;
use crate::ui::Ui;

/// The error of [`Ui::press`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no control {label:?} can be pressed; these can: {pressable:?}")]
pub struct NotPressable {
    label: String,
    pressable: Vec<String>,
}

/// These methods go by the last frame's widgets.
impl Ui {
    /// Clicks the control with this label in the next frame, or gives a text field the focus. Of
    /// several, the first is taken.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_ui::prelude::*;
    ///
    /// #[derive(Alias, Default)] struct Subtitles(bool);
    ///
    /// #[system]
    /// fn options(#[extra] ui: &mut Ui, #[extra] subtitles: &mut Subtitles) {
    ///     ui.toggle("Subtitles", subtitles);
    /// }
    ///
    /// #[derive(Schema)] #[mangle(systems(options), extra(Subtitles), plugins(UiPlugin))] struct Game;
    ///
    /// let mut registry = Registry::<Game>::default();
    /// registry.process(0.0)?;
    /// registry.extra_of_mut::<Ui>().unwrap().press("Subtitles")?;
    /// registry.process(0.0)?;
    /// assert!(registry.extra().0);
    /// # Ok::<(), mangle_core::BoxError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such control, or it is disabled or behind a dialog.
    pub fn press(&mut self, label: &str) -> Result<(), NotPressable> {
        let tree = &self.shown;
        let usable = || tree.nodes.iter().filter(|node| tree.is_usable(node));
        let control = usable().find(|node| tree.label(node) == label).ok_or_else(|| {
            let pressable = usable().map(|node| tree.label(node).to_owned()).collect();
            NotPressable { label: label.to_owned(), pressable }
        })?;
        self.input.scripted.push(control.id);
        Ok(())
    }

    /// Where on the screen the frontmost control or text with this label is, unless it is scrolled out
    /// of sight. A control's box includes its label's.
    pub fn find(&self, label: &str) -> Option<Rect> {
        let tree = &self.shown;
        let found = tree.nodes.iter().filter(|it| tree.label(it) == label && it.is_in_sight());
        found.min_by_key(|it| std::cmp::Reverse(it.layer)).map(|it| it.resolved.rect)
    }

    /// The label of the control that has the focus.
    pub fn focused(&self) -> Option<&str> {
        self.shown.get(self.input.focus?).map(|node| self.shown.label(node))
    }

    /// All the text that is in sight, in the order in which it was added.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let shown = self.shown.nodes.iter().filter(|node| node.is_in_sight());
        shown
            .filter(|node| {
                matches!(node.content, Content::Label | Content::Text(_) | Content::Field)
            })
            .map(|node| self.shown.label(node))
    }
}
