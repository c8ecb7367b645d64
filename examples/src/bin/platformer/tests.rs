//! The game, played by its keys. Places are in tiles, counted right and down as Tiled shows them.

use tempfile::TempDir;

use super::*;
use crate::enemies::{Pace, Sight};
use crate::hero::Journey;
use crate::level::Worth;

struct Player {
    game: Registry<Game>,
    saves: TempDir,
}

impl Player {
    fn at_the_title() -> Self {
        let (mut game, saves) = (Registry::<Game>::default(), TempDir::new().unwrap());
        game.extra_of::<Assets>().unwrap().set_blocking(true);
        game.extra_of_mut::<Audio>().unwrap().avoid_device();
        game.extra_of_mut::<slots::Slots>().unwrap().folder = Some(saves.path().into());
        let mut player = Self { game, saves };
        player.wait(2);
        player
    }

    fn in_the_meadow() -> Self {
        let mut player = Self::at_the_title();
        player.choose("Play");
        player.land();
        player
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.game.process(1.0 / 60.0).unwrap());
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..900 {
            if is_done(self) {
                return;
            }
            self.wait(1);
        }
        panic!("stuck at {} in {:?}", self.feet(), self.screen());
    }

    fn hold(&mut self, key: Key, is_down: bool) {
        let keys = self.game.extra_of_mut::<Keys>().unwrap();
        if is_down { keys.press(key) } else { keys.release(key) }
    }

    fn tap(&mut self, key: Key, frames: u32) {
        self.hold(key, true);
        self.wait(frames);
        self.hold(key, false);
        self.wait(1);
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.game.extra_of_mut::<Ui>().unwrap().press(label).unwrap();
        self.wait(3);
    }

    fn picture(&mut self) -> Image {
        let app = App::new("").size(320, 180).scaling(Scaling::PixelArt).headless();
        let mut runner = app.start(&mut self.game).unwrap();
        runner.step(0.0).unwrap();
        runner.screenshot().unwrap()
    }

    fn texts(&self) -> String {
        Vec::from_iter(self.game.extra_of::<Ui>().unwrap().texts()).join("|")
    }

    fn screen(&self) -> Screen {
        self.game.extra_of::<States<Screen>>().unwrap().current().clone()
    }

    fn score(&self) -> &Score {
        self.game.extra_of().unwrap()
    }

    fn hero(&self) -> Option<(&Transform2d, &Character2d, &Journey)> {
        self.game.iter::<(&Transform2d, &Character2d, &Journey)>().next()
    }

    fn feet(&self) -> Vec2 {
        self.hero().map_or(Vec2::NAN, |(it, ..)| vec2(it.position.x, 7.0 - it.position.y) / 16.0)
    }

    fn is_grounded(&self) -> bool {
        self.hero().is_some_and(|(_, character, _)| character.is_grounded())
    }

    fn lift(&self) -> Vec2 {
        let (lift, _) = self.game.iter::<(&Transform2d, &Tween<Position2d>)>().next().unwrap();
        vec2(lift.position.x, -4.0 - lift.position.y) / 16.0
    }

    /// How far to the right the nearest slime or bat is, of those at about the hero's height.
    fn enemy_distance(&self) -> f32 {
        let slimes = self.game.iter::<(&Transform2d, &Pace)>().map(|it| it.0);
        let enemies = slimes.chain(self.game.iter::<(&Transform2d, &Sight)>().map(|it| it.0));
        let offsets = enemies.map(|it| vec2(it.position.x, -it.position.y) / 16.0 - self.feet());
        let ahead = offsets.filter(|it| it.x > 0.0 && it.y.abs() < 2.0);
        ahead.map(|it| it.x).fold(f32::INFINITY, f32::min)
    }

    fn teleport(&mut self, x: f32, y: f32) {
        let place = vec2(x * 16.0, 7.0 - y * 16.0);
        self.game.each::<(&mut Transform2d, &Journey)>(|(it, _)| it.position = place);
        self.wait(2);
    }

    #[track_caller]
    fn land(&mut self) {
        self.until(Self::is_grounded);
    }

    /// Runs right, and jumps at enemies. Anything that ends the level or pauses it stops the run.
    #[track_caller]
    fn run_to(&mut self, x: f32) {
        let (screen, falls) = (self.screen(), self.score().falls);
        let has_arrived = |it: &Self| it.feet().x >= x || it.screen() != screen;
        let must_jump = |it: &Self| it.is_grounded() && it.enemy_distance() < 2.2;
        self.hold(Key::Right, true);
        while !has_arrived(self) {
            self.until(|it| has_arrived(it) || must_jump(it) || it.score().falls > falls);
            assert_eq!(self.score().falls, falls, "hurt on the way to {x}");
            if must_jump(self) {
                self.tap(Key::Space, 12);
            }
        }
        self.hold(Key::Right, false);
    }

    /// A full jump, steered to the right as far as `x`.
    #[track_caller]
    fn leap_to(&mut self, x: f32) {
        self.land();
        self.hold(Key::Space, true);
        self.wait(2);
        self.run_to(x);
        self.land();
        self.hold(Key::Space, false);
        self.wait(1);
    }

    fn swim_out_to(&mut self, x: f32, bank: f32) {
        self.hold(Key::Right, true);
        for _ in 0..20 {
            if self.feet().x < x {
                self.tap(Key::Space, 10);
            }
        }
        self.hold(Key::Right, false);
        self.land();
        self.assert_stands_on(bank);
    }

    #[track_caller]
    fn assert_stands_on(&self, row: f32) {
        assert!(self.is_grounded() && (self.feet().y - row).abs() < 0.05, "at {}", self.feet());
    }

    fn hear_the_owl(&mut self, words: [&str; 2]) {
        self.run_to(8.0);
        for page in words {
            self.wait(3);
            assert!(self.texts().contains(page), "{}", self.texts());
            self.tap(Key::Enter, 1);
        }
        self.wait(3);
    }

    fn height_of_a_jump(&mut self, frames_held: u32) -> f32 {
        let (floor, mut top) = (self.feet().y, f32::INFINITY);
        for frame in 0..50 {
            self.hold(Key::Space, frame < frames_held);
            self.wait(1);
            top = top.min(self.feet().y);
        }
        floor - top
    }
}

#[test]
fn both_levels_are_played_to_the_end() {
    let mut player = Player::in_the_meadow();
    player.hear_the_owl(["Heart of the Hill", "Hold the jump"]);
    // Over the hill, and through the pond.
    player.run_to(32.0);
    player.swim_out_to(34.5, 12.0);
    // Up two planks, which are jumped through from below.
    player.run_to(37.0);
    player.leap_to(39.5);
    player.assert_stands_on(10.0);
    player.leap_to(42.0);
    player.assert_stands_on(8.0);
    player.leap_to(45.0);
    // The lift carries the hero over the spikes.
    player.run_to(49.0);
    player.until(|it| it.lift().x < 51.7);
    player.run_to(51.5);
    player.until(|it| it.feet().x > 59.0);
    player.run_to(78.3);
    player.leap_to(82.0);
    player.run_to(93.0);
    assert_eq!(player.screen(), Screen::Level("cave".into()));

    player.land();
    player.hear_the_owl(["drop through", "under the water"]);
    player.run_to(14.0);
    player.hold(Key::Down, true);
    player.until(|it| it.feet().y > 17.9);
    player.hold(Key::Down, false);
    // The wall in the pool reaches below the water.
    player.run_to(41.0);
    player.swim_out_to(44.5, 18.0);
    player.run_to(49.0);
    player.until(|it| it.lift().y > 17.9);
    player.run_to(51.0);
    player.until(|it| it.feet().y < 8.1);
    player.run_to(57.2);
    player.leap_to(60.5);
    player.run_to(68.0);
    player.wait(2);

    assert_eq!(player.screen(), Screen::Won);
    let coins = player.score().coins;
    assert!(coins >= 8 && player.texts().contains(&format!("Coins: {coins}    Falls: 0")));
    player.choose("Title");
    assert_eq!((player.screen(), player.game.iter::<&Worth>().count()), (Screen::Title, 0));
}

#[test]
fn a_held_jump_is_higher_than_a_tap() {
    let mut player = Player::in_the_meadow();
    let (tap, held) = (player.height_of_a_jump(2), player.height_of_a_jump(40));
    assert!((0.5..1.5).contains(&tap) && (3.2..3.7).contains(&held), "{tap}, {held}");
}

#[test]
fn a_jump_counts_just_after_an_edge_and_just_before_a_landing() {
    let rises = |player: &Player| player.hero().unwrap().1.velocity.y > 100.0;
    for (frames_late, jumps) in [(3, true), (15, false)] {
        let mut player = Player::in_the_meadow();
        player.teleport(49.0, 6.0);
        player.until(|it| it.lift().x > 57.0);
        player.hold(Key::Right, true);
        player.until(|it| !it.is_grounded());
        player.wait(frames_late);
        player.hold(Key::Space, true);
        player.wait(2);
        assert_eq!(rises(&player), jumps, "{frames_late} frames late");
    }
    for (height, jumps) in [(1.0, true), (4.5, false)] {
        let mut player = Player::in_the_meadow();
        player.teleport(3.0, 7.0);
        player.until(|it| it.feet().y > 12.0 - height);
        player.hold(Key::Space, true);
        player.until(|it| it.is_grounded() || rises(it));
        player.wait(2);
        assert_eq!(rises(&player), jumps, "{height} tiles early");
    }
}

#[test]
fn a_slime_dies_under_the_hero_and_spikes_send_the_hero_to_the_last_fire() {
    let mut player = Player::in_the_meadow();
    let (slime, _) = player.game.iter::<(&Transform2d, &Pace)>().next().unwrap();
    player.teleport(slime.position.x / 16.0, -1.0 - slime.position.y / 16.0);
    player.wait(20);
    assert_eq!((player.game.iter::<&Pace>().count(), player.score().falls), (2, 0));

    player.teleport(62.5, 6.0);
    player.teleport(55.0, 11.0);
    player.until(|it| it.score().falls > 0);
    player.wait(20);
    assert_eq!((player.feet().x, player.score().falls), (62.5, 1));
}

#[test]
fn a_slot_brings_back_the_level_the_place_and_the_coins() {
    let mut player = Player::in_the_meadow();
    player.teleport(29.5, 10.0);
    player.run_to(31.5);
    player.tap(Key::Escape, 2);
    let saved = (player.feet(), player.lift(), player.game.iter::<&Worth>().count());
    player.choose("Save");
    player.choose("2: empty");
    player.choose("Resume");
    player.wait(60);
    let later = (player.feet(), player.lift());

    let mut next_day = Player::at_the_title();
    let slot = |player: &Player, number| player.saves.path().join(format!("slot-{number}.ron"));
    std::fs::copy(slot(&player, 2), slot(&next_day, 2)).unwrap();
    std::fs::write(slot(&next_day, 3), "(").unwrap();
    next_day.choose("Load");
    next_day.choose("3: damaged");
    assert!(next_day.texts().contains("slot-3.ron"), "{}", next_day.texts());
    next_day.choose("Next");
    next_day.choose("Load");
    next_day.choose("2: meadow, 3 coins");
    assert_eq!((next_day.feet(), next_day.lift(), next_day.game.iter::<&Worth>().count()), saved);
    next_day.choose("Resume");
    next_day.wait(60);
    assert_eq!((next_day.feet(), next_day.lift()), later);
}

#[test]
fn the_cave_is_dark_but_for_its_lights_and_a_bat_flies_round_the_rock() {
    let mut player = Player::in_the_meadow();
    // The first picture gives the screen its size, which the camera goes by.
    player.picture();
    player.teleport(91.5, 11.0);
    player.wait(30);
    let picture = player.picture();
    let brightness = |x: u32| -> u32 {
        let patch = (x..x + 64).flat_map(|x| (280..344).map(move |y| (x, y)));
        patch.map(|(x, y)| u32::from(picture.pixel(x, y)[0])).sum()
    };
    // The back wall, above the fire and far from it.
    assert!(brightness(256) > 3 * brightness(896));

    // Only the water leads past the wall in the pool.
    let west_of_the_wall = vec2(36.5, -17.5) * 16.0;
    player.game.each::<(&mut Transform2d, &mut Sight)>(|(bat, sight)| {
        (bat.position, *sight) = (west_of_the_wall, 200.0);
    });
    player.teleport(39.5, 22.0);
    player.until(|it| {
        let map = it.game.iter::<&Tilemap>().next().unwrap().map().unwrap();
        let mut bats = it.game.iter::<(&Transform2d, &Sight)>();
        assert!(!bats.any(|(bat, _)| map.is_solid(map.cell_at(bat.position))));
        it.score().falls > 0
    });
}

#[test]
fn the_game_takes_under_500_lines() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/platformer"));
    let files = folder.unwrap().map(|it| it.unwrap().path()).filter(|it| !it.ends_with("tests.rs"));
    let lines: usize = files.map(|it| std::fs::read_to_string(it).unwrap().lines().count()).sum();
    assert!(lines < 500, "{lines} lines");
}
