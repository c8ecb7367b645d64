//! Decodes WAV and Ogg Vorbis files.
//!
//! kira's own decoder has no length limit, and a small Ogg file can unpack to gigabytes.

use std::io::{Cursor, ErrorKind, Read};

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{OggReader, WavReader};

use super::samples::{RATES, Sound};

#[derive(Debug, thiserror::Error)]
pub(super) enum DecodeError {
    #[error("it is empty")]
    Empty,
    #[error("it is not a WAV or an Ogg Vorbis file")]
    UnknownFormat,
    #[error("its encoding is not PCM or Vorbis")]
    UnknownCodec,
    #[error("it is not plain PCM or Vorbis ({0})")]
    Unsupported(&'static str),
    #[error("it is several Ogg streams joined together")]
    ChainedStreams,
    #[error("its rate is {rate} Hz, and must be from {} to {}", RATES.start(), RATES.end())]
    BadRate { rate: u32 },
    #[error("it has {0} channels, and must be mono or stereo")]
    BadChannelCount(usize),
    #[error("it has no samples")]
    NoSamples,
    #[error("it is longer than {} samples", Sound::MAX_SAMPLES)]
    TooLong,
    #[error("it is cut short or damaged")]
    Truncated,
    #[error("it is cut short or damaged: {found} of {declared} samples")]
    MissingSamples { found: u64, declared: u64 },
    #[error(transparent)]
    Symphonia(Error),
}

pub(super) fn decode(bytes: &[u8]) -> Result<Sound, DecodeError> {
    let mut reader = open(bytes)?;
    let track = reader.default_track(TrackType::Audio).ok_or(DecodeError::UnknownCodec)?;
    let Some(CodecParameters::Audio(format)) = &track.codec_params else {
        return Err(DecodeError::UnknownCodec);
    };
    // A WAV that was written to a pipe declares no length or an absurd one, and ends with the file.
    let max_plausible = bytes.len().max(Sound::MAX_SAMPLES) as u64;
    let is_open_ended =
        bytes.starts_with(b"RIFF") && track.num_frames.is_none_or(|it| it > max_plausible);
    let (id, declared) = (track.id, track.num_frames.filter(|_| !is_open_ended));
    let rate = format.sample_rate.unwrap_or(0);
    if !RATES.contains(&rate) {
        return Err(DecodeError::BadRate { rate });
    }
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !matches!(channels, 1 | 2) {
        return Err(DecodeError::BadChannelCount(channels));
    }
    check_length(declared.unwrap_or(0))?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(format, &Default::default());
    let mut decoder = decoder.map_err(describe_error)?;

    let (mut samples, mut block) = (Vec::<f32>::new(), Vec::<f32>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(error) if is_open_ended && is_early_end(&error) => break,
            Err(error) => return Err(describe_error(error)),
        };
        decoder.decode(&packet).map_err(describe_error)?.copy_to_vec_interleaved(&mut block);
        check_length(((samples.len() + block.len()) / channels) as u64)?;
        samples.extend_from_slice(&block);
    }

    let found = (samples.len() / channels) as u64;
    if let Some(declared) = declared.filter(|&declared| found < declared) {
        return Err(DecodeError::MissingSamples { found, declared });
    }
    let sound = match channels {
        1 => Sound::from_mono(rate, &samples),
        _ => Sound::from_stereo(rate, samples.as_chunks().0),
    };
    sound.ok_or(DecodeError::NoSamples)
}

fn open(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, DecodeError> {
    let (stream, options) =
        (|source| MediaSourceStream::new(source, Default::default()), Default::default());
    Ok(match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => {
            // Many tools write a wrong RIFF length, and players ignore it. Replace it with
            // "unknown".
            let source = ReadOnlySource::new(b"RIFF\xff\xff\xff\xff".chain(rest));
            Box::new(WavReader::try_new(stream(Box::new(source)), options).map_err(describe_error)?)
        }
        [b'O', b'g', b'g', b'S', ..] => {
            let source = Cursor::new(bytes);
            Box::new(OggReader::try_new(stream(Box::new(source)), options).map_err(describe_error)?)
        }
        [] => return Err(DecodeError::Empty),
        _ => return Err(DecodeError::UnknownFormat),
    })
}

fn check_length(samples: u64) -> Result<(), DecodeError> {
    match samples <= Sound::MAX_SAMPLES as u64 {
        true => Ok(()),
        false => Err(DecodeError::TooLong),
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

fn describe_error(error: Error) -> DecodeError {
    match error {
        _ if is_early_end(&error) => DecodeError::Truncated,
        Error::ResetRequired => DecodeError::ChainedStreams,
        Error::Unsupported(what) => DecodeError::Unsupported(what),
        error => DecodeError::Symphonia(error),
    }
}
