//! Random steps on a registry, with the tuned path on and off, against a naive model.

mod game;
mod model;
mod steps;

use self::game::Game;
use self::model::Model;
use crate::support::*;

#[test]
fn a_registry_agrees_with_the_model_bit_for_bit() {
    for_random(12, steps::any_game(), |steps| {
        let mut model = Model::default();
        let mut registries = [true, false].map(|tuned| {
            let mut registry = Registry::<Game>::default();
            registry.set_tuned(tuned);
            (tuned, registry)
        });
        for (index, step) in steps.iter().enumerate() {
            model.take(step);
            let expected = model.observe();
            for (tuned, registry) in &mut registries {
                game::take(registry, step);
                let agrees = game::observe(registry) == expected;
                assert!(agrees, "after step {index}, tuned: {tuned}");
            }
        }
    });
}
