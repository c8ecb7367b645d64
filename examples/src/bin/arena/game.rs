//! The whole game on one page. Within a stage, systems run in the order listed here.

use crate::prelude::*;
use crate::saves::Saves;
use crate::session::{
    in_motion, past_the_title, piloted_by_autopilot, piloted_by_hand, ready_for_a_menu, unpaused,
};
#[cfg(feature = "sound")]
use crate::sound::Sounds;
use crate::view::notices::Notices;
use crate::view::{backdrop, camera, effects, hud, particles, parts, screens};
use crate::{
    autopilot, boss, combat, director, enemies, guns, level, menu, missiles, motion, outposts,
    pickups, player, score, session,
};

#[derive(Schema)]
#[cfg_attr(feature = "sound", mangle(plugins(Sounds)))]
#[cfg_attr(all(feature = "editor", not(test)), mangle(plugins(crate::editing::Editing)))]
#[mangle(
    plugins(RenderPlugin, Saves, Notices),
    extra(Session),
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
        // Menus, and the changes of scene that they ask for.
        menu::read_key,
        menu::read_button,
        menu::hover,
        menu::click,
        menu::obey,
        session::show_title,
        level::locate_start,
        session::begin,
        session::sweep_away,
        session::pause_engine,
        session::lose,
        session::time_aftermath,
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
        // The rules. To pause them takes nothing more than this condition.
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
        when(unpaused =>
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
        ),
        particles::clear_away,
        hud::reveal,
        hud::write,
        hud::show_damage,
        draw_each::<hud::Meter>,
        // What is quicker to draw afresh in each frame than to keep.
        when(past_the_title =>
            hud::draw_gauges,
            hud::draw_boss_meter,
            hud::draw_charge_warning,
            hud::draw_beam,
            screens::draw_banner,
        ),
        when(ready_for_a_menu => screens::draw_heading, screens::draw_choices),
    )
)]
pub struct Arena;
