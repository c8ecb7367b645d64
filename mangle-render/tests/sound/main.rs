//! Listens to what a game mixes. No test opens a real device.
#![cfg(feature = "sound")]

#[cfg(target_os = "linux")]
mod device;
mod effects;
mod files;
mod listen;
mod loading;
mod music;
mod saves;
mod settings;
