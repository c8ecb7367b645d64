use super::all::*;

/// Three balls along x: a sensor at 2, a body on the second layer at 4, and a bodiless one at 6.
fn three_balls() -> (Registry<Game>, [AnyHandle; 3]) {
    let (mut game, ball) = (new_game(), Collider::ball(0.5));
    let rows = [
        thing(2.0, 0.0, Body::fixed(), ball.clone().with_sensor(true)),
        thing(4.0, 0.0, Body::dynamic(), ball.clone().with_layers(2).with_tag(9)),
        thing(6.0, 0.0, None, ball),
    ]
    .map(|thing| game.add(thing).into());
    run(&mut game, 1);
    (game, rows)
}

#[test]
fn a_ray_finds_the_first_that_its_filter_sees() {
    let (game, [sensor, solid, bodiless]) = three_balls();
    let all = QueryFilter::default();
    let cast =
        |reach, filter| physics(&game).cast_ray(Vector::ZERO, Vector::X * 7.0, reach, filter);
    let hit = cast(f32::INFINITY, all).unwrap();
    assert_eq!((hit.row, hit.tag, hit.distance), (solid, 9, 3.5));
    assert_eq!((hit.point, hit.normal), (xy(3.5, 0.0), -Vector::X));
    assert_eq!(cast(3.4, all), None);
    assert_eq!(cast(9.0, all.with_sensors(true)).unwrap().row, sensor);
    assert_eq!(cast(9.0, all.with_sensors(true).with_kind(BodyKind::Dynamic)).unwrap().row, solid);
    assert_eq!(cast(9.0, all.with_layers(1)).unwrap().row, bodiless);
    assert_eq!(cast(9.0, all.excluding(solid)).unwrap().row, bodiless);
}

#[test]
fn a_shape_slides_until_it_touches() {
    let (game, [_, solid, _]) = three_balls();
    let (shape, all) = (slab(1.0, 1.0).shape, QueryFilter::default());
    let hit = physics(&game).cast_shape(&shape, xy(4.2, 5.0), -Vector::Y, 9.0, all).unwrap();
    assert_eq!(hit.row, solid);
    assert_near(hit.distance, 4.0, 0.01);
    assert_at(hit.point, 4.0, 0.5, 0.03);
    assert_at(hit.normal, 0.0, 1.0, 0.03);
}

#[test]
fn areas_give_rows_by_slot_and_never_a_dropped_one() {
    let (mut game, [sensor, solid, bodiless]) = three_balls();
    let (pole, all) = (Shape::Capsule { radius: 0.1, height: 9.0 }, QueryFilter::default());
    let lying = Transform::at(xy(4.0, 0.0)).with_rotation(turn(1.57));
    assert_eq!(physics(&game).rows_in(&pole, xy(4.0, 0.0), all), [solid]);
    assert_eq!(
        physics(&game).rows_in(&pole, lying, all.with_sensors(true)),
        [sensor, solid, bodiless]
    );
    assert_eq!(physics(&game).rows_at(xy(4.4, 0.0), all), [solid]);
    assert!(physics(&game).rows_at(xy(4.4, 0.4), all).is_empty());
    game.remove(solid.downcast::<Thing>().unwrap());
    assert_eq!(physics(&game).rows_in(&pole, lying, all), [bodiless]);
}

#[test]
fn a_senseless_query_finds_nothing() {
    let (game, _) = three_balls();
    let (physics, all, ball) = (physics(&game), QueryFilter::default(), Collider::ball(1.0).shape);
    for (from, way, reach) in [
        (Vector::NAN, Vector::X, 9.0),
        (Vector::ZERO, Vector::ZERO, 9.0),
        (Vector::ZERO, Vector::INFINITY, 9.0),
        (Vector::ZERO, Vector::X, f32::NAN),
        (xy(4.0, 0.0), Vector::X, -1.0),
    ] {
        assert_eq!(physics.cast_ray(from, way, reach, all), None);
        assert_eq!(physics.cast_shape(&ball, from, way, reach, all), None);
    }
    assert!(physics.rows_at(Vector::NAN, all).is_empty());
    assert!(physics.rows_in(&Shape::Ball { radius: -1.0 }, xy(4.0, 0.0), all).is_empty());
}
