//! Where the mixed samples go.

use kira::backend::cpal::{CpalBackend, Error};
use kira::backend::{Backend, Renderer};

use super::Audio;

/// Where [`Audio`] sends what it mixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AudioOutput {
    /// The system's default device, which is opened for the first sound. If there is none, that is
    /// one warning in the log, and the game goes on in silence.
    #[default]
    Device,
    /// Nowhere. Files still load, so that a bad one is still reported.
    None,
    /// To whoever calls [`Audio::mix`]. Sounds advance only then.
    Offline,
}

/// kira's backend for either output that mixes.
pub(super) enum Sink {
    Device(Box<CpalBackend>),
    Offline(Option<Box<Renderer>>),
}

impl Sink {
    pub(super) fn pull(&mut self, samples: &mut [[f32; 2]]) {
        let Self::Offline(Some(renderer)) = self else { return };
        // In a device's portions, because finished voices are freed only between them.
        for portion in samples.chunks_mut(512) {
            renderer.on_start_processing();
            renderer.process(portion.as_flattened_mut(), 2);
        }
    }
}

impl Backend for Sink {
    type Settings = AudioOutput;
    type Error = Error;

    fn setup(output: AudioOutput, buffer_size: usize) -> Result<(Self, u32), Error> {
        if output != AudioOutput::Device {
            return Ok((Self::Offline(None), Audio::OFFLINE_RATE));
        }
        let (device, rate) = quietly(|| CpalBackend::setup(Default::default(), buffer_size))?;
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

/// Sends what ALSA would print on stderr to the debug log.
///
/// ALSA's handler belongs to a thread and can't be taken back, so the work gets a thread of its own.
#[cfg(target_os = "linux")]
fn quietly<T: Send>(work: impl FnOnce() -> T + Send) -> T {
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
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
