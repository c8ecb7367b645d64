//! Sounds in memory.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

use super::{clamp_or, decode};

pub(super) const RATES: RangeInclusive<u32> = 1_000..=768_000;

/// A recording, held as stereo samples from -1 to 1. Clones share the samples.
///
/// A sound asset loads from WAV or Ogg Vorbis, whatever the file's extension. A sound made in code
/// gets a name through [`Assets::insert`](crate::Assets::insert).
///
/// ```
/// use mangle_render::{Assets, Sound};
///
/// let beep = Sound::from_fn(0.25, |time| (time * 440.0 * std::f32::consts::TAU).sin());
/// assert_eq!(beep.duration(), 0.25);
/// Assets::default().insert("beep", beep);
/// ```
#[derive(Clone, PartialEq)]
pub struct Sound {
    rate: u32,
    /// Never empty, and all finite: kira hangs on an empty loop, and one NaN spoils the whole mix.
    frames: Arc<[Frame]>,
}

impl Sound {
    /// The most samples in each channel: 23 minutes at 48 kHz, which take 512 MiB.
    pub const MAX_SAMPLES: usize = 1 << 26;

    /// Builds a 48 kHz mono sound by calling `sample` with each time in seconds, in order.
    ///
    /// The length is clamped to between one sample and [`MAX_SAMPLES`](Self::MAX_SAMPLES).
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Self {
        let rate = 48_000;
        let length = (f64::from(seconds) * f64::from(rate)).round() as usize;
        let times = (0..length.clamp(1, Self::MAX_SAMPLES)).map(|index| index as f32 / rate as f32);
        Self { rate, frames: times.map(|time| frame([sample(time); 2])).collect() }
    }

    /// A mono sound with a sample rate of `rate` hertz.
    ///
    /// Returns `None` if there are no samples or too many, or the rate is not from 1,000 to
    /// 768,000.
    pub fn from_mono(rate: u32, samples: &[f32]) -> Option<Self> {
        Self::new(rate, samples.iter().map(|&sample| [sample; 2]))
    }

    /// Like [`from_mono`](Self::from_mono), for pairs of left and right.
    pub fn from_stereo(rate: u32, samples: &[[f32; 2]]) -> Option<Self> {
        Self::new(rate, samples.iter().copied())
    }

    fn new(rate: u32, pairs: impl ExactSizeIterator<Item = [f32; 2]>) -> Option<Self> {
        (RATES.contains(&rate) && (1..=Self::MAX_SAMPLES).contains(&pairs.len()))
            .then(|| Self { rate, frames: pairs.map(frame).collect() })
    }

    /// The sample rate, in hertz.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        (self.frames.len() as f64 / f64::from(self.rate)) as f32
    }

    /// The samples, as `[left, right]` pairs.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.frames.iter().map(|frame| [frame.left, frame.right])
    }

    pub(super) fn voice(&self, settings: StaticSoundSettings) -> StaticSoundData {
        let frames = Arc::clone(&self.frames);
        StaticSoundData { sample_rate: self.rate, frames, settings, slice: None }
    }
}

fn frame(pair: [f32; 2]) -> Frame {
    let [left, right] = pair.map(|sample| clamp_or(sample, -1.0, 1.0, 0.0));
    Frame { left, right }
}

impl AssetKind for Sound {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(decode::decode(bytes)?)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Sound({} s at {} Hz)", self.duration(), self.rate)
    }
}
