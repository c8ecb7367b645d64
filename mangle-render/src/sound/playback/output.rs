//! Where the mixed samples go.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};

use super::Audio;
use super::device::Device;

/// Where [`Audio`] sends what it mixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AudioOutput {
    /// The system's default device, opened when the first sound plays. While there is no device,
    /// the game runs silently after one warning, and the sound returns when a device does. A
    /// browser is silent until the player's first key press, click or touch.
    #[default]
    Device,
    /// No output. Files still load, so that a bad file is still reported.
    None,
    /// The caller of [`Audio::mix`]. Sounds advance only during that call.
    Offline,
}

/// The kira backend for [`AudioOutput::Device`] and [`AudioOutput::Offline`].
pub(super) enum OutputBackend {
    Device(Option<Device>),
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
    type Error = Infallible;

    /// A device changes the rate to its own when it opens.
    fn setup(output: AudioOutput, _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        let is_device = output == AudioOutput::Device;
        Ok((if is_device { Self::Device(None) } else { Self::Offline(None) }, Audio::OFFLINE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        match self {
            Self::Device(slot) => *slot = Some(Device::start(renderer, Audio::OFFLINE_RATE)),
            Self::Offline(slot) => *slot = Some(Box::new(renderer)),
        }
        Ok(())
    }
}
