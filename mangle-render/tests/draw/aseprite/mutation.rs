//! A damaged file either loads and plays, or is refused, in memory that fits its image.

use super::*;

fn sound_file() -> Vec<u8> {
    let first = vec![
        palette(&[RED, GREEN]),
        (0x0011, vec![1, 0, 0, 1, 63, 0, 0]),
        tileset([RED, GREEN, BLUE, WHITE]),
        layer(),
        layer_with(VISIBLE, 1, 0, 13, 200),
        layer_with(VISIBLE, 2, 1, 9, 100),
        tags(&[("a", [0, 1], 2, 3)]),
        Cel::of(0).row(&[RED, BLUE]),
        Cel::of(2).tiles(&[1, 1 | 1 << 29]),
    ];
    file([4, 2], 32, 3, &[(10, first), (10, vec![Cel::of(0).link(0), Cel::of(2).link(0)])])
}

/// Returns how many of the damaged files were refused.
fn survive(folder: &Folder, rounds: usize, mut damaged: impl FnMut() -> Vec<u8>) -> usize {
    let is_refused = |_: &usize| {
        let bytes = damaged();
        folder.save(&bytes);
        let (mut registry, _) = folder.game(Animation::named("a").with_mode(LoopMode::Once));
        let (assets, asset) = (assets(&registry), Asset::<Image>::new(folder.1));
        let memory = allocation_counter::measure(|| assets.load(&asset));
        let pixels = assets.peek(&asset).map_or(1 << 19, |image| image.pixels().len() as u64);
        assert!(memory.bytes_max < (1 << 20) + 16 * pixels, "{memory:?} for {bytes:?}");
        // No image is drawn, since the atlas isn't what is tested.
        registry.run(Stage::PostUpdate, 0.03).unwrap();
        let mut errors = assets.known().into_iter().filter_map(|it| it.error);
        assert!(!errors.any(|error| error.to_string().contains("panicked")), "{bytes:?}");
        assets.error(&asset).is_some()
    };
    (0..rounds).filter(is_refused).count()
}

#[test]
fn no_damage_to_a_file_causes_a_panic_or_takes_much_memory() {
    let (sound, mut random) = (sound_file(), fastrand::Rng::with_seed(7));
    let folder = Folder::new("a.aseprite", &sound);
    assert_eq!(folder.image().unwrap().size(), uvec2(4, 4));
    let refused = survive(&folder, 1500, || {
        let mut bytes = sound.clone();
        for _ in 0..random.u8(1..4) {
            let (place, any) = (random.usize(..bytes.len()), random.u8(..));
            bytes[place] = random.choice([0, 1, 2, 3, 127, 128, 255, any]).unwrap();
        }
        bytes
    });
    assert!((100..1200).contains(&refused), "{refused} were refused");
}

#[test]
fn no_damage_to_a_sheet_causes_a_panic_or_takes_much_memory() {
    let sound = sheets::json(true, "hero.png").replace("hop", "a");
    let mut random = fastrand::Rng::with_seed(8);
    let digits = Vec::from_iter(sound.match_indices(char::is_numeric).map(|(place, _)| place));
    let refused = survive(&sheets::folder(&sound), 500, || {
        let mut text = sound.clone();
        let mut places = random.choose_multiple(digits.iter().copied(), 2);
        places.sort_unstable();
        for &place in places.iter().rev() {
            let numbers =
                ["0", "-1", "3", "0.5", "900", "32767", "-32768", "65535", "1e39", "null"];
            text.replace_range(place..=place, random.choice(numbers).unwrap());
        }
        text.into_bytes()
    });
    assert!((50..450).contains(&refused), "{refused} were refused");
}
