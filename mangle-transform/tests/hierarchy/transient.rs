//! Saved rows under transient parents.

use mangle_core::Save;
use mangle_core::prelude::*;
use mangle_transform::{Transform2d, Transform2dPlugin, Transform3d, Transform3dPlugin};
use serde::{Deserialize, Serialize};

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Rider {
    transform: Option<Transform2d>,
    parts: Vec<Rider>,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Pilot(Transform3d);

#[derive(Mangle)]
#[mangle(transient)]
struct Lift(Transform2d, Transform3d);

#[derive(Schema)]
#[mangle(types(Rider, Pilot, Lift), plugins(Transform2dPlugin, Transform3dPlugin))]
struct Game;

#[derive(Schema)]
#[mangle(types(Lift, Pilot, Rider), plugins(Transform3dPlugin, Transform2dPlugin))]
struct Reordered;

fn rider<const N: usize>(x: impl Into<Option<f32>>, parts: [Rider; N]) -> Rider {
    Rider { transform: x.into().map(|x| Transform2d::at(vec2(x, 0.0))), parts: parts.into() }
}

/// It doubles the size of what it carries.
fn lift(x: f32) -> Lift {
    let in_plane = Transform2d::at(vec2(x, 0.0)).with_scale(Vec2::splat(2.0));
    Lift(in_plane, Transform3d::at(Vec3::X * x).with_scale(Vec3::splat(2.0)))
}

/// The world x of the saved rows and their parts.
fn places<R: Schema>(registry: &Registry<R>) -> Vec<f32> {
    let is_saved = |row: AnyHandle| !registry.is_transient(row);
    let in_plane = registry.iter::<(&Transform2d, AnyHandle)>().filter(|it| is_saved(it.1));
    let in_space = registry.iter::<(&Transform3d, AnyHandle)>().filter(|it| is_saved(it.1));
    let in_plane = in_plane.map(|it| it.0.world_position().x);
    in_plane.chain(in_space.map(|it| it.0.world_position().x)).collect()
}

/// A lift on a saved base, with riders of each kind. It has moved since the plugins last looked.
fn game() -> (Registry<Game>, Handle<Lift>) {
    let mut registry = Registry::<Game>::default();
    let (base, lower, upper) =
        (registry.add(rider(1000.0, [])), registry.add(lift(0.0)), registry.add(lift(8.0)));
    let hero = registry.add(rider(1.0, [rider(2.0, [])]));
    let group = registry.add(rider(None, [rider(4.0, [rider(1.0, [])])]));
    let (member, pet) = (registry.add(rider(6.0, [])), registry.add(rider(1.0, [])));
    let pilot = registry.add(Pilot(Transform3d::at(Vec3::X)));
    let links: [(AnyHandle, AnyHandle); 7] = [
        (lower.into(), base.into()),
        (hero.into(), lower.into()),
        (group.into(), lower.into()),
        (member.into(), group.into()),
        (upper.into(), hero.into()),
        (pet.into(), upper.into()),
        (pilot.into(), lower.into()),
    ];
    links.into_iter().for_each(|(child, parent)| registry.set_parent(child, parent).unwrap());
    registry.process(0.0).unwrap();
    registry.with_mut(lower, |it| *it = lift(100.0));
    (registry, lower)
}

const SAVED: [f32; 8] = [1000.0, 1102.0, 1112.0, 1122.0, 1106.0, 1108.0, 1110.0, 102.0];

#[track_caller]
fn assert_as_saved<R: Schema>(registry: &mut Registry<R>) {
    assert_eq!(places(registry), SAVED);
    registry.process(0.1).unwrap();
    assert_eq!(places(registry), SAVED);
}

#[test]
fn a_row_whose_transient_parent_is_gone_is_where_it_was_saved() {
    let (mut registry, lower) = game();
    let (save, snapshot) = (registry.save().unwrap(), registry.snapshot().unwrap());
    registry.remove(lower);
    registry.load(&save).unwrap();
    assert_as_saved(&mut registry);
    registry.restore(&snapshot).unwrap();
    assert_as_saved(&mut registry);

    let folder = tempfile::tempdir().unwrap();
    save.write(folder.path().join("a.ron")).unwrap();
    let mut other = Registry::<Reordered>::default();
    other.load(&Save::read(folder.path().join("a.ron")).unwrap()).unwrap();
    assert_as_saved(&mut other);
}

#[test]
fn a_row_whose_transient_parent_is_there_keeps_its_own_fields() {
    let (mut registry, lower) = game();
    let save = registry.save().unwrap();
    registry.with_mut(lower, |it| *it = lift(300.0));
    registry.load(&save).unwrap();
    registry.process(0.0).unwrap();
    assert_eq!(places(&registry)[1..], SAVED.map(|x| x + 200.0)[1..]);
}

#[test]
fn saving_changes_nothing_that_a_system_can_see() {
    let (mut registry, _) = game();
    let before = places(&registry);
    registry.save().unwrap();
    assert_eq!(places(&registry), before);
}

#[test]
fn a_row_under_a_parent_that_is_made_again_keeps_its_place_in_the_world() {
    let (mut registry, lower) = game();
    let save = registry.save().unwrap();
    let hero = registry.children(lower).next().unwrap();
    registry.remove(lower);
    registry.load(&save).unwrap();

    let again = registry.add(lift(-64.0));
    registry.set_parent(hero, again).unwrap();
    registry.emit_to(hero, mangle_core::Reparented::default()).unwrap();
    registry.run(Stage::First, 0.0).unwrap();
    assert_as_saved(&mut registry);
    assert_eq!(registry.peek::<&Transform2d>(hero).unwrap().position.x, 583.0);
}

#[test]
fn a_parent_that_is_made_again_during_the_load_leaves_the_fields_exactly_as_they_were() {
    fn askew() -> Lift {
        Lift(
            Transform2d::at(vec2(0.3, 7.1)).with_rotation(0.7).with_scale(vec2(1.3, 0.4)),
            Transform3d::IDENTITY,
        )
    }
    #[system]
    fn remake(#[event] _: &mangle_core::Restored, mut world: World<Remaking>) {
        let hero = world.handles::<Rider>().next().unwrap();
        let own = world.peek::<&Transform2d>(hero).unwrap();
        assert!(own.position.y > 7.0, "it is relative to the world by now");
        let again = world.append_deferred(askew());
        world.after_frame(move |registry| {
            registry.set_parent(hero, again)?;
            Ok(registry.emit_to(hero, mangle_core::Reparented::default())?)
        });
    }
    #[derive(Schema)]
    #[mangle(types(Rider, Lift), plugins(Transform2dPlugin), systems(remake))]
    struct Remaking;

    let (mut registry, mut other) =
        (Registry::<Remaking>::default(), Registry::<Remaking>::default());
    let own = Transform2d::at(vec2(0.1, 0.2)).with_rotation(0.3);
    let (hero, lift) =
        (registry.add(Rider { transform: Some(own), parts: Vec::new() }), registry.add(askew()));
    registry.set_parent(hero, lift).unwrap();
    other.load(&registry.save().unwrap()).unwrap();
    let [saved, loaded] = [&registry, &other].map(|it| *it.peek::<&Transform2d>(hero).unwrap());
    assert_eq!((loaded, loaded.world()), (own, saved.world()));
}
