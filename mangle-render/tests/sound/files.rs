use std::sync::Arc;

use crate::listen::*;

/// 6,000 samples at 24 kHz, of `LOW` on the left and `HIGH` on the right, both at 0.5.
const OGG: &[u8] = include_bytes!("tone.ogg");
const FILE: Asset<Sound> = Asset::new("odd.snd");

fn load(studio: &Studio, bytes: &[u8]) -> Result<Arc<Sound>, String> {
    studio.write(FILE.path(), bytes);
    studio.assets.unload(&FILE);
    studio.assets.get(&FILE).ok_or_else(|| studio.assets.error(&FILE).unwrap().to_string())
}

fn with_lengths(mut wav: Vec<u8>, whole: u32, data: u32) -> Vec<u8> {
    wav[4..8].copy_from_slice(&whole.to_le_bytes());
    wav[40..44].copy_from_slice(&data.to_le_bytes());
    wav
}

#[test]
fn a_wav_of_any_depth_keeps_its_samples() {
    let studio = Studio::new();
    let floats = [0.5_f32, -0.25].map(f32::to_le_bytes).concat();
    let doubles = [0.5_f64, -0.25].map(f64::to_le_bytes).concat();
    for (format, bits, data) in [
        (1, 8, &[0xc0, 0x60][..]),
        (1, 16, &[0, 0x40, 0, 0xe0]),
        (1, 24, &[0, 0, 0x40, 0, 0, 0xe0]),
        (1, 32, &[0, 0, 0, 0x40, 0, 0, 0, 0xe0]),
        (3, 32, &floats),
        (3, 64, &doubles),
    ] {
        let [mono, stereo] =
            [1, 2].map(|sides| load(&studio, &wav(format, sides, 8000, bits, data)));
        assert_eq!(*mono.unwrap(), Sound::from_mono(8000, &[0.5, -0.25]).unwrap());
        assert!(stereo.unwrap().samples().eq([[0.5, -0.25]]), "{bits}");
    }
}

#[test]
fn a_wav_that_states_no_length_loads_whole() {
    let (studio, file) = (Studio::new(), tone_wav(LOW));
    let piped = with_lengths(file.clone(), u32::MAX, u32::MAX);
    assert_eq!(load(&studio, &piped).unwrap(), load(&studio, &file).unwrap());
}

#[test]
fn an_ogg_has_its_exact_length_and_so_loops_in_tune() {
    let mut studio = Studio::new();
    let sound = load(&studio, OGG).unwrap();
    assert_eq!((sound.rate(), sound.samples().len(), sound.seconds()), (24_000, 6000, 0.25));
    let heard = studio.send(PlayMusic::new(FILE).with_fade(0.0)).hear(1.0);
    assert_near(heard.sides(LOW), [0.5, 0.0]);
    assert_near(heard.sides(HIGH), [0.0, 0.5]);
}

#[test]
fn a_bad_file_is_refused_with_its_path_and_the_cause() {
    let (studio, good) = (Studio::new(), tone_wav(LOW));
    for (bytes, cause) in [
        (vec![], "it is empty"),
        (b"ID3 and so on".to_vec(), "not a WAV or an Ogg"),
        (good[..20].to_vec(), "cut short"),
        (good[..5000].to_vec(), "cut short"),
        (good[..good.len() - 2].to_vec(), "cut short"),
        (OGG[..OGG.len() - 1].to_vec(), "cut short"),
        ([OGG, OGG].concat(), "several Ogg streams"),
        (wav(1, 1, 8000, 16, &[]), "no samples"),
        (wav(1, 6, 8000, 16, &[0; 12]), "6 channels"),
        (wav(1, 1, 0, 16, &[0; 2]), "rate"),
        (wav(1, 1, u32::MAX, 16, &[0; 2]), "4294967295 Hz"),
        (wav(0x55, 1, 8000, 16, &[0; 2]), "not plain PCM"),
        (with_lengths(good.clone(), 4_000_000_036, 4_000_000_000), "longer than"),
    ] {
        let error = load(&studio, &bytes).expect_err(cause);
        assert!(error.contains("`odd.snd`") && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let studio = Studio::new();
    for (file, step) in [(&wav(1, 2, 8000, 16, &[7; 40])[..], 1), (OGG, 29)] {
        for length in (0..file.len()).step_by(step) {
            let error = load(&studio, &file[..length]).expect_err("it loaded");
            assert!(!error.contains("panicked"), "{error}");
        }
    }
}

#[test]
fn a_file_with_random_damage_is_refused_or_plays_safely() {
    let (mut dice, mut studio) = (fastrand::Rng::with_seed(1), Studio::new());
    let mut played = 0;
    for _ in 0..500 {
        let mut file = wav(3, 2, 8000, 32, &[0x3e; 16]);
        for _ in 0..dice.usize(1..4) {
            let (place, any) = (dice.usize(..file.len()), dice.u8(..));
            file[place] = dice.choice([0, 1, 0x7f, 0xff, any]).unwrap();
        }
        match load(&studio, &file) {
            Ok(_) => {
                played += usize::from(!studio.send(PlaySound::new(FILE)).hear(0.002).is_silent())
            }
            Err(error) => assert!(error.contains("`odd.snd`"), "{error}"),
        }
    }
    assert!(played > 20, "{played}");
}

#[test]
fn samples_from_code_are_checked() {
    let wild = [f32::NAN, f32::INFINITY, -7.0, 0.5];
    let sound = Sound::from_mono(8000, &wild).unwrap();
    assert!(sound.samples().eq([0.0, 1.0, -1.0, 0.5].map(|sample| [sample; 2])));
    assert_eq!(Sound::from_mono(8000, &[]), None);
    assert_eq!(Sound::from_stereo(0, &[[0.0; 2]]), None);
    for seconds in [0.0, -1.0, f32::NAN] {
        let mut studio = Studio::new();
        studio.assets.insert("tiny", Sound::from_fn(seconds, |_| 0.25));
        assert_near([studio.send(PlayMusic::new("tiny").with_fade(0.0)).hear(0.01).last()], [0.25]);
    }
}
