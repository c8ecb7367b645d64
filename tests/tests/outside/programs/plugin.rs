//! A plugin that knows nothing of the game.

use mangle_core::prelude::*;

#[derive(Alias)]
pub struct Health(pub i32);

#[derive(Mangle)]
pub struct Grave;

#[derive(Mangle, Default)]
pub struct Census {
    pub living: usize,
}

pub struct Died;

#[system]
fn bury(mut it: Match<&Health, Mortality>) -> SystemResult {
    if it.fields().is_some_and(|health| *health <= 0) && it.drop_deferred(it.handle()) {
        it.append_deferred(Grave);
        it.emit_to(it.handle(), Died)?;
    }
    Ok(())
}

#[system(stage = Last)]
fn count(mut world: World<Mortality>) {
    world.extra_mut().living = world.iter::<&Health>().count();
}

#[derive(Schema)]
#[mangle(plugin, types(Grave), systems(bury, count), extra(Census))]
pub struct Mortality;
