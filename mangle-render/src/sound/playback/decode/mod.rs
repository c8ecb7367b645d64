//! Reads sound files in two steps. A container's module splits the file into packets and counts
//! their samples, which is fast. A [`Decoder`] then decodes the packets, at once or during play.

mod decoder;
mod flac;
mod mp3;
mod ogg;
mod recording;
mod vorbis_setup;
mod wav;

use std::io::ErrorKind;
use std::ops::RangeInclusive;

use symphonia::core::errors::Error;

pub(super) use self::decoder::Decoder;
pub(super) use self::recording::Recording;
use crate::base::bytes::CutShort;
use crate::base::file_format::{Kind, WrongFormat, explain};

pub(super) const RATES: RangeInclusive<u32> = 1_000..=768_000;
const CHANNELS: RangeInclusive<usize> = 1..=8;
/// Twelve hours at 48 kHz. The count fits a browser's `usize`.
const MAX_LENGTH: u64 = 1 << 31;

#[derive(Debug, thiserror::Error)]
pub(super) enum DecodeError {
    #[error("it is not a WAV, Ogg Vorbis, MP3 or FLAC file")]
    UnknownFormat,
    #[error(transparent)]
    WrongFormat(#[from] WrongFormat),
    #[error("it is an Ogg file with no Vorbis or FLAC sound: export it as Ogg Vorbis")]
    UnknownOggCodec,
    #[error("its encoding ({tag:#06x}, {bits} bits) isn't read: export it as 16-bit PCM")]
    UnknownWavCodec { tag: u32, bits: u32 },
    #[error("it is a stereo FLAC of 32 bits, which isn't read: export it with 24 bits")]
    DeepFlac,
    #[error("its rate is {0} Hz, and must be from {min} to {max}", min = RATES.start(), max = RATES.end())]
    BadRate(u32),
    #[error("it joins streams of {0} Hz and {1} Hz: export it with one rate")]
    MixedRates(u32, u32),
    #[error("it has {0} channels, and must have from {min} to {max}", min = CHANNELS.start(), max = CHANNELS.end())]
    BadChannelCount(usize),
    #[error("it has no samples")]
    NoSamples,
    #[error("it is longer than {MAX_LENGTH} samples")]
    TooLong,
    #[error(transparent)]
    CutShort(#[from] CutShort),
    #[error("it is cut short or damaged, in its headers")]
    NoHeaders,
    #[error("it is cut short or damaged: it has {found} of {declared} samples")]
    MissingSamples { found: u64, declared: u64 },
    #[error("it can't be decoded: {0}")]
    Symphonia(Error),
}

impl From<Error> for DecodeError {
    fn from(error: Error) -> Self {
        if is_early_end(&error) { Self::NoHeaders } else { Self::Symphonia(error) }
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

/// Something wrong with a file that still plays.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("a damaged part near byte {0} is left out")]
    DamageAtByte(usize),
    #[error("a damaged part near sample {0} is left out")]
    DamageAtSample(u64),
    #[error("its end may be missing")]
    AbruptEnd,
}

/// Returns the file's packets, and its first flaw.
pub(super) fn read(file: &[u8], path: &str) -> Result<(Recording, Option<Flaw>), DecodeError> {
    // Taggers put ID3 tags before files of any format.
    let mut start = 0;
    while let Some(length) = mp3::id3_length(&file[start..]) {
        start = Some(start + length).filter(|&it| it < file.len()).ok_or(CutShort(start))?;
    }
    let (body, mut flaw) = (&file[start..], None);
    let parts = match (body.first_chunk(), explain(body, path, Kind::Sound)) {
        // A video may have a sound that can be read.
        (Some(b"OggS"), other) => match (ogg::read(file, start, &mut flaw), other) {
            (Err(DecodeError::UnknownOggCodec), Some(other)) => return Err(other.into()),
            (parts, _) => parts?,
        },
        (Some(b"fLaC"), _) => vec![flac::read(file, start, &mut flaw)?],
        (_, Some(other)) => return Err(other.into()),
        (Some(b"RIFF" | b"RF64"), None) => vec![wav::read(file, start, &mut flaw)?],
        (_, None) => vec![mp3::read(file, start, &mut flaw)?],
    };
    Ok((Recording::new(parts)?, flaw))
}
