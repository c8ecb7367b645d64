//! The game needs no window to be tested: it is a registry, and a frame is a call.

mod level;
mod menus;
mod rules;
mod saves;
mod show;
mod soak;
mod support;
mod waves_file;
