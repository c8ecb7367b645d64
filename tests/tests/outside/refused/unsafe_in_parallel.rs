//! Each system has one thing that rules out running it on several threads.

use std::cell::Cell;
use std::rc::Rc;

use mangle_core::prelude::*;

#[system(parallel)]
fn fallible(_: &f32) -> SystemResult {
    Ok(())
}

#[system(parallel)]
fn lends(_: World<Game>) {}

#[system(parallel)]
fn writes_extra_data(_: &f32, #[extra] _: &mut u8) {}

#[system(parallel)]
fn shares_a_cell(_: &f32, #[extra] _: &Cell<u16>) {}

#[system(parallel)]
fn takes_an_rc(_: &mut Rc<u32>) {}

#[system(parallel)]
fn posts_an_rc(_: &f32, mut cx: Context<Game>) {
    cx.post(Rc::new(0_u64));
}

#[system(parallel)]
fn watches(#[changed] _: &f32) {}

#[system(parallel)]
fn writes_through_a_query(_: &f32, _: Query<&mut i8>) {}

#[system(parallel)]
fn queries_a_cell(_: &f32, _: Query<&Cell<i16>>) {}

#[derive(Schema)]
struct Game;

fn main() {}
