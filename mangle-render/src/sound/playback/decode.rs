//! Decodes WAV and Ogg Vorbis files.
//!
//! kira's own decoder has no length limit, and a small Ogg file can unpack to gigabytes.

use std::io::{Cursor, ErrorKind, Read};

use mangle_core::BoxError;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{OggReader, WavReader};

use super::samples::{RATES, Sound};

const UNKNOWN_CODEC: &str = "its encoding is not PCM or Vorbis";

pub(super) fn decode(bytes: &[u8]) -> Result<Sound, BoxError> {
    let mut reader = open(bytes)?;
    let track = reader.default_track(TrackType::Audio).ok_or(UNKNOWN_CODEC)?;
    let Some(CodecParameters::Audio(format)) = &track.codec_params else {
        return Err(UNKNOWN_CODEC.into());
    };
    // A WAV that was written to a pipe declares no length or an absurd one, and ends with the file.
    let max_plausible = bytes.len().max(Sound::MAX_SAMPLES) as u64;
    let is_open_ended =
        bytes.starts_with(b"RIFF") && track.num_frames.is_none_or(|it| it > max_plausible);
    let (id, declared) = (track.id, track.num_frames.filter(|_| !is_open_ended));
    let rate = format.sample_rate.unwrap_or(0);
    if !RATES.contains(&rate) {
        let (min, max) = RATES.into_inner();
        return Err(format!("its rate is {rate} Hz, and must be from {min} to {max}").into());
    }
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !matches!(channels, 1 | 2) {
        return Err(format!("it has {channels} channels, and must be mono or stereo").into());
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
        return Err(format!("it is cut short or damaged: {found} of {declared} samples").into());
    }
    let sound = match channels {
        1 => Sound::from_mono(rate, &samples),
        _ => Sound::from_stereo(rate, samples.as_chunks().0),
    };
    sound.ok_or_else(|| "it has no samples".into())
}

fn open(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, BoxError> {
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
        [] => return Err("it is empty".into()),
        _ => return Err("it is not a WAV or an Ogg Vorbis file".into()),
    })
}

fn check_length(samples: u64) -> Result<(), BoxError> {
    match samples <= Sound::MAX_SAMPLES as u64 {
        true => Ok(()),
        false => Err(format!("it is longer than {} samples", Sound::MAX_SAMPLES).into()),
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

fn describe_error(error: Error) -> BoxError {
    match error {
        _ if is_early_end(&error) => "it is cut short or damaged".into(),
        Error::ResetRequired => "it is several Ogg streams joined together".into(),
        Error::Unsupported(what) => format!("it is not plain PCM or Vorbis ({what})").into(),
        error => error.into(),
    }
}
