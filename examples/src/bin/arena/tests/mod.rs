//! The game needs no window to be tested: it is a registry, and a frame is a call.

mod rules;
mod waves_file;
