//! Colliders that have no size, or no shape.

use super::all::*;
use crate::warnings;

/// Spoils a new row, and one that is being simulated. Its body goes on, and the collider comes back.
#[track_caller]
fn assert_left_out(spoil: impl Fn(&mut Thing), colliders_left: usize, said: [&str; 2]) {
    for steps_before in [0, 2] {
        let (mut game, _) = game_with_floor();
        let bad = game.add(ball(0.0, 5.0));
        run(&mut game, steps_before);
        game.with_mut(bad, &spoil);
        let height = position(&game, bad).y;
        let warnings = warnings::during(|| {
            run(&mut game, 2);
            game.save().and_then(|save| game.load(&save)).unwrap();
            run(&mut game, 2);
        });
        let is_right =
            |it: &str| it.starts_with("Thing:1v1: ") && said.iter().all(|s| it.contains(s));
        assert!(matches!(&warnings[..], [it] if is_right(it)), "{said:?}: {warnings:?}");
        assert!(position(&game, bad).y < height);
        assert_eq!(counts(&game), [2, 1 + colliders_left, 0]);

        game.with_mut(bad, |thing| *thing = ball(0.0, 0.6));
        run(&mut game, 20);
        assert_at(position(&game, bad), 0.0, 0.5, 0.02);
    }
}

#[test]
fn a_collider_with_no_shape_is_left_out_with_one_warning() {
    let line = [xy(0.0, 0.0), xy(1.0, 1.0), xy(2.0, 2.0)];
    let common = [
        (Collider::ball(0.0), "radius is 0.0, and must be from 0.0001 to 10000000.0"),
        (Collider::ball(-1.0), "radius is -1.0"),
        (Collider::ball(f32::NAN), "radius is NaN"),
        (Collider::capsule(1.0, f32::INFINITY), "height is inf"),
        (slab(1.0, 0.0), "size is"),
        (Collider::hull([]), "hull of 0 points is flat"),
        (Collider::hull(line), "hull of 3 points is flat"),
        (Collider::hull([Vector::NAN; 4]), "point is"),
        (Collider::mesh(line, []), "no triangle"),
        (Collider::mesh(line, [[0, 1, 2]]), "no triangle"),
        (Collider::mesh(line, [[0, 1, 3]]), "uses vertex 3, and has only 3"),
        (ridge(&[0.0, f32::NAN], 1.0), "height is NaN"),
        (ridge(&[0.0, 1.0], 0.0), "must be from 0.0001"),
    ];
    for (collider, cause) in common.into_iter().chain(bad_shapes()) {
        assert_left_out(
            |it| it.collider = Some(collider.clone()),
            0,
            [cause, "the collider is left"],
        );
        let limbs = [Collider::ball(0.1), collider].map(|collider| limb(1.0, 0.0, collider));
        assert_left_out(
            |it| it.limbs = limbs.to_vec(),
            2,
            [cause, "collider 1 of its lists and parts"],
        );
    }
}

#[test]
fn a_collider_that_is_scaled_to_nothing_is_left_out() {
    let said = ["scaled to nothing", "is left out"];
    for scale in [Vector::ZERO, Vector::ONE.with_x(0.0), Vector::splat(1e-6)] {
        assert_left_out(|thing| thing.transform.scale = scale, 0, said);
        let mut limb = limb(1.0, 0.0, slab(1.0, 1.0).with_rotation(turn(0.7)));
        limb.transform.scale = scale;
        assert_left_out(|thing| thing.limbs.push(limb.clone()), 1, said);
    }
}

#[test]
fn a_child_waits_while_its_parent_is_scaled_to_nothing() {
    for scale in [Vector::ZERO, Vector::ONE.with_x(0.0)] {
        let (mut game, _) = game_with_floor();
        let (parent, child) = (game.add(Thing::default()), game.add(ball(1.0, 1.0)));
        game.set_parent(child, parent).unwrap();
        transform_mut(&mut game, child).rotation = turn(0.7);
        transform_mut(&mut game, parent).scale = scale;
        assert_eq!(warnings::during(|| run(&mut game, 5)).len(), 1);
        assert_eq!((position(&game, child), counts(&game)), (xy(1.0, 1.0), [1, 1, 0]));
        transform_mut(&mut game, parent).scale = Vector::ONE;
        run(&mut game, 40);
        assert_at(position(&game, child), 1.0, 0.5, 0.02);
    }
}
