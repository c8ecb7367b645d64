//! States in saves, scenes and reflection.

use mangle_core::Value;

use super::*;

#[test]
fn a_load_drops_the_transient_rows_of_the_states_that_it_ends() {
    let mut registry = in_level::<Game>();
    let save = registry.save().unwrap();
    screen(&mut registry).push(Paused);
    frame(&mut registry, 0.0);
    let [hud, resume] = [Level(1), Paused].map(|state| registry.add(Button(InState(state))));
    registry.load(&save).unwrap();
    assert!(registry.contains(hud) && !registry.contains(resume));
}

#[test]
fn the_stored_form_loads_into_a_new_registry_without_entering() {
    let text = r##"(format: 2, game_version: 0, contents: {
        "types": {}, "delayed": {}, "relations": [], "changes": {},
        "extra": {"States<Screen>": {
            "stack": [{":Level": 1}, ":Paused"], "pending": {"start": false, "changes": [":Pop"]},
        }},
        "clock": {
            "fixed_step": 0.5, "max_fixed_steps": 8, "owed": "#f64 0.0", "init_stages_left": 0,
            "game_time": "#f64 0.5", "paused": false, "posted": 0, "game_paused": true,
        },
    })"##;
    let mut registry = Registry::<Game>::default();
    registry.load(&ron::from_str(text).unwrap()).unwrap();
    assert_eq!(frame(&mut registry, 0.0), "-Paused hud");

    let empty = text.replace(r#"{":Level": 1}, ":Paused""#, "");
    let error = registry.load(&ron::from_str(&empty).unwrap()).unwrap_err().to_string();
    assert!(error.contains("States<Screen>.stack") && error.contains("at least one"), "{error}");
}

#[test]
fn a_scene_names_a_state_and_tools_see_the_stack() {
    let mut registry = in_level::<Game>();
    registry
        .load_scene(
            &Scene::parse("a.ron", "(version: 1, objects: [Thing(state: Level(2))])").unwrap(),
        )
        .unwrap();
    assert!(registry.iter::<&InState<Screen>>().eq(&[InState(Level(1)), InState(Level(2))]));
    let read = |mut world: World<Game>| {
        world.reflect().field_type("States<Screen>", "stack").unwrap();
        world.reflect().extra("States<Screen>.stack").unwrap()
    };
    assert_eq!(registry.with_world(read).unwrap(), Value::of(&[Level(1)][..]).unwrap());
}
