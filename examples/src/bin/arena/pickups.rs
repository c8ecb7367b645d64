//! What wrecks leave behind. It soon fades, so it draws the player out of any safe corner.

use crate::prelude::*;

const MAGNET_RANGE: f32 = 110.0;
const MAX_BARRELS: u8 = 3;

#[derive(Mangle, Clone, Copy, Serialize, Deserialize)]
pub enum Gift {
    Repair,
    Firepower,
}

impl Gift {
    pub fn look(self) -> Look {
        match self {
            Self::Repair => looks::REPAIR,
            Self::Firepower => looks::FIREPOWER,
        }
    }
}

/// The bounty still to be earned before the next pickup drops.
#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub struct LootDebt(u32);

#[data]
pub struct Pickup {
    #[mangle(compose)]
    body: Body,
    engine: Engine,
    fenced: Fenced,
    lifetime: Lifetime,
    gift: Gift,
    sprite: Sprite,
    spin: Spin,
}

impl Pickup {
    pub fn new(gift: Gift, position: Vec2, velocity: Vec2) -> Self {
        let look = gift.look();
        let mut body = Body::new(position, velocity, look.radius, look.depth);
        body.transform.rotation = 0.0;
        Self {
            body,
            engine: Engine::new(480.0, 5.0),
            fenced: Fenced,
            lifetime: Lifetime::new(8.0),
            gift,
            sprite: look.sprite(),
            spin: Spin(0.0), // It stays upright as it drifts.
        }
    }
}

/// An event: the player has touched a pickup.
pub struct Collected {
    pub gift: Gift,
    pub position: Vec2,
}

#[system]
pub fn drop_loot(
    #[event] wreck: &Destroyed,
    #[extra] debt: &mut LootDebt,
    #[extra] random: &mut Random,
    mut cx: Context<Arena>,
) {
    *debt = debt.saturating_sub(wreck.bounty);
    if *debt == 0 && wreck.bounty > 0 {
        *debt = 260;
        let gift = if random.chance(0.4) { Gift::Repair } else { Gift::Firepower };
        cx.append_deferred(Pickup::new(gift, wreck.position, random.direction() * 260.0));
    }
}

#[system]
pub fn drift_to_player(
    gift: &Gift,
    engine: &mut Engine,
    transform: &Transform2d,
    #[extra] player: &PlayerPosition,
    mut cx: Context<Arena>,
) {
    let (towards, distance) = (*player - transform.position).normalize_and_length();
    engine.course = if distance < MAGNET_RANGE { towards } else { Vec2::ZERO };
    if distance < 28.0 {
        cx.drop_deferred(cx.handle());
        cx.post(Collected { gift: *gift, position: transform.position });
    }
}

#[system]
pub fn apply(
    #[event] collected: &Collected,
    _: &Pilot,
    health: &mut Health,
    max_health: &MaxHealth,
    gun: &mut Gun,
) {
    match collected.gift {
        Gift::Repair => *health = (*health + 25.0).min(*max_health),
        Gift::Firepower if gun.barrels < MAX_BARRELS => gun.barrels += 1,
        Gift::Firepower => gun.period = (gun.period * 0.93).max(0.1),
    }
}
