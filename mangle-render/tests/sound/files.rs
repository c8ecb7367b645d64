use crate::listen::*;
use crate::samples::*;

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
fn a_wav_from_a_pipe_or_with_a_wrong_outer_length_loads_whole() {
    let (studio, file) = (Studio::new(), tone_wav(LOW));
    let (clean, length) = (load(&studio, &file).unwrap(), file.len() as u32 - 44);
    for (whole, data) in [
        (u32::MAX, u32::MAX),
        (0x7fff_f024, 0x7fff_f000),
        (0, length),
        (length, length),
        (36, 0),
        (length + 36, length + 44),
    ] {
        assert_eq!(load(&studio, &with_lengths(file.clone(), whole, data)).unwrap(), clean);
    }
}

#[test]
fn an_ogg_has_its_exact_length_and_so_loops_in_tune() {
    let mut studio = Studio::new();
    let sound = load(&studio, OGG).unwrap();
    assert_eq!((sound.rate(), sound.samples().len(), sound.duration()), (24_000, 6000, 0.25));
    let heard = studio.send(PlayMusic::new(FILE).with_fade(0.0)).hear(1.0);
    assert_near(heard.sides(LOW), [0.5, 0.0]);
    assert_near(heard.sides(HIGH), [0.0, 0.5]);
}

#[test]
fn a_bad_file_is_refused_with_its_path_and_the_cause() {
    let (studio, good) = (Studio::new(), tone_wav(LOW));
    for (bytes, cause) in [
        (vec![], "it is empty"),
        (b"words".to_vec(), "not a WAV, Ogg Vorbis, MP3 or FLAC"),
        (b"\x89PNG\r\n\x1a\n".to_vec(), "it is a PNG image, not a sound"),
        (b"MThd\0\0\0\x06".to_vec(), "a MIDI file, which isn't read: export it as Ogg Vorbis"),
        ([&id3(4, 9), &b"\xff\xf1\x50\x80"[..]].concat(), "an AAC or M4A sound"),
        (sample("tone.opus"), "an Opus sound"),
        (id3(3, 900)[..500].to_vec(), "cut short"),
        (flac_of_silence(32, 1), "stereo FLAC of 32 bits"),
        (good[..20].to_vec(), "cut short"),
        (good[..5000].to_vec(), "cut short"),
        (good[..good.len() - 2].to_vec(), "cut short"),
        (OGG[..OGG.len() - 1].to_vec(), "cut short"),
        ([OGG, &sample("slow.ogg")].concat(), "streams of 24000 Hz and 8000 Hz"),
        (wav(1, 1, 8000, 16, &[]), "no samples"),
        (wav(1, 9, 8000, 16, &[0; 18]), "9 channels"),
        (wav(1, 1, 0, 16, &[0; 2]), "rate"),
        (wav(1, 1, u32::MAX, 16, &[0; 2]), "4294967295 Hz"),
        (wav(0x31, 1, 8000, 16, &[0; 2]), "(0x0031, 16 bits) isn't read"),
        (
            with_lengths(good.clone(), 100_036, 100_000),
            "cut short, in the part that starts at byte 44",
        ),
        (flac_of_silence(16, 32_769), "longer than 2147483648 samples"),
    ] {
        let error = load(&studio, &bytes).expect_err(cause);
        assert!(error.contains("`odd.snd`") && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let studio = Studio::new();
    let (wav, flac, mp3) = (wav(1, 2, 8000, 16, &[7; 40]), sample("tone.flac"), sample("vbr.mp3"));
    for (file, step) in [(&wav[..], 1), (OGG, 29), (&flac, 97), (&mp3, 101)] {
        for length in (0..file.len()).step_by(step) {
            let error = load(&studio, &file[..length]).expect_err("it loaded");
            assert!(!error.contains("panicked"), "{error}");
        }
    }
}

#[test]
fn a_wav_with_random_damage_is_refused_or_plays_safely() {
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
