//! Any run of calls gives what a plain table of names would.

use mangle_assets::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const NAMES: [Asset<Sum>; 3] = [Asset::new("a"), Asset::new("b"), Asset::new("c")];
const SOURCES: [&[(&str, &[u8])]; 3] =
    [&[("a", b"1"), ("b", b"2")], &[("a", b"x"), ("c", b"3")], &[("b", b"4"), ("c", b"x")]];

#[derive(Clone, Copy, Default)]
struct Known {
    value: Option<i64>,
    failed: bool,
    inserted: bool,
    pending: bool,
}

impl Known {
    fn finish(&mut self, name: &str, source: usize) {
        if std::mem::take(&mut self.pending) {
            let file = SOURCES[source].iter().find(|(path, _)| *path == name);
            let read = file.and_then(|(_, bytes)| str::from_utf8(bytes).unwrap().parse().ok());
            (self.value, self.failed) = (read.or(self.value), read.is_none());
        }
    }
}

fn answers(assets: &Assets) -> [(Option<i64>, Option<AssetError>); 3] {
    NAMES.map(|name| (assets.peek(&name).map(|sum| sum.0), assets.error(&name)))
}

fn check(blocking: bool, steps: Vec<(u8, usize)>) {
    let (assets, mut source, mut model) = (Assets::default(), 0, [None::<Known>; 3]);
    assets.set_blocking(blocking);
    assets.set_source(Source::embedded(SOURCES[source]));
    let restart = |known: &mut Known| known.pending = !known.inserted;
    for (number, (step, which)) in (100..).zip(steps) {
        let (name, before, revision) = (&NAMES[which], answers(&assets), assets.revision());
        match step {
            0 | 1 => {
                assets.load(name);
                model[which].get_or_insert(Known { pending: true, ..Known::default() });
            }
            2 => {
                assets.unload(name);
                model[which] = None;
            }
            3 => {
                assets.insert(name, Sum(number));
                model[which] =
                    Some(Known { value: Some(number), inserted: true, ..Known::default() });
            }
            4 => {
                assets.reload(name);
                model[which].iter_mut().for_each(restart);
            }
            5 => {
                source = which;
                assets.set_source(Source::embedded(SOURCES[source]));
                model.iter_mut().flatten().for_each(restart);
            }
            _ => drop(settle(&assets)),
        }
        for (name, known) in NAMES.iter().zip(&mut model) {
            if let Some(known) = known.as_mut().filter(|_| blocking || step > 5) {
                known.finish(name.path(), source);
            }
            let state = match known {
                None => AssetState::Unloaded,
                Some(Known { value: Some(_), .. }) => AssetState::Loaded,
                Some(Known { failed: true, .. }) => AssetState::Failed(assets.error(name).unwrap()),
                Some(_) => AssetState::Loading,
            };
            assert_eq!(assets.state(name), state);
        }
        let expected = model.map(Option::unwrap_or_default).map(|it| (it.value, it.failed));
        assert_eq!(answers(&assets).map(|(value, error)| (value, error.is_some())), expected);
        assert_eq!(assets.pending(), model.iter().flatten().filter(|known| known.pending).count());
        assert!(answers(&assets) == before || assets.revision() > revision);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_store_agrees_with_the_model(
        blocking: bool,
        steps in prop::collection::vec((0..7_u8, 0..3_usize), 0..40),
    ) {
        check(blocking, steps);
    }
}
