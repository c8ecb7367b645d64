//! Homing missiles. Each holds a handle to its target; when the target dies the handle finds
//! nothing, even if its slot is reused, and the missile picks another.

use mangle_core::prelude::*;

use crate::combat::{Attack, Team};
use crate::enemies::Enemy;
use crate::game::Arena;
use crate::motion::{Body, Engine, Heading, Lifetime, Position, Radius};
use crate::player::Controls;
use crate::view::looks::{self, Look};

const SALVO: [f32; 4] = [-2.2, -1.1, 1.1, 2.2];
const RELOAD_SECONDS: f32 = 4.0;
const BLAST_RADIUS: f32 = 64.0;
const BLAST_DAMAGE: f32 = 12.0;

#[derive(Mangle, Default)]
pub(crate) struct Launcher {
    cooldown: f32,
}

impl Launcher {
    /// Reaches 1 when the next salvo is ready.
    pub(crate) fn charge(&self) -> f32 {
        1.0 - self.cooldown / RELOAD_SECONDS
    }
}

#[derive(Alias)]
pub(crate) struct Target(Option<AnyHandle>);

#[derive(Mangle)]
pub(crate) struct Missile {
    #[mangle(compose)]
    body: Body,
    engine: Engine,
    target: Target,
    lifetime: Lifetime,
    look: Look,
}

/// An event: a missile has gone off.
pub(crate) struct Blast {
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
}

#[system]
pub(crate) fn launch(
    launcher: &mut Launcher,
    position: &Position,
    heading: &Heading,
    #[extra] controls: &Controls,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    launcher.cooldown = (launcher.cooldown - delta.seconds()).max(0.0);
    if !controls.launch || launcher.cooldown > 0.0 {
        return;
    }
    launcher.cooldown = RELOAD_SECONDS;
    for angle in SALVO {
        cx.append_deferred(Missile {
            body: Body::new(*position, Vec2::from_angle(angle).rotate(*heading) * 520.0, 6.0),
            engine: Engine::new(560.0, 4.5),
            target: Target(None),
            lifetime: Lifetime::new(3.0),
            look: looks::MISSILE,
        });
    }
}

/// A signature with names, for when a tuple would be hard to read.
#[derive(Signature)]
pub(crate) struct Seeker {
    position: Position,
    #[mangle(mut)]
    engine: Engine,
    #[mangle(mut)]
    target: Target,
}

#[system]
pub(crate) fn home_in(mut it: Match<Seeker, Arena>) {
    let Some(seeker) = it.fields() else { return };
    let (position, target) = (*seeker.position, *seeker.target);

    let Some((&goal, &radius)) = target.and_then(|row| it.peek::<(&Position, &Radius)>(row)) else {
        return choose_target(it);
    };
    if position.distance(goal) < radius + 16.0 {
        it.drop_deferred(it.handle());
        it.post(Blast { position, radius: BLAST_RADIUS });
        let attack = Attack::around(position, BLAST_RADIUS, Team::Player, BLAST_DAMAGE);
        it.post(Attack { ignites: true, ..attack });
    } else if let Some(seeker) = it.fields() {
        seeker.engine.course = (goal - position).normalize_or_zero();
    }
}

/// Choosing at random spreads a salvo over the field.
fn choose_target(mut it: Match<Seeker, Arena>) {
    let roll = it.extra_mut().dice.between(0.0, 1.0);
    let enemies = || it.iter::<(&Enemy, AnyHandle)>().map(|(_, handle)| handle);
    let choice = enemies().nth((roll * enemies().count() as f32) as usize);
    if let Some(seeker) = it.fields() {
        *seeker.target = choice;
    }
}
