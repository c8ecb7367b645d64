//! Where particles are born, and where they go.

use std::f32::consts::FRAC_PI_2;

use mangle_core::Value;

use crate::stage::*;

#[track_caller]
fn assert_at(bounds: Option<Rect>, expected: Vec2) {
    let found = bounds.unwrap().center();
    assert!(found.distance(expected) < 0.5, "found {found}, expected {expected}");
}

#[test]
fn a_flight_agrees_with_small_steps_of_its_equation() {
    for drag in [0.0, 1e-6, 0.5, 2.0, 50.0] {
        let (gravity, mut velocity) = (vec2(0.0, -100.0), vec2(60.0, 80.0));
        let thrown = dot().with_direction(velocity).with_speed(100.0);
        let (mut game, row) = game_of(thing(thrown.with_gravity(gravity).with_drag(drag)));
        let mut position = Vec2::ZERO;
        for _ in 0..10_000 {
            velocity += (gravity - velocity * drag) * 2e-4;
            position += velocity * 2e-4;
        }
        assert_at(bounds_after(&mut game, row, 2.0), position);
    }
}

#[test]
fn an_edit_moves_the_particles_that_are_in_flight() {
    let (mut game, row) = game_of(thing(dot().with_speed(10.0)));
    assert_at(bounds_after(&mut game, row, 1.0), vec2(0.0, 10.0));
    emitter(&mut game, row).speed = 30.0.into();
    assert_at(bounds_after(&mut game, row, 0.0), vec2(0.0, 30.0));
}

#[test]
fn only_local_particles_follow_their_emitter() {
    for (local, expected) in [(false, vec2(0.0, 20.0)), (true, vec2(60.0, 0.0))] {
        let (mut game, row) = game_of(thing(dot().with_speed(10.0).with_local(local)));
        game.process(1.0).unwrap();
        *transform(&mut game, row) =
            Transform2d::at(vec2(100.0, 0.0)).with_rotation(FRAC_PI_2).with_scale(Vec2::splat(2.0));
        assert_at(bounds_after(&mut game, row, 1.0), expected);
    }
}

#[test]
fn a_moving_part_leaves_its_particles_along_its_path() {
    for (inherited, places) in [(0.0, [-24.0, -12.0, 0.0, 12.0]), (1.0, [24.0; 4])] {
        let stream = dot().with_bursts([]).with_size(4.0).with_inherit_velocity(inherited);
        let parts = vec![thing(Emitter2d::clone(&stream))];
        let (mut game, row) = game_of(Thing { parts, ..Thing::default() });
        transform(&mut game, row).position.x = -24.0;
        game.process(0.0).unwrap();
        game.get_mut(row).unwrap().parts[0].emitter.as_mut().unwrap().rate = 4.0;
        transform(&mut game, row).position.x = 24.0;
        let picture = picture_after(&mut game, 1.0);
        assert_eq!(places.map(|x| picture.at(x, 0.0)), [WHITE; 4]);
        assert_eq!([picture.at(-18.0, 0.0), picture.at(18.0, 0.0)], [BLACK; 2]);
    }
}

#[test]
fn particles_on_the_screen_layer_are_at_their_anchor() {
    let on_screen = Some(OnScreen(Anchor::TOP_RIGHT));
    let transform = Transform2d::at(Vec2::splat(-8.0));
    let (mut game, _) = game_of(Thing { on_screen, transform, ..thing(dot()) });
    assert_eq!(picture_after(&mut game, STEP).bounds(is_lit), rect(20.0, 20.0, 28.0, 28.0));
}

#[test]
fn each_shape_and_the_spread_are_filled_and_kept_to() {
    let cloud = dot().with_bursts([Burst::new(20_000)]).with_size(1.5);
    let shaped = |shape| cloud.clone().with_shape(shape);
    let ring = SpawnShape::Ring { radius: 10.0 };
    /// The distance of a point from the area that an emitter should fill.
    type Distance = fn(Vec2) -> f32;
    let cases: [(_, Distance); 5] = [
        (shaped(SpawnShape::Box { size: vec2(40.0, 10.0) }), |it| {
            (it.abs() - vec2(20.0, 5.0)).max_element()
        }),
        (shaped(SpawnShape::Disc { radius: 20.0 }), |it| it.length() - 20.0),
        (shaped(ring), |it| (it.length() - 10.0).abs() - 0.3),
        (shaped(ring).with_outward_speed(5.0..15.0), |it| (it.length() - 20.0).abs() - 5.0),
        (cloud.clone().with_direction(Vec2::X).with_spread(0.5).with_speed(0.0..30.0), |it| {
            (it.length() - 30.0).max(it.y.abs() * 0.5_f32.cos() - it.x * 0.5_f32.sin())
        }),
    ];
    for (case, (emitter, distance)) in cases.into_iter().enumerate() {
        let picture = picture_after(&mut game_of(thing(emitter)).0, 1.0);
        for point in pixel_centers() {
            let (pixel, distance) = (picture.at(point.x, point.y), distance(point));
            let is_right = if is_lit(pixel) { distance < 2.5 } else { distance > 0.0 };
            assert!(is_right, "case {case}: {pixel:?} at {point}");
        }
    }
}

#[test]
fn a_seed_fixes_the_particles_and_emitters_without_one_differ() {
    let spray = Emitter2d::one_shot(20).with_speed(0.0..50.0);
    let bounds = |emitters: [Emitter2d; 2]| {
        let mut game = Game::default();
        let rows = emitters.map(|emitter| game.add(thing(emitter)));
        game.process(0.5).unwrap();
        rows.map(|row| bounds_after(&mut game, row, 0.0).unwrap())
    };
    let [one, same] = bounds([7, 7].map(|seed| spray.clone().with_seed(seed)));
    let [other, again] = bounds([8, 7].map(|seed| spray.clone().with_seed(seed)));
    assert!(one == same && one == again && one != other);
    let unseeded @ [first, second] = bounds([spray.clone(), spray.clone()]);
    assert!(first != second && unseeded == bounds([spray.clone(), spray]));
}

#[test]
fn an_inspector_can_add_an_emitter_and_edit_it_in_flight() {
    let (mut game, row) = game_of(Thing::default());
    let edit = |game: &mut Game, change: fn(&mut Value)| {
        let edit = |mut world: World<Flat>| {
            let mut reflect = world.reflect();
            let mut value = match reflect.field(row, "emitter")? {
                Value::Option(Some(value)) => *value,
                _ => reflect.field_type("Thing", "emitter")?.item(0).blank()?,
            };
            change(&mut value);
            reflect.set_field(row, "emitter", &Value::Option(Some(value.into())))
        };
        game.with_world(edit).unwrap().unwrap();
    };
    edit(&mut game, |_| {});
    assert_eq!(*emitter(&mut game, row), Emitter2d::default());
    *emitter(&mut game, row) = dot();
    game.process(1.0).unwrap();
    edit(&mut game, |value| assert!(value.insert("speed", Value::of(&[5.0_f32; 2]).unwrap())));
    assert_at(bounds_after(&mut game, row, 1.0), vec2(0.0, 10.0));
}
