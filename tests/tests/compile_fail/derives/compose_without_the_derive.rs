use mangle_core::prelude::*;

struct Body {
    mass: f32,
}

#[derive(Mangle)]
struct Rock {
    #[mangle(compose)]
    body: Body,
}

fn main() {}
