//! The game's extra data, which is everything that is not a row, and its phases.

use crate::boss::Boss;
use crate::level::LaunchSite;
use crate::pickups::LootDebt;
use crate::prelude::*;

/// All but the first two are pushed over another. Wrecks go on burning behind `Lost` and `Won`.
#[state]
pub enum Phase {
    Title,
    Playing,
    #[state(pauses)]
    Paused,
    Settings,
    Lost,
    Won,
}

/// Whether the game plays itself.
#[data(alias)]
pub struct Demo(pub bool);

/// Seconds since the game was lost or won.
#[data(alias)]
pub struct Aftermath(f32);

/// A system asks for just the fields it needs: `#[extra] score: &mut Score`.
#[data]
pub struct Session {
    pub score: Score,
    pub director: Director,
    pub controls: Controls,
    pub player: PlayerPosition,
    /// For what is only seen, so that a new effect changes no battle. A system gets this and not the
    /// engine's `Random` by naming its parameter so.
    glitter: Random,
    loot_debt: LootDebt,
    pub aftermath: Aftermath,
    pub demo: Demo,
}

impl Session {
    pub fn new(waves: Waves, demo: bool) -> Self {
        Self {
            score: Score::default(),
            director: Director::new(waves),
            controls: Controls::default(),
            player: PlayerPosition::default(),
            glitter: Random::new(0),
            loot_debt: LootDebt::default(),
            aftermath: Aftermath(0.0),
            demo: Demo(demo),
        }
    }
}

/// An event: start from the first wave.
#[derive(Clone, Serialize, Deserialize)]
pub struct NewGame;

pub fn in_battle(phase: &States<Phase>) -> bool {
    matches!(phase.stack(), [Phase::Playing] | [Phase::Playing, Phase::Paused, ..])
}

pub fn piloted_by_autopilot(demo: &Demo) -> bool {
    demo.0
}

pub fn piloted_by_hand(demo: &Demo) -> bool {
    !demo.0
}

/// A game has to wait for the first frame, when the level is there.
#[system(stage = Init, when = piloted_by_autopilot)]
pub fn open(mut cx: Context<Arena>) {
    cx.post_after(0.0, NewGame);
}

#[system]
pub fn start(#[event] _: &NewGame, #[extra] phase: &mut States<Phase>) {
    phase.set(Phase::Playing);
}

/// Everything on the field goes.
#[system(on_exit = Phase::Title | Phase::Playing)]
pub fn sweep_away(_: &Velocity, mut cx: Context<Arena>) {
    cx.drop_deferred(cx.handle());
}

#[system(on_enter = Phase::Playing)]
pub fn begin(
    sites: Query<(&LaunchSite, &Transform2d)>,
    #[extra] session: &mut Session,
    mut cx: Context<Arena>,
) {
    let start = sites.first().map_or(Vec2::ZERO, |(_, site)| site.world_position());
    session.score.restart();
    session.director.restart();
    (session.loot_debt, session.aftermath) = (LootDebt::default(), Aftermath(0.0));
    session.player = PlayerPosition(start);
    cx.append_deferred(Player::new(start));
}

/// The picture behind the title is two real ships, enlarged, with the rules switched off. In the
/// editor they would hide the level.
#[system(on_enter = Phase::Title)]
pub fn show_title(#[extra] position: &mut PlayerPosition, mut cx: Context<Arena>) {
    let (mut player, mut boss) = (Player::new(Vec2::ZERO), Boss::new(Vec2::ZERO));
    let pose = |x, y| Transform2d::at(vec2(x, y)).with_rotation(0.6).with_scale(Vec2::splat(1.9));
    (player.ship.body.transform, boss.ship.body.transform) =
        (pose(20.0, -210.0), pose(440.0, 70.0));
    *position = player.ship.body.transform.position;
    if !cx.is_frozen() {
        cx.append_deferred(player);
        cx.append_deferred(boss);
    }
}

#[system(when = Phase::Playing)]
pub fn lose(#[event] wreck: &Destroyed, #[extra] phase: &mut States<Phase>) {
    if wreck.team == Team::Player {
        phase.push(Phase::Lost);
    }
}

#[system(stage = Shutdown)]
pub fn report(#[extra] score: &Score, #[extra] director: &Director) {
    let Score { points, best, .. } = score;
    let (number, of) = (director.wave_number(), director.wave_count());
    println!("Wave {number} of {of} ({}), score {points}, best {best}", director.wave().name);
}
