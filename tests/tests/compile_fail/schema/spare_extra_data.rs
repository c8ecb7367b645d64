use mangle_core::prelude::*;

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Keys(u8);

#[derive(Mangle, Default)]
struct Devices {
    keys: Keys,
}

#[derive(Schema)]
#[mangle(extra(Devices))]
struct Input;

#[system]
fn steer(#[extra] _input: &Keys) {}

#[system]
fn jump(#[extra] _keys: &Keys) {}

fn is_pressed(keys: &Keys) -> bool {
    keys.0 != 0
}

#[derive(Mangle)]
struct Replay {
    recorded: Keys,
}

#[derive(Schema)]
#[mangle(extra(Replay), systems(steer, when(is_pressed => jump)), plugins(Input))]
struct Spare;

#[derive(Mangle)]
struct Session {
    keys: Keys,
}

#[derive(Schema)]
#[mangle(extra(Session), systems(jump), plugins(Input))]
struct Namesake;

fn main() {}
