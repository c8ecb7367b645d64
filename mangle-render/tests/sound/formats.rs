//! Files as other programs write them, whole and damaged.

use crate::listen::*;
use crate::mutation::assert_survives_damage;
use crate::samples::*;

/// Each sample that states its length, with its rate and the error that its encoding may add.
const EXACT: [(&str, u32, f32); 11] = [
    ("vbr.mp3", 44_100, 0.02),
    ("checked.mp3", 24_000, 0.03),
    ("ffmpeg.mp3", 24_000, 0.03),
    ("tone.flac", 8000, 0.0001),
    ("flac.ogg", 8000, 0.0001),
    ("slow.ogg", 8000, 0.02),
    ("late.ogg", 24_000, 0.02),
    ("ms.wav", 8000, 0.02),
    ("ima.wav", 8000, 0.03),
    ("mu-law.wav", 8000, 0.01),
    ("extensible.wav", 8000, 0.0001),
];

#[test]
fn every_format_has_its_exact_start_and_length_and_so_loops_without_a_gap() {
    let studio = Studio::new();
    for (name, rate, most) in EXACT {
        let sound = load(&studio, &sample(name)).unwrap();
        assert_eq!((sound.rate(), sound.duration()), (rate, 0.25), "{name}");
        // A shift of one sample would add more than the error allowed.
        for (side, pitch) in [LOW, HIGH].into_iter().enumerate() {
            let errors =
                sound.samples().zip(tone(pitch, rate, 0.25)).map(|(a, b)| (a[side] - b).abs());
            let error = errors.sum::<f32>() / (0.25 * rate as f32);
            assert!(error < most, "{name} is off by {error}");
        }
    }
}

#[test]
fn tags_and_cover_art_are_skipped() {
    let studio = Studio::new();
    let old_tag = [&b"TAG"[..], &[0xff; 125]].concat();
    let mut with_footer = [&id3(4, 300)[..], b"3DI\x04\0\x10\0\0\x02\x2c"].concat();
    with_footer[5] = 0x10;
    for name in ["vbr.mp3", "bare.mp3", "tone.flac", "slow.ogg"] {
        let file = sample(name);
        let plain = load(&studio, &file).unwrap();
        for tags in [id3(2, 20), [id3(3, 200_000), id3(4, 999)].concat(), with_footer.clone()] {
            assert_eq!(
                load(&studio, &[&tags[..], &file, &old_tag].concat()).unwrap(),
                plain,
                "{name}"
            );
        }
    }
}

#[test]
fn an_mp3_with_no_summary_plays_whole_even_after_junk_or_inside_a_wav() {
    let (mut studio, file) = (Studio::new(), sample("bare.mp3"));
    let plain = load(&studio, &file).unwrap();
    assert_eq!(load(&studio, &[&[0; 700][..], &file].concat()).unwrap(), plain);
    assert_eq!(load(&studio, &wav(0x55, 2, 8000, 0, &file)).unwrap(), plain);
    let heard = studio.send(PlaySound::new(FILE)).skip(0.2).hear(0.1);
    assert!(heard.sides(LOW)[0] > 0.4 && heard.sides(HIGH)[1] > 0.4);
}

#[test]
fn a_chained_ogg_plays_its_streams_in_turn() {
    let studio = Studio::new();
    let files = [sample("slow.ogg"), sample("flac.ogg"), sample("slow.ogg")];
    let links = files.each_ref().map(|file| load(&studio, file).unwrap());
    let chain = load(&studio, &files.concat()).unwrap();
    assert!(chain.samples().eq(links.iter().flat_map(|link| link.samples())));
}

#[test]
fn an_ogg_drops_the_samples_before_position_zero() {
    let (studio, mut file) = (Studio::new(), sample("late.ogg"));
    let whole = load(&studio, &file).unwrap();
    for bounds in page_bounds(&file).windows(2).skip(2) {
        let position = file[bounds[0] + 6..].first_chunk_mut().unwrap();
        *position = (i64::from_le_bytes(*position) - 5000 * 24_000 - 100).to_le_bytes();
    }
    mend_ogg(&mut file);
    assert!(load(&studio, &file).unwrap().samples().eq(whole.samples().skip(100)));
}

#[test]
fn surround_is_mixed_down_without_its_bass_channel() {
    let studio = Studio::new();
    let sides = [[0.414, 0.0], [0.0, 0.414], [0.293; 2], [0.0; 2], [0.293, 0.0], [0.0, 0.293]];
    for (channel, expected) in sides.into_iter().enumerate() {
        let mut samples = [0.0_f32; 6];
        samples[channel] = 1.0;
        let file = wav(3, 6, 8000, 32, samples.map(f32::to_le_bytes).as_flattened());
        assert_near(load(&studio, &file).unwrap().samples().next().unwrap(), expected);
    }
}

#[test]
fn a_wav_loads_despite_odd_chunks() {
    let (studio, file) = (Studio::new(), tone_wav(LOW));
    let plain = load(&studio, &file).unwrap();
    for chunk in [&b"note\x01\0\0\0a\0"[..], b"note\x01\0\0\0a", b"LIST\x08\0\0\0INFOjunk"] {
        assert_eq!(
            load(&studio, &[&file[..36], chunk, &file[36..], chunk].concat()).unwrap(),
            plain
        );
    }
}

#[test]
fn no_damage_causes_a_panic_or_takes_much_memory() {
    let most = 16 << 20;
    for (name, ..) in EXACT {
        assert_survives_damage::<Sound>((name, &sample(name)), 120, most, |_| {});
    }
    assert_survives_damage::<Sound>(("a mended Ogg", &sample("slow.ogg")), 600, most, mend_ogg);
}

#[test]
fn a_vorbis_codebook_with_too_many_dimensions_is_refused() {
    let (studio, file) = (Studio::new(), sample("slow.ogg"));
    let mut refused = 0;
    for codebook in (0..file.len()).filter(|&it| file[it..].starts_with(b"BCV")) {
        let mut file = file.clone();
        file[codebook + 3] = 32;
        mend_ogg(&mut file);
        if let Err(error) = load(&studio, &file) {
            assert!(error.contains("damaged, in its headers"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 0);
}
