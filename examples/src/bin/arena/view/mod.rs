//! Everything that is only for show. It reads the rules' fields and hears their events, and
//! changes neither.

pub(crate) mod backdrop;
pub(crate) mod effects;
pub(crate) mod font;
pub(crate) mod hud;
pub(crate) mod looks;
pub(crate) mod particles;
mod quad;
mod shapes;
pub(crate) mod ships;

/// Back to front.
mod layer {
    pub(super) const BACKDROP: i32 = 0;
    pub(super) const GLOW: i32 = 1;
    pub(super) const SHIPS: i32 = 2;
    pub(super) const SPARKS: i32 = 3;
    pub(super) const BULLETS: i32 = 4;
    pub(super) const LABELS: i32 = 5;
    pub(super) const HUD: i32 = 6;
}
