//! New and reparented rows are in their places before the next stage.

use mangle_core::Scene;
use mangle_core::prelude::*;
use mangle_transform::{Hierarchy, Transform2d, Transform2dPlugin, Transform3d, Transform3dPlugin};
use serde::Deserialize;

#[derive(Mangle, Clone, Deserialize)]
struct Ship {
    transform: Option<Transform2d>,
    #[serde(default)]
    parts: Vec<Ship>,
}

#[derive(Mangle, Clone)]
struct Probe(Transform3d);

type Script = fn(&mut World<Game>) -> SystemResult;

#[derive(Mangle, Clone, Default)]
#[mangle(leaf)]
struct Notes {
    script: Option<Script>,
    seen: Vec<f32>,
}

#[system(stage = First)]
fn play(mut world: World<Game>) -> SystemResult {
    world.extra_mut().script.take().map_or(Ok(()), |script| script(&mut world))
}

/// No look comes between `First` and this.
#[system(stage = PreUpdate)]
fn watch(mut world: World<Game>) {
    let in_plane = world.iter::<&Transform2d>().map(|it| it.world_position().x);
    let seen = in_plane.chain(world.iter::<&Transform3d>().map(|it| it.world_position().x));
    world.extra_mut().seen = seen.collect();
}

#[derive(Schema)]
#[mangle(types(Ship, Probe), extra(Notes), systems(play, watch))]
#[mangle(plugins(Transform2dPlugin, Transform3dPlugin))]
struct Game;

fn ship<const N: usize>(x: impl Into<Option<f32>>, parts: [Ship; N]) -> Ship {
    Ship { transform: x.into().map(|x| Transform2d::at(vec2(x, 0.0))), parts: parts.into() }
}

fn nth(world: &World<Game>, index: usize) -> Handle<Ship> {
    world.handles::<Ship>().nth(index).unwrap()
}

/// The world x of all rows and then all parts, in the stage after the script's.
#[track_caller]
fn seen_after(registry: &mut Registry<Game>, script: Script) -> Vec<f32> {
    registry.extra_mut().script = Some(script);
    registry.process(0.0).unwrap();
    registry.extra().seen.clone()
}

fn with_ships<const N: usize>(ships: [Ship; N]) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.extend(ships);
    registry.process(0.0).unwrap();
    registry
}

#[test]
fn a_new_child_and_its_parts_go_by_where_their_ancestors_are_now() {
    let mut registry = with_ships([ship(100.0, []), ship(10.0, [])]);
    seen_after(&mut registry, |world| Ok(world.set_parent(nth(world, 1), nth(world, 0))?));
    let seen = seen_after(&mut registry, |world| {
        *world.get_mut(nth(world, 0)).unwrap().transform = ship(200.0, []).transform;
        let child = world.append_deferred(ship(1.0, [ship(2.0, [ship(3.0, [])])]));
        let bare = world.append_deferred(ship(None, [ship(5.0, [ship(1.0, [])])]));
        world.set_parent(bare, child)?;
        Ok(world.set_parent(child, nth(world, 1))?)
    });
    assert_eq!(seen[2..], [211.0, 213.0, 216.0, 216.0, 217.0]);
}

#[test]
fn new_rows_parts_freed_rows_and_rows_in_space_are_placed() {
    let mut registry = with_ships([ship(100.0, []), ship(10.0, [ship(1.0, [])])]);
    let joined =
        seen_after(&mut registry, |world| Ok(world.set_parent(nth(world, 1), nth(world, 0))?));
    assert_eq!(joined, [100.0, 110.0, 111.0]);
    let seen = seen_after(&mut registry, |world| {
        world.remove_parent(nth(world, 1));
        world.append_deferred(ship(50.0, [ship(1.0, [])]));
        let [a, b] = [7.0, 1.0].map(|x| world.append_deferred(Probe(Transform3d::at(Vec3::X * x))));
        Ok(world.set_parent(b, a)?)
    });
    assert_eq!(seen, [100.0, 10.0, 50.0, 11.0, 51.0, 7.0, 8.0]);
}

#[test]
fn a_scenes_rows_are_placed_before_the_next_stage_or_snapshot() {
    let text = "(version: 1, objects: [Ship(transform: Some((position: (1, 0))))])";
    let (mut registry, scene) =
        (with_ships([ship(100.0, [])]), Scene::parse("a.ron", text).unwrap());
    let top = registry.handles::<Ship>().next().unwrap();
    registry.load_scene_under(top, &scene).unwrap();
    assert_eq!(seen_after(&mut registry, |_| Ok(())), [100.0, 101.0]);

    registry.load_scene_under(top, &scene).unwrap();
    let snapshot = registry.snapshot().unwrap();
    let mut other = Registry::<Game>::default();
    other.restore(&snapshot).unwrap();
    assert!(other.iter::<&Transform2d>().map(|it| it.world_position().x).eq([100.0, 101.0, 101.0]));
}

#[test]
fn rows_that_wait_for_the_flush_keep_their_places() {
    let mut registry = with_ships([ship(100.0, []), ship(10.0, [])]);
    let seen = seen_after(&mut registry, |world| {
        let [a, b, c] = [3.0, 40.0, 2.0].map(|x| world.append_deferred(ship(x, [])));
        world.set_parent_in_place(a, nth(world, 0))?;
        world.set_parent_in_place(b, a)?;
        world.set_parent_in_place(nth(world, 1), b)?;
        assert_eq!(world.placement_of::<Transform2d>(nth(world, 1)), None);
        world.set_parent(c, b)?;
        world.remove_parent_in_place(c);
        Ok(())
    });
    assert_eq!(seen, [100.0, 10.0, 3.0, 40.0, 42.0]);
    let locals = registry.iter::<&Transform2d>().map(|it| it.position.x);
    assert!(locals.eq([100.0, -30.0, -97.0, 37.0, 42.0]));
}

#[test]
fn a_row_with_no_transform_keeps_its_parts_and_children_in_place() {
    let mut registry =
        with_ships([ship(100.0, []), ship(None, [ship(5.0, [ship(1.0, [])])]), ship(20.0, [])]);
    let seen = seen_after(&mut registry, |world| {
        world.set_parent(nth(world, 2), nth(world, 1))?;
        world.set_parent_in_place(nth(world, 1), nth(world, 0))?;
        // From here on they move with the parent.
        *world.get_mut(nth(world, 0)).unwrap().transform = ship(1100.0, []).transform;
        assert_eq!(world.placement_of::<Transform2d>(nth(world, 2)).unwrap().position.x, 1020.0);
        Ok(())
    });
    assert_eq!(seen, [1100.0, 1020.0, 1005.0, 1006.0]);
}

/// Deep enough for the cache, with writes of each kind between the calls.
#[test]
fn a_place_in_a_deep_forest_is_never_stale() {
    fn model(registry: &Registry<Game>, row: Handle<Ship>) -> f32 {
        let line = registry.ancestors(row).chain([row.into()]);
        line.filter_map(|row| Some(registry.peek::<&Transform2d>(row)?.position.x)).sum()
    }
    for seed in 0..20 {
        let (mut registry, mut random) =
            (Registry::<Game>::default(), fastrand::Rng::with_seed(seed));
        let rows: Vec<_> = (0..60).map(|_| registry.add(ship(1.0, []))).collect();
        rows.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
        for _ in 0..200 {
            let index = random.usize(1..rows.len());
            let (row, near) = (rows[index], rows[index.saturating_sub(random.usize(1..4))]);
            let before = model(&registry, row);
            match random.u8(..8) {
                0 => registry.find::<&mut Transform2d>(row).unwrap().position.x += 1.0,
                1 => registry.each::<&mut Transform2d>(|it| it.position.x -= 1.0),
                2 => registry.set_parent(row, near).unwrap(),
                3 => registry.process(0.0).unwrap(),
                _ => {
                    registry.set_parent_in_place(row, near).unwrap();
                    assert_eq!(model(&registry, row), before, "seed {seed}");
                }
            }
            let asked = rows[random.usize(..rows.len())];
            let found = registry.placement_of::<Transform2d>(asked).unwrap();
            assert_eq!(found.position.x, model(&registry, asked), "seed {seed}");
        }
    }
}
