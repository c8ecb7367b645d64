//! Listens to what a game mixes. No test opens a real device.
#![cfg(feature = "sound")]

mod buses;
#[cfg(target_os = "linux")]
mod device;
mod effects;
mod files;
mod formats;
mod listen;
mod loading;
#[path = "../support/logs.rs"]
mod logs;
mod music;
#[path = "../support/mutation.rs"]
mod mutation;
mod places;
mod samples;
mod saves;
mod settings;
mod streams;
mod warnings;
