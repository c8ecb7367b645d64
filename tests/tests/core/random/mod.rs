//! Random steps on a registry, with the tuned path on and off, against a naive model.

mod game;
mod model;
mod steps;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use self::game::Game;
use self::model::Model;
use crate::support::*;

#[test]
fn a_registry_agrees_with_the_model_bit_for_bit() {
    // A release build, where loops are vectorised, has time for more.
    let cases = if cfg!(debug_assertions) { 12 } else { 200 };
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let seeded = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let outcome = TestRunner::new_with_rng(config, seeded).run(&steps::any_game(), |steps| {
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
                proptest::prop_assert!(agrees, "after step {}, tuned: {}", index, tuned);
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
