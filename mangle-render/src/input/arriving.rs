//! The frame's input on its way to the devices, where a plugin may take it.

use mangle_core::prelude::*;

use super::hardware::Hardware;
use super::{FingerId, GamepadAxis, GamepadButton, GamepadId, Key, MouseButton};

/// One change of a device, as [`ArrivingInput`] lists it. Positions are on the
/// [screen](crate::Canvas::screen).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key went down.
    KeyPressed(Key),
    /// A held key repeats.
    KeyRepeated(Key),
    /// A key came up.
    KeyReleased(Key),
    /// A character was typed.
    Text(char),
    /// The mouse moved, and the cursor is now here. A captured cursor keeps its position.
    MouseMoved(Vec2),
    /// The cursor left the window.
    MouseLeft,
    /// A button of the mouse went down.
    MousePressed(MouseButton),
    /// A button of the mouse came up.
    MouseReleased(MouseButton),
    /// The wheel turned, as [`Mouse::wheel`](crate::Mouse::wheel) counts it.
    MouseScrolled(Vec2),
    /// A finger touched the screen here.
    FingerPressed(FingerId, Vec2),
    /// A finger moved to here.
    FingerMoved(FingerId, Vec2),
    /// A finger left the screen.
    FingerReleased(FingerId),
    /// A gamepad's button went down.
    GamepadPressed(GamepadId, GamepadButton),
    /// A gamepad's button came up.
    GamepadReleased(GamepadId, GamepadButton),
    /// An axis has this new value, after the dead zone. If this is taken, the game sees the axis at
    /// rest until it gets a later move.
    GamepadMoved(GamepadId, GamepadAxis, f32),
}

impl Input {
    /// Whether this ends something that was held. Nobody may miss such an input.
    fn is_release(self) -> bool {
        matches!(
            self,
            Self::KeyReleased(_)
                | Self::MouseLeft
                | Self::MouseReleased(_)
                | Self::FingerReleased(_)
                | Self::GamepadReleased(..)
        )
    }
}

/// The event that lets a plugin [take](ArrivingInput::take_if) input before the game gets it. It is
/// sent in `First` of every frame, before the devices change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputArriving;

/// Sent after [`InputArriving`], for the touch controls, which take only what a UI has left.
pub(crate) struct InputOffered;

/// An entry of a device's queue, or of the frame's list.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// In a queue it may change nothing, and an axis has its raw value.
    Input(Input),
    /// The motion of a captured mouse, or of the `MouseMoved` that follows in the list.
    Motion(Vec2),
    /// In the list, a captured mouse has moved, with the cursor at this position.
    MovedInPlace(Vec2),
    ReleaseAll(Device),
    Connect(GamepadId),
    Disconnect(GamepadId),
    /// The mouse's next changes are this finger's doing, up to an `Imitating(None)`.
    Imitating(Option<FingerId>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Device {
    Keys,
    Mouse,
    Fingers,
    Gamepad(GamepadId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) change: Change,
    pub(super) is_taken: bool,
}

/// The frame's input, before the game gets it. It is filled only while [`InputArriving`] is sent.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{ArrivingInput, Input, InputArriving, Key, Keys, RenderPlugin};
///
/// #[system]
/// fn keep_tab(#[event] _: &InputArriving, #[extra] input: &mut ArrivingInput) {
///     input.take_if(|input| input == Input::KeyPressed(Key::Tab));
/// }
///
/// #[derive(Schema)]
/// #[mangle(systems(keep_tab), plugins(RenderPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.extra_of_mut::<Keys>().unwrap().press(Key::Tab);
/// registry.process(0.0)?;
/// assert!(!registry.extra_of::<Keys>().unwrap().is_held(Key::Tab));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Debug, Default)]
#[mangle(leaf)]
pub struct ArrivingInput {
    pub(super) list: List,
    /// The list after the devices have changed.
    pub(super) delivered: List,
    pub(super) hardware: Hardware,
}

impl ArrivingInput {
    /// Calls `take` with each input that no earlier call has taken, and keeps from the game those
    /// for which it returns `true`.
    ///
    /// The list has real changes only, in order within each device. The game gets no repeat or
    /// release of a taken press. It gets no move of a taken finger, and nothing that the finger
    /// does as the mouse. All of these are still listed here.
    ///
    /// Releases and `MouseLeft` can't be taken: every caller sees them, and so does the game if it
    /// got the press.
    pub fn take_if(&mut self, mut take: impl FnMut(Input) -> bool) {
        for arrival in self.list.0.iter_mut().filter(|arrival| !arrival.is_taken) {
            let input = match arrival.change {
                Change::Input(input) => input,
                Change::MovedInPlace(position) => Input::MouseMoved(position),
                _ => continue,
            };
            arrival.is_taken = take(input) && !input.is_release();
        }
    }

    /// The inputs, taken or not.
    pub(crate) fn all(&self) -> impl Iterator<Item = Input> {
        self.list.0.iter().filter_map(|arrival| match arrival.change {
            Change::Input(input) => Some(input),
            _ => None,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct List(pub(super) Vec<Arrival>);

impl List {
    #[inline(never)]
    pub(super) fn push(&mut self, change: Change) {
        self.0.push(Arrival { change, is_taken: false });
    }
}

/// The changes that a device has been told of since the last frame.
#[derive(Debug, Default)]
pub(super) struct Queue(pub(super) Vec<Change>);

impl Queue {
    #[inline(never)]
    pub(super) fn push(&mut self, change: Change) {
        self.0.push(change);
    }

    pub(super) fn input(&mut self, input: Input) {
        self.push(Change::Input(input));
    }
}
