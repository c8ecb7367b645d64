use super::support::{CALM, Game};
use crate::boss::Boss;
use crate::prelude::*;
use crate::session::Phase::{Lost, Paused, Playing, Settings, Title};

impl Game {
    fn at_the_title() -> Self {
        Self::in_level(CALM, "")
    }

    fn ui(&self) -> &Ui {
        self.0.extra_of().unwrap()
    }

    /// Clicks at a fraction of a widget's width.
    fn click(&mut self, label: &str, fraction: f32) {
        let point = self.ui().find(label).expect(label).point(Anchor(Vec2::X * (fraction - 0.5)));
        let mouse = self.0.extra_of_mut::<Mouse>().unwrap();
        mouse.move_to(point);
        mouse.press(MouseButton::Left);
        mouse.release(MouseButton::Left);
        self.play(2);
    }

    fn push(&mut self, buttons: &[GamepadButton]) {
        for &button in buttons {
            let gamepads = self.0.extra_of_mut::<Gamepads>().unwrap();
            let pad = gamepads.first().map(Gamepad::id).unwrap_or_else(|| gamepads.connect("Pad"));
            gamepads.press(pad, button);
            gamepads.release(pad, button);
            self.play(2);
        }
    }

    /// Presses `next` until the focus has reached a label.
    fn go_to(&mut self, label: &str, next: impl Fn(&mut Self)) {
        for _ in 0..20 {
            if self.ui().focused() != Some(label) {
                next(self);
            }
        }
        assert_eq!(self.ui().focused(), Some(label));
    }

    fn is_fullscreen(&self) -> bool {
        self.0.extra_of::<Window>().unwrap().is_fullscreen()
    }

    fn has_launched(&self) -> bool {
        self.0.iter::<&crate::missiles::Target>().next().is_some()
    }
}

#[test]
fn the_keys_lead_through_every_menu_and_escape_quits_only_from_the_title() {
    use Key::{Down, Enter, Escape, P, Up};
    let mut game = Game::at_the_title();
    let route = [(Enter, Playing), (Escape, Paused), (Down, Paused), (Enter, Settings)];
    let back = [(Escape, Paused), (P, Playing), (P, Paused), (Up, Paused), (Enter, Title)];
    for (key, phase) in route.into_iter().chain(back).chain([(Enter, Playing)]) {
        game.choose(key);
        assert_eq!(game.0.len::<Boss>(), usize::from(phase == Title));
        assert_eq!((game.phase(), game.0.len::<Player>()), (phase, 1), "after {key:?}");
    }
    game.attack(Team::Enemies, Vec2::ZERO, 100.0);
    game.choose(Key::Space);
    game.choose(Down);
    game.play(60);
    assert_eq!((game.phase(), game.ui().focused()), (Lost, Some("Play again")));
    game.choose(Escape);
    assert!(game.phase() == Title && game.0.is_running());
    game.tap(Escape);
    assert!(!game.0.is_running());
}

#[test]
fn watching_lets_the_autopilot_fly() {
    let mut game = Game::at_the_title();
    game.click("Watch", 0.5);
    game.play(20);
    assert_ne!(game.position(game.player()), Vec2::ZERO);
}

#[test]
fn the_mouse_works_the_settings() {
    let mut game = Game::at_the_title();
    game.click("Settings", 0.5);
    #[cfg(feature = "sound")]
    {
        game.click("Music", 0.65);
        assert!((0.2..0.8).contains(&game.0.extra_of::<Audio>().unwrap().music_volume));
    }
    game.click("Fullscreen", 0.5);
    game.click("Missiles 1", 0.5);
    game.click("Back", 0.5);
    assert!(game.is_fullscreen() && game.phase() == Settings, "the click was bound");
    game.click("Back", 0.5);
    game.click("Play", 0.5);
    assert!(!game.has_launched());
    game.0.extra_of_mut::<Mouse>().unwrap().press(MouseButton::Left);
    game.play(2);
    assert!(game.has_launched());
}

#[test]
fn the_keys_work_the_settings() {
    let mut game = Game::calm();
    [Key::Escape, Key::Down, Key::Enter].into_iter().for_each(|key| game.choose(key));
    #[cfg(feature = "sound")]
    {
        game.tap(Key::Left);
        assert_eq!(game.0.extra_of::<Audio>().unwrap().music_volume, 0.95);
    }
    game.go_to("Fullscreen", |game| game.tap(Key::Down));
    game.tap(Key::Space);
    game.go_to("Fly up 1", |game| game.tap(Key::Tab));
    [Key::Enter, Key::I, Key::Escape, Key::Escape].into_iter().for_each(|key| game.choose(key));
    assert!(game.is_fullscreen() && game.phase() == Playing && !game.has_launched());
    for (key, flies) in [(Key::W, false), (Key::I, true)] {
        game.keys().press(key);
        game.play(10);
        assert_eq!(game.position(game.player()).y > 0.0, flies);
    }
}

#[test]
fn a_gamepad_works_the_settings_and_flies() {
    use GamepadButton::{DpadDown, DpadLeft, East, North, South, Start};
    let mut game = Game::at_the_title();
    game.push(&[DpadDown, DpadDown, South]);
    #[cfg(feature = "sound")]
    {
        game.push(&[DpadDown, DpadLeft, DpadLeft]);
        assert_eq!(game.0.extra_of::<Audio>().unwrap().effects_volume, 0.9);
    }
    game.go_to("Fullscreen", |game| game.push(&[DpadDown]));
    game.push(&[South, DpadDown, DpadDown, DpadLeft]);
    game.go_to("Missiles 1", |game| game.push(&[DpadDown]));
    game.push(&[South, North, East]);
    game.go_to("Play", |game| game.push(&[DpadDown]));
    game.push(&[South, North]);
    assert!(game.is_fullscreen() && game.has_launched());

    let gamepads = game.0.extra_of_mut::<Gamepads>().unwrap();
    gamepads.set_axis(GamepadId(0), GamepadAxis::LeftY, -1.0);
    game.play(30);
    game.push(&[Start]);
    assert!(game.phase() == Paused && game.position(game.player()).y < -100.0);
}
