//! A yard of things to knock over. Each module is one exhibit, and `props` is where to begin.

mod basket;
mod crane;
mod fan;
mod hand;
mod props;
mod range;
mod seesaw;
mod stacks;
#[cfg(test)]
mod tests;
mod view;

mod prelude {
    pub(crate) use mangle_core::prelude::*;
    pub(crate) use mangle_physics::prelude::*;
    pub(crate) use mangle_render::prelude::*;

    pub(crate) use crate::Yard;
    pub(crate) use crate::props::{GROUND, Paint, Prop};
}

use std::process::ExitCode;

use crate::prelude::*;

const ABOUT: &str = "\
Physics: stacks, a wrecking ball, a seesaw, a motor, a sensor and a fast bullet.

  left button   drag and throw      O       outlines on or off
  right button  drop a ball         R       start again
  Space         fire                Escape  quit";

#[derive(Alias, Default)]
struct ShowsOutlines(bool);

#[derive(Mangle, Default)]
struct Controls {
    grip: hand::Grip,
    shows_outlines: ShowsOutlines,
}

#[derive(Schema)]
#[mangle(plugins(Physics2dPlugin, RenderPlugin, when(shows_outlines => Outlines2dPlugin)))]
#[mangle(types(Prop, crane::WreckingBall, seesaw::Seesaw, seesaw::Weight, basket::Sensor))]
#[mangle(types(range::Gun, range::Bullet, range::ThinWall, fan::Fan), extra(Controls))]
#[mangle(systems(build, obey_keys, props::release, hand::grab, hand::pull, hand::drop_ball))]
#[mangle(systems(basket::count, range::fire, range::expire))]
#[mangle(systems(view::draw_backdrop, view::draw_prop, view::draw_joint, hand::draw_grip))]
#[mangle(systems(crane::draw, seesaw::draw, basket::draw, range::draw_gun, range::draw_trail))]
struct Yard;

fn shows_outlines(shows: &ShowsOutlines) -> bool {
    shows.0
}

#[system(stage = Init)]
fn build(mut world: World<Yard>) {
    props::build_walls(&mut world);
    stacks::build(&mut world);
    crane::build(&mut world);
    seesaw::build(&mut world);
    basket::build(&mut world);
    range::build(&mut world);
    fan::build(&mut world);
}

#[system]
fn obey_keys(#[extra] keys: &Keys, #[extra] shows: &mut ShowsOutlines, mut cx: Context<Yard>) {
    *shows ^= keys.just_pressed(Key::O);
    if keys.just_pressed(Key::R) {
        // A body goes with its row, so there is nothing else to tidy.
        cx.after_frame(|registry| {
            registry.clear();
            Ok(registry.with_world(build)?)
        });
    }
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

fn main() -> ExitCode {
    let options = CommandLine::new(ABOUT).parse();
    let mut registry = Registry::<Yard>::default();
    let result = App::new("Mangle Physics").options(options).run(&mut registry);
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
