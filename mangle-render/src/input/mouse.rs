//! The mouse: its cursor, buttons and wheel.

use mangle_core::prelude::*;

use super::buttons::{Buttons, button_methods};
use super::phase::{Moment, Tally};
use super::{InputPlugin, MouseMoved, MousePressed, MouseReleased, MouseScrolled};

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The button for menus.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The nearer button at the side.
    Back,
    /// The farther button at the side.
    Forward,
}

#[derive(Clone, Copy, Debug)]
enum Signal {
    MoveTo(Vec2),
    Leave,
    Press(MouseButton),
    Release(MouseButton),
    ReleaseAll,
    Scroll(Vec2),
}

/// The mouse, read through `#[extra] mouse: &Mouse`.
///
/// In the fixed stages, clicks, motion and the wheel count from the last step, and elsewhere from
/// the last frame. So a system sees each once, whatever its stage.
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
    buttons: Buttons<MouseButton>,
    position: Vec2,
    world_position: Vec2,
    in_window: bool,
    motion: Tally<Vec2>,
    wheel: Tally<Vec2>,
    incoming: Vec<Signal>,
}

impl Mouse {
    button_methods!(button: MouseButton);

    /// Where the cursor is on the [screen](crate::Canvas::screen), or where it was last seen. Over a bar, or
    /// in a drag out of the window, that is past the screen's edge. At first it is the centre.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The point of the world under the cursor, in the picture that the player is looking at. It
    /// follows a moving camera while the mouse lies still.
    pub fn world_position(&self) -> Vec2 {
        self.world_position
    }

    /// Whether the cursor is over the window, and in its [game area](crate::Window::game_area). It is
    /// `false` until the cursor is first seen.
    pub fn is_in_window(&self) -> bool {
        self.in_window
    }

    /// How far the cursor has moved, in the screen's units. Coming into the window is no motion.
    pub fn motion(&self) -> Vec2 {
        *self.motion.get()
    }

    /// How many notches the wheel has turned: `y` is positive away from the player, and `x` to the
    /// right. A touchpad gives fractions.
    pub fn wheel(&self) -> Vec2 {
        *self.wheel.get()
    }

    /// Says that the cursor is at a point of the screen, for tests and replays. The next frame sees
    /// it. The real cursor stays where it is, and a point that isn't finite is ignored.
    pub fn move_to(&mut self, position: Vec2) {
        self.incoming.extend(position.is_finite().then_some(Signal::MoveTo(position)));
    }

    /// Says that the cursor has left the window. The next frame sees it.
    pub fn leave(&mut self) {
        self.incoming.push(Signal::Leave);
    }

    /// Presses a button. The next frame sees it.
    pub fn press(&mut self, button: MouseButton) {
        self.incoming.push(Signal::Press(button));
    }

    /// Releases a button. The next frame sees it.
    pub fn release(&mut self, button: MouseButton) {
        self.incoming.push(Signal::Release(button));
    }

    /// Releases every button, as losing the focus does. The next frame sees it.
    pub fn release_all(&mut self) {
        self.incoming.push(Signal::ReleaseAll);
    }

    /// Turns the wheel. The next frame sees it, unless it isn't finite.
    pub fn scroll(&mut self, wheel: Vec2) {
        self.incoming.extend(wheel.is_finite().then_some(Signal::Scroll(wheel)));
    }

    pub(super) fn reach(&mut self, moment: Moment) {
        self.buttons.reach(moment);
        self.motion.reach(moment);
        self.wheel.reach(moment);
    }

    /// Applies what happened since the last frame, and posts each real change.
    pub(super) fn deliver(
        &mut self,
        to_world: impl Fn(Vec2) -> Vec2,
        cx: &mut Context<InputPlugin>,
    ) {
        let buttons = &mut self.buttons;
        for signal in self.incoming.drain(..) {
            let (position, world_position) = (self.position, to_world(self.position));
            let released = |button| MouseReleased { button, position, world_position };
            match signal {
                Signal::MoveTo(to) if self.in_window && to == position => {}
                Signal::MoveTo(to) => {
                    // A drag goes on outside the window.
                    let followed = self.in_window || buttons.any_held();
                    let motion = if followed { to - position } else { Vec2::ZERO };
                    (self.position, self.in_window) = (to, true);
                    self.motion.record(|sum| *sum += motion);
                    cx.post(MouseMoved { position: to, motion });
                }
                Signal::Leave => self.in_window = false,
                Signal::Press(button) if buttons.set(button, true) => {
                    cx.post(MousePressed { button, position, world_position });
                }
                Signal::Release(button) if buttons.set(button, false) => cx.post(released(button)),
                Signal::Press(_) | Signal::Release(_) => {}
                Signal::ReleaseAll => buttons.release_all(|button| cx.post(released(button))),
                Signal::Scroll(wheel) => {
                    self.wheel.record(|sum| *sum += wheel);
                    cx.post(MouseScrolled { wheel });
                }
            }
        }
        self.world_position = to_world(self.position);
    }
}
