//! Homing missiles. Each holds a handle to its target; when the target dies the handle finds
//! nothing, even if its slot is reused, and the missile picks another.

use crate::prelude::*;
use crate::view::looks::MISSILE;

const SALVO: [f32; 4] = [-2.2, -1.1, 1.1, 2.2];
const RELOAD_SECONDS: f32 = 4.0;
const BLAST_RADIUS: f32 = 64.0;
const BLAST_DAMAGE: f32 = 12.0;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub struct Launcher {
    cooldown: f32,
}

impl Launcher {
    /// Reaches 1 when the next salvo is ready.
    pub fn charge(&self) -> f32 {
        1.0 - self.cooldown / RELOAD_SECONDS
    }
}

#[data(alias)]
pub struct Target(Option<AnyHandle>);

#[data]
pub struct Missile {
    #[mangle(compose)]
    body: Body,
    engine: Engine,
    target: Target,
    lifetime: Lifetime,
    sprite: Sprite,
    flames: Vec<Flame>,
}

/// An event: a missile has gone off.
pub struct Blast {
    pub position: Vec2,
    pub radius: f32,
}

#[system]
pub fn launch(
    launcher: &mut Launcher,
    transform: &Transform2d,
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
        let velocity = Vec2::from_angle(transform.rotation + angle) * 520.0;
        cx.append_deferred(Missile {
            body: Body::new(transform.position, velocity, MISSILE.radius, MISSILE.depth),
            engine: Engine::new(560.0, 4.5),
            target: Target(None),
            lifetime: Lifetime::new(3.0),
            sprite: MISSILE.sprite(),
            flames: Flame::all(MISSILE),
        });
    }
}

/// A signature with names, for when a tuple would be hard to read.
#[derive(Signature)]
pub struct Seeker {
    transform: Transform2d,
    #[mangle(mut)]
    engine: Engine,
    #[mangle(mut)]
    target: Target,
}

#[system]
pub fn home_in(mut it: Match<Seeker, Arena>) {
    let Some(seeker) = it.fields() else { return };
    let (position, target) = (seeker.transform.position, *seeker.target);

    let Some((goal, &radius)) = target.and_then(|row| it.peek::<(&Transform2d, &Radius)>(row))
    else {
        return choose_target(it);
    };
    let goal = goal.world_position();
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
    let enemies = Vec::from_iter(it.iter::<(&Enemy, AnyHandle)>().map(|(_, handle)| handle));
    let choice = it.extra_of_mut::<Random>().and_then(|random| random.pick(&enemies).copied());
    if let Some(seeker) = it.fields() {
        *seeker.target = choice;
    }
}
