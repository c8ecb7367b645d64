//! Splits an Ogg file into its chained streams, and each stream into packets.

use std::collections::BTreeMap;

use symphonia::core::checksum::Crc32;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_VORBIS};
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, Monitor, ReadOnlySource};
use symphonia::default::formats::OggReader;

use super::recording::Part;
use super::{DecodeError, Flaw, is_early_end, vorbis_setup};
use crate::base::bytes::{CutShort, number, slice};

const SIGNATURE: &[u8] = b"OggS";
const HEADER_LENGTH: usize = 27;
/// The offsets of a page's fields.
const FLAGS: usize = 5;
const SERIAL: usize = 14;
const CHECKSUM: usize = 22;
/// The flags of a stream's first page and of its last.
const IS_FIRST: u8 = 2;
const IS_LAST: u8 = 4;

pub(super) fn read(
    file: &[u8],
    mut offset: usize,
    flaw: &mut Option<Flaw>,
) -> Result<Vec<Part>, DecodeError> {
    let (mut parts, mut pages, mut last_flags) = (Vec::new(), Vec::new(), IS_FIRST);
    while let Some(junk) = file[offset..].windows(4).position(|it| it == SIGNATURE) {
        let page = page(file, offset + junk)?;
        let is_intact = is_intact(page)?;
        if !is_intact || (junk > 0 && last_flags & IS_LAST == 0) {
            flaw.get_or_insert(Flaw::DamageAtByte(offset));
        }
        offset += junk + page.len();
        if is_intact {
            // Streams that play together have all their first pages in a row.
            if page[FLAGS] & !last_flags & IS_FIRST != 0 {
                parts.push(read_link(&pages)?);
                pages.clear();
            }
            last_flags = page[FLAGS];
            pages.extend_from_slice(page);
        }
    }
    if offset < file.len() && SIGNATURE.starts_with(&file[offset..]) {
        return Err(CutShort(offset).into());
    } else if last_flags & IS_LAST == 0 {
        flaw.get_or_insert(Flaw::AbruptEnd);
    }
    parts.push(read_link(&pages)?);
    Ok(parts)
}

/// A page is a header that ends with a count, that many lengths, and the data.
fn page(file: &[u8], offset: usize) -> Result<&[u8], CutShort> {
    let count = usize::from(slice(file, offset, HEADER_LENGTH)?[HEADER_LENGTH - 1]);
    let lengths = &slice(file, offset, HEADER_LENGTH + count)?[HEADER_LENGTH..];
    let length: usize = lengths.iter().map(|&it| usize::from(it)).sum();
    slice(file, offset, HEADER_LENGTH + count + length)
}

fn is_intact(page: &[u8]) -> Result<bool, CutShort> {
    let mut sum = Crc32::new(0);
    for bytes in [&page[..CHECKSUM], &[0; 4], &page[CHECKSUM + 4..]] {
        sum.process_buf_bytes(bytes);
    }
    Ok(sum.crc() == number(page, CHECKSUM, 4)?)
}

/// Joins and checks each packet that starts as a Vorbis setup header does.
fn check_setup_headers(pages: &[u8]) -> Result<(), DecodeError> {
    let (mut offset, mut unfinished) = (0, BTreeMap::<u32, Vec<u8>>::new());
    while let Ok(page) = page(pages, offset) {
        offset += page.len();
        let (lengths, mut data) = page[HEADER_LENGTH..].split_at(page[HEADER_LENGTH - 1].into());
        let header = unfinished.entry(number(page, SERIAL, 4)?).or_default();
        for &length in lengths {
            let segment = data.split_off(..length.into()).unwrap_or_default();
            if !header.is_empty() || segment.starts_with(vorbis_setup::SIGNATURE) {
                header.extend_from_slice(segment);
            }
            // A segment that isn't full ends its packet.
            if length < u8::MAX
                && let Some(body) = header.strip_prefix(vorbis_setup::SIGNATURE)
            {
                vorbis_setup::check(body).ok_or(DecodeError::NoHeaders)?;
                header.clear();
            }
        }
    }
    Ok(())
}

/// Reads one link of a chain. The length comes from the packets, since the positions in a stream
/// that was recorded from a broadcast don't start at zero.
fn read_link(pages: &[u8]) -> Result<Part, DecodeError> {
    check_setup_headers(pages)?;
    let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(pages)), Default::default());
    let mut reader = OggReader::try_new(stream, Default::default()).map_err(|error| {
        let has = |mark: &[u8]| pages.windows(mark.len()).take(1024).any(|it| it == mark);
        let is_known = pages.is_empty() || has(b"\x01vorbis") || has(b"\x7fFLAC");
        if is_known { error.into() } else { DecodeError::UnknownOggCodec }
    })?;
    let (id, format) = (reader.tracks().iter())
        .filter_map(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .find(|(_, format)| [CODEC_ID_VORBIS, CODEC_ID_FLAC].contains(&format.codec))
        .ok_or(DecodeError::UnknownOggCodec)?;
    let mut part = Part::new(format.clone(), pages.len())?;
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Err(error) if !is_early_end(&error) => return Err(error.into()),
            _ => return Ok(part),
        };
        // Samples before position zero are dropped. Vorbis's first packet has none of its own.
        if part.total == 0 {
            let time = packet.pts.get().saturating_add(packet.trim_start.get() as i64);
            part.delay = time.min(0).unsigned_abs();
        }
        // Only the last page's position cuts a stream, since some encoders misstate the others.
        let cut = packet.trim_end.get();
        part.padding = if packet.dur.get() == 0 { part.padding + cut } else { cut };
        part.push(&packet.data, (packet.dur.get() + cut) as u32);
    }
}
