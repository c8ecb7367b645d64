//! Decodes a recording's packets, one at a time, into stereo samples.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::{Flaw, Recording};

/// Yields exactly the recording's length. A packet that can't be decoded is silent.
pub(in crate::sound) struct Decoder {
    recording: Arc<Recording>,
    /// The decoder for `part`.
    codec: Option<Box<dyn AudioDecoder>>,
    part: usize,
    next_packet: usize,
    /// The samples in the part's earlier packets.
    position: u64,
    interleaved: Vec<f32>,
    block: Vec<[f32; 2]>,
    next_sample: usize,
    pub(in crate::sound) flaw: Option<Flaw>,
}

impl Decoder {
    pub(in crate::sound) fn new(recording: Arc<Recording>) -> Self {
        Self {
            codec: recording.parts[0].open().ok(),
            recording,
            part: 0,
            next_packet: 0,
            position: 0,
            interleaved: Vec::new(),
            block: Vec::new(),
            next_sample: 0,
            flaw: None,
        }
    }

    /// The next sample. After the last sample comes the first again.
    pub(in crate::sound) fn next_sample(&mut self) -> [f32; 2] {
        while self.next_sample >= self.block.len() {
            self.decode_packet();
        }
        self.next_sample += 1;
        self.block[self.next_sample - 1]
    }

    /// Refills `block`, which may stay empty.
    fn decode_packet(&mut self) {
        self.block.clear();
        let part = &self.recording.parts[self.part];
        let Some((data, samples)) = part.packet(self.next_packet) else {
            return self.start_next_part();
        };
        let packet = PacketRef::new(0, Timestamp::ZERO, Duration::from(samples), data);
        match self.codec.as_mut().and_then(|codec| codec.decode_ref(&packet).ok()) {
            Some(decoded) => {
                decoded.copy_to_vec_interleaved(&mut self.interleaved);
                mix_down(&self.interleaved, decoded.spec().channels(), &mut self.block);
            }
            None => _ = self.flaw.get_or_insert(Flaw::DamageAtSample(self.position)),
        }
        let in_block =
            |place: u64| place.saturating_sub(self.position).min(samples.into()) as usize;
        self.block.resize(in_block(part.delay + part.length()), [0.0; 2]);
        self.next_sample = in_block(part.delay);
        self.position += u64::from(samples);
        self.next_packet += 1;
    }

    fn start_next_part(&mut self) {
        let parts = &self.recording.parts;
        (self.part, self.next_packet, self.position) = ((self.part + 1) % parts.len(), 0, 0);
        match (&mut self.codec, parts.len()) {
            (Some(codec), 1) => codec.reset(),
            (codec, _) => *codec = parts[self.part].open().ok(),
        }
    }
}

fn mix_down(interleaved: &[f32], channels: &Channels, block: &mut Vec<[f32; 2]>) {
    match (channels.count(), channels) {
        (2, _) => block.extend_from_slice(interleaved.as_chunks().0),
        (count @ 3.., Channels::Positioned(speakers)) => {
            let mut shares = [[0.0; 2]; *super::CHANNELS.end()];
            shares.iter_mut().zip(speakers.iter()).for_each(|(it, speaker)| *it = share(speaker));
            // Scaled so that the mix can't clip.
            let sum = |side: usize| shares.iter().map(|it| it[side]).sum::<f32>();
            let scale = sum(0).max(sum(1)).max(1.0).recip();
            block.extend(interleaved.chunks_exact(count).map(|samples| {
                let mix = |side: usize| samples.iter().zip(&shares).map(move |(a, b)| a * b[side]);
                [0, 1].map(|side| scale * mix(side).sum::<f32>())
            }));
        }
        (count, _) => block.extend(interleaved.iter().step_by(count.max(1)).map(|&it| [it; 2])),
    }
}

/// How much of a surround channel goes to the left and to the right.
fn share(speaker: Position) -> [f32; 2] {
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER;
    match speaker {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 => [0.0; 2],
        _ if left.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
