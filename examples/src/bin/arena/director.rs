//! Plays the waves: opens a portal for each enemy when it is due, and moves on when all are dead.

use crate::boss::Boss;
use crate::enemies::{Carrier, Chaser, Dart, Gunner};
use crate::level::Sends;
use crate::prelude::*;
use crate::view::particles::Swell;
use crate::waves::Wave;

/// The lull before each wave, in which its name is shown.
pub const LULL_SECONDS: f32 = 1.6;
const PORTAL_SECONDS: f32 = 0.9;
const SAFE_DISTANCE: f32 = 300.0;
// Beyond these, enemies wait their turn: every attack is checked against every hull.
const MAX_ENEMIES: usize = 80;
const MAX_PORTALS: usize = 10;

#[data]
pub struct Director {
    waves: Waves,
    index: usize,
    /// Seconds since the wave began; negative during the lull.
    pub clock: f32,
    /// How many of each of the wave's groups have been sent.
    sent: Vec<u16>,
}

impl Director {
    pub fn new(waves: Waves) -> Self {
        let mut director = Self { waves, index: 0, clock: 0.0, sent: Vec::new() };
        director.restart();
        director
    }

    pub fn restart(&mut self) {
        self.start_wave(0);
    }

    pub fn wave(&self) -> &Wave {
        &self.waves[self.wave_number() - 1]
    }

    /// It is a wave that exists, whatever a save says.
    pub fn wave_number(&self) -> usize {
        self.index.min(self.waves.len() - 1) + 1
    }

    pub fn wave_count(&self) -> usize {
        self.waves.len()
    }

    fn start_wave(&mut self, index: usize) {
        self.index = index;
        self.clock = -LULL_SECONDS;
        self.sent = vec![0; self.wave().groups.len()];
    }

    fn next_due(&mut self) -> Option<EnemyKind> {
        let index = self.wave_number() - 1;
        let mut groups = self.waves[index].groups.iter().zip(&mut self.sent);
        let (group, sent) = groups.find(|(group, sent)| group.is_due(**sent, self.clock))?;
        *sent += 1;
        Some(group.enemy)
    }

    fn has_sent_all(&self) -> bool {
        self.wave().groups.iter().zip(&self.sent).all(|(group, &sent)| sent == group.count)
    }
}

/// An event: the director has a new wave, or the level has new objects to tell of it.
pub struct WaveAnnounced;

/// A moment's warning of where an enemy will appear.
#[data]
pub struct Portal {
    #[mangle(compose)]
    body: Body,
    kind: EnemyKind,
    lifetime: Lifetime,
    sprite: Sprite,
    spin: Spin,
    swell: Swell,
}

impl Portal {
    fn new(kind: EnemyKind, position: Vec2) -> Self {
        let look = looks::of(kind);
        Self {
            body: Body::new(position, Vec2::ZERO, look.radius, depth::FLOOR),
            kind,
            lifetime: Lifetime::new(PORTAL_SECONDS),
            sprite: looks::light("images/portal.png", 6.0 * look.radius, look.color),
            spin: Spin(6.0),
            swell: Swell { from: 0.0, to: 1.0 },
        }
    }
}

/// A `Query` looks at other rows, and a system with no fields of its own runs once.
#[system]
pub fn direct(
    enemies: Query<&Enemy>,
    portals: Query<&EnemyKind>,
    gates: Query<(&Sends, &Transform2d)>,
    #[extra] director: &mut Director,
    #[extra] phase: &mut States<Phase>,
    #[extra] player: &PlayerPosition,
    #[extra] random: &mut Random,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    let enemies = enemies.len() + portals.len();
    director.clock += delta.seconds();
    if enemies >= MAX_ENEMIES || portals.len() >= MAX_PORTALS {
        return;
    }

    if let Some(kind) = director.next_due() {
        cx.append_deferred(Portal::new(kind, entrance(kind, &gates, *player, random)));
    } else if enemies == 0 && director.has_sent_all() {
        if director.wave_number() == director.wave_count() {
            phase.push(Phase::Won);
        } else {
            director.start_wave(director.index + 1);
            cx.post(WaveAnnounced);
        }
    }
}

/// At a gate that sends this kind and is away from the player, or else anywhere that is.
fn entrance(
    kind: EnemyKind,
    gates: &Query<(&Sends, &Transform2d)>,
    player: Vec2,
    random: &mut Random,
) -> Vec2 {
    let is_safe = |point: &Vec2| point.distance(player) > SAFE_DISTANCE;
    let gates = gates.iter().filter(|(sends, _)| sends.is_empty() || sends.contains(&kind));
    let gates = Vec::from_iter(gates.map(|(_, gate)| gate.world_position()).filter(is_safe));

    let reach = FIELD - 50.0;
    match random.pick(&gates) {
        Some(gate) => gate + random.in_disc() * 18.0,
        None => (0..100).map(|_| random.range(-reach..reach)).find(is_safe).unwrap_or_default(),
    }
}

#[system]
pub fn open_portal(
    #[event] _: &Dropped,
    kind: &EnemyKind,
    lifetime: &Lifetime,
    transform: &Transform2d,
    mut cx: Context<Arena>,
) {
    if lifetime.left > 0.0 {
        return; // Swept away by a restart.
    }
    match kind {
        EnemyKind::Chaser => _ = cx.append_deferred(Chaser::new(transform.position)),
        EnemyKind::Dart => _ = cx.append_deferred(Dart::new(transform.position)),
        EnemyKind::Gunner => _ = cx.append_deferred(Gunner::new(transform.position)),
        EnemyKind::Carrier => _ = cx.append_deferred(Carrier::new(transform.position)),
        EnemyKind::Boss => _ = cx.append_deferred(Boss::new(transform.position)),
    }
}
