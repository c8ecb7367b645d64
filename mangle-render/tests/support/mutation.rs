//! Damages files at random, to show that a loader neither panics nor wastes memory.

use mangle_render::assets::{Asset, AssetKind, Assets, Source};

use super::logs::logged;

fn damage(file: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // Headers are short, and hold most of what can go wrong.
    let reach = random.choice([32, 128, usize::MAX]).unwrap();
    let place = random.usize(..file.len().min(reach));
    match random.u8(..16) {
        0 => file.truncate(place + 1),
        1 => file.insert(place, random.u8(..)),
        2 => file[place..].iter_mut().take(4).for_each(|it| *it = u8::MAX),
        3..8 => file[place] ^= 1 << random.u8(..8),
        8..12 => file[place] = random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap(),
        _ => file[place] = random.u8(..),
    }
}

/// Loads `rounds` damaged copies of `sound`, after `repair` has mended each copy's checksums. No
/// load may hold more than `most_bytes`, and some must succeed and some fail.
pub(crate) fn assert_survives_damage<T: AssetKind>(
    (name, sound): (&str, &[u8]),
    rounds: u32,
    most_bytes: u64,
    repair: impl Fn(&mut [u8]),
) {
    let (folder, assets) = (tempfile::tempdir().unwrap(), Assets::default());
    assets.set_source(Source::folder(folder.path()));
    assets.set_hot_reload(false);
    assets.set_blocking(true);
    let (asset, mut random) = (Asset::<T>::new("damaged"), fastrand::Rng::with_seed(7));
    let mut refused = 0;
    for round in 0..rounds {
        let mut file = sound.to_vec();
        (0..random.u8(1..4)).for_each(|_| damage(&mut file, &mut random));
        repair(&mut file);
        std::fs::write(folder.path().join(asset.path()), file).unwrap();
        assets.unload(&asset);
        let held = allocation_counter::measure(|| _ = logged(|| assets.get(&asset))).bytes_max;
        assert!((1..=most_bytes).contains(&held), "{name}, round {round}: {held} bytes");
        if let Some(error) = assets.error(&asset) {
            assert!(!error.to_string().contains("panicked"), "{name}, round {round}: {error}");
            refused += 1;
        }
    }
    assert!((1..rounds).contains(&refused), "{name}: {refused} were refused");
}
