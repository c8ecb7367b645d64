//! The store inside a game.

use allocation_counter::measure;
use mangle_assets::*;
use mangle_core::prelude::*;

use crate::support::*;

#[derive(Mangle)]
struct Sign {
    number: Asset<Sum>,
    shown: i64,
}

#[system]
fn show(number: &Asset<Sum>, shown: &mut i64, #[extra] assets: &Assets) {
    *shown = assets.get(number).map_or(0, |sum| sum.0);
}

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Heard(Vec<AssetEvent>);

#[system]
fn hear(#[event] event: &AssetEvent, #[extra] heard: &mut Heard) {
    heard.0.push(event.clone());
}

#[derive(Schema)]
#[mangle(types(Sign), systems(show, hear), extra(Heard), plugins(AssetPlugin))]
struct Game;

/// A game whose sign has just come to show its file, and in which another file is missing.
fn started(project: &Project) -> (Registry<Game>, Assets) {
    let mut registry = Registry::<Game>::default();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(project.source());
    assets.load::<Sum>(&"gone".into());
    registry.add(Sign { number: A, shown: 0 });
    wait_until(|| {
        registry.process(0.0).unwrap();
        registry.iter::<&i64>().eq(&[4])
    });
    (registry, assets)
}

#[test]
fn a_game_hears_of_each_load_by_the_frame_that_sees_it() {
    let (registry, _) = started(&Project::with(&[("a.sum", "4")]));
    let [failed, loaded] = &registry.extra().0[..] else { panic!("{:?}", registry.extra().0) };
    assert_eq!(failed.error().unwrap().path(), "gone");
    assert!(loaded.is(&A) && *loaded.change() == AssetChange::Loaded);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let project = Project::with(&[("a.sum", "4")]);
    let (mut registry, assets) = started(&project);
    let (gone, revision) = (Asset::<Sum>::new("gone"), assets.revision());
    for blocking in [false, true] {
        assets.set_blocking(blocking);
        let cost = measure(|| {
            registry.process(0.0).unwrap();
            assert!(assets.peek(&A).is_some() && assets.get(&gone).is_none());
            assert!(matches!(assets.state(&gone), AssetState::Failed(_)));
        });
        assert_eq!((cost.count_total, assets.revision()), (0, revision));
    }
}
