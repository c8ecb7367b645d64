//! The whole game on one page. Within a stage, systems run in the order listed here.

use crate::prelude::*;
use crate::saves::Saves;
use crate::session::{piloted_by_autopilot, piloted_by_hand};
#[cfg(feature = "sound")]
use crate::sound::Sounds;
use crate::view::notices::Notices;
use crate::view::{backdrop, banner, camera, effects, hud, particles, parts};
use crate::{
    autopilot, boss, combat, director, enemies, guns, level, menu, missiles, motion, outposts,
    pickups, player, score, session, settings,
};

#[derive(Schema)]
#[cfg_attr(feature = "sound", mangle(plugins(Sounds)))]
#[cfg_attr(all(feature = "editor", not(test)), mangle(plugins(crate::editing::Editing)))]
#[mangle(
    plugins(UiPlugin, ActionsPlugin<Act>, Saves, Notices),
    extra(Session),
    states(Phase),
    version = crate::saves::VERSION,
    types(
        // What a scene is made of.
        level::Start,
        level::Pivot,
        level::Gate,
        outposts::Emplacement,
        outposts::Generator,
        level::Pillar,
        // What the game makes.
        level::Level,
        player::Player,
        enemies::Chaser,
        enemies::Dart,
        enemies::Gunner,
        enemies::Carrier,
        boss::Boss,
        boss::Turret,
        outposts::Dynamo,
        director::Portal,
        guns::Bullet,
        missiles::Missile,
        pickups::Pickup,
        particles::Effect,
        particles::Explosion,
        particles::Caption,
        backdrop::Scenery,
        backdrop::Fence,
        camera::Camera,
        hud::Hud,
    ),
    systems(
        // Setting up.
        backdrop::build,
        camera::build,
        hud::build,
        session::open,
        menu::dress,
        // Menus, and the changes of phase that they ask for.
        menu::title,
        menu::interrupt,
        menu::pause,
        menu::ending,
        settings::show,
        session::start,
        session::sweep_away,
        session::show_title,
        level::locate_start,
        session::begin,
        session::lose,
        session::report,
        // The level, which may be edited in any phase.
        level::reset,
        level::brief,
        level::fit_sprite,
        outposts::stand_down,
        outposts::stand_by,
        outposts::raise_turret,
        outposts::raise_dynamo,
        when(piloted_by_hand => player::read_controls),
        when(piloted_by_autopilot => autopilot::steer, autopilot::play_again),
        // The rules.
        when(Phase::Playing => director::direct),
        during(Phase::Playing =>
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
            outposts::supply,
            outposts::take_power,
            pickups::drift_to_player,
            // ...move...
            motion::drive,
            motion::turn,
            motion::integrate,
            level::obstruct,
            level::give_way,
            motion::stay_inside,
            follow_owner_2d,
            player::report_position,
            // ...and fight.
            guns::fire,
            guns::strike,
            enemies::ram,
            level::stop_bullet,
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
            effects::flash_muzzle,
            effects::spark,
            effects::glance,
            effects::explode,
            effects::flare,
            effects::ripple,
            effects::announce_points,
            effects::announce_pickup,
            effects::leave_trail,
            effects::shed_flames,
        ),
        // The show. Whatever has a transform and a sprite or a text is drawn by the engine.
        motion::spin,
        parts::swivel,
        parts::flicker,
        parts::shimmer,
        particles::swell,
        particles::fade_sprite,
        particles::fade_text,
        particles::burn_out,
        backdrop::drift,
        camera::jolt,
        camera::shake,
        particles::clear_away,
        hud::reveal,
        hud::write,
        hud::show_damage,
        draw_each::<hud::Meter>,
        // What is quicker to draw afresh in each frame than to keep.
        during(Phase::Playing =>
            hud::draw_gauges,
            hud::draw_boss_meter,
            hud::draw_charge_warning,
            hud::draw_beam,
            banner::draw,
        ),
    )
)]
pub struct Arena;
