use mangle_core::prelude::*;

#[derive(Mangle)]
struct Body {
    mass: f32,
}

#[derive(Mangle)]
struct TwoFlags {
    #[mangle(compose, leaf)]
    body: Body,
    #[mangle(own)]
    #[mangle(leaf)]
    spare: Body,
}

#[derive(Mangle)]
struct Misspelt {
    #[mangle(flatten)]
    body: Body,
}

#[derive(Mangle)]
#[mangle(compose)]
struct OnTheType {
    body: Body,
}

#[derive(Mangle)]
enum OnAVariant {
    #[mangle(leaf)]
    Full(Body),
}

#[derive(Mangle)]
#[mangle(leaf)]
struct InALeaf {
    #[mangle(compose)]
    body: Body,
}

#[derive(Mangle)]
#[mangle(crate = mangle_core, crate = mangle_core)]
struct GivenTwice;

fn main() {}
