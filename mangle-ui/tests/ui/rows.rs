//! Widgets as rows: in scenes, saves and the picking that an editor uses.

use mangle_core::Scene;

use crate::stage::*;

#[data]
#[derive(Default)]
#[serde(default)]
struct Item {
    widget: Widget,
    hidden: Option<Hidden>,
    role: String,
}

#[data]
struct Look(Theme);

#[data]
#[derive(Default)]
struct Heard(Vec<String>);

#[system]
fn note<E: std::fmt::Debug + 'static>(
    #[event] event: &E,
    role: &String,
    #[extra] heard: &mut Heard,
) {
    heard.0.push(format!("{role}: {event:?}"));
}

#[derive(Schema)]
#[mangle(types(Item, Look), extra(Heard), plugins(UiPlugin))]
#[mangle(systems(note::<WidgetClicked>, note::<WidgetChanged>, note::<WidgetLeft>))]
struct Staged;

/// The scene in the manual.
fn staged() -> Player<Staged> {
    let page = include_str!("../../../docs/ui.md");
    let (objects, _) = page.split_once("```ron").unwrap().1.split_once("```").unwrap();
    let scene = Scene::parse("menu.ron", &format!("(version: 1, objects: [{objects}])")).unwrap();
    let mut game = Registry::<Staged>::default();
    game.load_scene(&scene).unwrap();
    Player::of(game)
}

fn row(player: &Player<Staged>, role: &str) -> AnyHandle {
    player.game.iter::<(AnyHandle, &String)>().find(|it| it.1 == role).unwrap().0
}

#[test]
fn a_scene_is_a_menu_whose_rows_hear_the_player() {
    let mut player = staged();
    assert_eq!(player.texts(), ["Options", "Music", "80%", "Subtitles", "Done"]);
    assert_eq!((player.rect("Done").size().x, player.ui().theme().heading_size), (160.0, 30.0));
    player.tap(&[Key::Left, Key::Down, Key::Enter, Key::Down, Key::Enter, Key::Escape]);
    let heard = [
        "music: WidgetChanged",
        "subtitles: WidgetChanged",
        "done: WidgetClicked",
        "options: WidgetLeft",
    ];
    assert_eq!(player.game.extra().0, heard);
    let music = player.game.peek::<&Widget>(row(&player, "music")).unwrap();
    assert!(matches!(music.kind, WidgetKind::Slider { value: 0.75, .. }));
}

#[test]
fn saves_and_snapshots_hold_the_rows_values_and_leave_the_focus() {
    let mut player = staged();
    let (save, snapshot) = (player.game.save().unwrap(), player.game.snapshot().unwrap());
    for restores in [false, true] {
        player.tap(&[Key::Left]);
        assert!(player.texts().contains(&"75%"));
        if restores {
            player.game.restore(&snapshot).unwrap()
        } else {
            player.game.load(&save).unwrap()
        };
        player.frame();
        assert!(player.texts().contains(&"80%") && player.focus() == "Music");
    }
}

#[test]
fn hiding_or_dropping_a_row_takes_its_contents_along() {
    let mut player = staged();
    let (dialog, music) = (row(&player, "options"), row(&player, "music"));
    player.game.with_world(|mut world: World<Staged>| world.drop_deferred(music)).unwrap();
    player.frame();
    assert_eq!(
        (player.texts(), player.focus()),
        (vec!["Options", "Subtitles", "Done"], "Subtitles")
    );
    *player.game.find::<&mut Option<Hidden>>(dialog).unwrap() = Some(Hidden);
    player.frame();
    assert_eq!(player.texts(), [""; 0]);
}

#[test]
fn a_frozen_game_shows_edits_and_its_rows_can_be_picked() {
    let mut player = staged();
    player.game.set_frozen(true);
    player.get::<Canvas>().set_pickable(true);
    let done = row(&player, "done");
    player.game.find::<&mut Widget>(done).unwrap().kind = WidgetKind::Button("Back".into());
    player.frame();
    let point = player.rect("Back").center();
    assert_eq!(player.get::<Canvas>().rows_at(point)[0], done);
}

#[test]
fn a_chain_of_rows_is_cut_off_at_the_limit() {
    let mut game = Registry::<Staged>::default();
    let rows = Vec::from_iter((0..20_000).map(|_| game.add(Item::default())));
    rows.windows(2).rev().for_each(|pair| game.set_parent(pair[1], pair[0]).unwrap());
    game.with_mut(rows[40], |it| it.widget.kind = WidgetKind::Dialog("Deep".into())).unwrap();
    assert_eq!(Player::of(game).texts(), ["Deep"]);
}
