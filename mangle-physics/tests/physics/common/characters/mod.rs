//! Characters. The heroes here are 1.8 metres high and 0.6 wide, and gravity is 10.

mod company;
mod jumps;
mod platforms;
mod random;
mod rows;
mod walks;

use super::all::*;

/// How far a standing hero may hover.
const SKIN: f32 = 0.015;

fn shapes() -> [Collider; 2] {
    [slab(0.6, 1.8), Collider::capsule(0.3, 1.8)]
}

fn empty_game() -> Registry<Game> {
    let mut game = new_game();
    settings(&mut game).gravity = xy(0.0, -10.0);
    game
}

fn solid(game: &mut Registry<Game>, x: f32, y: f32, collider: Collider) -> Handle<Thing> {
    game.add(thing(x, y, Body::fixed(), collider))
}

/// Its origin is between its feet.
fn hero(x: f32, y: f32, shape: &Collider) -> Hero {
    Hero {
        transform: Transform::at(xy(x, y)),
        collider: Some(shape.clone().with_offset(xy(0.0, 0.9))),
        character: Some(Character::default()),
        ..Hero::default()
    }
}

/// A game with one hero, which the test steers.
struct Play {
    game: Registry<Game>,
    hero: Handle<Hero>,
}

impl Play {
    fn new(mut game: Registry<Game>, x: f32, y: f32, shape: &Collider) -> Self {
        Self { hero: game.add(hero(x, y, shape)), game }
    }

    /// Lets the hero land.
    #[track_caller]
    fn standing(game: Registry<Game>, x: f32, y: f32, shape: &Collider) -> Self {
        let mut play = Self::new(game, x, y, shape);
        play.until(0.0, 60, Character::is_grounded);
        play.walk(0.0, 1);
        play
    }

    fn on_floor(shape: &Collider) -> Self {
        Self::standing(game_with_floor().0, 0.0, 0.0, shape)
    }

    fn character(&mut self) -> &mut Character {
        self.game.find::<&mut Character>(self.hero).unwrap()
    }

    fn transform(&mut self) -> &mut Transform {
        self.game.get_mut(self.hero).unwrap().transform
    }

    fn at(&self) -> Vector {
        self.game.get(self.hero).unwrap().transform.position
    }

    /// Returns how far the hero came.
    #[track_caller]
    fn walk(&mut self, speed: f32, steps: u32) -> Vector {
        let start = self.at();
        for _ in 0..steps {
            self.character().velocity.x = speed;
            run(&mut self.game, 1);
        }
        self.at() - start
    }

    /// Each step must keep the ground and the speed.
    #[track_caller]
    fn stride(&mut self, speed: f32, steps: u32, tolerance: f32) {
        for _ in 0..steps {
            let (moved, at) = (self.walk(speed, 1), self.at());
            let character = self.character();
            assert!(character.is_grounded() && !character.is_on_wall(), "at {at}: {character:?}");
            let error = moved.with_y(0.0) - xy(speed * STEP, 0.0);
            assert!(error.length() <= tolerance, "at {at} it moved by {moved}");
        }
    }

    /// Returns the greatest height on the way.
    #[track_caller]
    fn until(&mut self, speed: f32, most_steps: u32, is_done: fn(&Character) -> bool) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..most_steps {
            self.walk(speed, 1);
            highest = highest.max(self.at().y);
            if is_done(self.character()) {
                return highest;
            }
        }
        panic!("still waiting at {}: {:?}", self.at(), self.character());
    }
}

/// What a row has heard of another since this was last asked, but for `Stay`.
fn heard(game: &mut Registry<Game>, row: AnyHandle, other: AnyHandle) -> Vec<Collision> {
    let heard = game.extra_mut().heard.extract_if(.., |it| it.0 == row && it.1.other == other);
    heard.map(|it| it.1).filter(|it| it.phase != CollisionPhase::Stay).collect()
}
