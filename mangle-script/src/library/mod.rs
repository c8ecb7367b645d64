//! What every script can call.

/// Registers a closure that has a `host` to use.
macro_rules! hosted {
    ($engine:ident.$register:ident($($name:expr)?; $host:ident, $closure:expr)) => {{
        let $host = $host.clone();
        $engine.$register($($name,)? $closure);
    }};
}

mod dice;
mod fields;
#[cfg(feature = "input")]
mod input;
mod numbers;
mod padding;
#[cfg(any(feature = "physics-2d", feature = "physics-3d"))]
mod physics;
mod rows;
mod text;
mod vector;
mod wide;

use std::sync::Arc;

use mangle_core::World;
use rhai::Engine;

pub use self::dice::ScriptDice;
pub(crate) use self::fields::Extra;
pub(crate) use self::vector::Vector;
pub(crate) use self::wide::Wide;
use crate::ScriptPlugin;
use crate::sandbox::Host;

pub(crate) fn install(engine: &mut Engine, host: &Arc<Host>, world: &mut World<ScriptPlugin>) {
    fields::install(engine, host, &world.reflect());
    rows::install(engine, host);
    numbers::install(engine);
    padding::install(engine, host);
    text::install(engine, host);
    vector::install(engine);
    wide::install(engine);
    let functions = dice::functions().into_iter();
    #[cfg(feature = "input")]
    let functions = functions.chain(input::functions());
    #[cfg(any(feature = "physics-2d", feature = "physics-3d"))]
    let functions = functions.chain(physics::functions(world));
    functions.for_each(|function| function.install(engine, host));
}
