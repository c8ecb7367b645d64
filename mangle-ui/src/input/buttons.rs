//! The keyboard and gamepads.

use mangle_core::prelude::*;
use mangle_render::{GamepadAxis, GamepadButton, Input, Key, Window};

use super::editing::Reach;
use super::{Edit, Router, Sense, UiFeedback};
use crate::tree::Id;

/// In seconds: how long a gamepad's direction is held before it repeats, and between repeats.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.08;

/// The buttons that are down, as far as widgets care. The game's devices miss those that were taken.
#[derive(Default)]
pub(super) struct Held {
    keys: Vec<Key>,
    /// The key that was last used as a command, and so mustn't also type.
    silent_key: Option<Key>,
    /// A gamepad's direction, and the seconds until it repeats.
    direction: Option<(GamepadButton, f32)>,
    /// Whether the clipboard has been asked for.
    is_pasting: bool,
}

impl Held {
    pub(super) fn track(&mut self, input: Input) {
        match input {
            Input::KeyPressed(key) => {
                self.keys.push(key);
                self.silent_key = None;
            }
            Input::KeyReleased(key) => {
                self.keys.retain(|&held| held != key);
                self.silent_key.take_if(|silent| *silent == key);
            }
            Input::GamepadReleased(_, button) => _ = self.direction.take_if(|it| it.0 == button),
            _ => {}
        }
    }

    /// Keeps a press from typing.
    pub(super) fn ignore(&mut self, input: Input) {
        if let Input::KeyPressed(key) | Input::KeyRepeated(key) = input {
            self.silent_key = Some(key);
        }
    }

    fn any(&self, keys: [Key; 2]) -> bool {
        keys.iter().any(|key| self.keys.contains(key))
    }

    pub(super) fn shift(&self) -> bool {
        self.any([Key::LeftShift, Key::RightShift])
    }

    /// Control, or on a Mac Command. Windows reports AltGr, which types, as Control with Alt.
    fn command(&self) -> bool {
        let is_control = self.any([Key::LeftControl, Key::RightControl]) && !self.alt();
        is_control || self.any([Key::LeftSuper, Key::RightSuper])
    }

    fn alt(&self) -> bool {
        self.any([Key::LeftAlt, Key::RightAlt])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Command {
    /// With y upwards.
    Move(IVec2),
    Tab,
    Page(f32),
    Accept,
    Back,
    Empty,
}

fn command_of_key(key: Key) -> Option<Command> {
    Some(match key {
        Key::Up | Key::W => Command::Move(IVec2::Y),
        Key::Down | Key::S => Command::Move(IVec2::NEG_Y),
        Key::Left | Key::A => Command::Move(IVec2::NEG_X),
        Key::Right | Key::D => Command::Move(IVec2::X),
        Key::Tab => Command::Tab,
        Key::PageUp => Command::Page(-1.0),
        Key::PageDown => Command::Page(1.0),
        Key::Enter | Key::KeypadEnter | Key::Space => Command::Accept,
        Key::Escape => Command::Back,
        Key::Delete | Key::Backspace => Command::Empty,
        _ => return None,
    })
}

fn command_of_button(button: GamepadButton) -> Option<Command> {
    use GamepadButton::*;
    Some(match button {
        DpadUp | LeftStickUp => Command::Move(IVec2::Y),
        DpadDown | LeftStickDown => Command::Move(IVec2::NEG_Y),
        DpadLeft | LeftStickLeft => Command::Move(IVec2::NEG_X),
        DpadRight | LeftStickRight => Command::Move(IVec2::X),
        South => Command::Accept,
        East => Command::Back,
        West => Command::Empty,
        _ => return None,
    })
}

impl Router<'_> {
    /// Returns whether the widgets take the input.
    pub(super) fn press(&mut self, input: Input) -> bool {
        let field = self.focused_field();
        let is_active = self.tree.scope.is_some() || field.is_some();
        match input {
            Input::Text(_) if self.state.held.silent_key.is_some() => true,
            Input::Text(character) => {
                field.inspect(|&id| self.edit(id, Edit::Type(character))).is_some()
            }
            Input::KeyPressed(key) | Input::KeyRepeated(key) if is_active => {
                if field.is_some_and(|id| self.edit_with(id, key)) {
                    return true;
                }
                // Alt with Enter or Tab is for the window.
                let command = command_of_key(key).filter(|_| !self.state.held.alt());
                let is_taken =
                    command.is_some_and(|it| self.obey(it, input == Input::KeyRepeated(key)));
                if is_taken {
                    self.state.held.ignore(input);
                }
                is_taken
            }
            Input::GamepadPressed(_, button) if is_active => {
                let Some(command) = command_of_button(button) else { return false };
                if let Command::Move(_) = command {
                    self.state.held.direction = Some((button, REPEAT_DELAY));
                }
                self.obey(command, false)
            }
            Input::GamepadMoved(_, GamepadAxis::LeftX | GamepadAxis::LeftY, _) => {
                self.tree.scope.is_some()
            }
            _ => false,
        }
    }

    pub(super) fn repeat_held_direction(&mut self, seconds: f32) {
        let Some((button, wait)) = self.state.held.direction.take() else { return };
        let wait = wait - seconds;
        if self.tree.scope.is_some() && self.state.listener.is_none() {
            self.state.held.direction =
                Some((button, if wait > 0.0 { wait } else { REPEAT_INTERVAL }));
            command_of_button(button)
                .filter(|_| wait <= 0.0)
                .inspect(|&it| _ = self.obey(it, true));
        }
    }

    /// Returns whether the command is the widgets' to obey.
    fn obey(&mut self, command: Command, is_repeat: bool) -> bool {
        let focus = self.tree.index(self.state.focus).map(|index| &self.tree.nodes[index]);
        let can_be_emptied = focus.is_some_and(|node| node.can_be_emptied);
        let focus = focus.map(|node| (node.id, node.sense));
        match (command, focus) {
            (Command::Move(way), Some((id, Some(Sense::Adjust)))) if way.y == 0 => {
                self.state.steps.push((id, way.x));
                self.state.feedback.push(UiFeedback::Pressed);
            }
            (Command::Move(way), _) => self.move_focus(way, !is_repeat),
            (Command::Tab, _) => self.tab(self.state.held.shift()),
            (Command::Page(pages), _) => _ = self.scroll_scope(|height| 0.9 * pages * height),
            (Command::Accept | Command::Back, _) if is_repeat => return false,
            (Command::Accept, Some((id, _))) => self.state.click(id),
            (Command::Empty, Some((id, _))) if can_be_emptied => {
                self.state.heard = Some((id, None))
            }
            (Command::Accept | Command::Empty, _) => return false,
            (Command::Back, _) => match self.tree.scope.map(|index| &self.tree.nodes[index]) {
                Some(scope) if !scope.hears_back => return false,
                Some(scope) => {
                    self.state.left = Some(scope.id);
                    self.state.feedback.push(UiFeedback::Left);
                }
                None => self.state.focus = None,
            },
        }
        true
    }

    fn focused_field(&self) -> Option<Id> {
        self.tree.field_in(self.tree.index(self.state.focus)?).and(self.state.focus)
    }

    pub(super) fn edit(&mut self, field: Id, edit: Edit) {
        self.state.edits.push((field, edit));
        self.state.caret_age = 0.0;
    }

    pub(super) fn finish_pasting(&mut self) {
        if std::mem::take(&mut self.state.held.is_pasting)
            && let Some(field) = self.focused_field()
        {
            let pasted = self.window.clipboard().chars().take(super::editing::MAX_BYTES);
            self.state.edits.extend(pasted.map(|it| (field, Edit::Type(it))));
        }
    }

    /// Returns whether the key is the text field's. A key that types is, though its text comes apart.
    fn edit_with(&mut self, field: Id, key: Key) -> bool {
        let (held, node) = (&self.state.held, self.tree.index(Some(field)));
        let Some(node) = node.and_then(|it| self.tree.field_in(it)) else { return false };
        let (string, selects) = (self.tree.label(node), held.shift());
        let reach = if held.command() || held.alt() { Reach::Word } else { Reach::Letter };
        let shortcut = held.command().then(|| letter_on(key, self.window)).flatten();
        let edit = match (key, shortcut) {
            (_, Some('a')) => Edit::SelectAll,
            (_, Some('v')) => {
                self.window.fetch_clipboard();
                self.state.held.is_pasting = true;
                return true;
            }
            (_, Some(letter @ ('c' | 'x'))) => {
                let selected = &string[self.state.editing.selection(string)];
                if !selected.is_empty() {
                    self.window.set_clipboard(selected);
                }
                if letter == 'c' {
                    return true;
                }
                Edit::Erase { forwards: true, reach: Reach::Selection }
            }
            (Key::Backspace | Key::Delete, _) => {
                Edit::Erase { forwards: key == Key::Delete, reach }
            }
            (Key::Home | Key::End, _) => {
                Edit::Move { forwards: key == Key::End, reach: Reach::Line, selects }
            }
            (Key::Left | Key::Right, _) => {
                let text = crate::layout::write(self.pen, string, node.resolved.text_size, None);
                let [start, end] =
                    [0, string.len()].map(|index| self.canvas.caret(text, index).min.x);
                Edit::Move { forwards: (key == Key::Right) != (start > end), reach, selects }
            }
            _ => return !is_beyond_fields(key),
        };
        self.edit(field, edit);
        true
    }
}

/// A shortcut goes by the letter on its key, or in a layout with no Latin letters by the key's place.
fn letter_on(key: Key, window: &Window) -> Option<char> {
    let by_place = [(Key::A, 'a'), (Key::C, 'c'), (Key::V, 'v'), (Key::X, 'x')];
    let by_place = by_place.into_iter().find(|it| it.0 == key).map(|it| it.1);
    window.key_label(key).filter(char::is_ascii).map(|it| it.to_ascii_lowercase()).or(by_place)
}

/// Whether a key keeps its usual work while a text field has the focus.
fn is_beyond_fields(key: Key) -> bool {
    use Key::*;
    matches!(key, Up | Down | Tab | PageUp | PageDown | Enter | KeypadEnter | Escape)
        || matches!(key, F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12)
}
