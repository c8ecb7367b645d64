//! A place for an effect on a bus. kira fixes a track's effects when it makes the track, but a field
//! may ask for one at any time.

use std::sync::{Arc, Mutex};

use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::effect::filter::FilterBuilder;
use kira::effect::reverb::ReverbBuilder;
use kira::effect::{Effect, EffectBuilder};
use kira::info::Info;
use kira::{Frame, Parameter, Tween, Value};

use super::buses::EffectLevel;

/// Sets an effect's strength, and returns the share of its output in the mix.
type Tune = Box<dyn FnMut(f32, Tween) -> f32 + Send + Sync>;
pub(super) type MakeEffect = fn(amount: f32) -> (Box<dyn Effect>, Tune);
type Mailbox = Arc<Mutex<Option<Box<dyn Effect>>>>;

pub(super) fn muffle(amount: f32) -> (Box<dyn Effect>, Tune) {
    // From 16 kHz down to 500 Hz, in equal steps of pitch.
    let cutoff = |amount: f32| 16_000.0 * f64::from(-5.0 * amount).exp2();
    let (effect, mut handle) = FilterBuilder::new().cutoff(cutoff(amount)).resonance(0.3).build();
    let tune = move |amount, glide| {
        handle.set_cutoff(cutoff(amount), glide);
        f32::min(amount * 10.0, 1.0)
    };
    (effect, Box::new(tune))
}

pub(super) fn reverb(_: f32) -> (Box<dyn Effect>, Tune) {
    let (effect, _) = ReverbBuilder::new().feedback(0.88).damping(0.3).mix(1.0).build();
    (effect, Box::new(|amount, _| amount / 2.0))
}

/// The game thread's end of an [`Insert`].
pub(super) struct InsertHandle {
    mailbox: Mailbox,
    share: CommandWriter<(f32, Tween)>,
    tune: Option<Tune>,
}

impl InsertHandle {
    pub(super) fn new() -> (Box<dyn Effect>, Self) {
        let ((share, share_changes), mailbox) = (command_writer_and_reader(), Mailbox::default());
        let insert = Insert {
            mailbox: Arc::clone(&mailbox),
            effect: None,
            share: Parameter::new(Value::Fixed(0.0), 0.0),
            share_changes,
            is_asleep: true,
            rate: 0,
            wet: Vec::new(),
        };
        (Box::new(insert), Self { mailbox, share, tune: None })
    }

    pub(super) fn set(&mut self, level: &EffectLevel, glide: Tween) {
        let (Some(make), amount) = (level.make, level.amount.now) else { return };
        let tune = self.tune.get_or_insert_with(|| {
            let (effect, tune) = make(amount);
            _ = self.mailbox.lock().map(|mut mailbox| *mailbox = Some(effect));
            tune
        });
        self.share.write((tune(amount, glide), glide));
    }
}

struct Insert {
    mailbox: Mailbox,
    effect: Option<Box<dyn Effect>>,
    share: Parameter<f32>,
    share_changes: CommandReader<(f32, Tween)>,
    /// An effect with no share isn't run.
    is_asleep: bool,
    rate: u32,
    wet: Vec<Frame>,
}

impl Effect for Insert {
    fn init(&mut self, rate: u32, buffer_size: usize) {
        (self.rate, self.wet) = (rate, vec![Frame::ZERO; buffer_size]);
    }

    fn on_change_sample_rate(&mut self, rate: u32) {
        (self.rate, self.is_asleep) = (rate, true);
    }

    fn on_start_processing(&mut self) {
        if let Some((share, glide)) = self.share_changes.read() {
            self.share.set(Value::Fixed(share), glide);
        }
        if self.effect.is_none() {
            self.effect = self.mailbox.try_lock().ok().and_then(|mut mailbox| mailbox.take());
        }
        if let Some(effect) = &mut self.effect {
            effect.on_start_processing();
        }
    }

    fn process(&mut self, frames: &mut [Frame], seconds_per_frame: f64, info: &Info) {
        /// A filter that decays to zero reaches subnormal numbers, which are slow on many processors.
        const OFFSET: Frame = Frame { left: 1e-18, right: 1e-18 };
        let Some(effect) = &mut self.effect else { return };
        let count = frames.len() as f64;
        self.share.update(seconds_per_frame * count, info);
        if self.share.value() == 0.0 && self.share.previous_value() == 0.0 {
            self.is_asleep = true;
            return;
        }
        if std::mem::take(&mut self.is_asleep) {
            // This also clears the echo of the last use.
            effect.init(self.rate, self.wet.len());
        }
        let wet = &mut self.wet[..frames.len()];
        wet.iter_mut().zip(&*frames).for_each(|(wet, dry)| *wet = *dry + OFFSET);
        effect.process(wet, seconds_per_frame, info);
        for (index, (dry, wet)) in frames.iter_mut().zip(wet).enumerate() {
            *dry += (*wet - *dry) * self.share.interpolated_value((index + 1) as f64 / count);
        }
    }
}
