//! From the window's signals to egui's events, and which of them the game gets too.

use std::collections::HashMap;

use egui::{Event, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use mangle_render::{Key, Modifiers, MouseButton, Window, WindowSignal};

use super::to_pos;

/// What a game that is playing hears of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Routing {
    pub(crate) mouse_to_game: bool,
    pub(crate) keys_to_game: bool,
}

#[derive(Default)]
pub(super) struct Inbox {
    pub(super) signals: Vec<WindowSignal>,
    pub(super) routing: Routing,
    modifiers: Modifiers,
}

impl Inbox {
    pub(super) fn take(&mut self, signal: WindowSignal) -> bool {
        self.signals.push(signal);
        self.modifiers = after(self.modifiers, signal);
        match signal {
            WindowSignal::CloseRequested => false,
            // These stop and pause it.
            WindowSignal::KeyPressed(Key::P)
                if self.modifiers.control || self.modifiers.super_key =>
            {
                false
            }
            WindowSignal::KeyPressed(_)
            | WindowSignal::KeyRepeated(_)
            | WindowSignal::TextTyped(_) => self.routing.keys_to_game,
            WindowSignal::MousePressed(_)
            | WindowSignal::MouseScrolled(_)
            | WindowSignal::RawMotion(_)
            | WindowSignal::FingerMoved(..)
            | WindowSignal::CursorMoved(_) => self.routing.mouse_to_game,
            _ => true,
        }
    }
}

fn after(modifiers: Modifiers, signal: WindowSignal) -> Modifiers {
    match signal {
        WindowSignal::ModifiersChanged(modifiers) => modifiers,
        WindowSignal::KeyPressed(key) => modifiers.with_key(key, true),
        WindowSignal::KeyReleased(key) => modifiers.with_key(key, false),
        WindowSignal::Focused(false) => Modifiers::default(),
        _ => modifiers,
    }
}

#[derive(Default)]
pub(super) struct Translator {
    pointer: Pos2,
    modifiers: Modifiers,
    labels: HashMap<Key, char>,
    /// The clipboard arrives a frame after it is asked for.
    is_pasting: bool,
}

impl Translator {
    pub(super) fn translate(
        &mut self,
        signals: &[WindowSignal],
        window: &mut Window,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if std::mem::take(&mut self.is_pasting) {
            events.push(Event::Paste(window.clipboard().replace("\r\n", "\n")));
        }
        for &signal in signals {
            let modifiers = after(self.modifiers, signal);
            if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
                events.push(Event::ModifiersChanged(self.modifiers()));
            }
            events.extend(self.event(signal, window));
        }
        events
    }

    fn event(&mut self, signal: WindowSignal, window: &mut Window) -> Option<Event> {
        let modifiers = self.modifiers();
        let click = |button, pressed| {
            Some(Event::PointerButton {
                pos: self.pointer,
                button: pointer_button(button)?,
                pressed,
                modifiers,
            })
        };
        match signal {
            WindowSignal::CursorMoved(point) => {
                self.pointer = to_pos(point * window.size() / window.size_in_units().as_vec2());
                Some(Event::PointerMoved(self.pointer))
            }
            WindowSignal::CursorLeft => Some(Event::PointerGone),
            WindowSignal::Focused(focused) => Some(Event::WindowFocused(focused)),
            WindowSignal::MousePressed(button) => click(button, true),
            WindowSignal::MouseReleased(button) => click(button, false),
            WindowSignal::MouseScrolled(wheel) => Some(Event::MouseWheel {
                unit: MouseWheelUnit::Line,
                // egui's x is positive when the content moves right, as for scrolling left.
                delta: egui::vec2(-wheel.x, wheel.y),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers,
            }),
            WindowSignal::TextTyped(typed) if !typed.is_control() => {
                Some(Event::Text(typed.into()))
            }
            WindowSignal::KeyLabeled(key, label) => self.labels.insert(key, label).and(None),
            WindowSignal::KeyPressed(key) | WindowSignal::KeyRepeated(key) => {
                self.key(key, true, window)
            }
            WindowSignal::KeyReleased(key) => self.key(key, false, window),
            _ => None,
        }
    }

    fn key(&mut self, key: Key, pressed: bool, window: &mut Window) -> Option<Event> {
        let labeled =
            self.labels.get(&key).and_then(|label| egui::Key::from_name(&label.to_string()));
        let physical_key = match key {
            Key::KeypadEnter => Some(egui::Key::Enter),
            _ => egui::Key::from_name(&format!("{key:?}")),
        };
        let (key, modifiers) = (labeled.or(physical_key)?, self.modifiers());
        match (key, pressed && modifiers.command && !modifiers.alt) {
            (egui::Key::C, true) => Some(Event::Copy),
            (egui::Key::X, true) => Some(Event::Cut),
            (egui::Key::V, true) => {
                window.fetch_clipboard();
                self.is_pasting = true;
                None
            }
            // egui finds the repeats itself.
            _ => Some(Event::Key { key, physical_key, pressed, repeat: false, modifiers }),
        }
    }

    fn modifiers(&self) -> egui::Modifiers {
        let (Modifiers { shift, control, alt, super_key, .. }, is_mac) =
            (self.modifiers, cfg!(target_os = "macos"));
        let command = if is_mac { super_key } else { control };
        egui::Modifiers { alt, ctrl: control, shift, mac_cmd: is_mac && super_key, command }
    }
}

fn pointer_button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrolling_right_and_up_moves_the_content_left_and_down() {
        let signals = [WindowSignal::MouseScrolled([1.0, 2.0].into())];
        let events = Translator::default().translate(&signals, &mut Window::default());
        let [Event::MouseWheel { delta, .. }] = events[..] else { panic!("{events:?}") };
        assert_eq!(delta, egui::vec2(-1.0, 2.0));
    }
}
