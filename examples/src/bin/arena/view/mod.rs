//! Everything that is only for show. It reads the rules' fields and hears their events, and
//! changes neither.

pub mod backdrop;
pub mod banner;
pub mod camera;
pub mod effects;
pub mod hud;
pub mod looks;
pub mod notices;
pub mod particles;
pub mod parts;
