//! A game whose types the plugin's systems match.

use mangle_core::prelude::*;
use mortality::{Census, Died, Grave, Mortality};

/// Not the plugin's type of the same name.
#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Knight(mortality::Health, &'static str);

#[derive(Mangle)]
struct Ghost(Health);

#[derive(Mangle, Default)]
struct Epitaph(String);

#[system]
fn mourn(#[event] _: &Died, name: &&'static str, #[extra] epitaph: &mut String) {
    epitaph.push_str(name);
}

#[derive(Schema)]
#[mangle(types(Knight, Ghost), systems(mourn), extra(Epitaph), plugins(Mortality))]
struct Game;

fn main() {
    let mut registry = Registry::<Game>::default();
    registry.extend([Knight(0.into(), "Kay"), Knight(5.into(), "Bors")]);
    registry.add(Ghost(Health(0)));
    registry.process(0.1).unwrap();
    assert_eq!([registry.len::<Knight>(), registry.len::<Ghost>(), registry.len::<Grave>()], [1; 3]);
    assert_eq!(registry.extra_of::<Census>().unwrap().living, 1);
    assert_eq!(registry.extra().0, "Kay");
}
