//! The trait of a game's enum of actions, and what its derive builds.

use std::marker::PhantomData;

use super::Binding;
use super::bind::{Bind, Kind, Part, Touch};

/// An enum of what a player can do. Derive it, list [`ActionsPlugin`] for it, and read it through
/// [`Actions`](crate::Actions). The derive also implements `Clone` and `Copy`.
///
/// | Attribute | Meaning |
/// | --- | --- |
/// | `#[bind(..)]` | The default bindings, from [`bind`](crate::bind). They make the action a button, an axis or a vector. |
/// | `#[bind(player = 1, ..)]` | Defaults for that player alone. |
/// | `#[action(label = "..")]` | What players read. `DropBomb` is "Drop bomb" by default. |
/// | `#[action(name = "..")]` | The name in the settings file, of a variant or of the enum. |
/// | `#[action(dead_zone = 0.3)]` | Replaces the [gamepads' dead zone](crate::Gamepads::dead_zone). |
///
/// ```
/// use mangle_render::prelude::*;
///
/// #[derive(Action)]
/// enum Act {
///     #[bind(WASD, LeftStick, TouchStick)]
///     Fly,
///     #[bind(Key::Space, GamepadButton::South)]
///     #[action(label = "Fire!")]
///     Missiles,
/// }
/// ```
///
/// One action's bindings must be of one kind:
///
/// ```compile_fail,E0271
/// # use mangle_render::prelude::*;
/// #[derive(Action)]
/// enum Act {
///     #[bind(WASD, Key::Space)]
///     Fly,
/// }
/// ```
pub trait Action: Copy + 'static {
    #[doc(hidden)]
    type Plugin;
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const ALL: &'static [Self];
    #[doc(hidden)]
    fn index(self) -> usize;
    #[doc(hidden)]
    fn info(self) -> ActionInfo;
}

/// The plugin that gives a game [`Actions`](crate::Actions) with the enum `A`. List it once for each
/// enum. It includes [`RenderPlugin`](crate::RenderPlugin).
pub type ActionsPlugin<A> = <A as Action>::Plugin;

/// The event for an action going down, posted in `First`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionPressed<A> {
    /// Which action.
    pub action: A,
    /// Whose it is, counted from 0.
    pub player: usize,
}

/// The event for an action coming up, posted in `First`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionReleased<A> {
    /// Which action.
    pub action: A,
    /// Whose it is, counted from 0.
    pub player: usize,
}

/// What the attributes say of one action.
#[derive(Debug)]
pub struct ActionInfo {
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "there is no settings file"))]
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    pub(super) parts: &'static [Part],
    pub(super) dead_zone: Option<f32>,
    pub(super) touch: Option<Touch>,
    pub(super) defaults: Vec<DefaultBinding>,
}

#[derive(Debug)]
pub(super) struct DefaultBinding {
    /// With `None`, a key is the first player's and a gamepad's button is every player's.
    pub(super) player: Option<usize>,
    pub(super) part: usize,
    pub(super) binding: Binding,
}

/// Builds an [`ActionInfo`]. `K` makes bindings of different kinds a compile error.
#[derive(Debug)]
pub struct Builder<K>(ActionInfo, PhantomData<K>);

#[doc(hidden)]
impl<K: Kind> Builder<K> {
    pub fn new(name: &'static str, label: &'static str, dead_zone: Option<f32>) -> Self {
        let (parts, dead_zone) = (K::PARTS, dead_zone.map(crate::input::clamp_dead_zone));
        let info = ActionInfo { name, label, parts, dead_zone, touch: None, defaults: Vec::new() };
        Self(info, PhantomData)
    }

    #[must_use]
    pub fn bind(mut self, player: Option<usize>, bind: impl Bind<Kind = K>) -> Self {
        self.0.touch = bind.touch().or(self.0.touch);
        bind.each(|part, binding| self.0.defaults.push(DefaultBinding { player, part, binding }));
        self
    }

    pub fn finish(self) -> ActionInfo {
        self.0
    }
}
