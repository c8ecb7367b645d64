//! The whole game on one page. Within a stage, systems run in the order listed here.

use mangle_core::prelude::*;
use mangle_render::RenderPlugin;

use crate::session::{Session, in_motion, piloted_by_autopilot, piloted_by_keyboard};
use crate::view::{backdrop, effects, hud, particles, ships};
use crate::{
    autopilot, boss, combat, director, enemies, guns, missiles, motion, pickups, player, score,
    session,
};

#[derive(Schema)]
#[mangle(
    plugins(RenderPlugin),
    extra(Session),
    types(
        player::Player,
        enemies::Chaser,
        enemies::Dart,
        enemies::Gunner,
        enemies::Carrier,
        boss::Boss,
        director::Portal,
        guns::Bullet,
        missiles::Missile,
        pickups::Pickup,
        particles::Particle,
        particles::Shockwave,
        particles::Caption,
    ),
    systems(
        // Starting, pausing and ending.
        session::open,
        session::obey_menu_key,
        session::sweep_away,
        session::begin,
        session::lose,
        session::report,
        when(piloted_by_keyboard => player::read_keys),
        when(piloted_by_autopilot => autopilot::steer, autopilot::play_again),
        // The rules. Pausing is nothing more than this condition.
        when(in_motion =>
            director::direct,
            director::open_portal,
            // Decide...
            player::fly,
            player::aim,
            missiles::launch,
            missiles::home_in,
            enemies::chase,
            enemies::circle,
            enemies::charge,
            enemies::aim,
            enemies::crowd,
            enemies::make_room,
            boss::patrol,
            boss::guard_core,
            pickups::drift_to_player,
            // ...move...
            motion::drive,
            motion::integrate,
            motion::stay_inside,
            boss::carry_turret,
            player::report_position,
            // ...and fight.
            guns::fire,
            guns::strike,
            enemies::ram,
            combat::suffer,
            combat::burn,
            combat::recover,
            combat::die,
            motion::expire,
            player::grant_mercy,
            enemies::release_brood,
            pickups::drop_loot,
            pickups::apply,
            score::award,
            score::break_streak,
            // What the rules' events look like.
            effects::spark,
            effects::explode,
            effects::flare,
            effects::announce_points,
            effects::announce_pickup,
            effects::leave_trail,
            effects::shed_flames,
            particles::slow_down,
        ),
        // The picture.
        backdrop::draw,
        ships::draw_hull,
        ships::draw_barrel,
        ships::draw_strut,
        ships::draw_shield,
        ships::draw_health_bar,
        ships::draw_charge_warning,
        ships::draw_bullet,
        ships::draw_portal,
        particles::draw_particle,
        particles::draw_shockwave,
        particles::draw_caption,
        hud::draw_gauges,
        hud::draw_score,
        hud::draw_wave,
        hud::draw_phase,
    )
)]
pub(crate) struct Arena;
