//! The text field.

use std::fmt::Display;

use crate::element::Element;
use crate::input::Sense;
use crate::tree::{Background, Content, Node};
use crate::ui::Ui;

impl Ui {
    /// One line of text for the player to edit. While the field has the focus it takes the keyboard,
    /// and Enter counts as a [click](Element::clicked). Typing stops at 4,096 bytes, and the game may
    /// shorten or change the string at any time.
    #[track_caller]
    pub fn text_field(&mut self, label: impl Display, string: &mut String) -> Element<'_> {
        let mut has_changed = false;
        let line = self.control(label, Sense::Click, |ui, _| {
            let (id, input) = (ui.current().id, &mut ui.input);
            for &(_, edit) in input.edits.iter().filter(|(field, _)| *field == id) {
                input.editing.switch_to(id);
                has_changed |= input.editing.apply(edit, string);
            }
            let is_alone = ui.current().label.is_empty();
            ui.line_label();
            let (width, padding) = (ui.theme.control_width, ui.box_padding());
            let (label, background) = (ui.store(&string), Background::Themed(|theme| &theme.track));
            let field = Node { content: Content::Field, label, background, ..Node::default() };
            ui.leaf(field).width(width).padding(padding).grow(f32::from(is_alone));
        });
        line.into_line(has_changed)
    }
}
