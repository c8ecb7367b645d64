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

#[test]
fn a_load_undoes_what_the_game_does_as_the_rows_of_lost_states_go() {
    #[system]
    fn leave_loot(#[event] _: &Dropped, mut cx: Context<Game>) {
        cx.append_deferred(Holder { things: Vec::new() });
    }
    #[derive(Schema)]
    #[mangle(plugins(Game), systems(leave_loot))]
    struct Looting;

    let mut registry = in_level::<Looting>();
    let (save, snapshot) = (registry.save().unwrap(), registry.snapshot().unwrap());
    for is_restore in [false, true] {
        screen(&mut registry).push(Paused);
        frame(&mut registry, 0.0);
        registry.add(Button(InState(Paused)));
        match is_restore {
            true => registry.restore(&snapshot).unwrap(),
            false => registry.load(&save).unwrap(),
        }
        assert_eq!((registry.len::<Button>(), registry.len::<Holder>()), (0, 0));
    }
}

#[test]
fn an_older_save_starts_the_first_state_afresh_unless_a_migration_names_its_states() {
    let mut registry = Registry::<Game>::default();
    let mut save = registry.save().unwrap();
    frame(&mut registry, 0.0);
    let menu = registry.add(Button(InState(Title)));
    registry.load(&save).unwrap();
    assert!(!registry.contains(menu));
    assert_eq!(frame(&mut registry, 0.0), "+Title");

    save.set_extra("States<Screen>", Value::of(&States::entered(Level(1), [Paused])).unwrap());
    registry.load(&save).unwrap();
    assert_eq!(frame(&mut registry, 0.0), "menu hud");
}

#[test]
fn a_rebuild_enters_the_first_state_once_and_before_the_load() {
    let mut registry = Registry::<Game>::default();
    mangle_core::tools::run_init_stages(&mut registry).unwrap();
    assert_eq!(registry.len::<Thing>(), 1);
    assert_eq!(frame(&mut registry, 0.0), "+Title");
}

#[test]
fn the_fields_of_a_stack_hide_none_of_the_games() {
    #[data]
    #[derive(Default)]
    struct Deck {
        stack: u8,
    }
    #[derive(Schema)]
    #[mangle(extra(Deck), states(Screen))]
    struct Cards;

    let read = |mut world: World<Cards>| world.reflect().extra("stack").unwrap();
    assert_eq!(Registry::<Cards>::default().with_world(read).unwrap(), Value::of(&0_u8).unwrap());
}
