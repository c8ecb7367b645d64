//! GLFW's events, told to the game.

use glfw::{Action, WindowEvent};
use mangle_core::prelude::*;

use crate::input::{Key, MouseButton};
use crate::window::{Extras, Modifiers, WindowSignal};

pub(super) type Queue = glfw::GlfwReceiver<(f64, WindowEvent)>;

pub(super) fn listen(window: &mut glfw::Window) {
    window.set_size_polling(true);
    window.set_framebuffer_size_polling(true);
    window.set_content_scale_polling(true);
    window.set_iconify_polling(true);
    window.set_focus_polling(true);
    window.set_close_polling(true);
    window.set_key_polling(true);
    window.set_char_polling(true);
    window.set_cursor_pos_polling(true);
    window.set_cursor_enter_polling(true);
    window.set_mouse_button_polling(true);
    window.set_scroll_polling(true);
}

/// GLFW reports the three apart, and only together do they make sense.
pub(super) fn measure(window: &glfw::Window) -> WindowSignal {
    let size = |sides: (i32, i32)| IVec2::from(sides).max(IVec2::ZERO).as_uvec2();
    WindowSignal::Resized {
        units: size(window.get_size()),
        pixels: size(window.get_framebuffer_size()),
        scale: window.get_content_scale().0,
    }
}

pub(super) fn report(event: &WindowEvent, window: &glfw::Window, game: &mut dyn Extras) {
    let signal = match *event {
        WindowEvent::Size(..)
        | WindowEvent::FramebufferSize(..)
        | WindowEvent::ContentScale(..) => measure(window),
        WindowEvent::Iconify(minimized) => WindowSignal::Minimized(minimized),
        WindowEvent::Focus(focused) => WindowSignal::Focused(focused),
        WindowEvent::Close => WindowSignal::CloseRequested,
        WindowEvent::CursorPos(x, y) => WindowSignal::CursorMoved(vec2(x as f32, y as f32)),
        WindowEvent::CursorEnter(false) => WindowSignal::CursorLeft,
        WindowEvent::Key(real, _, action, _) => {
            let Some(key) = Key::from_glfw(real) else { return };
            match action {
                Action::Press => {
                    if let Some(label) = real.get_name().and_then(|name| name.chars().next()) {
                        WindowSignal::KeyLabeled(key, label).apply(game);
                    }
                    WindowSignal::KeyPressed(key)
                }
                Action::Repeat => WindowSignal::KeyRepeated(key),
                Action::Release => WindowSignal::KeyReleased(key),
            }
        }
        WindowEvent::Char(character) => WindowSignal::TextTyped(character),
        WindowEvent::MouseButton(button, action, _) => match (mouse_button(button), action) {
            (Some(button), Action::Release) => WindowSignal::MouseReleased(button),
            (Some(button), _) => WindowSignal::MousePressed(button),
            (None, _) => return,
        },
        // GLFW counts to the left.
        WindowEvent::Scroll(x, y) => WindowSignal::MouseScrolled(vec2(0.0 - x as f32, y as f32)),
        _ => return,
    };
    signal.apply(game);
}

pub(super) fn report_modifiers(event: &WindowEvent, told: &mut Modifiers, game: &mut dyn Extras) {
    let read = |held: glfw::Modifiers| Modifiers {
        shift: held.contains(glfw::Modifiers::Shift),
        control: held.contains(glfw::Modifiers::Control),
        alt: held.contains(glfw::Modifiers::Alt),
        super_key: held.contains(glfw::Modifiers::Super),
    };
    let now = match *event {
        WindowEvent::Key(key, _, action, held) => match Key::from_glfw(key) {
            // X11 tells what was held before the key. The right Alt key is often AltGr, and no Alt.
            Some(key) if key != Key::RightAlt || action == Action::Release => {
                read(held).with_key(key, action != Action::Release)
            }
            _ => read(held),
        },
        WindowEvent::MouseButton(_, _, held) => read(held),
        WindowEvent::Focus(false) => Modifiers::default(),
        _ => return,
    };
    if std::mem::replace(told, now) != now {
        WindowSignal::ModifiersChanged(now).apply(game);
    }
}

fn mouse_button(button: glfw::MouseButton) -> Option<MouseButton> {
    use MouseButton::{Back, Forward, Left, Middle, Right};
    [Left, Right, Middle, Back, Forward].get(button as usize).copied()
}
