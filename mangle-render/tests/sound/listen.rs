//! A game that mixes offline, sounds for it to play, and ways to measure what comes out.

use std::f64::consts::TAU;
use std::time::{Duration, Instant};

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_render::assets::{AssetState, Source};
pub(crate) use mangle_render::prelude::*;
use tempfile::TempDir;

pub(crate) const RATE: u32 = Audio::OFFLINE_RATE;
pub(crate) const LOW: f32 = 400.0;
pub(crate) const HIGH: f32 = 1000.0;
/// Longer than any change of volume or pause takes.
pub(crate) const SETTLE: f32 = 0.02;

#[derive(Schema)]
#[mangle(plugins(RenderPlugin))]
pub(crate) struct Game;

/// Has the sounds `low` and `high`, of 1 s at 0.5.
pub(crate) struct Studio<R: Schema = Game> {
    pub(crate) registry: Registry<R>,
    pub(crate) assets: Assets,
    folder: TempDir,
}

impl Studio {
    pub(crate) fn new() -> Self {
        Self::of(Registry::default())
    }
}

impl<R: Schema> Studio<R> {
    pub(crate) fn of(registry: Registry<R>) -> Self {
        let folder = TempDir::new().unwrap();
        let assets = registry.extra_of::<Assets>().unwrap().clone();
        assets.set_hot_reload(false);
        assets.set_blocking(true);
        assets.set_source(Source::folder(folder.path()));
        for (name, pitch) in [("low", LOW), ("high", HIGH)] {
            assets.insert(name, Sound::from_mono(RATE, &tone(pitch, RATE, 1.0)).unwrap());
        }
        let mut studio = Self { registry, assets, folder };
        studio.audio().output = AudioOutput::Offline;
        studio
    }

    pub(crate) fn audio(&mut self) -> &mut Audio {
        self.registry.extra_of_mut().unwrap()
    }

    pub(crate) fn send(&mut self, event: impl Sized + 'static) -> &mut Self {
        self.registry.emit(event).unwrap();
        self
    }

    pub(crate) fn write(&self, path: &str, bytes: &[u8]) {
        std::fs::write(self.folder.path().join(path), bytes).unwrap();
    }

    /// Runs a frame, and mixes its length.
    pub(crate) fn hear(&mut self, seconds: f32) -> Heard {
        self.registry.process(seconds).unwrap();
        let mut samples = vec![[f32::NAN; 2]; (seconds * RATE as f32).round() as usize];
        self.audio().mix(&mut samples);
        assert!(samples.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        Heard(samples)
    }

    pub(crate) fn skip(&mut self, seconds: f32) -> &mut Self {
        self.hear(seconds);
        self
    }
}

pub(crate) struct Heard(pub(crate) Vec<[f32; 2]>);

impl Heard {
    /// The amplitude of one frequency in each channel.
    pub(crate) fn sides(&self, pitch: f32) -> [f32; 2] {
        [0, 1].map(|side| {
            let (mut x, mut y) = (0.0, 0.0);
            for (index, pair) in self.0.iter().enumerate() {
                let (sin, cos) = angle(pitch, RATE, index).sin_cos();
                (x, y) = (x + f64::from(pair[side]) * cos, y + f64::from(pair[side]) * sin);
            }
            (2.0 * x.hypot(y) / self.0.len() as f64) as f32
        })
    }

    /// The amplitudes of [`LOW`] and [`HIGH`], on the left.
    pub(crate) fn tones(&self) -> [f32; 2] {
        [LOW, HIGH].map(|pitch| self.sides(pitch)[0])
    }

    pub(crate) fn last(&self) -> f32 {
        self.0.last().unwrap()[0]
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.0.iter().all(|&pair| pair == [0.0; 2])
    }
}

fn angle(pitch: f32, rate: u32, index: usize) -> f64 {
    TAU * f64::from(pitch) * index as f64 / f64::from(rate)
}

pub(crate) fn tone(pitch: f32, rate: u32, seconds: f32) -> Vec<f32> {
    let length = (seconds * rate as f32).round() as usize;
    (0..length).map(|index| 0.5 * angle(pitch, rate, index).sin() as f32).collect()
}

/// A sound of 1 s whose value is its time.
pub(crate) fn ramp() -> Sound {
    Sound::from_fn(1.0, |time| time)
}

pub(crate) fn wav(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (length, block) = (data.len() as u32, channels * bits / 8);
    let parts: &[&[u8]] = &[
        b"RIFF",
        &(36 + length).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &rate.wrapping_mul(block.into()).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &length.to_le_bytes(),
        data,
    ];
    parts.concat()
}

/// Half a second, in 16-bit mono at 22,050 Hz.
pub(crate) fn tone_wav(pitch: f32) -> Vec<u8> {
    let samples = tone(pitch, 22_050, 0.5).into_iter();
    let data: Vec<_> = samples.flat_map(|it| ((it * 32_768.0) as i16).to_le_bytes()).collect();
    wav(1, 1, 22_050, 16, &data)
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.002 + 0.02 * b.abs());
    assert!(is_near, "found {found:?}, expected {expected:?}");
}

/// The limit only turns a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(mut done: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(30);
    while !done() {
        assert!(Instant::now() < limit, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}
