//! Plays the game through the keyboard, the mouse and a gamepad.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;

use crate::{Explorer, Gem, Screen};

struct Player(Registry<Explorer>);

impl Player {
    fn new() -> Self {
        let mut player = Self(Registry::default());
        player.extra::<Assets>().set_blocking(true);
        #[cfg(feature = "sound")]
        player.extra::<Audio>().avoid_device();
        player.wait(20);
        player
    }

    fn extra<T: 'static>(&mut self) -> &mut T {
        self.0.extra_of_mut().unwrap()
    }

    fn hero(&self) -> (Vec3, &Character3d, &Animator) {
        let (transform, character, animator) =
            self.0.iter::<(&Transform3d, &Character3d, &Animator)>().next().unwrap();
        (transform.position, character, animator)
    }

    fn camera(&self) -> (&Transform3d, &ThirdPersonCamera) {
        self.0.iter::<(&Transform3d, &ThirdPersonCamera)>().next().unwrap()
    }

    /// Runs frames, in each of which the camera must be clear of the world and see the hero.
    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.process(1.0 / 60.0).unwrap();
            if self.0.is_empty::<crate::Eye>() {
                continue;
            }
            let (eye, head) = (self.camera().0.position, self.hero().0 + Vec3::Y * 1.2);
            let physics = self.0.extra_of::<Physics3d>().unwrap();
            let walls = QueryFilter::default().with_kind(BodyKind::Fixed);
            let around = physics.rows_in(&Shape3d::Ball { radius: 0.15 }, eye, walls);
            assert!(around.is_empty(), "the camera at {eye} is in a wall, with the hero at {head}");
            let pivot = eye + self.camera().0.forward() * self.camera().1.current_distance();
            for (from, to) in [(eye, pivot), (pivot, head)] {
                let hit = physics.cast_ray(from, to - from, from.distance(to), walls);
                assert_eq!(hit, None, "the camera at {eye} can't see the hero at {head}");
            }
        }
    }

    fn tap(&mut self, key: Key) {
        self.extra::<Keys>().press(key);
        self.wait(1);
        self.extra::<Keys>().release(key);
        self.wait(2);
    }

    /// Holds W, and steers with the mouse until the hero is above or below this point.
    fn run_to(&mut self, x: f32, z: f32) {
        self.extra::<Keys>().press(Key::W);
        for _ in 0..400 {
            let way = vec2(x, z) - self.hero().0.xz();
            if way.length() < 0.4 || self.0.is_paused() {
                return self.extra::<Keys>().release(Key::W);
            }
            let camera = *self.camera().1;
            let angle = camera.heading(Vec2::Y).xz().angle_to(way);
            self.extra::<Mouse>().move_by(Vec2::X * angle / camera.mouse_speed.x);
            self.wait(1);
        }
        panic!("the hero is stuck at {}, on the way to {x}, {z}", self.hero().0);
    }

    fn follow(&mut self, path: &[(f32, f32)]) -> usize {
        path.iter().for_each(|&(x, z)| self.run_to(x, z));
        self.0.len::<Gem>()
    }

    fn state(&mut self) -> (Screen, bool) {
        (
            self.extra::<States<Screen>>().current().clone(),
            self.extra::<Window>().is_cursor_captured(),
        )
    }

    /// How far the left foot swings in a second.
    fn stride(&mut self) -> f32 {
        let swing = (0..60).map(|_| {
            self.wait(1);
            let (model, animator) = self.0.iter::<(&Model, &Animator)>().next().unwrap();
            model.node("left foot", Some(animator), self.0.extra_of().unwrap()).unwrap().position.z
        });
        let (back, front) = swing.fold((9.0, -9.0), |(a, b), z| (z.min(a), z.max(b)));
        front - back
    }
}

#[test]
fn it_can_be_played_to_the_end_and_started_again() {
    let mut player = Player::new();
    assert_eq!(player.follow(&[(0.0, 9.0), (0.0, -6.3)]), 4, "up the steps, into the hall");
    assert_eq!(
        player.follow(&[(0.0, -1.0), (4.0, -0.2), (5.25, -0.4), (5.25, -8.5)]),
        3,
        "up the stairs"
    );
    assert_eq!(player.follow(&[(3.0, -7.5), (0.0, -5.0), (-4.3, -5.8)]), 2, "over the roof");
    player.extra::<Keys>().press(Key::Space);
    player.run_to(-6.0, -5.8);
    assert_eq!(player.hero().2.clip(), "Jump");
    assert_eq!(player.follow(&[(-8.7, -5.8)]), 1, "across the gap");
    player.extra::<Keys>().release(Key::Space);
    player.wait(30);
    assert!(player.hero().1.is_grounded() && player.hero().0.y > 4.3, "{}", player.hero().0);
    assert_eq!(
        player.follow(&[(-8.5, 3.0), (-3.0, 5.5), (8.0, 4.0), (17.0, 3.0)]),
        0,
        "up the hill"
    );
    player.wait(2);
    assert_eq!(player.state(), (Screen::Won, false));

    player.tap(Key::Enter);
    player.wait(5);
    assert_eq!((player.state(), player.0.len::<Gem>()), ((Screen::Playing, true), 5));
}

#[test]
fn the_camera_keeps_out_of_the_walls_as_it_is_swung_around_in_a_corner_of_the_hall() {
    let mut player = Player::new();
    player.follow(&[(0.0, 9.0), (0.0, -4.0), (-3.4, -8.4)]);
    let mut nearest = f32::MAX;
    for frame in 0..240 {
        player.extra::<Mouse>().move_by(vec2(47.0, 25.0 * (frame as f32 / 17.0).cos()));
        player.wait(1);
        nearest = nearest.min(player.camera().1.current_distance());
    }
    assert!(nearest < 0.5, "{nearest}");
    player.follow(&[(0.0, -4.0), (0.0, 12.0)]);
    player.extra::<Mouse>().move_by(Vec2::Y * -300.0);
    player.wait(90);
    assert!(player.camera().1.current_distance() > 4.9);
}

#[test]
fn the_stride_grows_with_the_push_of_the_stick() {
    let mut player = Player::new();
    let pad = player.extra::<Gamepads>().connect("Pad");
    let strides = [0.0, 0.27, 0.37, 0.7, 1.0].map(|push| {
        player
            .0
            .each::<(&mut Transform3d, &Character3d)>(|it| it.0.position = vec3(-2.0, 0.1, 11.0));
        player.extra::<Gamepads>().set_axis(pad, GamepadAxis::LeftX, push);
        player.wait(25);
        player.stride()
    });
    assert!(strides[0] < 0.01 && strides.is_sorted_by(|a, b| a + 0.03 < *b), "{strides:?}");

    player.extra::<Gamepads>().press(pad, GamepadButton::South);
    player.wait(5);
    assert!(player.hero().2.clip() == "Jump" && player.hero().2.is_fading());
    for state in [(Screen::Paused, false), (Screen::Playing, true)] {
        player.extra::<Gamepads>().press(pad, GamepadButton::Start);
        player.extra::<Gamepads>().release(pad, GamepadButton::Start);
        player.wait(3);
        assert_eq!(player.state(), state);
    }
}

#[test]
fn escape_or_a_loss_of_focus_pauses_and_frees_the_mouse() {
    let mut player = Player::new();
    assert_eq!(player.state(), (Screen::Playing, true));
    player.tap(Key::Escape);
    assert_eq!(player.state(), (Screen::Paused, false));
    let yaw = player.camera().1.yaw;
    player.extra::<Mouse>().move_by(Vec2::X * 300.0);
    player.tap(Key::Escape);
    assert_eq!((player.state(), player.camera().1.yaw), ((Screen::Playing, true), yaw));

    let mut runner = App::new("Test").size(64, 36).headless().start(&mut player.0).unwrap();
    runner.step(0.0).unwrap();
    runner.simulate(WindowSignal::Focused(false));
    (0..3).for_each(|_| runner.step(1.0 / 60.0).unwrap());
    drop(runner);
    assert_eq!(player.state(), (Screen::Paused, false));
}

#[test]
fn a_robot_that_runs_into_the_lake_is_put_back() {
    let mut player = Player::new();
    player.extra::<Keys>().press(Key::S);
    let path = Vec::from_iter((0..30).map(|_| {
        player.wait(10);
        player.hero().0
    }));
    assert!(path.windows(2).any(|it| it[0].y < -2.0 && it[1].z < 14.0), "{path:?}");
}
