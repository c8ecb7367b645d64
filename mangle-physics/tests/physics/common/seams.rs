//! Bodies that slide and roll over colliders which form one surface.

use super::all::*;

/// How the ground's boxes are split among rows.
#[derive(Clone, Copy, Debug)]
enum Build {
    OneBox,
    OneRow,
    ManyRows,
}

/// A game whose lengths are `unit` times those in the tests, and whose ground has boxes of one unit
/// from x = 0 to 24, with their tops at 0. In 3D it is two boxes wide, with a seam along z = 0.
fn floor(build: Build, unit: f32, metre: f32, angle: f32) -> Registry<Game> {
    let mut game = new_game();
    settings(&mut game).units_per_meter = metre;
    settings(&mut game).gravity = turned(0.0, -56.0 * unit / metre, angle);
    let across = (Vector::ONE - xy(1.0, 1.0)) / 2.0;
    let mut centres: Vec<_> = (0..24).map(|x| xy(x as f32 + 0.5, -0.5) + across).collect();
    if across != Vector::ZERO {
        centres.extend(centres.clone().iter().map(|it| it - 2.0 * across));
    }
    let tiles = centres.iter().map(|it| slab(unit, unit).with_offset(it * unit));
    let whole = slab(24.0 * unit, unit).with_offset(xy(12.0, -0.5) * unit);
    let ground = |colliders: Vec<Collider>| Thing {
        transform: Transform::IDENTITY.with_rotation(turn(angle)),
        body: Some(Body::fixed()),
        limbs: colliders.into_iter().map(|it| limb(0.0, 0.0, it)).collect(),
        ..Thing::default()
    };
    match build {
        Build::OneBox => _ = game.add(ground(vec![whole])),
        Build::OneRow => _ = game.add(ground(tiles.collect())),
        Build::ManyRows => tiles.for_each(|tile| _ = game.add(ground(vec![tile]))),
    }
    game
}

fn turned(x: f32, y: f32, angle: f32) -> Vector {
    let point = Vec2::from_angle(angle).rotate(vec2(x, y));
    xy(point.x, point.y)
}

/// Drives a body along the ground, and returns how far it came and how high it rose, in units.
fn drive(game: &mut Registry<Game>, mut mover: Thing, [unit, angle, speed]: [f32; 3]) -> [f32; 2] {
    let (along, up) = (turned(1.0, 0.0, angle), turned(0.0, 1.0, angle));
    mover.transform = Transform::at((along + up * 0.6) * unit).with_rotation(turn(angle));
    let mover = game.add(mover);
    run(game, 15);
    let mut top = f32::MIN;
    for _ in 0..(18.0 * 60.0 / speed).min(120.0) as u32 {
        let velocity = &mut body_mut(game, mover).velocity;
        *velocity += along * (speed * unit - velocity.dot(along));
        run(game, 1);
        top = top.max(position(game, mover).dot(up) / unit);
    }
    [position(game, mover).dot(along) / unit, top]
}

fn upright(collider: Collider) -> Thing {
    let mut body = Body::dynamic();
    body.locks_rotation = true;
    thing(0.0, 0.0, body, collider)
}

#[test]
fn many_boxes_are_as_smooth_as_one() {
    let wall = std::f32::consts::FRAC_PI_2;
    for (unit, metre, angle, speed) in [
        (16.0, 100.0, 0.0, 5.6),
        (16.0, 16.0, 0.0, 5.6),
        (1.0, 1.0, wall, 9.0),
        (1.0, 1.0, 0.3, 25.0),
    ] {
        let movers = [
            upright(slab(unit / 2.0, unit).with_friction(0.0)),
            upright(slab(unit / 2.0, unit)),
            thing(0.0, 0.0, Body::dynamic(), slab(1.8 * unit, unit).with_friction(0.1)),
            thing(0.0, 0.0, Body::dynamic(), Collider::ball(unit / 2.0)),
        ];
        for mover in movers {
            let [whole, listed, separate] =
                [Build::OneBox, Build::OneRow, Build::ManyRows].map(|it| {
                    drive(&mut floor(it, unit, metre, angle), mover.clone(), [unit, angle, speed])
                });
            for [way, top] in [listed, separate] {
                let case =
                    format!("{metre} {angle} {:?}: {way} {top}, not {whole:?}", mover.collider);
                assert!((way - whole[0]).abs() < 0.1 && top < whole[1].max(0.5) + 0.01, "{case}");
            }
        }
    }
}

#[test]
fn steps_and_walls_still_block() {
    for (rise, speed) in [(0.05, 3.0), (0.05, 25.0), (1.0, 5.0), (1.0, 50.0)] {
        let mut game = floor(Build::ManyRows, 1.0, 1.0, 0.0);
        game.add(thing(8.0, rise - 0.5, Body::fixed(), slab(2.0, 1.0)));
        let mover = upright(slab(0.5, 1.0).with_friction(0.0));
        let [way, _] = drive(&mut game, mover, [1.0, 0.0, speed]);
        assert!((way - 6.75).abs() < 0.05, "{rise} {speed}: {way}");
    }
}

#[test]
fn a_neighbour_that_a_body_passes_through_hides_nothing() {
    let mut game = new_game();
    game.add(thing(0.0, -0.5, Body::fixed(), slab(1.0, 1.0).with_layers(2)));
    game.add(thing(1.0, -0.5, Body::fixed(), slab(1.0, 1.0)));
    let mut mover = upright(slab(0.5, 1.0).with_mask(1));
    mover.transform.position = xy(0.0, 0.3);
    mover.body.as_mut().unwrap().velocity = xy(2.0, 0.0);
    let mover = game.add(mover);
    run(&mut game, 30);
    assert_near(position(&game, mover).x, 0.25, 0.02);
}

#[test]
fn crates_come_to_rest_on_seams_and_in_corners() {
    let mut game = floor(Build::OneRow, 1.0, 1.0, 0.0);
    settings(&mut game).gravity = xy(-4.0, -10.0);
    game.add(thing(0.5, 0.5, Body::fixed(), slab(1.0, 1.0)));
    let mut tilted = block(1.8, 0.8);
    tilted.transform.rotation = turn(0.7);
    let crates = [tilted, block(6.0, 0.6), thing(12.0, 0.5, Body::dynamic(), slab(1.9, 0.5))];
    let crates = crates.map(|it| game.add(it));
    run(&mut game, 200);
    for (it, height) in crates.into_iter().zip([0.5, 0.5, 0.25]) {
        assert!(body(&game, it).is_asleep() && position(&game, it).x > 1.45);
        // The tilted one may stay wedged.
        assert!((height - 0.02..0.72).contains(&position(&game, it).y));
    }
}
