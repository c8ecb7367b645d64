//! Casts that start on a surface.

use super::all::*;

/// One fixed row, placed by a transform.
fn ground(colliders: Vec<Collider>, transform: Transform) -> Registry<Game> {
    let mut game = new_game();
    let limbs = colliders.into_iter().map(|collider| limb(0.0, 0.0, collider)).collect();
    game.add(Thing { transform, body: Some(Body::fixed()), limbs, ..Thing::default() });
    run(&mut game, 1);
    game
}

/// Floors whose tops are at 0.5, from -2 to 2 at least.
fn floors() -> Vec<Vec<Collider>> {
    let tiles = (-4..4).map(|x| slab(0.5, 1.0).with_offset(xy(x as f32 * 0.5 + 0.25, 0.0)));
    let single = tables().into_iter().chain([slab(4.0, 1.0), slab(400.0, 1.0)]);
    single.map(|collider| vec![collider]).chain([tiles.collect()]).collect()
}

/// Shapes that reach 0.25 below their origins.
fn casters() -> Vec<Shape> {
    let plain = [slab(0.4, 0.5), Collider::ball(0.25), Collider::capsule(0.1, 0.5)];
    plain.into_iter().chain(own_casters()).map(|collider| collider.shape).collect()
}

#[test]
fn a_shape_on_a_floor_hits_it_only_by_moving_into_it() {
    let mut dice = fastrand::Rng::with_seed(1);
    for (index, floor) in floors().into_iter().enumerate() {
        for angle in [0.0, 0.6] {
            let frame = Transform::at(xy(3.0, 7.0)).with_rotation(turn(angle));
            let (game, map) = (ground(floor.clone(), frame), frame.local());
            let way = |x: f32, y: f32| (map.x_axis * x + map.y_axis * y).normalize();
            for (shape, sunk) in casters().iter().flat_map(|it| [0.0, 0.004].map(|sunk| (it, sunk)))
            {
                for x in [0.0, 0.2, dice.f32() * 2.0 - 1.0, dice.f32() * 2.0 - 1.0] {
                    let cast = |height: f32, direction| {
                        let from = Transform::at(map.point(xy(x, 0.75 + height)))
                            .with_rotation(turn(angle));
                        physics(&game).cast_shape(
                            shape,
                            from,
                            direction,
                            5.0,
                            QueryFilter::default(),
                        )
                    };
                    let case =
                        format!("floor {index} at {angle}, {shape:?} at {x}, sunk by {sunk}");
                    for (x, y) in [(0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, 0.1)] {
                        assert_eq!(cast(-sunk, way(x, y)), None, "{case}, towards {x} {y}");
                    }
                    for (height, x, distance) in
                        [(-sunk, 0.0, 0.0), (-sunk, 3.0, 0.0), (0.1, 0.0, 0.1), (0.3, 0.75, 0.375)]
                    {
                        let hit = cast(height, way(x, -1.0)).unwrap_or_else(|| panic!("{case}"));
                        let is_right = (hit.distance - distance).abs() < 1e-3
                            && hit.normal.dot(way(0.0, 1.0))
                                > if height < 0.0 { 0.9 } else { 0.999 }
                            && (hit.point - map.point(xy(0.0, 0.5))).dot(way(0.0, 1.0)).abs()
                                < 5e-3;
                        assert!(is_right, "{case}, from {height} towards {x}: {hit:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_ray_on_a_floor_hits_it_only_by_pointing_into_it() {
    for (index, floor) in floors().into_iter().enumerate() {
        let has_no_side = format!("{:?}", floor[0].shape).starts_with("Polyline");
        for angle in [0.0, 0.6] {
            let frame = Transform::at(xy(3.0, 7.0)).with_rotation(turn(angle));
            let (game, map) = (ground(floor.clone(), frame), frame.local());
            for x in [0.0, 0.5, 0.37, -1.21] {
                let cast = |dx: f32, dy: f32| {
                    let (from, way) = (map.point(xy(x, 0.5)), map.x_axis * dx + map.y_axis * dy);
                    physics(&game).cast_ray(from, way, 5.0, QueryFilter::default())
                };
                let case = format!("floor {index} at {angle}, from {x}");
                for (dx, dy) in [(0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, 0.1)] {
                    assert_eq!(cast(dx, dy), None, "{case}, towards {dx} {dy}");
                }
                for dx in [0.0, 2.0] {
                    let is_at_once = cast(dx, -1.0).map(|hit| hit.distance < 1e-3);
                    assert_eq!(is_at_once, (!has_no_side).then_some(true), "{case}, towards {dx}");
                }
            }
        }
    }
}

#[test]
fn a_cast_along_a_floor_meets_the_wall_at_its_end() {
    for mut level in floors() {
        level.push(slab(1.0, 4.0).with_offset(xy(2.0, 0.0)).with_tag(1));
        let (game, all) = (ground(level, Transform::IDENTITY), QueryFilter::default());
        let shape = slab(0.4, 0.5).shape;
        let slide =
            physics(&game).cast_shape(&shape, xy(-1.0, 0.746), Vector::X, 9.0, all).unwrap();
        let ray = physics(&game).cast_ray(xy(-1.0, 0.5), Vector::X, 9.0, all).unwrap();
        for (hit, distance) in [(slide, 2.3), (ray, 2.5)] {
            assert_eq!(hit.tag, 1);
            assert_near(hit.distance, distance, 1e-3);
            assert_at(hit.normal, -1.0, 0.0, 1e-3);
        }
        let in_the_corner = |way| physics(&game).cast_shape(&shape, xy(1.3, 0.75), way, 1.0, all);
        assert_eq!((in_the_corner(Vector::Y), in_the_corner(-Vector::X)), (None, None));
        assert_eq!(in_the_corner(Vector::X).map(|hit| hit.tag), Some(1));
    }
}

#[test]
fn a_cast_can_start_again_where_it_stopped() {
    let mut dice = fastrand::Rng::with_seed(2);
    let round = [Collider::ball(1.0), Collider::capsule(0.7, 3.0), slab(2.0, 1.0)];
    for obstacle in round.into_iter().chain(tables().into_iter().take(1)).chain(own_casters()) {
        let frame = Transform::IDENTITY.with_rotation(turn(0.4));
        let (game, all) = (ground(vec![obstacle.clone()], frame), QueryFilter::default());
        for shape in casters().into_iter().map(Some).chain([None]) {
            let cast = |from, way| match &shape {
                Some(shape) => physics(&game).cast_shape(shape, from, way, 20.0, all),
                None => physics(&game).cast_ray(from, way, 20.0, all),
            };
            for _ in 0..12 {
                let way = Vector::from_array(std::array::from_fn(|_| dice.f32() - 0.5)).normalize();
                let case = format!("{shape:?} at {:?} along {way}", obstacle.shape);
                let hit = cast(way * -6.0, way).unwrap_or_else(|| panic!("{case}"));
                let stop = way * (hit.distance - 6.0);
                // The normal of a curved surface is only good to a degree or two.
                let along = way.reject_from(hit.normal);
                for onwards in
                    [-way, way.reflect(hit.normal), along].map(|it| it + hit.normal * 0.05)
                {
                    assert_eq!(cast(stop, onwards), None, "{case}: {hit:?} {onwards}");
                }
                assert!(cast(stop, way).is_some_and(|hit| hit.distance < 5e-3), "{case}");
                if let Some(shape) = &shape {
                    let overlaps = |by: f32| {
                        !physics(&game).rows_in(shape, stop + hit.normal * by, all).is_empty()
                    };
                    assert!(overlaps(-0.01) && !overlaps(0.01), "{case}: {hit:?}");
                }
            }
        }
    }
}

#[test]
fn a_cast_from_deep_inside_hits_at_once() {
    for solid in [slab(4.0, 4.0), Collider::ball(2.0), Collider::capsule(2.0, 5.0)] {
        let (game, all) = (ground(vec![solid], Transform::IDENTITY), QueryFilter::default());
        let ray = physics(&game).cast_ray(xy(0.0, 1.0), Vector::Y, 9.0, all).unwrap();
        assert_eq!((ray.distance, ray.normal), (0.0, Vector::ZERO));
        let ball = Shape::Ball { radius: 0.5 };
        assert_eq!(
            physics(&game).cast_shape(&ball, xy(0.0, 2.0), Vector::Y, 9.0, all).unwrap().distance,
            0.0
        );
    }
}

#[test]
fn a_level_cast_over_a_heightfield_meets_a_far_hill_and_nothing_before() {
    let heights: Vec<_> = (0..=40).map(|x| if x % 40 == 0 { 2.0 } else { 0.0 }).collect();
    let (game, all) =
        (ground(vec![ridge(&heights, 40.0)], Transform::IDENTITY), QueryFilter::default());
    for way in [Vector::X, -Vector::X] {
        let ray = physics(&game).cast_ray(xy(0.0, 1.0), way, f32::INFINITY, all).unwrap();
        let shape = physics(&game).cast_shape(&slab(1.0, 1.0).shape, xy(0.0, 1.0), way, 99.0, all);
        assert_near(ray.distance, 19.5, 1e-3);
        assert_near(shape.unwrap().distance, 18.75, 1e-3);
    }
}
