use mangle_core::prelude::*;

#[derive(Signature)]
struct Writes {
    #[mangle(mut)]
    count: u8,
}

#[derive(Schema)]
struct Game;

fn main() {
    let registry = Registry::<Game>::default();
    registry.iter::<&mut u8>();
    registry.iter::<Writes>();
    registry.peek::<(&u8, Option<&mut u16>)>(AnyHandle::default());
}
