//! The game's extra data, which is everything that is not a row, and its phases.

use mangle_core::prelude::*;
use mangle_render::{Key, KeyPressed};

use crate::autopilot::Applause;
use crate::combat::{Destroyed, Team};
use crate::dice::Dice;
use crate::director::Director;
use crate::game::Arena;
use crate::motion::Position;
use crate::pickups::LootDebt;
use crate::player::{Controls, Player, PlayerPosition};
use crate::score::Score;
use crate::waves::Waves;

#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Title,
    Playing,
    Paused,
    Lost,
    Won,
}

/// Whether the game plays itself.
#[derive(Alias)]
pub(crate) struct Demo(bool);

/// A system asks for just the fields it needs: `#[extra] score: &mut Score`.
#[derive(Mangle)]
pub(crate) struct Session {
    pub(crate) phase: Phase,
    pub(crate) score: Score,
    pub(crate) director: Director,
    pub(crate) controls: Controls,
    pub(crate) player: PlayerPosition,
    pub(crate) dice: Dice,
    ship: Option<Handle<Player>>,
    loot_debt: LootDebt,
    applause: Applause,
    demo: Demo,
}

impl Session {
    pub(crate) fn new(waves: Waves, seed: u64, demo: bool) -> Self {
        Self {
            phase: Phase::Title,
            score: Score::default(),
            director: Director::new(waves),
            controls: Controls::default(),
            player: PlayerPosition::default(),
            dice: Dice::new(seed),
            ship: None,
            loot_debt: LootDebt::default(),
            applause: Applause::default(),
            demo: Demo(demo),
        }
    }
}

/// An event: clear the field and start from the first wave.
pub(crate) struct NewGame;

/// Wrecks go on burning behind the last message.
pub(crate) fn in_motion(phase: &Phase) -> bool {
    !matches!(phase, Phase::Title | Phase::Paused)
}

pub(crate) fn piloted_by_autopilot(demo: &Demo) -> bool {
    demo.0
}

pub(crate) fn piloted_by_keyboard(demo: &Demo) -> bool {
    !demo.0
}

#[system(stage = Init)]
pub(crate) fn open(#[extra] demo: &Demo, mut cx: Context<Arena>) {
    if *demo {
        cx.post(NewGame);
    }
}

#[system]
pub(crate) fn obey_menu_key(
    #[event] pressed: &KeyPressed,
    #[extra] phase: &mut Phase,
    mut cx: Context<Arena>,
) {
    match (pressed.key, *phase) {
        (Key::Escape, _) => cx.exit(),
        (Key::P, Phase::Playing) => *phase = Phase::Paused,
        (Key::P | Key::Enter, Phase::Paused) => *phase = Phase::Playing,
        (Key::R, _) | (Key::Space, Phase::Title) => cx.post(NewGame),
        (Key::Enter, Phase::Title | Phase::Lost | Phase::Won) => cx.post(NewGame),
        _ => {}
    }
}

#[system]
pub(crate) fn sweep_away(#[event] _: &NewGame, _: &Position, _: Root, mut cx: Context<Arena>) {
    cx.drop_deferred(cx.handle());
}

#[system]
pub(crate) fn begin(#[event] _: &NewGame, #[extra] session: &mut Session, mut cx: Context<Arena>) {
    session.phase = Phase::Playing;
    session.score.restart();
    session.director.restart();
    session.loot_debt = LootDebt::default();
    session.player = PlayerPosition::default();
    // After two restarts in one frame the first ship is still queued, so no sweep has seen it.
    if let Some(previous) = session.ship.replace(cx.append_deferred(Player::new())) {
        cx.drop_deferred(previous);
    }
}

#[system]
pub(crate) fn lose(#[event] wreck: &Destroyed, #[extra] phase: &mut Phase) {
    if wreck.team == Team::Player && *phase == Phase::Playing {
        *phase = Phase::Lost;
    }
}

#[system(stage = Shutdown)]
pub(crate) fn report(#[extra] score: &Score, #[extra] director: &Director) {
    let Score { points, best, .. } = score;
    let (number, of) = (director.wave_number(), director.wave_count());
    println!("Wave {number} of {of} ({}), score {points}, best {best}", director.wave().name);
}
