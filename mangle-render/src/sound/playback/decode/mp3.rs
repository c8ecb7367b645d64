//! Splits an MP3 into frames. symphonia's reader takes bytes of cover art for frames, and can't tell
//! that a file is cut short.

use symphonia::core::audio::layouts::{CHANNEL_LAYOUT_MONO, CHANNEL_LAYOUT_STEREO};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;

use super::recording::Part;
use super::{DecodeError, Flaw};

/// In kbit/s, for MPEG-1 and for the later versions. Index 0 is the free format, which isn't read.
const BIT_RATES: [[u16; 16]; 2] = [
    [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0],
    [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0],
];
/// The samples by which every decoder's output lags.
const DECODER_DELAY: u64 = 529;
/// The most bytes before the first frame, apart from tags.
const MAX_JUNK: usize = 1 << 16;

pub(super) const ID3V1_LENGTH: usize = 128;

/// The whole length of an ID3v2 tag that starts `bytes`.
pub(super) fn id3_length(bytes: &[u8]) -> Option<usize> {
    const HAS_FOOTER: u8 = 0x10;
    let &[b'I', b'D', b'3', 2..=4, _, flags, ref size @ ..] = bytes.first_chunk::<10>()? else {
        return None;
    };
    let body = size.iter().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7f));
    Some(body + if flags & HAS_FOOTER == 0 { 10 } else { 20 })
}

/// What all frames of a file have in common.
#[derive(Clone, Copy, PartialEq)]
struct Format {
    rate: u32,
    is_mono: bool,
}

impl Format {
    fn is_mpeg1(self) -> bool {
        self.rate >= 32_000
    }

    fn samples(self) -> u32 {
        if self.is_mpeg1() { 1152 } else { 576 }
    }
}

/// The format and the length of a layer III frame that starts at `offset`.
fn header(file: &[u8], offset: usize) -> Option<(Format, usize)> {
    let &[0xff, kind, rates, mode] = file.get(offset..)?.first_chunk()? else { return None };
    // The bits of `kind` are three of sync, two of version, two of layer, and one for a checksum.
    let halvings = match kind >> 1 {
        0b111_1101 => 0,
        0b111_1001 => 1,
        0b111_0001 => 2,
        _ => return None,
    };
    let rate = [44_100_u32, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
    let format = Format { rate, is_mono: mode >> 6 == 3 };
    let bit_rate = u32::from(BIT_RATES[usize::from(halvings > 0)][usize::from(rates >> 4)]);
    let length = format.samples() * 125 * bit_rate / rate + u32::from(rates >> 1 & 1);
    (bit_rate > 0).then_some((format, length as usize))
}

/// Any four bytes may look like a header, so a frame counts only if the next one agrees.
fn confirmed(file: &[u8], offset: usize) -> Option<Format> {
    let (format, length) = header(file, offset)?;
    let agrees = header(file, offset + length).is_some_and(|next| next.0 == format);
    (agrees || offset + length == file.len()).then_some(format)
}

pub(super) fn read(
    file: &[u8],
    start: usize,
    flaw: &mut Option<Flaw>,
) -> Result<Part, DecodeError> {
    let mut offsets = (start..file.len()).take(MAX_JUNK);
    let Some((mut offset, format)) = offsets.find_map(|it| Some((it, confirmed(file, it)?))) else {
        let is_mp3 = start > 0 || header(file, start).is_some();
        return Err(if is_mp3 { DecodeError::NoHeaders } else { DecodeError::UnknownFormat });
    };
    let mut codec = AudioCodecParameters::new();
    codec.for_codec(CODEC_ID_MP3).with_sample_rate(format.rate);
    codec.with_channels(if format.is_mono { CHANNEL_LAYOUT_MONO } else { CHANNEL_LAYOUT_STEREO });
    let mut part = Part::new(codec, file.len() - offset)?;

    let mut summary = None;
    let is_cut = loop {
        let rest = file.get(offset..).unwrap_or_default();
        if let Some((_, length)) = header(file, offset).filter(|it| it.0 == format) {
            let Some(frame) = rest.get(..length) else { break true };
            match Summary::read(frame, format) {
                Some(found) => _ = summary.get_or_insert(found),
                None => part.push(frame, format.samples()),
            }
            offset += length;
        } else if let Some(length) = id3_length(rest) {
            offset += length;
        } else if rest.starts_with(b"TAG") {
            offset += ID3V1_LENGTH;
        } else if let Some(next) =
            (offset..file.len()).find(|&it| confirmed(file, it) == Some(format))
        {
            flaw.get_or_insert(Flaw::DamageAtByte(offset));
            offset = next;
        } else {
            // What is left is tags, or the start of a header.
            break rest.len() < 4 && rest.starts_with(&[0xff]);
        }
    };

    let summary = summary.unwrap_or_default();
    let (found, declared) = (part.total, u64::from(summary.frames) * u64::from(format.samples()));
    // Programs that cut MP3s leave whole frames, and often the old summary.
    if is_cut && found < declared {
        return Err(DecodeError::MissingSamples { found, declared });
    } else if is_cut || found + u64::from(format.samples()) < declared {
        flaw.get_or_insert(Flaw::AbruptEnd);
    }
    if let Some([delay, padding]) = summary.gaps {
        part.delay = delay + DECODER_DELAY;
        part.padding = if found == declared { padding.saturating_sub(DECODER_DELAY) } else { 0 };
    }
    Ok(part)
}

/// A frame with no sound, in which an encoder describes the file.
#[derive(Default)]
struct Summary {
    /// 0 if unknown.
    frames: u32,
    /// The samples that the encoder added at the start, and at the end.
    gaps: Option<[u64; 2]>,
}

impl Summary {
    fn read(frame: &[u8], format: Format) -> Option<Self> {
        let word = |at: usize| Some(u32::from_be_bytes(*frame.get(at..)?.first_chunk()?));
        if frame.get(36..40) == Some(b"VBRI") {
            return Some(Self { frames: word(50)?, gaps: None });
        }
        let side_info = [[17, 9], [32, 17]][usize::from(format.is_mpeg1())];
        let start = 4 + side_info[usize::from(format.is_mono)];
        if !matches!(frame.get(start..start + 4)?, b"Xing" | b"Info") {
            return None;
        }
        // A flag for each of: the frames, the bytes, a seek table and the quality.
        let flags = word(start + 4)?;
        let fields = [4, 4, 100, 4].iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
        let encoder = start + 8 + fields.map(|(_, length)| length).sum::<usize>();
        let has_gaps = matches!(frame.get(encoder..encoder + 4), Some(b"LAME" | b"Lavc" | b"Lavf"));
        let gaps = word(encoder + 20).filter(|_| has_gaps).map(u64::from);
        let frames = if flags & 1 == 1 { word(start + 8)? } else { 0 };
        Some(Self { frames, gaps: gaps.map(|it| [it >> 12 & 0xfff, it & 0xfff]) })
    }
}
