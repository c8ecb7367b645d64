//! Where the mixed samples go.

use kira::backend::cpal::{CpalBackend, Error};
use kira::backend::{Backend, Renderer};

use super::Audio;

/// Where [`Audio`] sends what it mixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AudioOutput {
    /// The system's default device, opened when the first sound plays. If there is no device, a
    /// warning is logged once and the game runs silently.
    #[default]
    Device,
    /// No output. Files still load, so that a bad file is still reported.
    None,
    /// The caller of [`Audio::mix`]. Sounds advance only during that call.
    Offline,
}

/// The kira backend for [`AudioOutput::Device`] and [`AudioOutput::Offline`].
pub(super) enum OutputBackend {
    Device(Box<CpalBackend>),
    Offline(Option<Box<Renderer>>),
}

impl OutputBackend {
    pub(super) fn pull(&mut self, samples: &mut [[f32; 2]]) {
        let Self::Offline(Some(renderer)) = self else { return };
        // Mix in chunks as a device would, because kira frees finished voices only between chunks.
        for chunk in samples.chunks_mut(512) {
            renderer.on_start_processing();
            renderer.process(chunk.as_flattened_mut(), 2);
        }
    }
}

impl Backend for OutputBackend {
    type Settings = AudioOutput;
    type Error = Error;

    fn setup(output: AudioOutput, buffer_size: usize) -> Result<(Self, u32), Error> {
        if output != AudioOutput::Device {
            return Ok((Self::Offline(None), Audio::OFFLINE_RATE));
        }
        let (device, rate) =
            log_alsa_messages(|| CpalBackend::setup(Default::default(), buffer_size))?;
        Ok((Self::Device(Box::new(device)), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Error> {
        match self {
            Self::Device(device) => device.start(renderer)?,
            Self::Offline(slot) => *slot = Some(Box::new(renderer)),
        }
        Ok(())
    }
}

/// Runs `work`, and redirects ALSA's messages from stderr to the debug log.
///
/// ALSA's error handler is per thread and can't be uninstalled, so `work` runs on its own thread.
#[cfg(target_os = "linux")]
fn log_alsa_messages<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let captured = || {
        let messages = alsa::Output::local_error_handler();
        let result = work();
        if let Ok(messages) = messages {
            for line in messages.borrow().to_string().lines() {
                mangle_core::log::debug!("ALSA: {line}");
            }
        }
        result
    };
    let ended = std::thread::scope(|scope| scope.spawn(captured).join());
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(not(target_os = "linux"))]
fn log_alsa_messages<T>(work: impl FnOnce() -> T) -> T {
    work()
}
