//! Transient bodies across a load of an older save, or into another registry.

use CollisionPhase::{Enter, Exit, Stay};

use super::all::*;
use super::sandbox::*;

type Sandboxed = Registry<Listed>;

fn play(game: &mut Sandboxed, steps: u32) {
    (0..steps).for_each(|_| game.process(STEP).unwrap());
}

fn add_block(game: &mut Sandboxed, of_type: Type, x: f32, y: f32) -> AnyHandle {
    Listed::add(game, of_type, fields(x, y, Body::dynamic(), slab(1.0, 1.0)))
}

fn place(game: &Sandboxed, row: AnyHandle) -> Vector {
    game.peek::<&Transform>(row).unwrap().position
}

/// What a row has heard since this was last asked of any row, but for `Stay`.
fn news(game: &mut Sandboxed, row: AnyHandle) -> Vec<(CollisionPhase, AnyHandle)> {
    let heard = session(game).heard.drain(..).filter(|it| it.0 == row && it.1.phase != Stay);
    heard.map(|(_, it)| (it.phase, it.other)).collect()
}

#[test]
fn a_transient_body_goes_on_from_where_it_is_and_what_it_has_heard() {
    let mut game = Listed::empty();
    Listed::add(&mut game, Type::Anvil, floor());
    let debris = add_block(&mut game, Type::Debris, 0.0, 2.0);
    play(&mut game, 2);
    let save = game.save().unwrap();
    let below = add_block(&mut game, Type::Barrel, 0.0, 0.5);
    play(&mut game, 40);
    assert_eq!(news(&mut game, debris), [(Enter, below)]);
    game.load(&save).unwrap();
    play(&mut game, 2);
    assert_at(place(&game, debris), 0.0, 1.5, 0.03);
    assert_eq!(news(&mut game, debris), [(Exit, below)]);
}

#[test]
fn a_transient_lift_that_has_moved_on_flings_nothing() {
    for is_paused in [false, true] {
        let mut game = Listed::empty();
        let lift = Body::kinematic().with_velocity(xy(0.0, 3.0));
        let lift = Listed::add(&mut game, Type::Debris, fields(0.0, 0.0, lift, slab(4.0, 1.0)));
        let rider = add_block(&mut game, Type::Anvil, 0.0, 1.0);
        play(&mut game, 10);
        let (save, height) = (game.save().unwrap(), place(&game, rider).y);
        play(&mut game, 60);
        session(&mut game).is_paused = is_paused;
        game.load(&save).unwrap();
        session(&mut game).is_paused = false;
        play(&mut game, 1);
        assert_near(place(&game, lift).y, 71.0 * 3.0 * STEP, 0.01);
        assert_near(place(&game, rider).y, height + 3.0 * STEP, 0.01);
    }
}

#[test]
fn in_another_registry_joints_break_but_collisions_go_on_and_nothing_stirs() {
    let level = |game: &mut Sandboxed| {
        [-0.5, 0.5].map(|x| {
            Listed::add(game, Type::Debris, fields(x * 9.0, -0.5, Body::fixed(), slab(9.0, 1.0)))
        })
    };
    let mut game = Listed::empty();
    let old = level(&mut game);
    let [block, tied] = [0.0, 3.0].map(|x| add_block(&mut game, Type::Anvil, x, 0.5));
    let rope = Joint::rope(9.0).to_row(old[0], Vector::ZERO);
    game.find::<&mut Vec<Joint>>(tied).unwrap().push(rope);
    add_block(&mut game, Type::Debris, -4.0, 0.5);
    play(&mut game, 60);

    let mut fresh = Listed::empty();
    let new = level(&mut fresh);
    fresh.load(&game.save().unwrap()).unwrap();
    let physics = fresh.extra_of::<Physics>().unwrap();
    let below = physics.cast_ray(xy(-4.0, 5.0), -Vector::Y, 9.0, QueryFilter::default()).unwrap();
    assert_eq!((below.row, below.distance), (new[0], 5.0));
    play(&mut fresh, 3);
    let heard = session(&mut fresh).heard.iter().filter(|it| it.0 == block);
    let heard: Vec<_> = heard.map(|(_, it)| (it.phase, it.other)).collect();
    assert_eq!(heard, [(Stay, new[0]), (Stay, new[1])].repeat(3));
    assert!(fresh.peek::<&Body>(block).unwrap().is_asleep());
    assert_eq!(place(&fresh, block), place(&game, block));
    assert!(fresh.peek::<&Vec<Joint>>(tied).unwrap()[0].broken);
    assert_eq!(fresh.extra_of::<Physics>().unwrap().body_count(), 4);

    let mut bare = Listed::empty();
    bare.load(&game.save().unwrap()).unwrap();
    play(&mut bare, 3);
    assert_eq!(news(&mut bare, block), [(Exit, AnyHandle::default()); 2]);
}

#[test]
fn a_transient_joint_to_a_row_that_the_load_took_away_holds_no_other() {
    let mut game = Listed::empty();
    let save = game.save().unwrap();
    let (hook, debris) =
        (add_block(&mut game, Type::Anvil, 0.0, 0.0), add_block(&mut game, Type::Debris, 2.0, 0.0));
    game.find::<&mut Vec<Joint>>(debris).unwrap().push(Joint::rope(3.0).to_row(hook, Vector::ZERO));
    play(&mut game, 2);
    game.load(&save).unwrap();
    assert_eq!(add_block(&mut game, Type::Anvil, 50.0, 0.0), hook);
    play(&mut game, 2);
    assert!(game.peek::<&Vec<Joint>>(debris).unwrap()[0].broken);
    assert_eq!(place(&game, debris).x, 2.0);
}
