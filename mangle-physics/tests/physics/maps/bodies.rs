//! Bodies on maps.

use mangle_physics::Outline2d;

use super::*;

#[test]
fn a_box_lands_on_a_map_and_both_hear_of_it_with_the_tags() {
    let (mut game, handle) = game_of(drawn(&["", "~~", "##"]));
    let thing = game.add(block(16.0, 0.0));
    run(&mut game, 60);
    assert_rests(&game, thing, -32.0);
    let heard = game.extra().changes.iter().map(|(row, it)| (*row, it.other, it.tag, it.other_tag));
    let [level, thing]: [AnyHandle; 2] = [handle.into(), thing.into()];
    let expected =
        [(level, thing, 7, 0), (thing, level, 0, 7), (level, thing, 0, 0), (thing, level, 0, 0)];
    assert_eq!(Vec::from_iter(heard), expected);
    assert_eq!((below(&game, 1.0).unwrap().row, physics(&game).body_count()), (level, 2));

    game.remove(handle);
    assert_eq!(below(&game, 1.0), None);
    run(&mut game, 1);
    assert_eq!((physics(&game).body_count(), physics(&game).collider_count()), (1, 1));
}

/// How far a slippery box gets in two seconds, and the least speed that a step leaves it.
fn walk(map: Map, metre: f32, speed: f32) -> (f32, f32) {
    let (mut game, _) = game_of(map);
    let settings = game.extra_of_mut::<Physics2d>().unwrap();
    (settings.units_per_meter, settings.gravity.y) = (metre, -900.0 / metre);
    let mut walker = block(8.0, -43.0);
    (walker.body.locks_rotation, walker.collider.friction) = (true, 0.0);
    let walker = game.add(walker);
    run(&mut game, 10);
    let mut slowest = speed;
    for _ in 0..120 {
        game.get_mut(walker).unwrap().body.velocity.x = speed;
        run(&mut game, 1);
        slowest = slowest.min(game.get(walker).unwrap().body.velocity.x);
    }
    (position(&game, walker).x - 8.0, slowest)
}

#[test]
fn nothing_catches_between_chunks_materials_or_slopes() {
    let (flat, mixed) = ("#".repeat(80), "#-".repeat(40));
    for metre in [100.0, 16.0] {
        for (floor, speed) in [(&flat, 200.0), (&mixed, 90.0), (&mixed, 500.0)] {
            let (way, slowest) = walk(drawn(&["", "", "", floor]), metre, speed);
            assert!((way - 2.0 * speed).abs() < 0.5 && slowest > 0.99 * speed, "{way} {slowest}");
        }
        let hill = drawn(&["", "   /##\\", "  /####\\", &flat]);
        let (way, slowest) = walk(hill, metre, 90.0);
        assert!(way > 150.0 && slowest > 30.0, "{metre}: {way} {slowest}");
    }
}

#[test]
fn a_one_way_tile_is_passed_from_below_and_holds_from_above() {
    let (mut game, _) = game_of(drawn(&["--", "--", "", "", "##"]));
    let mut jumper = block(16.0, -58.0);
    jumper.body.velocity.y = 330.0;
    let jumper = game.add(jumper);
    run(&mut game, 90);
    assert_rests(&game, jumper, -16.0);
}

#[test]
fn fast_bodies_stop_at_a_far_wall_even_after_a_bounce_or_a_hit() {
    let walls = format!("#{}#", " ".repeat(98));
    for speed in [3000.0, 40_000.0] {
        let (mut game, _) = game_of(drawn(&[&walls]));
        game.extra_of_mut::<Physics2d>().unwrap().gravity = Vec2::ZERO;
        let mut bullet = block(800.0, -8.0);
        (bullet.body.velocity.x, bullet.body.continuous) = (speed, true);
        bullet.collider.restitution = 1.0;
        let things = [bullet, block(1400.0, -8.0)].map(|mut it| {
            it.body.locks_rotation = true;
            game.add(it)
        });
        for _ in 0..60 {
            run(&mut game, 1);
            assert!(things.iter().all(|&it| (8.0..1592.0).contains(&position(&game, it).x)));
        }
    }
}

#[test]
fn a_body_inside_the_ground_is_found_and_pushed_out() {
    let (mut game, level) = game_of(drawn(&["####"; 4]));
    let thing = game.add(block(32.0, -12.0));
    run(&mut game, 1);
    assert_eq!(physics(&game).rows_at(vec2(32.0, -32.0), QueryFilter::default()), [level]);
    run(&mut game, 60);
    assert_rests(&game, thing, 0.0);
}

#[test]
fn painting_wakes_only_the_bodies_on_what_has_changed() {
    let floor = "#".repeat(64);
    let (mut game, level) = game_of(drawn(&[&floor, "", &floor]));
    let [near, far] = [8.0, 800.0].map(|x| game.add(block(x, 4.0)));
    run(&mut game, 60);
    assert!(is_asleep(&game, near) && is_asleep(&game, far));
    paint(&mut game, level, ivec2(0, 0), None);
    run(&mut game, 2);
    assert!(!is_asleep(&game, near) && is_asleep(&game, far));
    run(&mut game, 80);
    assert_rests(&game, near, -32.0);
    assert!(is_asleep(&game, near));

    let slope = Tile::new(0, 1).with_flip(Flip::Horizontal);
    paint(&mut game, level, ivec2(50, -1), Some(slope));
    run(&mut game, 2);
    assert!(!is_asleep(&game, far));
}

#[test]
fn rapier_keeps_only_the_pieces_near_bodies() {
    let row = "# ".repeat(500);
    let (mut game, _) = game_of(drawn(&[&row, "", &row]));
    let thing = game.add(block(8.0, 5.0));
    for jump in 0..60 {
        game.get_mut(thing).unwrap().transform.position = vec2(8.0 + 256.0 * jump as f32, 4.0);
        run(&mut game, 3);
        assert_rests(&game, thing, 0.0);
        assert!(physics(&game).collider_count() < 80);
    }
}

#[test]
fn a_map_moves_with_its_body() {
    let (mut game, _) = game_of(drawn(&["", "", "", "", "########"]));
    let raft = |body| Level { body, ..level(Tilemap::new(drawn(&["##"]))) };
    let falling = game.add(raft(Body2d::dynamic()));
    let mut lift = raft(Body2d::kinematic());
    (lift.transform.position.x, lift.body.velocity.y) = (300.0, 30.0);
    game.add(lift);
    let rider = game.add(block(316.0, 4.0));
    run(&mut game, 60);
    assert_rests(&game, rider, 30.0);
    let falling = game.get(falling).unwrap();
    assert!((falling.transform.position.y + 48.0).abs() < 0.6);
    assert!((falling.body.mass() - 0.0512).abs() < 1e-4);
}

#[test]
fn a_map_needs_a_body_and_gives_way_to_the_rows_own_colliders() {
    let mut game = Registry::<Game>::default();
    let own = vec![Collider2d::cuboid(vec2(4.0, 4.0))];
    let row = game.add(Walled(Transform2d::IDENTITY, Tilemap::new(drawn(&["##"])), None, own));
    let collides = |game: &mut Registry<Game>| {
        run(game, 2);
        let lines = game
            .with_world(|world: World<Game>| Outline2d::of_rows(&world, |_, at| at.x > 9.0))
            .unwrap();
        let is_found = ground_at(game, 20.0).is_some();
        assert_eq!(lines.len(), if is_found { 4 } else { 0 });
        assert_eq!(physics(game).outlines().len(), 4 + lines.len());
        is_found
    };
    assert!(!collides(&mut game));
    *game.get_mut(row).unwrap().2 = Some(Body2d::fixed());
    let mut warnings = crate::warnings::during(|| assert!(!collides(&mut game)));
    warnings.retain(|it| !it.contains("tiles.png"));
    assert!(matches!(&warnings[..], [only] if only.contains("`collides`")), "{warnings:?}");
    game.get_mut(row).unwrap().1.collides = Some(true);
    assert!(collides(&mut game));
    game.get_mut(row).unwrap().1.collides = None;
    game.get_mut(row).unwrap().3[0].sensor = true;
    assert!(collides(&mut game));
    game.get_mut(row).unwrap().1.collides = Some(false);
    assert!(!collides(&mut game));
}
