//! The menus. Keys, the mouse and gamepads all come down to the same few commands.

use crate::prelude::*;
use crate::session::{Demo, ShowTitle, ready_for_a_menu};

/// An event: what the player asks of a menu.
#[derive(Clone, Copy)]
pub enum Command {
    Step(isize),
    Confirm,
    Pause,
    Resume,
    Start { demo: bool },
    Restart,
    Title,
    Quit,
}

use Command::{Confirm, Pause, Quit, Restart, Resume, Start, Step, Title};

/// Which choice is lit.
#[derive(Alias, Default)]
pub struct Cursor(pub usize);

pub fn choices(phase: Phase) -> &'static [(&'static str, Command)] {
    match phase {
        Phase::Title => {
            &[("Play", Start { demo: false }), ("Watch", Start { demo: true }), ("Quit", Quit)]
        }
        Phase::Playing => &[],
        Phase::Paused => &[("Resume", Resume), ("Restart", Restart), ("Main menu", Title)],
        Phase::Lost => &[("Try again", Restart), ("Main menu", Title)],
        Phase::Won => &[("Play again", Restart), ("Main menu", Title)],
    }
}

/// Where a choice is on the screen.
pub fn button(phase: Phase, row: usize) -> Rect {
    let x = if phase == Phase::Title { -270.0 } else { 0.0 };
    Rect::around(vec2(x, -20.0 - 60.0 * row as f32), vec2(300.0, 48.0))
}

fn row_at(phase: Phase, point: Vec2) -> Option<usize> {
    (0..choices(phase).len()).find(|&row| button(phase, row).contains(point))
}

#[system]
pub fn read_key(#[event] pressed: &KeyPressed, #[extra] phase: &Phase, mut cx: Context<Arena>) {
    cx.post(match (pressed.key, phase) {
        (Key::Escape | Key::P, Phase::Playing) => Pause,
        (Key::Escape | Key::P, Phase::Paused) => Resume,
        (Key::Escape, Phase::Title) => Quit,
        (Key::Escape, _) => Title,
        (Key::Up | Key::W, _) => Step(-1),
        (Key::Down | Key::S, _) => Step(1),
        // Elsewhere, Space may be a missile that was meant for the battle.
        (Key::Enter, _) | (Key::Space, Phase::Title) => Confirm,
        (Key::R, _) if *phase != Phase::Title => Restart,
        _ => return,
    });
}

#[system]
pub fn read_button(
    #[event] pressed: &GamepadPressed,
    #[extra] phase: &Phase,
    mut cx: Context<Arena>,
) {
    cx.post(match (pressed.button, phase) {
        (GamepadButton::Start, Phase::Playing) => Pause,
        (GamepadButton::Start | GamepadButton::East, Phase::Paused) => Resume,
        (GamepadButton::Start | GamepadButton::South, _) => Confirm,
        (GamepadButton::DpadUp | GamepadButton::LeftStickUp, _) => Step(-1),
        (GamepadButton::DpadDown | GamepadButton::LeftStickDown, _) => Step(1),
        _ => return,
    });
}

#[system]
pub fn hover(#[event] moved: &MouseMoved, #[extra] phase: &Phase, #[extra] cursor: &mut Cursor) {
    *cursor = row_at(*phase, moved.position).unwrap_or(*cursor);
}

#[system]
pub fn click(#[event] pressed: &MousePressed, #[extra] phase: &Phase, mut cx: Context<Arena>) {
    if let (MouseButton::Left, Some(row)) = (pressed.button, row_at(*phase, pressed.position)) {
        cx.post(choices(*phase)[row].1);
    }
}

#[system]
pub fn obey(#[event] command: &Command, #[extra] session: &mut Session, mut cx: Context<Arena>) {
    let (choices, row) = (choices(session.phase), &mut session.cursor.0);
    match *command {
        Step(_) | Confirm if choices.is_empty() => {}
        Step(_) if !ready_for_a_menu(&session.aftermath) => {} // Still trying to fly.
        Step(by) => *row = (*row + choices.len()).wrapping_add_signed(by) % choices.len(),
        Confirm => cx.post(choices[*row].1),
        Pause => session.phase = Phase::Paused,
        Resume => (session.phase, *row) = (Phase::Playing, 0),
        Start { demo } => {
            session.demo = Demo(demo);
            cx.post(NewGame);
        }
        Restart => cx.post(NewGame),
        Title => cx.post(ShowTitle),
        Quit => cx.exit(),
    }
}
