//! GLFW's events, told to the game.

use glfw::{Action, WindowEvent};
use mangle_core::prelude::*;

use crate::app::Extras;
use crate::{Key, MouseButton, WindowSignal};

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
        size: size(window.get_size()),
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
        _ => return feed(event, game),
    };
    signal.apply(game);
}

fn feed(event: &WindowEvent, game: &mut dyn Extras) {
    let devices = game.devices();
    match *event {
        WindowEvent::Key(key, _, action, _) => match (Key::from_glfw(key), action) {
            (Some(key), Action::Press) => devices.keys.press(key),
            (Some(key), Action::Repeat) => devices.keys.repeat(key),
            (Some(key), Action::Release) => devices.keys.release(key),
            (None, _) => {}
        },
        WindowEvent::Char(character) => devices.keys.type_text(character.encode_utf8(&mut [0; 4])),
        WindowEvent::MouseButton(button, action, _) => match (mouse_button(button), action) {
            (Some(button), Action::Release) => devices.mouse.release(button),
            (Some(button), _) => devices.mouse.press(button),
            (None, _) => {}
        },
        // GLFW counts to the left.
        WindowEvent::Scroll(x, y) => devices.mouse.scroll(vec2(0.0 - x as f32, y as f32)),
        _ => {}
    }
}

fn mouse_button(button: glfw::MouseButton) -> Option<MouseButton> {
    use MouseButton::{Back, Forward, Left, Middle, Right};
    [Left, Right, Middle, Back, Forward].get(button as usize).copied()
}
