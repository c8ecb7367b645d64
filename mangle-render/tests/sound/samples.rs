//! Sound files for the tests.

use std::sync::Arc;

use crate::listen::*;
use crate::logs::logged;

/// 6,000 samples at 24 kHz, of `LOW` on the left and `HIGH` on the right, both at 0.5.
pub(crate) const OGG: &[u8] = include_bytes!("tone.ogg");
pub(crate) const FILE: Asset<Sound> = Asset::new("odd.snd");

/// Has the same tones as [`OGG`].
pub(crate) fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/sound/samples/{name}")).unwrap()
}

pub(crate) fn load(studio: &Studio, bytes: &[u8]) -> Result<Arc<Sound>, String> {
    studio.write(FILE.path(), bytes);
    studio.assets.unload(&FILE);
    let (sound, _) = logged(|| studio.assets.get(&FILE));
    sound.ok_or_else(|| studio.assets.error(&FILE).unwrap().to_string())
}

/// An ID3v2 tag whose contents look like MP3 frames, as cover art may.
pub(crate) fn id3(version: u8, length: usize) -> Vec<u8> {
    let size = [21, 14, 7, 0].map(|shift| (length >> shift & 0x7f) as u8);
    let art: Vec<_> = b"\xff\xfb\x14\0".iter().copied().cycle().take(length).collect();
    [b"ID3", &[version, 0, 0], &size[..], &art].concat()
}

/// A checksum of up to 32 bits, with the high bit first.
fn crc(bits: u32, polynomial: u32, bytes: &[u8]) -> u32 {
    let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * (polynomial << (32 - bits)));
    bytes.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), shift))
        >> (32 - bits)
}

/// Where each of an Ogg file's pages starts, and where the file ends.
pub(crate) fn page_bounds(file: &[u8]) -> Vec<usize> {
    let starts = (0..file.len()).filter(|&it| file[it..].starts_with(b"OggS"));
    starts.chain([file.len()]).collect()
}

pub(crate) fn mend_ogg(file: &mut [u8]) {
    for bounds in page_bounds(file).windows(2).filter(|it| it[1] - it[0] > 26) {
        let page = &mut file[bounds[0]..bounds[1]];
        page[22..26].fill(0);
        let sum = crc(32, 0x04c1_1db7, page);
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
}

/// Stereo at 48 kHz, in frames of 65,535 samples.
pub(crate) fn flac_of_silence(bits: u64, frames: u32) -> Vec<u8> {
    let format = 48_000 << 44 | 1 << 41 | (bits - 1) << 36;
    let mut file =
        [&b"fLaC\x80\0\0\x22\xff\xff\xff\xff"[..], &[0; 6], &format.to_be_bytes(), &[0; 16]]
            .concat();
    for number in 0..frames {
        let number = char::from_u32(number).unwrap().to_string();
        let mut frame = [b"\xff\xf8\x70\x10", number.as_bytes(), b"\xff\xfe"].concat();
        frame.push(crc(8, 7, &frame) as u8);
        frame.resize(frame.len() + 2 * (1 + bits as usize / 8), 0);
        frame.extend((crc(16, 0x8005, &frame) as u16).to_be_bytes());
        file.extend(frame);
    }
    file
}
