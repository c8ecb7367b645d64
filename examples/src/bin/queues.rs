//! Queues: a system appends and drops rows at the end of its stage, never under its own feet.

use mangle_core::prelude::*;

#[derive(Alias)]
struct Size(u32);

#[derive(Mangle)]
struct Rock {
    size: Size,
}

#[system]
fn split(size: &Size, mut cx: Context<Belt>) {
    println!("split: queues a drop of {size}, and two appends of {}", size / 2);
    cx.drop_deferred(cx.handle());
    cx.append_deferred(Rock { size: Size(size / 2) });
    cx.append_deferred(Rock { size: Size(size / 2) });
}

/// Later in the same stage, the old rock is still there and the new ones are not.
#[system]
fn look(size: &Size, mut cx: Context<Belt>) {
    let dropping = cx.is_dropping(cx.handle());
    let first = cx.drop_deferred(cx.handle());
    println!("look: sees {size}; is_dropping is {dropping}, and dropping it again gives {first}");
}

#[system]
fn greet(#[event] _: &Added, size: &Size) {
    println!("  added {size}");
}

#[system]
fn mourn(#[event] _: &Dropped, size: &Size) {
    println!("  dropped {size}");
}

#[system(stage = PostUpdate)]
fn look_again(size: &Size) {
    println!("look_again: sees {size}");
}

#[derive(Schema)]
#[mangle(types(Rock), systems(split, look, greet, mourn, look_again))]
struct Belt;

fn main() -> Result<(), mangle_core::Error> {
    let mut registry = Registry::<Belt>::default();
    let boulder = registry.add(Rock { size: Size(8) });

    registry.process(1.0 / 60.0)?;
    // A new rock may have the boulder's slot, but never its handle.
    println!(
        "main: {} rocks; contains(boulder) is {}",
        registry.len::<Rock>(),
        registry.contains(boulder)
    );
    Ok(())
}
