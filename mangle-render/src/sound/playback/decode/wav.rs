//! Splits a WAV into packets. symphonia's reader refuses files for flaws that players ignore, such
//! as a wrong length or a damaged tag.

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};

use super::recording::{Part, check_format};
use super::{DecodeError, Flaw, mp3};
use crate::base::bytes::{CutShort, number, slice};

/// The format tags.
const PCM: u32 = 1;
const MS_ADPCM: u32 = 2;
const FLOAT: u32 = 3;
const A_LAW: u32 = 6;
const MU_LAW: u32 = 7;
const IMA_ADPCM: u32 = 0x11;
const MP3: u32 = 0x55;
const EXTENSIBLE: u32 = 0xfffe;

/// A program that writes to a pipe can't know the length, and states one of at least this.
const UNKNOWN_LENGTH: usize = 1 << 30;
const SAMPLES_PER_PACKET: usize = 1024;

pub(super) fn read(
    file: &[u8],
    start: usize,
    flaw: &mut Option<Flaw>,
) -> Result<Part, DecodeError> {
    let (mut format, mut samples, mut long_length) = (None, None, None);
    let mut offset = start + 12;
    let stated = loop {
        let (id, length) = (slice(file, offset, 4)?, number(file, offset + 4, 4)? as usize);
        offset += 8;
        if id == b"data" {
            break long_length.unwrap_or(length);
        }
        let chunk = slice(file, offset, length)?;
        match id {
            b"fmt " => format = Some(chunk),
            b"fact" => samples = number(chunk, 0, 4).ok(),
            b"ds64" => long_length = number(chunk, 8, 4).ok().map(|it| it as usize),
            _ => {}
        }
        offset += length;
        // Some programs leave out the byte that pads an odd chunk.
        offset += usize::from(length % 2 == 1 && !starts_with_id(&file[offset..]));
    };
    let rest = &file[offset..];
    let is_whole = number(file, start + 4, 4)? as usize == file.len() - start - 8;
    let data = match rest.get(..stated) {
        // A recorder that was interrupted never went back to write the length.
        Some([]) if !starts_with_id(rest) => rest,
        Some(data) => data,
        None if stated >= UNKNOWN_LENGTH || is_whole => rest,
        None => return Err(CutShort(offset).into()),
    };
    let format = Format::read(format.unwrap_or_default()).map_err(|_| DecodeError::NoHeaders)?;
    match format.tag {
        MP3 => mp3::read(&file[..offset + data.len()], offset, flaw),
        _ => format.split(data, samples),
    }
}

fn starts_with_id(bytes: &[u8]) -> bool {
    let is_id = |id: &[u8; 4]| id.iter().all(|&it| it.is_ascii_alphanumeric() || it == b' ');
    bytes.first_chunk().is_some_and(|id| id[0] != b' ' && is_id(id))
}

struct Format {
    tag: u32,
    channels: usize,
    rate: u32,
    block_length: usize,
    bits: u32,
    /// A bit for each speaker, or 0.
    speakers: u32,
}

impl Format {
    fn read(chunk: &[u8]) -> Result<Self, CutShort> {
        // An extensible format's GUID starts with the real tag.
        let (tag, speakers) = match number(chunk, 0, 2)? {
            EXTENSIBLE => (number(chunk, 24, 2)?, number(chunk, 20, 4)?),
            tag => (tag, 0),
        };
        Ok(Self {
            tag,
            channels: number(chunk, 2, 2)? as usize,
            rate: number(chunk, 4, 4)?,
            block_length: number(chunk, 12, 2)? as usize,
            bits: number(chunk, 14, 2)?,
            speakers,
        })
    }

    fn codec(&self) -> Result<AudioCodecId, DecodeError> {
        let Self { tag, bits, .. } = *self;
        // Odd depths, such as 12 or 20 bits, fill the high bits of whole bytes.
        Ok(match (tag, bits) {
            (PCM, 1..=8) => CODEC_ID_PCM_U8,
            (PCM, 9..=16) => CODEC_ID_PCM_S16LE,
            (PCM, 17..=24) => CODEC_ID_PCM_S24LE,
            (PCM, 25..=32) => CODEC_ID_PCM_S32LE,
            (FLOAT, 32) => CODEC_ID_PCM_F32LE,
            (FLOAT, 64) => CODEC_ID_PCM_F64LE,
            (A_LAW, 8) => CODEC_ID_PCM_ALAW,
            (MU_LAW, 8) => CODEC_ID_PCM_MULAW,
            (MS_ADPCM, 4) => CODEC_ID_ADPCM_MS,
            (IMA_ADPCM, 4) => CODEC_ID_ADPCM_IMA_WAV,
            _ => return Err(DecodeError::UnknownWavCodec { tag, bits }),
        })
    }

    /// The samples in an ADPCM block. Each channel starts with a header that holds one or two.
    fn adpcm_samples(&self, length: usize) -> usize {
        let (header, in_header) = if self.tag == MS_ADPCM { (7, 2) } else { (4, 1) };
        let rest = length.checked_sub(header * self.channels);
        rest.map_or(0, |rest| in_header + 2 * rest / self.channels)
    }

    fn split(&self, data: &[u8], stated_samples: Option<u32>) -> Result<Part, DecodeError> {
        check_format(self.rate, self.channels)?;
        let speakers = Position::from_wave_channel_mask(self.speakers)
            .filter(|it| it.bits().count_ones() as usize == self.channels)
            .unwrap_or(Position::from_bits_truncate((1 << self.channels) - 1));
        let mut format = AudioCodecParameters::new();
        format.for_codec(self.codec()?).with_sample_rate(self.rate);
        format.with_channels(Channels::Positioned(speakers));

        if !matches!(self.tag, MS_ADPCM | IMA_ADPCM) {
            let mut part = Part::new(format, data.len())?;
            let step = self.bits.div_ceil(8) as usize * self.channels;
            data.chunks(step * SAMPLES_PER_PACKET)
                .for_each(|it| part.push(it, (it.len() / step) as u32));
            return Ok(part);
        }
        let per_block = self.adpcm_samples(self.block_length) as u64;
        // IMA's channels take turns of four bytes.
        let turn = if self.tag == IMA_ADPCM && self.channels > 1 { 4 * self.channels } else { 1 };
        if per_block == 0 || !self.block_length.is_multiple_of(turn) {
            return Err(DecodeError::NoHeaders);
        }
        format.with_frames_per_block(per_block).with_max_frames_per_packet(per_block);
        let mut part = Part::new(format, data.len())?;
        for block in data.chunks(self.block_length) {
            let mut whole = block.to_vec();
            whole.resize(self.block_length, 0);
            if self.tag == MS_ADPCM && step_overflows(&whole, self.channels) {
                // An empty packet plays as silence.
                whole.clear();
            }
            part.push(&whole, per_block as u32);
            part.padding = per_block - self.adpcm_samples(block.len()) as u64;
        }
        // The stated count is believed only if it ends in the last block.
        let unused = stated_samples.and_then(|it| part.total.checked_sub(it.into()));
        part.padding = part.padding.max(unused.filter(|&it| it < per_block).unwrap_or(0));
        Ok(part)
    }
}

/// Whether a block of Microsoft's ADPCM is so damaged that the decoder's step would overflow.
fn step_overflows(block: &[u8], channels: usize) -> bool {
    /// In 256ths, by the size of the signed code.
    const GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
    (0..channels).any(|channel| {
        let first = i16::from_le_bytes(block[channels..].as_chunks().0[channel]);
        let codes =
            block[7 * channels..].iter().flat_map(|&it| [it as i8 >> 4, (it << 4) as i8 >> 4]);
        let grow = |step: i32, code: i8| {
            Some((step.checked_mul(GROWTH[usize::from(code.unsigned_abs())])? / 256).max(16))
        };
        codes.skip(channel).step_by(channels).try_fold(first.into(), grow).is_none()
    })
}
