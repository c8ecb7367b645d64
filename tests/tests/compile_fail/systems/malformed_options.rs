use mangle_core::prelude::*;

#[system(after = other)]
fn unknown_option() {}

#[system(stage = First, stage = Last)]
fn two_stages() {}

#[system(stage = Render)]
fn staged_receiver(#[event] _: &u8) {}

#[system(stage = Draw)]
fn unknown_stage() {}

fn main() {}
