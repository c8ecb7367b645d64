use mangle_core::prelude::*;

#[derive(Mangle)]
struct Coin {
    value: u32,
}

#[derive(Schema)]
#[mangle(types(Coin))]
struct Game;

fn main() {
    let mut registry = Registry::<Game>::default();
    let coin = registry.add(Coin { value: 1 });
    let view = registry.get(coin).unwrap();
    registry.clear();
    assert_eq!(*view.value, 1);
}
