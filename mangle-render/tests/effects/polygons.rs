//! Polygons.

use std::f32::consts::TAU;

use crate::stage::*;

const HALF_RED: Color = Color::RED.with_alpha(0.5);

fn shape(polygon: Polygon) -> Thing {
    Thing { polygon: Some(polygon), ..Thing::default() }
}

fn corner_piece() -> [Vec2; 6] {
    [(-20, -20), (20, -20), (20, 0), (0, 0), (0, 20), (-20, 20)].map(|it| IVec2::from(it).as_vec2())
}

/// The distance from the nearest edge, which is negative inside.
fn distance(points: &[Vec2], point: Vec2) -> f32 {
    let edges = || points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| (a, b));
    let crosses = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.lerp(b, (point.y - a.y) / (b.y - a.y)).x
    };
    let nearest = edges().map(|(a, b)| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    });
    let sign = if edges().filter(crosses).count() % 2 == 1 { -1.0 } else { 1.0 };
    sign * nearest.fold(f32::MAX, f32::min)
}

#[test]
fn a_random_polygon_covers_its_inside_once_and_is_picked_there() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..16 {
        let (count, way) = (random.u32(3..24), if random.bool() { TAU } else { -TAU });
        let corner =
            |it| Vec2::from_angle(it as f32 / count as f32 * way) * (5.0 + 25.0 * random.f32());
        let points = Vec::from_iter((0..count).map(corner));
        let (mut game, _) = game_of(shape(Polygon::new(points.clone(), HALF_RED)));
        game.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
        let picture = picture_after(&mut game, STEP);
        let canvas = game.extra_of::<Canvas>().unwrap();
        for point in pixel_centers().filter(|&it| distance(&points, it).abs() > 0.05) {
            let is_inside = distance(&points, point) < 0.0;
            assert_near(
                picture.at(point.x, point.y),
                if is_inside { [128, 0, 0, 255] } else { BLACK },
            );
            assert_eq!(!canvas.rows_at(point).is_empty(), is_inside, "round {round}, at {point}");
        }
    }
}

#[test]
fn an_outline_lies_inside_the_edge_whichever_way_the_points_run() {
    let mut points = Vec::from(corner_piece());
    // Repeated points change nothing.
    points.extend([points[5], points[0]]);
    for _ in 0..2 {
        points.reverse();
        let outlined = Polygon::new(points.clone(), HALF_RED).with_outline(3.0);
        let picture = picture_after(&mut game_of(shape(outlined)).0, STEP);
        assert_eq!(picture.bounds(is_lit), rect(-20.0, -20.0, 20.0, 20.0));
        let lit = (40 * 40 - 20 * 20) - (34 * 34 - 20 * 20);
        assert_eq!(
            [picture.count(picture.at(-19.0, 0.0)), picture.count(BLACK)],
            [lit, 4096 - lit]
        );
    }
}

#[test]
fn only_the_slanted_edges_of_an_opaque_polygon_are_smoothed() {
    let greys = |rotation| {
        let transform = Transform2d::IDENTITY.with_rotation(rotation);
        let thing = Thing { transform, ..shape(Polygon::new(corner_piece(), Color::WHITE)) };
        let picture = picture_after(&mut game_of(thing).0, STEP);
        4096 - picture.count(WHITE) - picture.count(BLACK)
    };
    assert_eq!(greys(0.0), 0);
    assert!((120..200).contains(&greys(0.3)), "{}", greys(0.3));
}

#[test]
fn a_polygon_with_no_area_or_a_bad_number_draws_nothing() {
    let (a, b) = (Vec2::ZERO, vec2(9.0, 4.0));
    for points in [&[][..], &[a], &[a, b, b, a], &[a, b, b * 2.0], &[a, b, Vec2::NAN]] {
        let (mut game, _) = game_of(shape(Polygon::new(points.to_vec(), Color::WHITE)));
        assert_eq!(quads_after(&mut game, STEP), 0, "{points:?}");
    }
    for width in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let outlined = Polygon::new(corner_piece(), Color::WHITE).with_outline(width);
        assert_eq!(quads_after(&mut game_of(shape(outlined)).0, STEP), 0, "{width}");
    }
}

#[test]
fn points_that_are_edited_by_name_are_triangulated_again() {
    let (mut game, row) = game_of(shape(Polygon::new(corner_piece(), HALF_RED)));
    assert_eq!(quads_after(&mut game, STEP), 4);
    let triangle = Polygon::new([Vec2::ZERO, Vec2::X * 9.0, Vec2::Y * 9.0], HALF_RED);
    let value = mangle_core::Value::of(&Some(triangle)).unwrap();
    game.with_world(|mut world: World<Flat>| world.reflect().set_field(row, "polygon", &value))
        .unwrap()
        .unwrap();
    assert_eq!(bounds_after(&mut game, row, STEP), rect(0.0, 0.0, 9.0, 9.0));
    // Picking has two sets of buffers, which take turns.
    game.process(STEP).unwrap();
    assert_eq!(allocation_counter::measure(|| _ = quads_after(&mut game, STEP)).count_total, 0);
}
