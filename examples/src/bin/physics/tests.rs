//! The yard needs no window to be played.

use crate::basket::{self, Contents};
use crate::crane::{HOOK, RADIUS, ROPE, WreckingBall};
use crate::prelude::*;
use crate::range::{Lifetime, WALL_TOP};
use crate::seesaw::{PIVOT, Seesaw, TILT};

struct Game(Registry<Yard>);

impl Game {
    fn new() -> Self {
        let mut game = Self(Registry::default());
        game.play(1);
        game
    }

    /// Without the stacks, which take most of the time.
    fn cleared() -> Self {
        let mut game = Self::new();
        game.blocks().into_iter().for_each(|(row, _)| drop(game.0.remove(row)));
        game
    }

    fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.process(1.0 / 60.0).unwrap());
    }

    fn tap(&mut self, key: Key) {
        let keys = self.0.extra_of_mut::<Keys>().unwrap();
        keys.press(key);
        keys.release(key);
        self.play(2);
    }

    fn mouse(&mut self, position: Vec2) -> &mut Mouse {
        let mouse = self.0.extra_of_mut::<Mouse>().unwrap();
        mouse.move_to(position);
        mouse
    }

    /// The pieces of the stacks, and where they are.
    fn blocks(&self) -> Vec<(Handle<Prop>, Vec2)> {
        let blocks = self.0.handles::<Prop>().filter_map(|row| {
            let prop = self.0.get(row)?;
            let is_box = matches!(prop.collider.shape, Shape2d::Cuboid { .. });
            (is_box && prop.body.kind == BodyKind::Dynamic)
                .then_some((row, prop.transform.position))
        });
        blocks.collect()
    }

    fn transform_of(&self, row: impl Into<AnyHandle>) -> Transform2d {
        *self.0.peek::<&Transform2d>(row).unwrap()
    }

    fn contents(&self) -> u32 {
        *self.0.iter::<&Contents>().next().unwrap()
    }

    fn bullets_behind_the_wall(&self) -> usize {
        let bullets = self.0.iter::<(&Transform2d, &Lifetime)>();
        bullets.filter(|(it, _)| it.position.x > WALL_TOP.x + 40.0).count()
    }
}

#[test]
fn the_stacks_stand_until_the_ball_comes_and_again_after_a_restart() {
    let mut game = Game::new();
    let (start, ball) = (game.blocks(), game.0.handles::<WreckingBall>().next().unwrap());
    let bodies = |game: &Game| game.0.extra_of::<Physics2d>().unwrap().body_count();
    let bodies_at_start = bodies(&game);
    let moved = |game: &Game, by: f32| {
        game.blocks().iter().zip(&start).filter(|(now, then)| now.1.distance(then.1) > by).count()
    };
    game.play(80);
    assert_eq!((start.len(), moved(&game, 2.0)), (43, 0));
    for _ in 0..100 {
        game.play(1);
        let eye = game.transform_of(ball).world().point(Vec2::Y * RADIUS);
        assert!(eye.distance(HOOK) < ROPE + 1.0, "the rope has stretched");
    }
    assert!(moved(&game, 30.0) > 30, "{}", moved(&game, 30.0));

    game.tap(Key::R);
    assert_eq!((moved(&game, 2.0), bodies(&game)), (0, bodies_at_start));
}

#[test]
fn the_seesaw_throws_its_ball_into_the_basket() {
    let mut game = Game::cleared();
    let seesaw = game.0.handles::<Seesaw>().next().unwrap();
    assert_eq!(game.contents(), 0);
    for _ in 0..240 {
        game.play(1);
        let plank = game.transform_of(seesaw);
        assert!(plank.rotation.abs() < TILT + 0.1 && plank.position.distance(PIVOT) < 5.0);
    }
    assert!((game.transform_of(seesaw).rotation + TILT).abs() < 0.02);
    assert_eq!(game.contents(), 1);
}

#[test]
fn a_dropped_ball_is_counted_until_it_is_dragged_out() {
    let mut game = Game::cleared();
    game.mouse(basket::CENTRE).press(MouseButton::Right);
    game.play(40);
    assert_eq!(game.contents(), 1);

    let ball = game.0.handles::<Prop>().last().unwrap();
    let (position, above) = (game.transform_of(ball).position, basket::CENTRE + Vec2::Y * 200.0);
    game.mouse(position).press(MouseButton::Left);
    game.play(1);
    game.mouse(above);
    game.play(30);
    assert!(game.transform_of(ball).position.distance(above) < 5.0);
    assert_eq!(game.contents(), 0);
}

#[test]
fn only_continuous_detection_keeps_bullets_from_passing_the_wall() {
    for is_continuous in [true, false] {
        let (mut game, mut most) = (Game::cleared(), 0);
        game.tap(Key::Space);
        assert_eq!(game.0.iter::<&Lifetime>().count(), 1);
        for _ in 0..120 {
            game.0.each::<(&mut Body2d, &Lifetime)>(|(body, _)| body.continuous &= is_continuous);
            game.play(1);
            most = most.max(game.bullets_behind_the_wall());
        }
        assert_eq!(most == 0, is_continuous);
    }
}

#[test]
fn a_key_switches_the_outlines() {
    let mut game = Game::new();
    let mut quads = || {
        game.tap(Key::O);
        game.0.extra_of::<Canvas>().unwrap().quad_count()
    };
    let (on, off) = (quads(), quads());
    assert!(on > off + 43 * 4, "{on}, {off}");
}
