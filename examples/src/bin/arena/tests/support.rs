use mangle_core::Scene;

use crate::level::{LEVEL, Level};
use crate::prelude::*;

/// Out of the range of the player's gun.
pub const FAR: Vec2 = Vec2::new(520.0, 200.0);

pub const CALM: &str = r#"[(name: "Calm", groups: [(enemy: Chaser, count: 1, at: 600)])]"#;

/// A scene's text, with the objects on its second line.
pub fn scene(objects: &str) -> String {
    format!("(version: 1, objects: [\n{objects}\n])")
}

pub struct Game(pub Registry<Arena>);

impl Game {
    /// Its level is the `arena.ron` among the files. It plays no sound.
    pub fn with_files(waves: &str, files: Source, seed: u64, demo: bool) -> Self {
        Self::new(waves, seed, demo, |assets| assets.set_source(files))
    }

    /// The autopilot, in the built-in level and waves.
    pub fn demo(seed: u64) -> Self {
        Self::with_files(
            include_str!("../../../../assets/waves.ron"),
            crate::files::built_in(),
            seed,
            true,
        )
    }

    /// At the title, with no files and a level of these objects.
    pub fn in_level(waves: &str, objects: &str) -> Self {
        Self::new(waves, 0, false, |assets| {
            assets.set_source(Source::embedded(&[]));
            assets.insert(&LEVEL, Scene::parse("test", &scene(objects)).unwrap());
        })
    }

    fn new(waves: &str, seed: u64, demo: bool, stock: impl FnOnce(&Assets)) -> Self {
        let waves = Waves::parse("test", waves.as_bytes()).unwrap();
        let mut game = Self(Registry::new(Session::new(waves, demo)));
        *game.0.extra_of_mut().unwrap() = Random::new(seed);
        let assets = game.0.extra_of::<Assets>().unwrap();
        stock(assets);
        assets.wait(&LEVEL).unwrap();
        game.0.add(Level::new(LEVEL));
        #[cfg(feature = "sound")]
        game.0.extra_of_mut::<Audio>().unwrap().avoid_device();
        game.play(1);
        game
    }

    pub fn started(waves: &str, objects: &str) -> Self {
        let mut game = Self::in_level(waves, objects);
        game.choose(Key::Enter);
        game
    }

    /// Just started, with the player in the middle of an empty level.
    pub fn with_waves(waves: &str) -> Self {
        Self::started(waves, "")
    }

    /// No enemy comes but those that the test adds.
    pub fn calm() -> Self {
        Self::with_waves(CALM)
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

    /// Taps a key, and waits for the phase that it asks for.
    pub fn choose(&mut self, key: Key) {
        self.tap(key);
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
        self.0.extra_of::<States<Phase>>().unwrap().current().clone()
    }
}
