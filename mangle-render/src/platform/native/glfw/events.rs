//! Translates GLFW's events into [`WindowSignal`]s, and applies them to the game.

use glfw::{Action, WindowEvent};
use mangle_core::glam::DVec2;
use mangle_core::prelude::*;

use crate::input::Key;
use crate::input::MouseButton::{self, Back, Forward, Left, Middle, Right};
use crate::window::{Modifiers, RenderExtras, WindowSignal};

pub(super) type Queue = glfw::GlfwReceiver<(f64, WindowEvent)>;

/// In the order of GLFW's numbers.
const MOUSE_BUTTONS: [MouseButton; 5] = [Left, Right, Middle, Back, Forward];

/// Reads the size, framebuffer size and scale together. GLFW has an event for each, and the game
/// must not see a mix of old and new values.
pub(super) fn resized(window: &glfw::Window) -> WindowSignal {
    let size = |sides: (i32, i32)| IVec2::from(sides).max(IVec2::ZERO).as_uvec2();
    WindowSignal::Resized {
        units: size(window.get_size()),
        pixels: size(window.get_framebuffer_size()),
        scale: window.get_content_scale().0,
    }
}

/// Tells the window the keyboard's layout. GLFW has no event for a change of layout.
pub(super) fn label_keys(game: &mut dyn RenderExtras) {
    for &(key, glfw_key) in Key::GLFW {
        // Asking for the name of a key that the keyboard lacks is an error.
        if key.us_character().is_some()
            && glfw_key.get_scancode().is_some()
            && let Some(label) = glfw_key.get_name().and_then(|name| name.chars().next())
        {
            game.window().set_key_label(key, label);
        }
    }
}

pub(super) fn forward(
    event: &WindowEvent,
    window: &glfw::Window,
    captured_at: &mut Option<DVec2>,
    game: &mut dyn RenderExtras,
) {
    let signal = match *event {
        WindowEvent::Size(..)
        | WindowEvent::FramebufferSize(..)
        | WindowEvent::ContentScale(..) => resized(window),
        WindowEvent::Iconify(minimized) => WindowSignal::Minimized(minimized),
        WindowEvent::Focus(focused) => {
            label_keys(game);
            WindowSignal::Focused(focused)
        }
        WindowEvent::Close => WindowSignal::CloseRequested,
        WindowEvent::CursorPos(x, y) => match (DVec2::new(x, y), captured_at) {
            (point, None) => WindowSignal::CursorMoved(point.as_vec2()),
            (point, Some(last)) => {
                let motion = point - std::mem::replace(last, point);
                // Without the focus the cursor is free, and its way across the window is no input.
                if !game.window().is_focused() {
                    return;
                }
                WindowSignal::RawMotion(motion.as_vec2())
            }
        },
        WindowEvent::CursorEnter(false) => WindowSignal::CursorLeft,
        WindowEvent::Key(glfw_key, _, action, _) => {
            let Some(key) = Key::from_glfw(glfw_key) else { return };
            match action {
                Action::Press => {
                    if let Some(label) = glfw_key.get_name().and_then(|name| name.chars().next()) {
                        if game.window().key_label(key).is_some_and(|known| known != label) {
                            label_keys(game);
                        }
                        WindowSignal::KeyLabeled(key, label).apply(game);
                    }
                    WindowSignal::KeyPressed(key)
                }
                Action::Repeat => WindowSignal::KeyRepeated(key),
                Action::Release => WindowSignal::KeyReleased(key),
            }
        }
        WindowEvent::Char(character) => WindowSignal::TextTyped(character),
        WindowEvent::MouseButton(button, action, _) => match MOUSE_BUTTONS.get(button as usize) {
            Some(&button) if action == Action::Release => WindowSignal::MouseReleased(button),
            Some(&button) => WindowSignal::MousePressed(button),
            None => return,
        },
        // GLFW's x is positive to the left. Subtracting from zero avoids a negative zero.
        WindowEvent::Scroll(x, y) => WindowSignal::MouseScrolled(vec2(0.0 - x as f32, y as f32)),
        _ => return,
    };
    signal.apply(game);
}

/// The modifier keys that are held after `event`, if the event tells.
pub(super) fn modifiers_after(event: &WindowEvent) -> Option<Modifiers> {
    let convert = |held: glfw::Modifiers| Modifiers {
        shift: held.contains(glfw::Modifiers::Shift),
        control: held.contains(glfw::Modifiers::Control),
        alt: held.contains(glfw::Modifiers::Alt),
        super_key: held.contains(glfw::Modifiers::Super),
    };
    Some(match *event {
        WindowEvent::Key(key, _, action, held) => match Key::from_glfw(key) {
            // X11 reports the modifiers from before this key event, so add the key itself. A press of
            // right Alt isn't added, because that key is often AltGr.
            Some(key) if key != Key::RightAlt || action == Action::Release => {
                convert(held).with_key(key, action != Action::Release)
            }
            _ => convert(held),
        },
        WindowEvent::MouseButton(_, _, held) => convert(held),
        WindowEvent::Focus(false) => Modifiers::default(),
        _ => return None,
    })
}
