//! Events: `emit` interrupts its sender, `post` waits for it, and `emit_to` reaches one row.

use mangle_core::prelude::*;

#[derive(Alias)]
struct Name(&'static str);

#[derive(Mangle)]
struct Guard {
    name: Name,
}

// Any type is an event: no derive, and nothing to register.
struct Alarm(&'static str);

/// `emit` needs a `World`, which holds no field that a receiver could change under it.
#[system]
fn shout(mut world: World<Castle>) -> Result<(), mangle_core::Error> {
    println!("shout: before emit");
    world.emit(Alarm("a shout"))?;
    println!("shout: after emit");
    Ok(())
}

/// `post` can stand beside references to fields, because its receivers run later.
#[system]
fn write_letter(mut cx: Context<Castle>) {
    println!("write_letter: before post");
    cx.post(Alarm("a letter"));
    println!("write_letter: after post");
}

#[system]
fn wake(#[event] alarm: &Alarm, name: &Name) {
    println!("  {name} is woken by {}", alarm.0);
}

#[derive(Schema)]
#[mangle(types(Guard), systems(shout, write_letter, wake))]
struct Castle;

fn main() -> Result<(), mangle_core::Error> {
    let mut registry = Registry::<Castle>::default();
    registry.add(Guard { name: Name("Ada") });
    let bram = registry.add(Guard { name: Name("Bram") });

    registry.process(1.0 / 60.0)?;
    println!("main: emit_to Bram");
    registry.emit_to(bram, Alarm("a nudge"))
}
