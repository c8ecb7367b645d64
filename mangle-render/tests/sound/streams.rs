//! Long files, which are decoded as they play.

use crate::listen::*;
use crate::samples::*;

/// A rate at which a file is long after under two seconds.
const FAST: u32 = 768_000;
const LENGTH: usize = 1_100_001;

/// A saw wave, as a file and as a sound in memory.
fn long_sound() -> (Vec<u8>, Sound) {
    let bytes: Vec<_> = (0..LENGTH).map(|index| (index / 7) as u8).collect();
    let samples: Vec<_> = bytes.iter().map(|&it| f32::from(it) / 128.0 - 1.0).collect();
    (wav(1, 1, FAST, 8, &bytes), Sound::from_mono(FAST, &samples).unwrap())
}

#[test]
fn a_long_file_takes_about_its_own_size_in_memory() {
    let (studio, mp3) = (Studio::new(), sample("bare.mp3"));
    let mp3_length = load(&studio, &mp3).unwrap().samples().len();
    for (file, length) in [
        (flac_of_silence(16, 2000), 2000 * 65_535),
        (mp3.repeat(400), 400 * mp3_length),
        (long_sound().0, LENGTH),
    ] {
        studio.assets.unload(&FILE);
        let check = || assert_eq!(load(&studio, &file).unwrap().samples().len(), length);
        let peak = allocation_counter::measure(check).bytes_max as usize;
        assert!((file.len()..3 * file.len() + (1 << 20)).contains(&peak), "{peak}");
    }
}

#[test]
fn a_long_file_sounds_exactly_as_its_samples_in_memory_do() {
    let (file, whole) = long_sound();
    let [mut streamed, mut plain] = [(); 2].map(|()| Studio::new());
    assert_eq!(*load(&streamed, &file).unwrap(), whole);
    plain.assets.insert(FILE, whole);
    let [streamed, plain] = [&mut streamed, &mut plain].map(|studio| {
        // Past the loop's end, and past the effect's.
        studio.send(PlayMusic::new(FILE).with_volume(0.5).with_fade(0.2));
        let mut heard =
            vec![studio.send(PlaySound::new(FILE).with_pitch(1.7).with_pan(0.5)).hear(1.6)];
        let save = studio.registry.save().unwrap();
        studio.audio().paused = true;
        assert!(studio.skip(SETTLE).hear(0.1).is_silent());
        studio.audio().paused = false;
        heard.push(studio.hear(0.1));
        heard.push(studio.send(PlayMusic::new("low").with_fade(0.1)).hear(0.2));
        studio.registry.load(&save).unwrap();
        heard.push(studio.hear(0.3));
        assert!(heard.iter().all(|it| !it.is_silent()));
        assert!(studio.send(StopMusic::new().with_fade(0.1)).skip(0.11).hear(0.1).is_silent());
        heard.into_iter().map(|it| it.0).collect::<Vec<_>>()
    });
    assert!(streamed == plain);
}

#[test]
fn a_long_compressed_file_loops_with_the_same_samples() {
    // A Vorbis packet overlaps the one before, so the decoder must forget the file's end.
    let mut short = sample("late.ogg");
    short[40..44].copy_from_slice(&FAST.to_le_bytes());
    mend_ogg(&mut short);
    let [_, _, first, .., last, _] = page_bounds(&short)[..] else { panic!("too few pages") };
    let one_stream = [&short[..first], &short[first..last].repeat(230), &short[last..]].concat();
    for file in [one_stream, short.repeat(175)] {
        let [mut streamed, mut plain] = [(); 2].map(|()| Studio::new());
        let sound = load(&streamed, &file).unwrap();
        let samples: Vec<_> = sound.samples().collect();
        assert!(samples.len() > 1 << 20, "{}", samples.len());
        plain.assets.insert(FILE, Sound::from_stereo(FAST, &samples).unwrap());
        let [streamed, plain] = [&mut streamed, &mut plain]
            .map(|it| it.send(PlayMusic::new(FILE).with_fade(0.0)).hear(sound.duration() + 0.05));
        assert!(streamed.0 == plain.0 && !plain.is_silent());
    }
}

#[test]
fn reloaded_music_changes_to_the_new_file() {
    let mut studio = Studio::new();
    load(&studio, &flac_of_silence(16, 100)).unwrap();
    assert!(studio.send(PlayMusic::new(FILE).with_fade(0.0)).hear(0.1).is_silent());
    studio.write(FILE.path(), &long_sound().0);
    studio.assets.reload(&FILE);
    assert!(!studio.hear(0.1).is_silent());
}
