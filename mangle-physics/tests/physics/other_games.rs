//! Schemas unlike that of the common tests.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::{Canvas, RenderPlugin};
use serde::{Deserialize, Serialize};

const STEP: f32 = 1.0 / 60.0;

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Crate {
    transform: Transform2d,
    body: Body2d,
    collider: Collider2d,
}

fn crate_at(y: f32, body: Body2d) -> Crate {
    let collider = Collider2d::cuboid(Vec2::splat(40.0));
    Crate { transform: Transform2d::at(vec2(0.0, y)), body, collider }
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Planet {
    transform: Transform3d,
    body: Body3d,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
enum Trap {
    Set { transform: Transform2d, collider: Collider2d },
    Sprung,
}

#[derive(Mangle, Default)]
#[mangle(transient)]
struct Heard(Vec<CollisionPhase>);

#[system]
fn hear(#[event] collision: &Collision2d, #[extra] heard: &mut Heard) {
    heard.0.push(collision.phase);
}

#[derive(Schema)]
#[mangle(types(Crate, Planet, Trap), plugins(Physics2dPlugin, Physics3dPlugin))]
#[mangle(systems(hear), extra(Heard))]
struct Both;

#[derive(Schema)]
#[mangle(types(Trap, Planet, Crate), plugins(Physics3dPlugin, Physics2dPlugin))]
#[mangle(systems(hear), extra(Heard))]
struct Reordered;

#[test]
fn a_save_of_both_dimensions_goes_on_exactly_after_its_types_have_moved() {
    fn play<R: Schema>(
        game: &mut Registry<R>,
    ) -> (Vec<Transform2d>, Vec<Transform3d>, Vec<CollisionPhase>) {
        game.extra_of_mut::<Heard>().unwrap().0.clear();
        (0..20).for_each(|_| game.process(STEP).unwrap());
        let heard = game.extra_of::<Heard>().unwrap().0.clone();
        let (plane, space) = (game.iter::<&Transform2d>(), game.iter::<&Transform3d>());
        (plane.copied().collect(), space.copied().collect(), heard)
    }
    let (mut game, mut reordered) = (Registry::<Both>::default(), Registry::<Reordered>::default());
    game.add(crate_at(0.0, Body2d::fixed()));
    game.extend([40.0, 170.0].map(|y| crate_at(y, Body2d::dynamic())));
    game.add(Planet { transform: Transform3d::IDENTITY, body: Body3d::dynamic() });
    play(&mut game);
    reordered.load(&game.save().unwrap()).unwrap();
    let expected = play(&mut game);
    assert!(expected.1[0].position.y < -2.0 && expected.2.contains(&CollisionPhase::Enter));
    assert_eq!(play(&mut reordered), expected);
}

#[test]
fn an_enums_variant_can_have_a_collider() {
    let mut game = Registry::<Both>::default();
    let floor = game.add(crate_at(100.0, Body2d::fixed()));
    let transform = Transform2d::at(vec2(0.0, 300.0));
    let trap = game.add(Trap::Set { transform, collider: Collider2d::ball(5.0) });
    let is_at = |game: &mut Registry<Both>, y| {
        game.process(STEP).unwrap();
        let physics = game.extra_of::<Physics2d>().unwrap();
        physics.rows_at(vec2(0.0, y), QueryFilter::default()) == [trap]
    };
    assert!(is_at(&mut game, 300.0));
    game.set_parent(trap, floor).unwrap();
    assert!(is_at(&mut game, 400.0));
    game.with_mut(trap, |trap| *trap = Trap::Sprung);
    assert!(!is_at(&mut game, 400.0));
}

#[derive(Mangle)]
struct Hook {
    transform: Transform2d,
    body: Body2d,
    joint: Option<Joint2d>,
}

/// Runs in the step's own stage, just before the step.
#[system(stage = PostFixedUpdate)]
fn catch(joint: &mut Option<Joint2d>, mut cx: Context<Fishing>) {
    if joint.is_none() {
        let fish = cx.append_deferred(crate_at(-50.0, Body2d::dynamic()));
        *joint = Some(Joint2d::rope(50.0).to_row(fish, Vec2::ZERO));
    }
}

#[derive(Schema)]
#[mangle(types(Hook, Crate), systems(catch))]
struct Fishing;

#[test]
fn a_joint_waits_for_a_row_that_is_still_queued() {
    #[derive(Schema)]
    #[mangle(plugins(Fishing, Physics2dPlugin))]
    struct Game;

    let mut game = Registry::<Game>::default();
    game.add(Hook { transform: Transform2d::IDENTITY, body: Body2d::fixed(), joint: None });
    (0..2).for_each(|_| game.process(STEP).unwrap());
    assert_eq!(game.extra_of::<Physics2d>().unwrap().joint_count(), 1);
}

#[derive(Mangle, Default)]
struct Switches {
    is_paused: bool,
    shows_outlines: bool,
}

fn playing(switches: &Switches) -> bool {
    !switches.is_paused
}

fn showing(switches: &Switches) -> bool {
    switches.shows_outlines
}

#[derive(Schema)]
#[mangle(types(Crate), extra(Switches))]
#[mangle(plugins(RenderPlugin, when(playing => Physics2dPlugin), when(showing => Outlines2dPlugin)))]
struct Drawn;

#[test]
fn outlines_are_drawn_when_asked_for_and_do_not_end_a_pause() {
    let mut game = Registry::<Drawn>::default();
    let falling = game.add(crate_at(0.0, Body2d::dynamic()));
    let mut frame_with = |is_paused, shows_outlines| {
        *game.extra_mut() = Switches { is_paused, shows_outlines };
        let height = game.get(falling).unwrap().transform.position.y;
        game.process(STEP).unwrap();
        let has_fallen = game.get(falling).unwrap().transform.position.y < height;
        (has_fallen, game.extra_of::<Canvas>().unwrap().quad_count())
    };
    assert_eq!(frame_with(false, false), (true, 0));
    assert_eq!(frame_with(false, true), (true, 4));
    assert_eq!(frame_with(true, true), (false, 4));
}
