//! Translates the page's events into [`WindowSignal`]s, and applies them to the game.

use mangle_core::prelude::*;

use super::page::Event;
use crate::input::MouseButton::{self, Back, Forward, Left, Middle, Right};
use crate::input::{FingerId, Key};
use crate::window::{Modifiers, RenderExtras, WindowSignal};

/// In the order of the browser's numbers.
const MOUSE_BUTTONS: [MouseButton; 5] = [Left, Middle, Right, Back, Forward];

pub(super) fn forward(event: &Event, game: &mut dyn RenderExtras) {
    let kind = event.kind();
    if kind == "leftFullscreen" {
        // The player left, so a game that toggles must now ask to enter.
        game.window().settings.fullscreen = false;
    } else if let Some(signal) = translate(&kind, event) {
        signal.apply(game);
    }
}

fn translate(kind: &str, event: &Event) -> Option<WindowSignal> {
    let (point, number) = (vec2(event.x(), event.y()), event.number());
    let (key, character) = (|| key_of(&event.text()), char::from_u32(number as u32));
    let button = MOUSE_BUTTONS.get(number as usize).copied();
    // Safari's identifiers can be negative.
    let finger = FingerId(number as i64 as u32);
    Some(match kind {
        "resized" => {
            let pixels = point.as_uvec2();
            WindowSignal::Resized { units: pixels, pixels, scale: number as f32 }
        }
        "hidden" => WindowSignal::Minimized(number != 0.0),
        "focused" => WindowSignal::Focused(number != 0.0),
        "cursorMoved" => WindowSignal::CursorMoved(point),
        "rawMotion" => WindowSignal::RawMotion(point),
        "cursorLeft" => WindowSignal::CursorLeft,
        "mousePressed" => WindowSignal::MousePressed(button?),
        "mouseReleased" => WindowSignal::MouseReleased(button?),
        "scrolled" => WindowSignal::MouseScrolled(point),
        "fingerMoved" => WindowSignal::FingerMoved(finger, point),
        "fingerReleased" => WindowSignal::FingerReleased(finger),
        "keyLabeled" => WindowSignal::KeyLabeled(key()?, character?),
        "keyPressed" => WindowSignal::KeyPressed(key()?),
        "keyRepeated" => WindowSignal::KeyRepeated(key()?),
        "keyReleased" => WindowSignal::KeyReleased(key()?),
        "typed" => WindowSignal::TextTyped(character?),
        "modifiers" => {
            let [shift, control, alt, super_key] = [1, 2, 4, 8].map(|bit| number as u8 & bit != 0);
            WindowSignal::ModifiersChanged(Modifiers { shift, control, alt, super_key })
        }
        _ => return None,
    })
}

/// Translates a `KeyboardEvent.code`, which also names a key by its position on a US keyboard.
fn key_of(code: &str) -> Option<Key> {
    let name = match code {
        "Quote" => "Apostrophe".to_owned(),
        "Backquote" => "GraveAccent".to_owned(),
        "ContextMenu" => "Menu".to_owned(),
        _ => {
            let name = code.trim_start_matches("Key").trim_start_matches("Arrow");
            let name = name.replace("Numpad", "Keypad").replace("Meta", "Super");
            // The browser says `ShiftLeft`, and `Key` says `LeftShift`.
            let swap = |side| Some(format!("{side}{}", name.strip_suffix(side)?));
            swap("Left").or_else(|| swap("Right")).unwrap_or(name)
        }
    };
    Key::from_name(&name)
}
