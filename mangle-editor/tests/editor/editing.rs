//! Edits through the API.

use mangle_render::assets::AssetChange;

use crate::game::*;

#[test]
fn it_takes_the_games_scene_and_holds_the_game_still() {
    let (_folder, mut game) = opened(LEVEL);
    game.process(1.0).unwrap();
    assert_eq!((place(&mut game, "cart"), game.extra().frames), (vec2(200.0, 0.0), 0));
    let mut editor = editor(&mut game);
    assert_eq!(
        (editor.path(), editor.text(), editor.is_modified()),
        (Some("level.ron"), LEVEL, false)
    );
    let [wall, gun] = ["wall", "fort/gun"].map(|name| named(&mut editor, name));
    assert_eq!(
        [wall, gun].map(|it| editor.origin(it)),
        [Origin::Scene, Origin::Prefab("parts/fort.ron")]
    );
}

#[test]
fn only_an_open_editor_keeps_the_app_from_the_players_settings() {
    let is_shielded = |game: &mut Registry<Game>| {
        let question = mangle_render::OpeningSettings::default();
        let answer = question.0.clone();
        game.emit(question).unwrap();
        answer.get().is_some()
    };
    let mut game = Registry::<Game>::default();
    assert!(is_shielded(&mut game));
    editor(&mut game).dismiss();
    assert!(!is_shielded(&mut game));
}

#[test]
fn a_dismissed_editor_leaves_the_game_alone() {
    let (_folder, mut game) = opened(LEVEL);
    editor(&mut game).dismiss();
    game.process(1.0).unwrap();
    assert!(Editor::of(&mut game).is_none());
    assert_eq!(
        (game.extra().frames, game.extra_of::<Window>().unwrap().game_area().min),
        (1, Vec2::ZERO)
    );
}

#[test]
fn a_gesture_is_one_edit_and_can_be_cancelled() {
    let (_folder, mut game) = opened(LEVEL);
    let mut editor = editor(&mut game);
    let cart = named(&mut editor, "cart");
    (3..=5).for_each(|speed| editor.set_field(cart, "speed", &speed.into()).unwrap());
    editor.commit_edit().unwrap();
    editor.set_field(cart, "speed", &9.into()).unwrap();
    editor.cancel_edit();
    assert_eq!(editor.field(cart, "speed").unwrap().to_string(), "Some(5.0)");
    assert_eq!(editor.text(), LEVEL.replace("speed: 2", "speed: 5"));
    editor.undo().unwrap();
    assert_eq!((editor.text(), editor.can_undo(), editor.is_modified()), (LEVEL, false, false));
}

#[test]
fn what_the_type_refuses_is_taken_back() {
    let (_folder, mut game) = opened(LEVEL);
    let mut editor = editor(&mut game);
    let chest = named(&mut editor, "chest");
    editor.set_field(chest, "coins", &3.into()).unwrap();
    assert!(editor.commit_edit().unwrap_err().to_string().ends_with("coins come in pairs"));
    assert_eq!((editor.field(chest, "coins").unwrap(), editor.text()), (0.into(), LEVEL));
}

#[test]
fn a_parent_and_its_child_move_in_one_gesture_and_no_owner_is_written() {
    let (_folder, mut game) = opened(LEVEL);
    for name in ["knob", "wall", "knob"] {
        let row = named(&mut editor(&mut game), name);
        editor(&mut game).change(row, |it: &mut Transform2d| it.position.y += 1.0).unwrap();
        game.with_world(follow_parents_2d::<Game>).unwrap();
    }
    let mut editor = editor(&mut game);
    editor.commit_edit().unwrap();
    assert_eq!(
        editor.text(),
        LEVEL.replace("(-200, 0)", "(-200, 1)").replace("(0, 100)", "(0, 102)")
    );
}

#[test]
fn a_new_object_can_be_seen_where_it_was_asked_for() {
    let (_folder, mut game) = opened(&scene(""));
    let mut editor = editor(&mut game);
    editor.set_spawn_point(vec3(5.0, 6.0, 0.0));
    editor.create("Block", None).unwrap();
    editor.add_prefab("parts/fort.ron", None).unwrap();
    let text = editor.text();
    assert!(
        text.contains("Block(shape: (size: (32, 32)), transform: (position: (5, 6))),"),
        "{text}"
    );
    assert!(text.contains(r#""keep": (transform: (position: (5, 6)))"#), "{text}");
    assert!(matches!(editor.create("Spark", None), Err(Error::Value(_))));
}

#[test]
fn an_object_stays_in_place_under_another_parent() {
    let (_folder, mut game) = opened(LEVEL);
    let mut editor = editor(&mut game);
    let [knob, cart] = ["knob", "cart"].map(|name| named(&mut editor, name));
    editor.select([knob]);
    editor.reparent(&[knob], Some(cart)).unwrap();
    let [knob, cart] = ["knob", "cart"].map(|name| named(&mut editor, name));
    assert_eq!((editor.registry().parent(knob), editor.selection()), (Some(cart), &[knob][..]));
    assert!(editor.text().contains("(position: (-400, 100))"));
    editor.undo().unwrap();
    assert_eq!((editor.text(), editor.can_undo()), (LEVEL, false));
}

#[test]
fn no_edit_or_undo_loads_an_asset_again() {
    let (folder, mut game) =
        opened(&scene(r#"(name: "a", object: Walker(sprite: (image: "sheet.png")))"#));
    let (assets, sheet) =
        (game.extra_of::<Assets>().unwrap().clone(), Asset::<Image>::new("sheet.png"));
    let image = assets.wait(&sheet).unwrap();
    assets.set_hot_reload(false);
    std::fs::remove_file(folder.0.path().join("sheet.png")).unwrap();
    let mut editor = editor(&mut game);
    move_to(&mut editor, "a", Vec2::ONE);
    let all = editor.objects().to_vec();
    editor.delete(&all).unwrap();
    (0..2).for_each(|_| editor.undo().unwrap());
    let is_news =
        |it: &AssetEvent| it.path() == "sheet.png" && !matches!(it.change(), AssetChange::Loaded);
    assert!(!assets.update().iter().any(is_news));
    drop(editor);
    game.process(0.0).unwrap();
    assert!(std::sync::Arc::ptr_eq(&image, &assets.peek(&sheet).unwrap()));
    assert_eq!(game.extra_of::<Canvas>().unwrap().quad_count(), 1);
}
