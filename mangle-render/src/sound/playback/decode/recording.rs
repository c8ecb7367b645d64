//! A sound as compressed packets, whatever container they came from.

use symphonia::core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};

use super::{CHANNELS, DecodeError, MAX_LENGTH, RATES};

/// Has at least one sample, and no empty part.
pub(in crate::sound) struct Recording {
    pub(in crate::sound) rate: u32,
    /// The samples in each channel.
    pub(in crate::sound) length: usize,
    /// Only a chained Ogg has more than one.
    pub(super) parts: Vec<Part>,
}

impl Recording {
    pub(super) fn new(mut parts: Vec<Part>) -> Result<Self, DecodeError> {
        parts.retain(|part| part.length() > 0);
        let rate = parts.first().ok_or(DecodeError::NoSamples)?.rate();
        for part in &mut parts {
            if part.rate() != rate {
                return Err(DecodeError::MixedRates(rate, part.rate()));
            }
            // Damaged headers must fail the load, since nothing can be reported during play.
            part.open()?;
            part.data.shrink_to_fit();
            part.packets.shrink_to_fit();
        }
        match parts.iter().map(Part::length).sum::<u64>() {
            length @ ..=MAX_LENGTH => Ok(Self { rate, length: length as usize, parts }),
            _ => Err(DecodeError::TooLong),
        }
    }
}

/// The packets that one decoder reads.
pub(super) struct Part {
    format: AudioCodecParameters,
    data: Vec<u8>,
    /// Where each packet ends in `data`, and how many samples it decodes to.
    packets: Vec<(usize, u32)>,
    /// The samples in all packets.
    pub(super) total: u64,
    /// The samples that the encoder added at the start, and at the end.
    pub(super) delay: u64,
    pub(super) padding: u64,
}

impl Part {
    /// `capacity` is about the length of all the packets.
    pub(super) fn new(format: AudioCodecParameters, capacity: usize) -> Result<Self, DecodeError> {
        let rate = format.sample_rate.unwrap_or(0);
        let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
        check_format(rate, channels)?;
        // The decoder can't hold the difference of two such channels, which has 33 bits.
        if format.codec == CODEC_ID_FLAC && format.bits_per_sample == Some(32) && channels == 2 {
            return Err(DecodeError::DeepFlac);
        }
        let (data, packets) = (Vec::with_capacity(capacity), Vec::new());
        Ok(Self { format, data, packets, total: 0, delay: 0, padding: 0 })
    }

    pub(super) fn push(&mut self, packet: &[u8], samples: u32) {
        self.data.extend_from_slice(packet);
        self.packets.push((self.data.len(), samples));
        self.total += u64::from(samples);
    }

    pub(super) fn packet(&self, index: usize) -> Option<(&[u8], u32)> {
        let &(end, samples) = self.packets.get(index)?;
        let start = index.checked_sub(1).map_or(0, |previous| self.packets[previous].0);
        Some((&self.data[start..end], samples))
    }

    pub(super) fn length(&self) -> u64 {
        self.total.saturating_sub(self.delay).saturating_sub(self.padding)
    }

    pub(super) fn open(&self) -> Result<Box<dyn AudioDecoder>, DecodeError> {
        Ok(symphonia::default::get_codecs()
            .make_audio_decoder(&self.format, &Default::default())?)
    }

    fn rate(&self) -> u32 {
        self.format.sample_rate.unwrap_or(0)
    }
}

pub(super) fn check_format(rate: u32, channels: usize) -> Result<(), DecodeError> {
    if !RATES.contains(&rate) {
        Err(DecodeError::BadRate(rate))
    } else if !CHANNELS.contains(&channels) {
        Err(DecodeError::BadChannelCount(channels))
    } else {
        Ok(())
    }
}
