//! The game's extra data, which is everything that is not a row, and its phases.

use crate::boss::Boss;
use crate::level::LaunchSite;
use crate::menu::Cursor;
use crate::pickups::LootDebt;
use crate::prelude::*;

#[derive(Mangle, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Title,
    Playing,
    Paused,
    Lost,
    Won,
}

impl Phase {
    pub fn is_in_battle(self) -> bool {
        matches!(self, Self::Playing | Self::Paused)
    }
}

/// Whether the game plays itself.
#[derive(Alias, Serialize, Deserialize)]
pub struct Demo(pub bool);

/// Seconds since the game was lost or won.
#[derive(Alias, Serialize, Deserialize)]
pub struct Aftermath(f32);

/// A system asks for just the fields it needs: `#[extra] score: &mut Score`.
#[derive(Mangle, Serialize, Deserialize)]
pub struct Session {
    pub phase: Phase,
    pub score: Score,
    pub director: Director,
    pub controls: Controls,
    pub player: PlayerPosition,
    pub dice: Dice,
    /// For what is only seen, so that a new effect changes no battle. Of two fields of one type, a
    /// system gets the one that its parameter is named after.
    glitter: Dice,
    #[serde(skip)]
    pub cursor: Cursor,
    /// The rows that the battle or the title began with.
    cast: Vec<AnyHandle>,
    loot_debt: LootDebt,
    pub aftermath: Aftermath,
    pub demo: Demo,
}

impl Session {
    pub fn new(waves: Waves, seed: u64, demo: bool) -> Self {
        Self {
            phase: Phase::Title,
            score: Score::default(),
            director: Director::new(waves),
            controls: Controls::default(),
            player: PlayerPosition::default(),
            dice: Dice::new(seed),
            glitter: Dice::new(0),
            cursor: Cursor(0),
            cast: Vec::new(),
            loot_debt: LootDebt::default(),
            aftermath: Aftermath(0.0),
            demo: Demo(demo),
        }
    }
}

fn change_scene(phase: Phase, cast: Vec<AnyHandle>, world: &mut World<Arena>) {
    let session = world.extra_mut();
    (session.phase, session.cursor) = (phase, Cursor(0));
    // After two changes in one frame the first cast is still queued, where no sweep sees it.
    for row in std::mem::replace(&mut session.cast, cast) {
        world.drop_deferred(row);
    }
    world.post(Sweep);
}

/// An event: clear the field and start from the first wave.
#[derive(Serialize, Deserialize)]
pub struct NewGame;

/// An event: clear the field and show the title.
pub struct ShowTitle;

/// An event: everything on the field goes.
pub struct Sweep;

/// Wrecks go on burning behind the last message.
pub fn in_motion(phase: &Phase) -> bool {
    !matches!(phase, Phase::Title | Phase::Paused)
}

pub fn unpaused(phase: &Phase) -> bool {
    *phase != Phase::Paused
}

pub fn past_the_title(phase: &Phase) -> bool {
    *phase != Phase::Title
}

/// The last explosion has a moment to itself.
pub fn ready_for_a_menu(aftermath: &Aftermath) -> bool {
    aftermath.0 == 0.0 || aftermath.0 > 0.9
}

pub fn piloted_by_autopilot(demo: &Demo) -> bool {
    demo.0
}

pub fn piloted_by_hand(demo: &Demo) -> bool {
    !demo.0
}

/// A game has to wait for the first frame, when the level is there.
#[system(stage = Init)]
pub fn open(#[extra] demo: &Demo, mut cx: Context<Arena>) {
    if *demo { _ = cx.post_after(0.0, NewGame) } else { cx.post(ShowTitle) }
}

/// The game's own systems pause by their `when`. The engine's animations and delays have to be told.
#[system]
pub fn pause_engine(
    #[extra] phase: &Phase,
    #[extra] speed: &mut AnimationSpeed,
    mut cx: Context<Arena>,
) {
    cx.set_game_time_paused(!unpaused(phase));
    *speed = if unpaused(phase) { 1.0 } else { 0.0 };
}

#[system]
pub fn sweep_away(#[event] _: &Sweep, _: &Velocity, mut cx: Context<Arena>) {
    cx.drop_deferred(cx.handle());
}

#[system]
pub fn begin(#[event] _: &NewGame, mut world: World<Arena>) {
    let start = world.iter::<(&LaunchSite, &Transform2d)>().next();
    let start = start.map_or(Vec2::ZERO, |(_, site)| site.world_position());
    let session = world.extra_mut();
    session.score.restart();
    session.director.restart();
    session.loot_debt = LootDebt::default();
    session.player = PlayerPosition(start);
    let player = world.append_deferred(Player::new(start));
    change_scene(Phase::Playing, vec![player.into()], &mut world);
}

/// The picture behind the title is two real ships, enlarged, with the rules switched off.
#[system]
pub fn show_title(#[event] _: &ShowTitle, mut world: World<Arena>) {
    let (mut player, mut boss) = (Player::new(Vec2::ZERO), Boss::new(Vec2::ZERO));
    let pose = |x, y| Transform2d::at(vec2(x, y)).with_rotation(0.6).with_scale(Vec2::splat(1.9));
    (player.ship.body.transform, boss.ship.body.transform) =
        (pose(20.0, -210.0), pose(440.0, 70.0));
    world.extra_mut().player = PlayerPosition(player.ship.body.transform.position);
    let cast = vec![world.append_deferred(player).into(), world.append_deferred(boss).into()];
    change_scene(Phase::Title, cast, &mut world);
}

#[system]
pub fn lose(#[event] wreck: &Destroyed, #[extra] phase: &mut Phase) {
    if wreck.team == Team::Player && *phase == Phase::Playing {
        *phase = Phase::Lost;
    }
}

#[system(stage = PostUpdate)]
pub fn time_aftermath(#[extra] phase: &Phase, #[extra] aftermath: &mut Aftermath, delta: Delta) {
    let over = matches!(phase, Phase::Lost | Phase::Won);
    *aftermath = if over { *aftermath + delta.seconds() } else { 0.0 };
}

#[system(stage = Shutdown)]
pub fn report(#[extra] score: &Score, #[extra] director: &Director) {
    let Score { points, best, .. } = score;
    let (number, of) = (director.wave_number(), director.wave_count());
    println!("Wave {number} of {of} ({}), score {points}, best {best}", director.wave().name);
}
