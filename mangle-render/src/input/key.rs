//! The names of keys.

/// Lists each key once, for the enum and for its translation from GLFW and from the browser.
macro_rules! keys {
    ($($name:ident $(= $glfw:ident)?),* $(,)?) => {
        /// A key, named by its position on a US keyboard: [`Key::W`] is above [`Key::S`] in every
        /// layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($name), " key.")] $name,)*
        }

        #[cfg(target_family = "wasm")]
        impl Key {
            /// Finds a key by the name of its variant.
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                const ALL: &[(&str, Key)] = &[$((stringify!($name), Key::$name)),*];
                ALL.iter().find(|(known, _)| *known == name).map(|&(_, key)| key)
            }
        }

        #[cfg(all(feature = "window", not(target_family = "wasm")))]
        impl Key {
            pub(crate) const GLFW: &[(Self, glfw::Key)] = &[$((Self::$name, keys!(@glfw $name $($glfw)?))),*];

            pub(crate) fn from_glfw(key: glfw::Key) -> Option<Self> {
                match key {
                    $(keys!(@glfw $name $($glfw)?) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
    (@glfw $name:ident) => { glfw::Key::$name };
    (@glfw $name:ident $glfw:ident) => { glfw::Key::$glfw };
}

impl Key {
    /// What a US keyboard prints on the key, if it is one that layouts change.
    pub(crate) fn us_character(self) -> Option<char> {
        let among = |first: Self, characters: &[u8]| {
            characters.get((self as usize).checked_sub(first as usize)?).copied().map(char::from)
        };
        among(Self::A, b"abcdefghijklmnopqrstuvwxyz0123456789")
            .or_else(|| among(Self::Apostrophe, b"'\\,=`[-.];/"))
    }
}

// `us_character` relies on this order.
keys! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0 = Num0, Digit1 = Num1, Digit2 = Num2, Digit3 = Num3, Digit4 = Num4,
    Digit5 = Num5, Digit6 = Num6, Digit7 = Num7, Digit8 = Num8, Digit9 = Num9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left, Right, Up, Down, Home, End, PageUp, PageDown,
    Space, Enter, Escape, Tab, Backspace, Insert, Delete,
    LeftShift, LeftControl, LeftAlt, LeftSuper, RightShift, RightControl, RightAlt, RightSuper,
    Apostrophe, Backslash, Comma, Equal, GraveAccent, LeftBracket, Minus, Period, RightBracket,
    Semicolon, Slash,
    Keypad0 = Kp0, Keypad1 = Kp1, Keypad2 = Kp2, Keypad3 = Kp3, Keypad4 = Kp4,
    Keypad5 = Kp5, Keypad6 = Kp6, Keypad7 = Kp7, Keypad8 = Kp8, Keypad9 = Kp9,
    KeypadAdd = KpAdd, KeypadSubtract = KpSubtract, KeypadMultiply = KpMultiply,
    KeypadDivide = KpDivide, KeypadDecimal = KpDecimal, KeypadEnter = KpEnter,
    CapsLock, NumLock, ScrollLock, PrintScreen, Pause, Menu,
}
