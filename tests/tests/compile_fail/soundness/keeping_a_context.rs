use mangle_core::prelude::*;

#[system]
fn hoard_context(_: Context<'static, Game>) {}

#[system]
fn hoard_world(_: World<'static, Game>) {}

#[system]
fn hoard_scratch(mut cx: Context<Game>) {
    let scratch: &'static str = cx.arena().alloc_str("gone next frame");
    cx.post(scratch);
}

#[derive(Schema)]
struct Game;

fn main() {}
