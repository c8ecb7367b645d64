use mangle_core::prelude::*;

#[system]
fn by_reference(cx: &mut Context<Game>, world: &mut World<Game>) {}

#[system]
fn timed(seconds: f32) {}

#[system]
async fn waits() {
    std::future::ready(()).await;
}

#[derive(Schema)]
#[mangle(systems(by_reference, timed, waits))]
struct Game;

/// A game's own types may have these names.
mod own {
    use mangle_core::prelude::*;

    #[derive(Alias)]
    struct World(f32);

    type Commands<'a> = Context<'a, super::Game>;
    type Entity = AnyHandle;

    #[system]
    fn fine(_: &mut World, _: Commands, _: Entity) {}
}

fn main() {}
