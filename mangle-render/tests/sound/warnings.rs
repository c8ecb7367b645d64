//! A local flaw costs only its own samples, and one warning.

use crate::listen::*;
use crate::logs::logged;
use crate::samples::*;

/// The number of samples, and the log.
fn load_logged(file: &[u8]) -> (usize, Vec<String>) {
    logged(|| load(&Studio::new(), file).unwrap().samples().len())
}

#[test]
fn a_damaged_part_is_left_out_with_one_warning() {
    let [ogg, mp3, flac, adpcm] = ["late.ogg", "bare.mp3", "tone.flac", "ms.wav"].map(sample);
    let pages = page_bounds(&ogg);
    let spoilt = |file: &[u8], offset: usize, byte: u8| {
        let mut file = file.to_vec();
        file[offset..][..24].fill(byte);
        file
    };
    let long_flac = flac_of_silence(16, 9);
    for (whole, damaged, cause) in [
        (&ogg, spoilt(&ogg, pages[4] - 24, 7), format!("near byte {}", pages[3])),
        (&ogg, ogg[..pages[5]].to_vec(), "its end may be missing".into()),
        (&mp3, spoilt(&mp3, 576, 0), "near byte 576".into()),
        (&mp3, mp3[..mp3.len() - 9].to_vec(), "its end may be missing".into()),
        (&long_flac, spoilt(&long_flac, 98, 7), "near sample 196605".into()),
        (&adpcm, spoilt(&adpcm, 200, 0x88), "near sample 0".into()),
    ] {
        let ((length, none), (left, lines)) = (load_logged(whole), load_logged(&damaged));
        assert!(
            none.is_empty() && (length / 3..=length).contains(&left),
            "{cause}: {none:?} {left}"
        );
        let is_named = |line: &String| line.contains("`odd.snd`") && line.contains(&cause);
        assert!(matches!(&lines[..], [line] if is_named(line)), "{cause}: {lines:?}");
    }
    assert_eq!(load_logged(&flac), (2000, vec![]));
}
