//! Applies the window system's raw events, real or simulated, to the window and the input devices.

use mangle_core::prelude::*;

use super::Window;
use crate::base::Viewport;
use crate::input::{Devices, FingerId, Key, MouseButton};

/// A raw event from the window, the keyboard, the mouse or a finger. A test sends one with
/// [`Runner::simulate`](crate::Runner::simulate), and a UI library receives them through
/// [`Window::add_signal_filter`].
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let mut runner = App::new("Sharp").size(100, 50).headless().start(&mut registry)?;
/// let (size, pixels) = (uvec2(100, 50), uvec2(200, 100));
/// runner.simulate(WindowSignal::Resized { units: size, pixels, scale: 2.0 });
/// runner.simulate(WindowSignal::CursorMoved(vec2(75.0, 25.0)));
/// runner.next_frame()?;
///
/// assert_eq!(runner.screenshot()?.size(), pixels);
/// assert_eq!(runner.registry_mut().extra_of::<Mouse>().unwrap().position(), vec2(25.0, 0.0));
/// # Ok::<(), mangle_render::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WindowSignal {
    /// The window was resized, or moved to a display with another scale. A side of zero counts as
    /// minimised.
    Resized {
        /// The size in cursor units: points on macOS, and pixels on Windows and X11.
        units: UVec2,
        /// The framebuffer's size.
        pixels: UVec2,
        /// How many pixels make a point. Anything but a positive number counts as 1.
        scale: f32,
    },
    /// The window was minimised or restored.
    Minimized(bool),
    /// The window gained or lost the focus.
    Focused(bool),
    /// The cursor moved to this position, counted from the window's top left.
    CursorMoved(Vec2),
    /// The mouse moved by this much while the cursor was captured, with y growing downwards.
    RawMotion(Vec2),
    /// The cursor left the window.
    CursorLeft,
    /// The player asked to close the window.
    CloseRequested,
    /// A key went down.
    KeyPressed(Key),
    /// A held key repeats.
    KeyRepeated(Key),
    /// A key came up.
    KeyReleased(Key),
    /// The character that the keyboard layout puts on a key, such as `'z'` on [`Key::Y`] in German.
    /// Sent before each press of such a key, for shortcuts that are defined by letter. A browser may
    /// also send it for every key when the page gets the focus.
    KeyLabeled(Key, char),
    /// The modifiers changed.
    ModifiersChanged(Modifiers),
    /// A character was typed.
    TextTyped(char),
    /// A button of the mouse went down.
    MousePressed(MouseButton),
    /// A button of the mouse came up.
    MouseReleased(MouseButton),
    /// The wheel turned, as [`Mouse::wheel`](crate::Mouse::wheel) counts it.
    MouseScrolled(Vec2),
    /// A finger touched the screen or moved, to a position like that of `CursorMoved`.
    FingerMoved(FingerId, Vec2),
    /// A finger left the screen.
    FingerReleased(FingerId),
}

/// The modifiers that the system applies to keys and clicks, whichever keys they are mapped to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub control: bool,
    /// Alt, or Option.
    pub alt: bool,
    /// Command, or the Windows key.
    pub super_key: bool,
}

impl Modifiers {
    /// The modifiers after a key goes down or comes up. Only modifier keys change them.
    #[must_use]
    pub fn with_key(mut self, key: Key, is_down: bool) -> Self {
        match key {
            Key::LeftShift | Key::RightShift => self.shift = is_down,
            Key::LeftControl | Key::RightControl => self.control = is_down,
            Key::LeftAlt | Key::RightAlt => self.alt = is_down,
            Key::LeftSuper | Key::RightSuper => self.super_key = is_down,
            _ => {}
        }
        self
    }
}

impl WindowSignal {
    pub(crate) fn apply(self, game: &mut dyn RenderExtras) {
        let is_accepted = self.filter_and_apply(game);
        self.imitate_mouse(is_accepted, game);
    }

    /// Returns whether the filters let the signal through.
    fn filter_and_apply(self, game: &mut dyn RenderExtras) -> bool {
        let window = game.window();
        let is_unfilterable =
            matches!(self, Self::Resized { .. } | Self::Minimized(_) | Self::Focused(_));
        if !window.filters.accept(self) && !is_unfilterable {
            return false;
        }
        match self {
            Self::Resized { units, pixels, scale } => {
                window.resize(units, pixels, scale);
                update_viewport(game);
            }
            Self::Minimized(minimized) => window.iconified = minimized,
            Self::Focused(focused) => {
                window.has_lost_focus = !focused;
                if !focused {
                    (window.fingers, window.mouse_finger) = (Vec::new(), None);
                    game.devices().release_all();
                }
            }
            Self::CursorMoved(point) => {
                window.cursor = Some(point);
                place_cursor(game);
            }
            Self::RawMotion(motion) => game.devices().mouse.move_by(vec2(motion.x, -motion.y)),
            Self::CursorLeft => {
                window.cursor = None;
                game.devices().mouse.leave();
            }
            Self::CloseRequested => window.close_requested = true,
            Self::KeyPressed(key) => game.devices().keys.press(key),
            Self::KeyRepeated(key) => game.devices().keys.repeat(key),
            Self::KeyReleased(key) => game.devices().keys.release(key),
            Self::KeyLabeled(key, label) => window.set_key_label(key, label),
            Self::ModifiersChanged(_) => {}
            Self::TextTyped(typed) => game.devices().keys.type_text(typed.encode_utf8(&mut [0; 4])),
            Self::MousePressed(button) => game.devices().mouse.press(button),
            Self::MouseReleased(button) => game.devices().mouse.release(button),
            Self::MouseScrolled(wheel) => game.devices().mouse.scroll(wheel),
            Self::FingerMoved(id, point) => {
                let pixel = window.units_to_pixels(point);
                let position = game.viewport().pixel_to_screen(pixel);
                game.devices().fingers.move_to(id, position);
            }
            Self::FingerReleased(id) => game.devices().fingers.release(id),
        }
        game.devices().queue_fingers_with_mouse();
        true
    }

    /// Sends the mouse's signals for a finger that came down alone, so that a game or a UI that was
    /// made for a mouse works on a touch screen.
    fn imitate_mouse(self, is_accepted: bool, game: &mut dyn RenderExtras) {
        let Window { fingers, mouse_finger, .. } = game.window();
        let signals: &[_] = match self {
            Self::FingerMoved(id, point) if fingers.is_empty() => {
                *mouse_finger = Some(*fingers.push_mut(id));
                // Leaving first keeps the jump from the last touch from counting as motion.
                &[Self::CursorLeft, Self::CursorMoved(point), Self::MousePressed(MouseButton::Left)]
            }
            Self::FingerMoved(id, point) if *mouse_finger == Some(id) => {
                &[Self::CursorMoved(point)]
            }
            Self::FingerMoved(id, _) if !fingers.contains(&id) => return fingers.push(id),
            Self::FingerReleased(id) => {
                fingers.retain(|&finger| finger != id);
                let Some(_) = mouse_finger.take_if(|finger| *finger == id) else { return };
                &[Self::MouseReleased(MouseButton::Left)]
            }
            _ => return,
        };
        let finger = match self {
            Self::FingerMoved(id, _) if is_accepted => Some(id),
            _ => None,
        };
        game.devices().imitate_mouse(finger);
        signals.iter().for_each(|signal| signal.apply(game));
        game.devices().imitate_mouse(None);
    }
}

/// Updates the canvas's viewport from the window.
pub(crate) fn update_viewport(game: &mut dyn RenderExtras) {
    let window = game.window();
    let (viewport, has_cursor) = (window.viewport(), window.cursor.is_some());
    if std::mem::replace(game.viewport(), viewport) != viewport && has_cursor {
        // The screen moved under the cursor. Leaving first keeps that from counting as motion.
        game.devices().mouse.leave();
        place_cursor(game);
    }
}

fn place_cursor(game: &mut dyn RenderExtras) {
    let window = game.window();
    let Some(cursor) = window.cursor else { return };
    let pixel = window.units_to_pixels(cursor);
    let viewport = *game.viewport();
    let mouse = &mut game.devices().mouse;
    mouse.move_to(viewport.pixel_to_screen(pixel));
    if !viewport.area_contains(pixel) {
        mouse.leave();
    }
}

/// Access to `RenderPlugin`'s extra data in a registry of any schema. `App::start` has checked that
/// the schema lists the plugin.
pub(crate) trait RenderExtras {
    fn window(&mut self) -> &mut Window;
    fn devices(&mut self) -> &mut Devices;
    fn viewport(&mut self) -> &mut Viewport;
}
