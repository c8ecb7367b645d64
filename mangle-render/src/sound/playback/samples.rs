//! Sounds in memory.

use std::fmt;
use std::sync::Arc;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

use super::clamp_or;
use super::decode::{self, Decoder, RATES, Recording};

/// A longer file is decoded as it plays. This many samples take 8 MiB, and last 22 s at 48 kHz.
const MAX_DECODED: usize = 1 << 20;

/// A recording, with stereo samples from -1 to 1. Clones share the samples.
///
/// A sound asset loads from WAV, Ogg Vorbis, MP3 or FLAC, whatever the file's extension. A long
/// file stays compressed, and is decoded as it plays. A sound made in code gets a name through
/// [`Assets::insert`](crate::Assets::insert).
///
/// ```
/// use mangle_render::{Assets, Sound};
///
/// let beep = Sound::from_fn(0.25, |time| (time * 440.0 * std::f32::consts::TAU).sin());
/// assert_eq!(beep.duration(), 0.25);
/// Assets::default().insert("beep", beep);
/// ```
#[derive(Clone)]
pub struct Sound {
    rate: u32,
    storage: Storage,
}

/// Never empty, since a loop must have a next sample.
#[derive(Clone)]
enum Storage {
    Decoded(Arc<[[f32; 2]]>),
    Compressed(Arc<Recording>),
}

impl Sound {
    /// The most samples in each channel of a sound made in code: 23 minutes at 48 kHz, which take
    /// 512 MiB. A file may be longer.
    pub const MAX_SAMPLES: usize = 1 << 26;

    /// Builds a 48 kHz mono sound by calling `sample` with each time in seconds, in order.
    ///
    /// The length is clamped to between one sample and [`MAX_SAMPLES`](Self::MAX_SAMPLES).
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Self {
        let rate = 48_000;
        let length = (f64::from(seconds) * f64::from(rate)).round() as usize;
        let times = (0..length.clamp(1, Self::MAX_SAMPLES)).map(|index| index as f32 / rate as f32);
        Self::decoded(rate, times.map(|time| [sample(time); 2]))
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
            .then(|| Self::decoded(rate, pairs))
    }

    fn decoded(rate: u32, pairs: impl Iterator<Item = [f32; 2]>) -> Self {
        Self { rate, storage: Storage::Decoded(pairs.map(clamped).collect()) }
    }

    /// The sample rate, in hertz.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        (self.length() as f64 / f64::from(self.rate)) as f32
    }

    /// The samples, as `[left, right]` pairs. A long file is decoded as the iterator advances.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.cursor()
    }

    pub(super) fn cursor(&self) -> Samples {
        let source = match &self.storage {
            Storage::Decoded(samples) => Source::Memory(Arc::clone(samples)),
            Storage::Compressed(it) => Source::Decoder(Box::new(Decoder::new(Arc::clone(it)))),
        };
        Samples { source, position: 0, length: self.length() }
    }

    fn length(&self) -> usize {
        match &self.storage {
            Storage::Decoded(samples) => samples.len(),
            Storage::Compressed(recording) => recording.length,
        }
    }
}

/// One NaN would spoil the whole mix.
fn clamped(pair: [f32; 2]) -> [f32; 2] {
    [clamp_or(pair[0], -1.0, 1.0, 0.0), clamp_or(pair[1], -1.0, 1.0, 0.0)]
}

/// A place in a sound.
pub(super) struct Samples {
    source: Source,
    position: usize,
    length: usize,
}

enum Source {
    Memory(Arc<[[f32; 2]]>),
    Decoder(Box<Decoder>),
}

impl Samples {
    /// The next sample. After the last sample comes the first again.
    pub(super) fn next_looping(&mut self) -> [f32; 2] {
        let index = if self.position < self.length { self.position } else { 0 };
        self.position = index + 1;
        match &mut self.source {
            Source::Memory(samples) => samples[index],
            Source::Decoder(decoder) => clamped(decoder.next_sample()),
        }
    }
}

impl Iterator for Samples {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        (self.position < self.length).then(|| self.next_looping())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.length - self.position, Some(self.length - self.position))
    }
}

impl ExactSizeIterator for Samples {}

impl AssetKind for Sound {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let (recording, mut flaw) = decode::read(bytes, loader.path())?;
        let (rate, length, recording) = (recording.rate, recording.length, Arc::new(recording));
        let sound = if length > MAX_DECODED {
            Self { rate, storage: Storage::Compressed(recording) }
        } else {
            let mut decoder = Decoder::new(recording);
            let sound = Self::decoded(rate, (0..length).map(|_| decoder.next_sample()));
            flaw = flaw.or(decoder.flaw);
            sound
        };
        if let Some(flaw) = flaw {
            loader.warn(format!("`{}` plays, but {flaw}", loader.path()));
        }
        Ok(sound)
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        (self.rate, self.length()) == (other.rate, other.length())
            && self.samples().eq(other.samples())
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Sound({} s at {} Hz)", self.duration(), self.rate)
    }
}
