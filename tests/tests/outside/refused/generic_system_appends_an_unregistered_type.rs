use mangle_core::prelude::*;

#[derive(Mangle)]
struct Spark;

#[system]
fn sparkle<R: Stores<Spark>>(mut cx: Context<R>) {
    cx.append_deferred(Spark);
}

#[derive(Schema)]
#[mangle(systems(sparkle))]
struct Game;

fn main() {
    Registry::<Game>::default().process(0.0).unwrap();
}
