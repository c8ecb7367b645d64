//! [`NeedsSystem`], which refuses a game that has a field but not the system for it.

use super::identity::Identity;

/// A type whose fields do nothing without a system.
///
/// A registry doesn't compile unless an `#[exhaustive]` parameter of some system gets each field of
/// the type. Such a parameter alone can't tell that its system isn't listed.
///
/// ```compile_fail,E0080
/// use mangle_core::NeedsSystem;
/// use mangle_core::prelude::*;
///
/// #[derive(Mangle)] struct Fuse { seconds: f32 }
///
/// impl NeedsSystem for Fuse {
///     const FIX: &str = "list `burn` in `systems(..)`";
/// }
///
/// #[derive(Mangle)] struct Bomb { fuse: Fuse }
/// #[derive(Schema)] #[mangle(types(Bomb))] struct Game;
///
/// Registry::<Game>::default();
/// ```
pub trait NeedsSystem: Identity<Value = Self> {
    /// The end of the error message, which says what to list.
    const FIX: &'static str;
}
