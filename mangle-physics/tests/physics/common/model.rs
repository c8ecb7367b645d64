//! Random edits, checked against what the rows alone say.

use std::collections::BTreeSet;

use super::all::*;

#[test]
fn ten_thousand_appends_and_drops_leak_nothing() {
    let mut game = new_game();
    let mut rows = std::collections::VecDeque::<Handle<Thing>>::new();
    for number in 0..10_000 {
        let mut thing = ball(number as f32 * 9.0 % 900.0, 0.0);
        if number % 10 == 0 {
            thing.limbs.push(limb(2.0, 0.0, Collider::ball(0.5)));
            thing
                .joints
                .extend(rows.back().map(|&last| Joint::rope(999.0).to_row(last, Vector::ZERO)));
        }
        rows.push_back(game.add(thing));
        if number % 50 == 49 {
            run(&mut game, 1);
            assert_eq!(counts(&game)[..2], [rows.len(), rows.len() * 11 / 10]);
            rows.drain(..rows.len() - 10).for_each(|row| assert!(game.remove(row).is_some()));
        }
    }
    assert!(counts(&game)[2] >= 5);
    game.clear();
    run(&mut game, 1);
    assert_eq!(counts(&game), [0; 3]);
}

/// Nothing here has a velocity or a solid collider, and no two balls come close to just touching.
fn edit(game: &mut Registry<Game>, random: &mut fastrand::Rng) {
    let things: Vec<_> = game.handles::<Thing>().collect();
    let spot = xy(random.u8(..5).into(), random.u8(..2).into());
    let sensor = Collider::ball([0.2, 0.6][random.usize(..2)]).with_sensor(true);
    let kinds = [None, Some(Body::fixed()), Some(Body::kinematic()), Some(Body::dynamic())];
    let body = random.choice(kinds).unwrap();
    let (Some(&row), Some(&other), 1..) =
        (random.choice(&things), random.choice(&things), random.u8(..6))
    else {
        game.add(thing(spot.x, spot.y, body, sensor));
        return;
    };
    let (copy, it) = (game.with_mut(other, |it| it.clone()).unwrap(), game.get_mut(row).unwrap());
    match random.u8(..9) {
        0 => it.transform.position = spot,
        1 => *it.body = body,
        2 => *it.collider = random.bool().then_some(sensor),
        3 => it.limbs.push(limb(spot.x, spot.y, sensor)),
        4 => drop(it.limbs.drain(..it.limbs.len().min(1))),
        5 => (*it.body, *it.collider, *it.limbs) = (copy.body, copy.collider, copy.limbs),
        6 => it.joints.push(Joint::rope(99.0).to_row(other, Vector::ZERO)),
        _ => drop(game.remove(row)),
    }
    let has_body: BTreeSet<_> = game.iter::<(&Body, AnyHandle)>().map(|(_, row)| row).collect();
    game.each::<(&mut Vec<Joint>, AnyHandle)>(|(joints, row)| {
        let is_fit = |other| other != row && has_body.contains(&other) && has_body.contains(&row);
        joints.retain(|joint| joint.other.is_some_and(is_fit));
    });
}

/// Each collider's row, centre and radius.
fn balls(game: &Registry<Game>) -> Vec<(AnyHandle, Vector, f32)> {
    let each = game.iter::<(&Transform, &Collider, AnyHandle)>();
    each.map(|(transform, collider, row)| match collider.shape {
        Shape::Ball { radius } => (row, transform.world_position(), radius),
        _ => unreachable!(),
    })
    .collect()
}

#[test]
fn counts_queries_and_overlaps_follow_the_rows() {
    for seed in 0..6 {
        let (mut game, mut random) = (new_game(), fastrand::Rng::with_seed(seed));
        let (mut told, mut most) = (BTreeSet::new(), 0);
        for round in 0..80 {
            (0..random.u8(1..5)).for_each(|_| edit(&mut game, &mut random));
            match round % 20 {
                7 => game.save().and_then(|save| game.load(&save)).unwrap(),
                13 => game.snapshot().and_then(|snapshot| game.restore(&snapshot)).unwrap(),
                _ => {}
            }
            // A kinematic body takes a step to get there.
            run(&mut game, 2);
            let balls = balls(&game);
            let joints = game.iter::<&Vec<Joint>>().flatten().count();
            assert_eq!(counts(&game), [game.iter::<&Body>().count(), balls.len(), joints]);

            let spot = xy(random.u8(..6).into(), random.u8(..2).into());
            let found = physics(&game).rows_at(spot, QueryFilter::default().with_sensors(true));
            let there = balls.iter().filter(|it| it.1.distance(spot) < it.2).map(|it| it.0);
            assert_eq!(BTreeSet::from_iter(found), there.collect(), "{seed} {round}");

            for (row, collision) in std::mem::take(&mut game.extra_mut().heard) {
                let pair = (row, collision.other);
                assert!(match collision.phase {
                    CollisionPhase::Enter => told.insert(pair),
                    CollisionPhase::Stay => told.contains(&pair),
                    CollisionPhase::Exit => told.remove(&pair),
                });
            }
            told.retain(|&(row, _)| game.contains(row));
            let pairs = balls.iter().flat_map(|a| balls.iter().map(move |b| (a, b)));
            let overlaps = pairs.filter(|(a, b)| a.0 != b.0 && a.1.distance(b.1) < a.2 + b.2);
            assert_eq!(told, overlaps.map(|(a, b)| (a.0, b.0)).collect(), "{seed} {round}");
            most = most.max(told.len());
        }
        assert!(most >= 4, "{seed}");
    }
}
