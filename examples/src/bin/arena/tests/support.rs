use mangle_render::assets::Source;

use crate::prelude::*;

/// Out of the range of the player's gun.
pub const FAR: Vec2 = Vec2::new(520.0, 200.0);

pub struct Game(pub Registry<Arena>);

impl Game {
    /// It has no files and no sound.
    pub fn new(waves: Waves, seed: u64, demo: bool) -> Self {
        let mut game = Self(Registry::new(Session::new(waves, seed, demo)));
        game.0.extra_of::<Assets>().unwrap().set_source(Source::embedded(&[]));
        #[cfg(feature = "sound")]
        game.0.extra_of_mut::<Audio>().unwrap().avoid_device();
        game.play(1);
        game
    }

    /// Just started, with the player in the middle.
    pub fn with_waves(waves: &str) -> Self {
        let waves = Waves::parse("test", waves.as_bytes()).unwrap();
        let mut game = Self::new(waves, 0, false);
        game.tap(Key::Enter);
        game
    }

    /// No enemy comes but those that the test adds.
    pub fn calm() -> Self {
        Self::with_waves(r#"[(name: "Calm", groups: [(enemy: Chaser, count: 1, at: 600)])]"#)
    }

    /// Adds a ship with a dead engine.
    pub fn park(&mut self, ship: impl Into<AnyHandle>) -> AnyHandle {
        let ship = ship.into();
        self.0.each::<(&mut Engine, AnyHandle)>(|(engine, handle)| {
            if handle == ship {
                engine.speed = 0.0;
            }
        });
        ship
    }

    pub fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.process(1.0 / 60.0).unwrap();
        }
    }

    pub fn keys(&mut self) -> &mut Keys {
        self.0.extra_of_mut().unwrap()
    }

    pub fn tap(&mut self, key: Key) {
        self.keys().press(key);
        self.keys().release(key);
        self.play(1);
    }

    pub fn attack(&mut self, team: Team, centre: Vec2, damage: f32) {
        self.0.emit(Attack::around(centre, 1.0, team, damage)).unwrap();
        self.play(1);
    }

    pub fn player(&self) -> AnyHandle {
        self.0.iter::<(&Pilot, AnyHandle)>().next().unwrap().1
    }

    pub fn health(&self, row: AnyHandle) -> f32 {
        *self.0.peek::<&Health>(row).unwrap()
    }

    pub fn position(&self, row: AnyHandle) -> Vec2 {
        self.0.peek::<&Transform2d>(row).unwrap().position
    }

    pub fn phase(&self) -> Phase {
        self.0.extra().phase
    }
}
