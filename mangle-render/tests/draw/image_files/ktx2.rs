//! KTX2 textures.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;

#[test]
fn basis_universal_textures_show_their_picture() {
    assert_shows("etc1s.ktx2", &quarters([0; 4]), 12);
    assert_shows("zstd.ktx2", &quarters([0; 4]), 2);
    assert_shows("uastc.ktx2", &quarters(GREEN), 2);
}

#[test]
fn keys_that_end_without_their_padding_do_no_harm() {
    let mut file = sample("etc1s.ktx2");
    let start = u32::from_le_bytes(*file[56..].first_chunk().unwrap()) as usize;
    file[start..][..4].copy_from_slice(&5_u32.to_le_bytes());
    file[60..64].copy_from_slice(&9_u32.to_le_bytes());
    assert_eq!(load(&file).unwrap(), load(&sample("etc1s.ktx2")).unwrap());
}

/// One pixel wide and two high.
fn ktx2(format: u32, scheme: u32, keys: &[u8], level: &[u8]) -> Vec<u8> {
    let [keys_length, length] = [keys.len() as u32, level.len() as u32];
    let header = [format, 1, 1, 2, 0, 0, 1, 1, scheme, 0, 0, 104, keys_length, 0, 0, 0, 0];
    let index = [104 + keys_length, 0, length, 0, 0, 0];
    let words: Vec<_> = header.into_iter().chain(index).flat_map(u32::to_le_bytes).collect();
    [b"\xabKTX 20\xbb\r\n\x1a\n", &words[..], keys, level].concat()
}

#[test]
fn plain_pixels_are_read_and_others_are_refused() {
    let (rgba, expected) = ([RED, BLUE].concat(), Ok(image(&[[RED], [BLUE]])));
    assert_eq!(load(&ktx2(43, 0, &[], &rgba)), expected);
    let packed = compress_to_vec(&rgba[..], CompressionLevel::Fastest);
    assert_eq!(load(&ktx2(37, 2, &[], &packed)), expected);
    let upward = b"\x12\0\0\0KTXorientation\0ru\0\0\0";
    assert_eq!(load(&ktx2(29, 0, upward, &[0, 0, 255, 255, 0, 0])), expected);
    assert!(load(&ktx2(43, 0, &[], &RED)).unwrap_err().contains("level is too short"));
    assert!(load(&ktx2(145, 0, &[], &[0; 16])).unwrap_err().contains("aren't ETC1S, UASTC"));
}
