//! The systems that call hooks.

use mangle_assets::AssetPlugin;
use mangle_core::log;
use mangle_core::prelude::*;

use crate::confine::confine_assets;
use crate::convert::to_dynamic;
use crate::hooks::Runner;
use crate::order::{Order, ScriptOrder, note_script_order, resume_scripts};
use crate::program::Occasion;
use crate::sandbox::{Fault, with_stack};
use crate::{Script, ScriptDice, Scripts};

/// Runs each row's [`Script`], and gives a game its [`Scripts`].
#[derive(Schema)]
#[mangle(plugin, extra(Scripts, ScriptDice, ScriptOrder), plugins(AssetPlugin))]
#[mangle(systems(fixed_update_scripts, update_scripts, tell_scripts, end_scripts_frame))]
#[mangle(systems(confine_assets, note_script_order, resume_scripts))]
pub struct ScriptPlugin;

#[system(stage = FixedUpdate)]
fn fixed_update_scripts(mut world: World<ScriptPlugin>, delta: Delta) {
    call_all(&mut world, Occasion::FixedUpdate, delta);
}

#[system]
fn update_scripts(mut world: World<ScriptPlugin>, delta: Delta) {
    call_all(&mut world, Occasion::Update, delta);
}

#[system(stage = Last)]
fn end_scripts_frame(#[extra] scripts: &mut Scripts) {
    scripts.end_frame();
}

/// All new scripts start first, so that no other hook sees one that hasn't.
fn call_all(world: &mut World<ScriptPlugin>, occasion: Occasion<&str>, delta: Delta) {
    let rows = Order::rows(world);
    if !Scripts::of(world).has_warned && world.iter::<&Script>().count() > rows.len() {
        log::warn!("a `Script` is in a part and not in a row, so it doesn't run");
        Scripts::of(world).has_warned = true;
    }
    if rows.is_empty() {
        return;
    }
    with_stack(|| {
        for &(row, _) in rows.iter().filter(|(_, has_started)| !has_started) {
            started(world, row);
        }
        for &(row, _) in &rows {
            if let Some(runner) = started(world, row) {
                runner.call(world, occasion, |_| Ok(f64::from(delta.seconds()).into()));
            }
        }
    });
}

/// Starts a row's script if need be. Gives `None` if it isn't to run.
fn started(world: &mut World<ScriptPlugin>, row: AnyHandle) -> Option<Runner> {
    let live = |world: &mut World<_>| Runner::of(world, row).filter(|_| !world.is_dropping(row));
    let runner = live(world)?;
    if runner.has_started {
        return Some(runner);
    }
    runner.start(world);
    live(world).filter(|runner| runner.has_started)
}

#[system(optional)]
fn tell_scripts(#[event] event: &AnyEvent, mut it: Match<(&Script, Root), ScriptPlugin>) {
    let (row, has_started) = (it.handle(), it.fields().is_some_and(|(script, _)| script.started));
    let world = &mut it.world();
    if event.is::<Dropped>() {
        if has_started && let Some(runner) = Runner::of(world, row) {
            runner.call(world, Occasion::Dropped, |_| Ok(().into()));
        }
    } else if let Some(name) = world.reflect().event_name(event).map(str::to_owned) {
        let tell = |world: &mut World<ScriptPlugin>, row| tell(world, row, event, &name);
        match event.target() {
            Some(_) => tell(world, row),
            None => Order::broadcast(world, row, tell),
        }
    } else {
        // A game may be saved as soon as it has a row, before its first frame.
        Order::of(world);
    }
}

fn tell(world: &mut World<ScriptPlugin>, row: AnyHandle, event: &AnyEvent, name: &str) {
    let occasion = Occasion::Event(name);
    if Runner::of(world, row).is_some_and(|runner| runner.has(occasion))
        && let Some(runner) = started(world, row)
    {
        runner.call(world, occasion, |world| {
            world.reflect().event(event).map(|value| to_dynamic(&value)).map_err(Fault::new)
        });
    }
}
