//! The store inside a game.

use mangle_assets::*;
use mangle_core::BoxError;
use mangle_core::prelude::*;

#[derive(Mangle)]
struct Size(usize);

impl AssetKind for Size {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(Self(bytes.len()))
    }
}

#[derive(Mangle)]
struct Sign {
    text: Asset<Size>,
    width: usize,
}

#[system]
fn ask(text: &Asset<Size>, #[extra] assets: &Assets) {
    assets.load(text);
}

#[system]
fn hear(
    #[event] event: &AssetEvent,
    text: &Asset<Size>,
    width: &mut usize,
    #[extra] assets: &Assets,
) {
    if event.is(text) {
        *width = assets.peek(text).unwrap().0;
    }
}

#[derive(Schema)]
#[mangle(types(Sign), systems(ask, hear), plugins(AssetPlugin))]
struct Game;

#[test]
fn a_game_hears_of_a_load() {
    let mut registry = Registry::<Game>::default();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(Source::embedded(&[("a.txt", b"four")]));
    let sign = registry.add(Sign { text: "./A.txt".into(), width: 0 });
    registry.process(0.0).unwrap();
    while assets.is_loading() {
        registry.process(0.0).unwrap();
    }
    assert_eq!(registry.peek::<&usize>(sign), Some(&4));
}
