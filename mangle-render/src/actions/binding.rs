//! One key, button or direction that an action can be bound to, and its label.

use std::fmt::{self, Display, Write};

use mangle_core::prelude::*;

use crate::input::{GamepadAxis, GamepadButton, Input, Key, MouseButton};
use crate::window::Window;

/// A direction of a stick, the mouse or its wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Up, or away from the player.
    Up,
    /// Down, or towards the player.
    Down,
    /// Left.
    Left,
    /// Right.
    Right,
}

impl Direction {
    /// How far `amount` goes this way; 0 if it goes the other way.
    pub(super) fn share(self, amount: Vec2) -> f32 {
        [amount.y, -amount.y, -amount.x, amount.x][self as usize].max(0.0)
    }
}

/// A group of devices with binding slots of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum DeviceClass {
    /// The keyboard and the mouse, which all players share.
    Keyboard,
    /// The player's own gamepad.
    Gamepad,
}

/// What a button action, or one direction of an axis or a vector, is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Binding {
    /// A key.
    Key(Key),
    /// A button of the mouse.
    Mouse(MouseButton),
    /// The wheel turning one way. Each notch is also a tap.
    Wheel(Direction),
    /// The mouse moving one way. It never presses the action.
    Motion(Direction),
    /// A gamepad's button. A trigger or a direction of the left stick gives values from 0 to 1.
    Gamepad(GamepadButton),
    /// A direction of the right stick.
    RightStick(Direction),
}

impl From<Key> for Binding {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Binding {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for Binding {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

/// The bindings that read an axis, each with the sign of its half.
const HALF_AXES: [(Binding, GamepadAxis, f32); 10] = [
    (Binding::Gamepad(GamepadButton::LeftStickUp), GamepadAxis::LeftY, 1.0),
    (Binding::Gamepad(GamepadButton::LeftStickDown), GamepadAxis::LeftY, -1.0),
    (Binding::Gamepad(GamepadButton::LeftStickLeft), GamepadAxis::LeftX, -1.0),
    (Binding::Gamepad(GamepadButton::LeftStickRight), GamepadAxis::LeftX, 1.0),
    (Binding::RightStick(Direction::Up), GamepadAxis::RightY, 1.0),
    (Binding::RightStick(Direction::Down), GamepadAxis::RightY, -1.0),
    (Binding::RightStick(Direction::Left), GamepadAxis::RightX, -1.0),
    (Binding::RightStick(Direction::Right), GamepadAxis::RightX, 1.0),
    (Binding::Gamepad(GamepadButton::LeftTrigger), GamepadAxis::LeftTrigger, 1.0),
    (Binding::Gamepad(GamepadButton::RightTrigger), GamepadAxis::RightTrigger, 1.0),
];

impl Binding {
    /// The binding that a player means by this input, when asked to press something: a press, a
    /// turn of the wheel, or a stick pushed most of the way. Moving the mouse means nothing.
    pub fn from_input(input: Input) -> Option<Self> {
        use Direction::{Down, Left, Right, Up};
        match input {
            Input::KeyPressed(key) => Some(key.into()),
            Input::MousePressed(button) => Some(button.into()),
            Input::GamepadPressed(_, button) => Some(button.into()),
            Input::MouseScrolled(wheel) => {
                let is_main = |way: &Direction| way.share(wheel) == wheel.abs().max_element();
                let way = [Up, Down, Left, Right].into_iter().find(is_main);
                way.filter(|_| wheel != Vec2::ZERO).map(Self::Wheel)
            }
            // The other axes arrive as buttons too.
            Input::GamepadMoved(_, axis @ (GamepadAxis::RightX | GamepadAxis::RightY), value) => {
                Self::of_axis(axis, value.signum()).filter(|_| value.abs() > 0.6)
            }
            _ => None,
        }
    }

    /// Which slots can hold this binding.
    pub fn class(self) -> DeviceClass {
        match self {
            Self::Gamepad(_) | Self::RightStick(_) => DeviceClass::Gamepad,
            _ => DeviceClass::Keyboard,
        }
    }

    /// What to show a player, such as "Left shift" or "Wheel up". A key with a character has
    /// [that of the player's layout](Window::key_label), and any other name is in English.
    ///
    /// ```
    /// use mangle_render::{Binding, Key, Window};
    ///
    /// assert_eq!(Binding::Key(Key::LeftShift).label(&Window::default()).to_string(), "Left shift");
    /// ```
    pub fn label(self, window: &Window) -> impl Display + use<> {
        let character = match self {
            Self::Key(key) => key.us_character().map(|us| window.key_label(key).unwrap_or(us)),
            _ => None,
        };
        fmt::from_fn(move |out| {
            if let Some(character) = character {
                // `ß` would become two letters.
                let mut upper = character.to_uppercase();
                let is_single = upper.len() == 1;
                return out.write_char(upper.next().filter(|_| is_single).unwrap_or(character));
            }
            let mut words = Words { out, last: None };
            match self {
                Self::Key(key) => write!(words, "{key:?}"),
                Self::Mouse(button) => write!(words, "{button:?}MouseButton"),
                Self::Wheel(way) => write!(words, "Wheel{way:?}"),
                Self::Motion(way) => write!(words, "Mouse{way:?}"),
                Self::RightStick(way) => write!(words, "RightStick{way:?}"),
                Self::Gamepad(button) => match button {
                    GamepadButton::South => words.write_str("A"),
                    GamepadButton::East => words.write_str("B"),
                    GamepadButton::West => words.write_str("X"),
                    GamepadButton::North => words.write_str("Y"),
                    GamepadButton::DpadUp => words.write_str("D-pad up"),
                    GamepadButton::DpadDown => words.write_str("D-pad down"),
                    GamepadButton::DpadLeft => words.write_str("D-pad left"),
                    GamepadButton::DpadRight => words.write_str("D-pad right"),
                    GamepadButton::LeftStick | GamepadButton::RightStick => {
                        write!(words, "{button:?}Click")
                    }
                    _ => write!(words, "{button:?}"),
                },
            }
        })
    }

    pub(super) fn of_axis(axis: GamepadAxis, sign: f32) -> Option<Self> {
        HALF_AXES.iter().find(|half| (half.1, half.2) == (axis, sign)).map(|half| half.0)
    }

    pub(super) fn half_axis(self) -> Option<(GamepadAxis, f32)> {
        HALF_AXES.iter().find(|half| half.0 == self).map(|half| (half.1, half.2))
    }
}

/// Writes `LeftShift` as "Left shift" and `Keypad4` as "Keypad 4", and leaves `F10` alone.
struct Words<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    last: Option<char>,
}

impl Write for Words<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|next| {
            let is_after_word = self.last.replace(next).is_some_and(|it| it.is_ascii_lowercase());
            match is_after_word && (next.is_ascii_uppercase() || next.is_ascii_digit()) {
                true => write!(self.out, " {}", next.to_ascii_lowercase()),
                false => self.out.write_char(next),
            }
        })
    }
}
