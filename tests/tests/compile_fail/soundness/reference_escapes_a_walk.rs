use mangle_core::prelude::*;

#[derive(Schema)]
struct Game;

fn from_each(registry: &mut Registry<Game>) {
    let mut kept = None;
    registry.each::<&'static mut u8>(|value| kept = Some(value));
}

fn from_walk(registry: &mut Registry<Game>) {
    let mut kept = None;
    _ = registry.walk::<&u8>(|_, cx| {
        kept = Some(cx);
        std::ops::ControlFlow::Break(())
    });
}

fn from_visit_fields(mut it: Match<&u8, Game>) {
    let mut kept = None;
    it.visit_fields(|_, value| kept = Some(value));
}

fn main() {}
