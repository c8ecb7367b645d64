//! Scenes, saves and snapshots.

use mangle_core::{Save, Scene, Value};

use super::all::*;

/// A heap that is still falling, a sleeper, a chain, a paddle, a sensor and a child.
fn busy_game() -> Registry<Game> {
    let (mut game, floor) = game_with_floor();
    game.add(block(-9.0, 0.5));
    game.add(thing(0.0, 1.0, None, Collider::ball(1.0)));
    game.add(thing(-2.5, 1.0, Body::kinematic().with_angular_velocity(spin(2.0)), slab(1.6, 0.2)));
    let mut last = floor;
    for link in 0..4 {
        let joint = hinge(-1.0, 1.0).with_anchor(xy(-0.6, 0.0));
        let joint = joint.to_row(last, if link == 0 { xy(2.4, 5.5) } else { xy(0.6, 0.0) });
        last = game.add(Thing { joints: vec![joint], ..block(3.0 + 1.2 * link as f32, 5.0) });
    }
    let mut shapes = tables().into_iter().take(1).chain([Collider::capsule(0.3, 1.2)]);
    for number in 0..8 {
        let mut thing = block(number as f32 * 0.3 - 1.0, 0.6 + number as f32 * 1.3);
        thing.limbs.extend(shapes.next().map(|shape| limb(0.0, 9.0, shape.with_density(0.1))));
        last = game.add(thing);
    }
    game.set_parent(last, floor).unwrap();
    game
}

/// Plays on, with uneven frames, appends and drops, and tells all that could be seen.
fn play(game: &mut Registry<Game>, frames: u32) -> Vec<String> {
    game.extra_mut().heard.clear();
    let frame = |frame| {
        let things: Vec<_> = game.handles::<Thing>().collect();
        match frame % 40 {
            10 => body_mut(game, things[1]).apply_impulse_at(xy(4.0, 1.0), xy(-9.0, 1.0)),
            20 => drop(game.remove(things[5])),
            30 => {
                let rope = |other| Joint::rope(9.0).to_row(other, Vector::ZERO);
                let joints = [1, 4, 8, 9].map(|other| rope(things[other])).to_vec();
                game.add(Thing { joints, ..ball(0.0, 6.0) });
            }
            _ => {}
        }
        game.process(STEP * [0.7, 1.4, 0.9][frame as usize % 3]).unwrap();
        let rows: Vec<_> = game.iter::<(&Transform, Option<&Body>, &Vec<Joint>)>().collect();
        let rows = format!("{rows:?} {:?}", game.extra().drawn);
        format!("{rows} {:?}", std::mem::take(&mut game.extra_mut().heard))
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_save_and_a_snapshot_go_on_bit_for_bit() {
    let mut game = busy_game();
    play(&mut game, 50);
    assert!(game.iter::<&Body>().count() > 10);
    game.each::<&mut Body>(|body| body.apply_force_at(xy(0.1, 0.0), xy(0.0, 1.0)));
    let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
    let straight = play(&mut game, 100);
    assert!(straight[..3].concat().contains("Stay") && straight.concat().contains("Exit"));

    let folder = tempfile::tempdir().unwrap();
    save.write(folder.path().join("save.ron")).unwrap();
    let mut loaded = Registry::<Game>::default();
    loaded.load(&Save::read(folder.path().join("save.ron")).unwrap()).unwrap();
    game.restore(&snapshot).unwrap();
    for (name, game) in [("save", &mut loaded), ("snapshot", &mut game)] {
        let differs = play(game, 100).iter().zip(&straight).position(|(a, b)| a != b);
        assert_eq!(differs, None, "{name}");
    }
}

/// A block at rest on the floor, a swinging weight, and a ball in flight, after half a second.
fn small_game() -> Registry<Game> {
    let (mut game, floor) = game_with_floor();
    game.add(block(0.0, 0.5));
    let rope = Joint::rope(2.0).to_row(floor, xy(9.0, 9.5));
    game.add(Thing { joints: vec![rope], ..ball(11.0, 9.0) });
    game.add(ball(-9.0, 20.0));
    run(&mut game, 30);
    game
}

/// It goes on as the original does, if not bit for bit, and no collision begins again.
#[track_caller]
fn assert_goes_on(save: &Save) {
    let (mut original, mut loaded) = (small_game(), Registry::<Game>::default());
    loaded.load(save).unwrap();
    run(&mut original, 20);
    run(&mut loaded, 20);
    assert_eq!(counts(&loaded), [4, 4, 1]);
    for thing in original.handles::<Thing>() {
        assert_near(position(&loaded, thing).distance(position(&original, thing)), 0.0, 0.02);
    }
    let heard = &loaded.extra().heard;
    assert!(heard.len() == 40 && heard.iter().all(|(_, it)| it.phase == CollisionPhase::Stay));
}

fn cache(save: &mut Save) -> &mut Value {
    match save.extra_mut(NAME).unwrap().get_mut("cache").unwrap() {
        Value::Option(Some(cache)) => cache,
        other => panic!("{other:?} is no cache"),
    }
}

#[test]
fn a_cache_that_is_damaged_or_of_another_version_is_rebuilt() {
    let mut whole = small_game().save().unwrap();
    let data: String = cache(&mut whole).get("state").unwrap().get("data").unwrap().to().unwrap();
    let mut flipped = data.clone().into_bytes();
    flipped[data.len() / 2] = if flipped[data.len() / 2] == b'A' { b'B' } else { b'A' };
    for (field, value) in [
        ("version", Value::of("rapier 99")),
        ("checksum", Value::of(&7_u32)),
        ("data", Value::of(&String::from_utf8(flipped).unwrap())),
        ("data", Value::of(&data[..data.len() / 8 * 4])),
        ("data", Value::of("not base 64!")),
    ] {
        let mut save = whole.clone();
        cache(&mut save).get_mut("state").unwrap().insert(field, value.unwrap());
        assert_goes_on(&save);
    }
    let rows: Vec<(AnyHandle, AnyHandle)> = cache(&mut whole).get("rows").unwrap().to().unwrap();
    let reversed: Vec<_> = rows.iter().rev().copied().collect();
    for rows in [&rows[1..], &reversed, &[rows[1]; 4], &[Default::default(); 4]] {
        let mut save = whole.clone();
        cache(&mut save).insert("rows", Value::of(rows).unwrap());
        assert_goes_on(&save);
    }
}

#[test]
fn rows_that_a_migration_has_changed_win_over_the_cache() {
    let mut game = small_game();
    let mut save = game.save().unwrap();
    for thing in save.rows_mut("Thing").skip(3) {
        thing.insert("transform", Value::of(&Transform::at(xy(-20.0, 50.0))).unwrap());
    }
    game.load(&save).unwrap();
    run(&mut game, 1);
    assert_at(position(&game, game.handles().last().unwrap()), -20.0, 49.9, 0.05);
}

#[test]
fn a_joint_to_a_row_dropped_before_a_save_breaks_even_without_the_cache() {
    let mut game = small_game();
    let floor = game.handles::<Thing>().next().unwrap();
    game.remove(floor);
    let mut save = game.save().unwrap();
    cache(&mut save).remove("state");
    game.load(&save).unwrap();
    run(&mut game, 2);
    assert!(game.iter::<&Vec<Joint>>().flatten().map(|joint| joint.broken).eq([true]));
}

#[test]
fn a_save_of_the_first_release_loads() {
    assert_goes_on(&Save::read(FIXTURE).unwrap());
    assert_goes_on(&Save::read(FIXTURE.replace(".ron", "-cached.ron")).unwrap());
}

#[test]
fn a_scene_has_bodies_and_joints_and_unloading_frees_them() {
    let text = r#"(version: 1, objects: [
        (name: "hook", object: Thing(transform: (position: HIGH), body: (kind: Static))),
        (name: "lamp", object: Thing(
            transform: (position: LOW),
            body: (damping: 1),
            collider: (shape: Ball(radius: 0.5), mass: 3),
            joints: [(kind: Rope(length: 2), other: "hook")],
        )),
    ])"#;
    let text =
        text.replace("HIGH", &xy(0.0, 9.0).to_string()).replace("LOW", &xy(0.0, 8.0).to_string());
    let (mut game, _) = game_with_floor();
    let scene = game.load_scene(&Scene::parse("lamp.ron", &text).unwrap()).unwrap();
    run(&mut game, 60);
    let lamp = scene.get("lamp").unwrap().downcast().unwrap();
    assert_at(position(&game, lamp), 0.0, 7.0, 0.02);
    assert_eq!((counts(&game), body(&game, lamp).mass()), ([3, 2, 1], 3.0));
    game.unload_scene(&scene);
    run(&mut game, 1);
    assert_eq!(counts(&game), [1, 1, 0]);
}
