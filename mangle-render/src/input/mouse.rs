//! The mouse: its cursor, buttons and wheel.

use mangle_core::prelude::*;

use super::arriving::{Change, Device, Input, Queue};
use super::buttons::{Buttons, button_methods};
use super::phase::{Accumulator, Phase};
use super::{InputPlugin, MouseMoved, MousePressed, MouseReleased, MouseScrolled};

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The secondary button, for context menus.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The nearer button at the side.
    Back,
    /// The farther button at the side.
    Forward,
}

/// The mouse, read through `#[extra] mouse: &Mouse`.
///
/// In the fixed stages, clicks, motion and the wheel count from the last step, and elsewhere from
/// the last frame. So a system sees each input once, whatever its stage.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Mouse, MouseButton, RenderPlugin};
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let mouse = registry.extra_of_mut::<Mouse>().unwrap();
/// mouse.move_to(vec2(30.0, 40.0));
/// mouse.press(MouseButton::Left);
/// registry.process(1.0 / 60.0)?;
///
/// let mouse = registry.extra_of::<Mouse>().unwrap();
/// assert!(mouse.just_pressed(MouseButton::Left));
/// assert_eq!(mouse.world_position(), vec2(30.0, 40.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Debug, Default)]
#[mangle(leaf)]
pub struct Mouse {
    buttons: Buttons,
    position: Vec2,
    pub(super) world_position: Vec2,
    in_window: bool,
    motion: Accumulator<Vec2>,
    wheel: Accumulator<Vec2>,
    pub(super) queue: Queue,
}

impl Mouse {
    button_methods!(button: MouseButton);

    /// The cursor's last known position on the [screen](crate::Canvas::screen); initially the
    /// centre. Over a letterbox bar, or in a drag out of the window, the position is outside the
    /// screen.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The point of the world under the cursor, through the last frame's cameras. It changes when a
    /// camera moves, even if the mouse doesn't.
    pub fn world_position(&self) -> Vec2 {
        self.world_position
    }

    /// Whether the cursor is in the window's [game area](crate::Window::game_area). `false` until
    /// the cursor is first reported.
    pub fn is_in_window(&self) -> bool {
        self.in_window
    }

    /// How far the cursor has moved, in screen units. Entering the window doesn't count as motion.
    ///
    /// While the cursor is [captured](crate::Window::set_cursor_captured), this is the mouse's own
    /// motion, with y upwards: about one unit for each pixel, whatever the window's size.
    pub fn motion(&self) -> Vec2 {
        *self.motion.get()
    }

    /// How many notches the wheel has turned: `y` is positive away from the player, and `x` to the
    /// right. A touchpad gives fractions.
    pub fn wheel(&self) -> Vec2 {
        *self.wheel.get()
    }

    /// Sets the cursor's screen position in the next frame, for tests and replays. The system's
    /// cursor doesn't move, and a position that isn't finite is ignored.
    pub fn move_to(&mut self, position: Vec2) {
        if position.is_finite() {
            self.queue.input(Input::MouseMoved(position));
        }
    }

    /// Adds to the next frame's [`motion`](Self::motion) and leaves the cursor in place, as a
    /// captured mouse does. An amount that isn't finite is ignored.
    pub fn move_by(&mut self, motion: Vec2) {
        if motion.is_finite() {
            self.queue.push(Change::Motion(motion));
        }
    }

    /// Marks the cursor as outside the window in the next frame.
    pub fn leave(&mut self) {
        self.queue.input(Input::MouseLeft);
    }

    /// Presses a button in the next frame.
    pub fn press(&mut self, button: MouseButton) {
        self.queue.input(Input::MousePressed(button));
    }

    /// Releases a button in the next frame.
    pub fn release(&mut self, button: MouseButton) {
        self.queue.input(Input::MouseReleased(button));
    }

    /// Releases every button in the next frame, as losing the focus does.
    pub fn release_all(&mut self) {
        self.queue.push(Change::ReleaseAll(Device::Mouse));
    }

    /// Turns the wheel in the next frame. An amount that isn't finite is ignored.
    pub fn scroll(&mut self, wheel: Vec2) {
        if wheel.is_finite() {
            self.queue.input(Input::MouseScrolled(wheel));
        }
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.buttons.enter_phase(phase);
        self.motion.enter_phase(phase);
        self.wheel.enter_phase(phase);
    }

    /// Applies an input if it is the mouse's, and posts its event. `motion` belongs to a move.
    pub(super) fn apply(
        &mut self,
        input: Input,
        motion: Vec2,
        to_world: impl Fn(Vec2) -> Vec2,
        cx: &mut Context<InputPlugin>,
    ) {
        let position = self.position;
        match input {
            Input::MouseMoved(to) => {
                (self.position, self.in_window) = (to, true);
                self.add_motion(motion, cx);
            }
            Input::MouseLeft => self.in_window = false,
            Input::MousePressed(button) if self.buttons.set(button as u8, true) => {
                cx.post(MousePressed { button, position, world_position: to_world(position) });
            }
            Input::MouseReleased(button) if self.buttons.set(button as u8, false) => {
                cx.post(MouseReleased { button, position, world_position: to_world(position) });
            }
            Input::MouseScrolled(wheel) => {
                self.wheel.record(|sum| *sum += wheel);
                cx.post(MouseScrolled { wheel });
            }
            _ => {}
        }
    }

    pub(super) fn add_motion(&mut self, motion: Vec2, cx: &mut Context<InputPlugin>) {
        self.motion.record(|sum| *sum += motion);
        cx.post(MouseMoved { position: self.position, motion });
    }
}
