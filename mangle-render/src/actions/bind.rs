//! What an [`Action`](crate::Action)'s `#[bind(..)]` can list. These names are in scope there.
//!
//! | Kind | Bindings |
//! | --- | --- |
//! | button | a [`Key`], a [`MouseButton`], a [`GamepadButton`], any [`Binding`], [`WHEEL_UP`], [`WHEEL_DOWN`], [`TouchButton`] |
//! | axis | [`Axis`], a [`GamepadAxis`], [`WHEEL`] |
//! | vector | [`Vector`], [`WASD`], [`ARROWS`], [`DPAD`], [`LeftStick`], [`RightStick`], [`MouseMotion`], [`TouchStick`] |

use mangle_core::prelude::*;

use self::Direction::{Down, Left, Right, Up};
pub(super) use self::sealed::{Bind, Kind, Part, Touch};
pub use super::binding::{Binding, Direction};
pub use crate::input::{GamepadAxis, GamepadButton, Key, MouseButton};

/// Two buttons as an axis: the negative one, and then the positive one.
#[derive(Clone, Copy, Debug)]
pub struct Axis<B>(pub B, pub B);

/// Four buttons as a vector: up, down, left and right.
#[derive(Clone, Copy, Debug)]
pub struct Vector<B>(pub B, pub B, pub B, pub B);

/// The keys that are W, S, A and D on a US keyboard.
pub const WASD: Vector<Key> = Vector(Key::W, Key::S, Key::A, Key::D);
/// The arrow keys.
pub const ARROWS: Vector<Key> = Vector(Key::Up, Key::Down, Key::Left, Key::Right);
/// A gamepad's D-pad.
pub const DPAD: Vector<GamepadButton> = {
    use GamepadButton::{DpadDown, DpadLeft, DpadRight, DpadUp};
    Vector(DpadUp, DpadDown, DpadLeft, DpadRight)
};
/// The wheel turned away from the player. Each notch is a tap.
pub const WHEEL_UP: Binding = Binding::Wheel(Up);
/// The wheel turned towards the player.
pub const WHEEL_DOWN: Binding = Binding::Wheel(Down);
/// The wheel as an axis, in notches.
pub const WHEEL: Axis<Binding> = Axis(WHEEL_DOWN, WHEEL_UP);

/// A gamepad's left stick.
#[derive(Clone, Copy, Debug)]
pub struct LeftStick;

/// A gamepad's right stick.
#[derive(Clone, Copy, Debug)]
pub struct RightStick;

/// The mouse's [motion](crate::Mouse::motion).
#[derive(Clone, Copy, Debug)]
pub struct MouseMotion;

/// A stick on a touch screen. The first is at the lower left, and the second at the lower right.
#[derive(Clone, Copy, Debug)]
pub struct TouchStick;

/// A button on a touch screen, with the action's label. Buttons gather at the lower right.
#[derive(Clone, Copy, Debug)]
pub struct TouchButton;

/// A touch control with a place of its own.
#[derive(Clone, Copy, Debug)]
pub struct Placed<T>(T, Vec2);

impl TouchStick {
    /// Puts the centre here, where the screen reaches from -1 to 1 on both axes.
    pub const fn at(self, x: f32, y: f32) -> Placed<Self> {
        Placed(self, vec2(x, y))
    }
}

impl TouchButton {
    /// Puts the centre here, where the screen reaches from -1 to 1 on both axes.
    pub const fn at(self, x: f32, y: f32) -> Placed<Self> {
        Placed(self, vec2(x, y))
    }
}

pub(crate) mod sealed {
    use mangle_core::prelude::*;

    use super::Binding;

    /// One direction of an action, which has bindings of its own.
    #[derive(Debug)]
    pub struct Part {
        pub name: &'static str,
        /// What is added to the action's label.
        pub suffix: &'static str,
        pub direction: Vec2,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Touch {
        pub is_stick: bool,
        pub place: Option<Vec2>,
    }

    pub trait Kind {
        const PARTS: &'static [Part];
    }

    /// The kind of an action with no bindings, too.
    #[derive(Debug)]
    pub struct ButtonAction;
    #[derive(Debug)]
    pub struct AxisAction;
    #[derive(Debug)]
    pub struct VectorAction;

    impl Kind for ButtonAction {
        const PARTS: &'static [Part] = &[Part { name: "", suffix: "", direction: Vec2::X }];
    }

    impl Kind for AxisAction {
        const PARTS: &'static [Part] = &[
            Part { name: ".negative", suffix: " -", direction: Vec2::NEG_X },
            Part { name: ".positive", suffix: " +", direction: Vec2::X },
        ];
    }

    impl Kind for VectorAction {
        const PARTS: &'static [Part] = &[
            Part { name: ".up", suffix: " up", direction: Vec2::Y },
            Part { name: ".down", suffix: " down", direction: Vec2::NEG_Y },
            Part { name: ".left", suffix: " left", direction: Vec2::NEG_X },
            Part { name: ".right", suffix: " right", direction: Vec2::X },
        ];
    }

    #[diagnostic::on_unimplemented(
        message = "an action can't be bound to `{Self}`",
        note = "`mangle_render::bind` lists what it can be bound to"
    )]
    pub trait Bind: Sized {
        type Kind: Kind;

        /// Calls `add` with each binding, after the index of its part.
        fn each(self, _add: impl FnMut(usize, Binding)) {}

        fn touch(&self) -> Option<Touch> {
            None
        }
    }
}

use self::sealed::{AxisAction, ButtonAction, VectorAction};

macro_rules! binds {
    ($($(<$generic:ident>)? for $type:ty: $kind:ty = |$it:pat_param| $bindings:expr;)*) => {$(
        impl$(<$generic: Into<Binding>>)? Bind for $type {
            type Kind = $kind;

            fn each(self, mut add: impl FnMut(usize, Binding)) {
                let $it = self;
                $bindings.into_iter().enumerate().for_each(|(part, it)| add(part, it.into()));
            }
        }
    )*};
}

binds! {
    for Binding: ButtonAction = |it| [it];
    for Key: ButtonAction = |it| [it];
    for MouseButton: ButtonAction = |it| [it];
    for GamepadButton: ButtonAction = |it| [it];
    <B> for Axis<B>: AxisAction = |Axis(negative, positive)| [negative, positive];
    <B> for Vector<B>: VectorAction = |Vector(up, down, left, right)| [up, down, left, right];
    for RightStick: VectorAction = |_| [Up, Down, Left, Right].map(Binding::RightStick);
    for MouseMotion: VectorAction = |_| [Up, Down, Left, Right].map(Binding::Motion);
    for LeftStick: VectorAction = |_| {
        use GamepadButton::{LeftStickDown, LeftStickLeft, LeftStickRight, LeftStickUp};
        [LeftStickUp, LeftStickDown, LeftStickLeft, LeftStickRight]
    };
}

impl Bind for GamepadAxis {
    type Kind = AxisAction;

    fn each(self, mut add: impl FnMut(usize, Binding)) {
        for (part, sign) in [-1.0, 1.0].into_iter().enumerate() {
            if let Some(binding) = Binding::of_axis(self, sign) {
                add(part, binding);
            }
        }
    }
}

impl Bind for TouchStick {
    type Kind = VectorAction;

    fn touch(&self) -> Option<Touch> {
        Some(Touch { is_stick: true, place: None })
    }
}

impl Bind for TouchButton {
    type Kind = ButtonAction;

    fn touch(&self) -> Option<Touch> {
        Some(Touch { is_stick: false, place: None })
    }
}

impl<T: Bind> Bind for Placed<T> {
    type Kind = T::Kind;

    fn touch(&self) -> Option<Touch> {
        self.0.touch().map(|touch| Touch { place: Some(self.1), ..touch })
    }
}
