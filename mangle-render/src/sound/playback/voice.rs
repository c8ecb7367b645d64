//! Plays one sound on one of kira's tracks.
//!
//! kira's own voices need either all the samples or a thread, which a browser lacks. This voice
//! pulls samples as the mixer asks for them, so its output never depends on timing.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::SoundData;
use kira::{Decibels, Frame, Panning, Parameter, Tween, Value, interpolate_frame};

use super::samples::Samples;
use super::{Sound, clamp_or};

/// How to play a sound.
pub(super) struct Cue<'a> {
    pub(super) sound: &'a Sound,
    pub(super) volume: Decibels,
    pub(super) pitch: f32,
    pub(super) pan: f32,
    pub(super) loops: bool,
    pub(super) fade_in: Option<Tween>,
}

impl<'a> Cue<'a> {
    pub(super) fn new(sound: &'a Sound, volume: Decibels) -> Self {
        Self { sound, volume, pitch: 1.0, pan: 0.0, loops: false, fade_in: None }
    }
}

impl SoundData for Cue<'_> {
    type Error = Infallible;
    type Handle = VoiceHandle;

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, VoiceHandle), Infallible> {
        let (volume, volume_changes) = command_writer_and_reader();
        let (stop, stops) = command_writer_and_reader();
        let (steering, steering_changes) = command_writer_and_reader();
        let [pan, pitch] =
            limited(self.pan, self.pitch).map(|it| Parameter::new(Value::Fixed(it), it));
        let is_finished = Arc::<AtomicBool>::default();
        let fixed = |volume: Decibels| Parameter::new(volume.into(), volume);
        let mut fade = fixed(Decibels::IDENTITY);
        if let Some(tween) = self.fade_in {
            fade = fixed(Decibels::SILENCE);
            fade.set(Decibels::IDENTITY.into(), tween);
        }
        let mut voice = Voice {
            samples: self.sound.cursor(),
            loops: self.loops,
            window: [Frame::ZERO; 4],
            past_end: 0,
            fraction: 0.0,
            rate: f64::from(self.sound.rate()),
            pitch,
            pan,
            steering_changes,
            volume: fixed(self.volume),
            fade,
            is_stopping: false,
            volume_changes,
            stops,
            is_finished: Arc::clone(&is_finished),
        };
        (1..voice.window.len()).for_each(|_| voice.advance());
        Ok((Box::new(voice), VoiceHandle { volume, steering, stop, is_finished }))
    }
}

fn limited(pan: f32, pitch: f32) -> [f32; 2] {
    [clamp_or(pan, -1.0, 1.0, 0.0), clamp_or(pitch, 1.0 / 16.0, 16.0, 1.0)]
}

/// Controls a voice from the game's thread. The voice plays on if this is dropped.
pub(super) struct VoiceHandle {
    volume: CommandWriter<(Decibels, Tween)>,
    steering: CommandWriter<([f32; 2], Tween)>,
    stop: CommandWriter<Tween>,
    is_finished: Arc<AtomicBool>,
}

impl VoiceHandle {
    pub(super) fn set_volume(&mut self, volume: Decibels, tween: Tween) {
        self.volume.write((volume, tween));
    }

    pub(super) fn steer(&mut self, volume: Decibels, pan: f32, pitch: f32, tween: Tween) {
        self.set_volume(volume, tween);
        self.steering.write((limited(pan, pitch), tween));
    }

    pub(super) fn stop(&mut self, fade: Tween) {
        self.stop.write(fade);
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}

struct Voice {
    samples: Samples,
    loops: bool,
    /// The previous sample, the current one, and the next two.
    window: [Frame; 4],
    /// How many silent samples have entered the window since the sound ended.
    past_end: usize,
    /// How far play is from the current sample to the next.
    fraction: f64,
    /// In samples a second, at a pitch of 1.
    rate: f64,
    pitch: Parameter<f32>,
    pan: Parameter<f32>,
    steering_changes: CommandReader<([f32; 2], Tween)>,
    volume: Parameter<Decibels>,
    fade: Parameter<Decibels>,
    is_stopping: bool,
    volume_changes: CommandReader<(Decibels, Tween)>,
    stops: CommandReader<Tween>,
    is_finished: Arc<AtomicBool>,
}

impl Voice {
    fn advance(&mut self) {
        let next = if self.loops { Some(self.samples.next_looping()) } else { self.samples.next() };
        self.past_end += usize::from(next.is_none());
        let [left, right] = next.unwrap_or_default();
        let [_, a, b, c] = self.window;
        self.window = [a, b, c, Frame { left, right }];
    }
}

impl kira::sound::Sound for Voice {
    fn on_start_processing(&mut self) {
        if let Some((volume, tween)) = self.volume_changes.read() {
            self.volume.set(volume.into(), tween);
        }
        if let Some(([pan, pitch], tween)) = self.steering_changes.read() {
            self.pan.set(Value::Fixed(pan), tween);
            self.pitch.set(Value::Fixed(pitch), tween);
        }
        if let Some(tween) = self.stops.read() {
            self.is_stopping = true;
            self.fade.set(Decibels::SILENCE.into(), tween);
        }
    }

    fn process(&mut self, out: &mut [Frame], seconds_per_frame: f64, info: &Info) {
        let count = out.len() as f64;
        self.volume.update(seconds_per_frame * count, info);
        self.pan.update(seconds_per_frame * count, info);
        self.pitch.update(seconds_per_frame * count, info);
        let speed = self.rate * f64::from(self.pitch.value());
        let has_faded = self.fade.update(seconds_per_frame * count, info);
        if (has_faded && self.is_stopping) || self.past_end >= self.window.len() {
            self.is_finished.store(true, Ordering::Relaxed);
        }
        if self.finished() {
            return out.fill(Frame::ZERO);
        }
        for (index, frame) in out.iter_mut().enumerate() {
            let progress = (index + 1) as f64 / count;
            let gain = |it: &Parameter<Decibels>| it.interpolated_value(progress).as_amplitude();
            let [a, b, c, d] = self.window;
            let sample = interpolate_frame(a, b, c, d, self.fraction as f32);
            let pan = Panning(self.pan.interpolated_value(progress));
            *frame = (sample * gain(&self.fade) * gain(&self.volume)).panned(pan);
            self.fraction += speed * seconds_per_frame;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.advance();
            }
        }
    }

    fn finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}
