//! The widgets that come with the crate.

mod bindings;
mod containers;
mod controls;
mod displays;
mod drop_down;
mod list;
mod text_field;

pub use self::controls::SliderValue;
