//! A platformer in pixel art. The levels are Tiled maps, whose objects become the types listed here.

#![expect(unreachable_pub, reason = "in a program, `pub` says as much as `pub(crate)`")]

mod enemies;
mod hero;
mod level;
mod menus;
mod slots;
#[cfg(test)]
mod tests;

mod prelude {
    pub use mangle_core::prelude::*;
    pub use mangle_physics::prelude::*;
    pub use mangle_render::prelude::*;
    pub use mangle_ui::prelude::*;

    pub use crate::level::Actor;
    pub(crate) use crate::{Act, Game, Score, Screen, sound};
}

use crate::enemies::{Bat, Slime};
use crate::hero::Hero;
use crate::level::{Coin, Exit, Eye, Fire, Gloom, Glow, Level, Lift, Owl, Water};
use crate::prelude::*;

const NAME: &str = "mangle-platformer";

#[derive(Action)]
enum Act {
    #[bind(ARROWS, WASD, LeftStick, DPAD, TouchStick)]
    Move,
    #[bind(Key::Space, GamepadButton::South, TouchButton)]
    Jump,
    #[bind(Key::Escape, GamepadButton::Start, TouchButton.at(0.85, 0.75))]
    Pause,
}

#[state]
enum Screen {
    Title,
    /// The name of a map.
    Level(String),
    Won,
    /// Each line is a page.
    #[state(pauses)]
    Talking(String),
    #[state(pauses)]
    Paused,
    Settings,
    Saving,
    Loading,
}

#[data]
#[derive(Default)]
#[mangle(leaf)]
struct Score {
    level: String,
    coins: u32,
    falls: u32,
}

#[derive(Schema)]
#[mangle(plugins(ActionsPlugin<Act>, UiPlugin, Physics2dPlugin), states(Screen))]
#[mangle(extra(Score, slots::Slots))]
#[mangle(types(Level, Eye, Hero, Slime, Bat, Coin, Owl, Fire, Lift, Water, Glow, Gloom, Exit))]
#[mangle(systems(level::open, level::arrive, level::collect, level::greet, level::leave))]
#[mangle(systems(hero::run, hero::touch, hero::pose, enemies::patrol, enemies::chase))]
#[mangle(systems(menus::dress, menus::title, menus::play, menus::talk, menus::pause))]
#[mangle(systems(
    menus::settings,
    menus::ending,
    menus::count_coins,
    slots::describe,
    slots::choose
))]
struct Game;

fn sound(name: &str) -> PlaySound {
    PlaySound::new(format!("platformer/sounds/{name}.ogg"))
}

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new("Arrows run, Space jumps, and Escape pauses.").parse();
    let app = App::new("Heart of the Hill").size(320, 180).scaling(Scaling::PixelArt);
    app.settings(NAME).options(options).run(&mut Registry::<Game>::default())
}
