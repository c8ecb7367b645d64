//! The game needs no window to be tested: it is a registry, and a frame is a call.

mod menus;
mod rules;
mod show;
mod support;
mod waves_file;
