//! Interpolation and outlines.

use mangle_physics::OutlineKind;

use super::all::*;

/// A thing that has gone from 1 to 2 in the last step.
fn flying(kind: BodyKind) -> (Registry<Game>, Handle<Thing>) {
    let mut game = new_game();
    let body = Body::new(kind).with_velocity(xy(60.0, 0.0)).with_angular_velocity(spin(12.0));
    let mut thing = thing(0.0, 0.0, body, Collider::ball(0.5));
    thing.transform.rotation = turn(2.8);
    let thing = game.add(thing);
    run(&mut game, 2);
    (game, thing)
}

#[test]
fn only_drawing_sees_a_body_between_its_steps() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic] {
        let (mut game, thing) = flying(kind);
        let truth = *game.get(thing).unwrap().transform;
        for fraction in [0.25, 0.5, 0.75] {
            game.process(STEP / 4.0).unwrap();
            let (drawn, angle) = (game.extra().drawn[0].local(), 3.0 + 0.2 * fraction);
            assert_at(drawn.position, 1.0 + fraction, 0.0, 1e-4);
            assert_at(drawn.x_axis, angle.cos(), angle.sin(), 0.005);
            assert_eq!(*game.get(thing).unwrap().transform, truth);
        }
        settings(&mut game).interpolates = false;
        game.process(0.0).unwrap();
        assert_eq!(game.extra().drawn, [truth]);
    }
}

#[test]
fn a_body_that_is_put_somewhere_is_drawn_there() {
    let (mut game, thing) = flying(BodyKind::Dynamic);
    transform_mut(&mut game, thing).position.x = 50.0;
    game.process(STEP / 2.0).unwrap();
    assert_eq!(game.extra().drawn[0].position.x, 50.0);
    game.process(STEP).unwrap();
    assert_near(game.extra().drawn[0].position.x, 50.5, 1e-3);

    game.extra_mut().late_move = Some(xy(0.0, 7.0));
    game.process(0.0).unwrap();
    assert_eq!(position(&game, thing), xy(0.0, 7.0));
}

#[test]
fn a_dynamic_child_is_drawn_on_its_way_through_the_world() {
    let (mut game, parent) = flying(BodyKind::Dynamic);
    let child = game.add(thing(0.0, 0.0, Body::dynamic(), Collider::ball(0.1).with_mask(0)));
    body_mut(&mut game, child).velocity = xy(0.0, 60.0);
    game.set_parent(child, parent).unwrap();
    run(&mut game, 2);
    let truth = *game.get(child).unwrap().transform;
    game.process(STEP / 2.0).unwrap();
    assert_at(game.extra().drawn[1].world_position(), 2.0, 1.5, 1e-3);
    assert_eq!(*game.get(child).unwrap().transform, truth);
}

#[test]
fn an_error_while_drawing_loses_no_ground() {
    let (mut game, thing) = flying(BodyKind::Dynamic);
    game.extra_mut().drawing_fails = true;
    game.process(STEP).unwrap_err();
    game.extra_mut().drawing_fails = false;
    game.process(0.0).unwrap();
    assert_near(position(&game, thing).x, 3.0, 1e-4);
}

#[test]
fn outlines_follow_colliders_and_joints() {
    let mut game = new_game();
    let rope = Joint::rope(9.0).to_world(xy(0.0, 5.0));
    let ball = game.add(Thing { joints: vec![rope], ..ball(3.0, 0.0) });
    game.add(thing(9.0, 0.0, None, slab(2.0, 2.0)));
    run(&mut game, 1);
    let outlines = physics(&game).outlines();
    let of = |kind| outlines.iter().filter(move |line| line.kind == kind);
    assert!(of(OutlineKind::Dynamic).count() >= 12 && of(OutlineKind::Sensor).count() >= 4);
    let reach = of(OutlineKind::Dynamic).map(|line| line.to.distance(xy(3.0, 0.0)));
    assert_near(reach.fold(0.0, f32::max), 0.5, 1e-4);
    assert!(of(OutlineKind::Dynamic).all(|line| line.row == ball));
    assert!(of(OutlineKind::Sensor).all(|line| (line.to - xy(9.0, 0.0)).abs() == Vector::ONE));
    assert!(
        of(OutlineKind::Joint).map(|line| [line.from, line.to]).eq([[xy(3.0, 0.0), xy(0.0, 5.0)]])
    );
}

#[test]
fn rows_have_the_outlines_that_their_first_step_will_give_them() {
    let mut game = new_game();
    let mut wall = thing(9.0, 1.0, Body::fixed(), slab(2.0, 4.0).with_offset(xy(1.0, 0.0)));
    (wall.transform.rotation, wall.transform.scale) = (turn(0.5), Vector::splat(2.0));
    let wall = game.add(wall);
    let sensor = game.add(thing(0.0, 7.0, None, Collider::ball(0.5)));
    game.set_parent(sensor, wall).unwrap();
    let senseless = game.add(thing(0.0, 0.0, None, Collider::ball(-1.0)));
    game.process(0.0).unwrap();
    let mut of_rows = |is_wanted: &dyn Fn(Vector) -> bool| {
        let outlines = |world: World<Game>| Outline::of_rows(&world, |_, at| is_wanted(at));
        game.with_world(outlines).unwrap()
    };
    let (all, high) = (of_rows(&|_| true), of_rows(&|at| at.y > 5.0));
    assert!(!high.is_empty() && high.iter().all(|line| line.row == sensor));

    game.with_world(|mut world: World<Game>| world.drop_deferred(senseless)).unwrap();
    run(&mut game, 1);
    let stepped = physics(&game).outlines();
    assert_eq!(all.len(), stepped.len());
    for line in all {
        let is_same = |it: &Outline| it.from.distance(line.from) + it.to.distance(line.to) < 1e-3;
        assert!(stepped.iter().any(|it| is_same(it) && (it.kind, it.row) == (line.kind, line.row)));
    }
}
