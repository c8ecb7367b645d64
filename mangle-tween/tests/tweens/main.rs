//! Tweens and timers, through the public API.

mod easing;
mod frames;
mod model;
mod saves;
mod steps;
mod support;
mod timers;
