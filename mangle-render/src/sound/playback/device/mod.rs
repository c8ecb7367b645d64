//! Plays the mixer's samples on the system's device.
//!
//! kira's own backend would link ALSA, so that no game could start without it, and stays idle for
//! good once the last device has gone.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "thread.rs")]
mod driver;
#[cfg(not(target_family = "wasm"))]
#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "alsa.rs")]
mod stream;

use std::sync::{Arc, Mutex, Weak};

use kira::backend::Renderer;

struct Mix {
    renderer: Renderer,
    rate: u32,
}

/// Sound plays until this is dropped.
pub(super) struct Device {
    _mix: Arc<Mutex<Mix>>,
}

impl Device {
    /// `rate` is the one that `renderer` was made for.
    pub(super) fn start(renderer: Renderer, rate: u32) -> Self {
        let mix = Arc::new(Mutex::new(Mix { renderer, rate }));
        driver::start(Feed(Arc::downgrade(&mix)));
        Self { _mix: mix }
    }
}

/// The driver's source of samples. Only one thread at a time uses it, so its lock never waits.
#[derive(Clone)]
struct Feed(Weak<Mutex<Mix>>);

impl Feed {
    /// Mixes the next interleaved samples. Returns `false`, with silence, once the game has dropped
    /// the device.
    fn fill(&self, samples: &mut [f32], channels: u16, rate: u32) -> bool {
        let mix = self.0.upgrade();
        let Some(mut mix) = mix.as_ref().and_then(|mix| mix.lock().ok()) else {
            samples.fill(0.0);
            return false;
        };
        if std::mem::replace(&mut mix.rate, rate) != rate {
            mix.renderer.on_change_sample_rate(rate);
        }
        mix.renderer.on_start_processing();
        mix.renderer.process(samples, channels);
        true
    }
}
