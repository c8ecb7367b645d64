//! The widgets, worked as a player would work them.

mod bindings;
mod cost;
mod fields;
mod layout;
mod lists;
mod looks;
mod menus;
mod navigation;
mod pointer;
mod properties;
mod rows;
mod stage;
