//! Splits a FLAC file into frames.

use std::io::Read;

use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::FlacReader;

use super::mp3::ID3V1_LENGTH;
use super::recording::Part;
use super::{DecodeError, Flaw, is_early_end};
use crate::base::bytes::slice;

const STREAM_INFO_LENGTH: usize = 34;

pub(super) fn read(
    file: &[u8],
    start: usize,
    flaw: &mut Option<Flaw>,
) -> Result<Part, DecodeError> {
    // The reader gets only the first metadata block, so that a damaged tag or picture does no harm.
    let info = slice(file, start + 8, STREAM_INFO_LENGTH)?;
    let frames = frames(&file[start + 4..]);
    let source = ReadOnlySource::new(b"fLaC\x80\0\0\x22".chain(info).chain(frames));
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    let mut reader = FlacReader::try_new(stream, Default::default())?;
    let track = reader.tracks().first().ok_or(DecodeError::NoHeaders)?;
    let format = track.codec_params.as_ref().and_then(|it| it.audio());
    let mut part = Part::new(format.ok_or(DecodeError::NoHeaders)?.clone(), frames.len())?;

    let (declared, mut end) = (track.num_frames.unwrap_or(0), None);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            Err(error) if !is_early_end(&error) => return Err(error.into()),
            _ => break,
        };
        // The reader skips frames whose checksums are wrong.
        let time = packet.pts.get() as u64;
        if end.is_some_and(|end| end < time) {
            flaw.get_or_insert(Flaw::DamageAtSample(part.total));
        }
        end = Some(time + packet.dur.get());
        part.push(&packet.data, packet.dur.get() as u32);
    }
    match end.unwrap_or(0) < declared {
        true => Err(DecodeError::MissingSamples { found: part.total, declared }),
        false => Ok(part),
    }
}

/// Leaves out the metadata blocks, and an ID3v1 tag at the end.
fn frames(mut rest: &[u8]) -> &[u8] {
    const IS_LAST: u8 = 0x80;
    // If a block's length is wrong, the reader searches on from there for a frame.
    while let Some((&[kind, high, middle, low], body)) = rest.split_first_chunk()
        && let Some(next) = body.get(u32::from_be_bytes([0, high, middle, low]) as usize..)
    {
        rest = next;
        if kind & IS_LAST != 0 {
            break;
        }
    }
    match rest.split_last_chunk::<ID3V1_LENGTH>() {
        Some((frames, tag)) if tag.starts_with(b"TAG") => frames,
        _ => rest,
    }
}
