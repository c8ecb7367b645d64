//! Play, pause, step and stop.

use crate::desk::*;
use crate::game::*;

#[test]
fn stop_puts_back_rows_extra_data_and_history() {
    let (_folder, mut game) = opened(LEVEL);
    move_to(&mut editor(&mut game), "cart", vec2(10.0, 0.0));
    let edited = editor(&mut game).text().to_owned();
    editor(&mut game).play().unwrap();
    (0..3).for_each(|_| game.process(0.1).unwrap());
    assert_eq!((place(&mut game, "cart").x, game.len::<Spark>(), game.extra().plays), (16.0, 3, 1));

    move_to(&mut editor(&mut game), "wall", Vec2::ZERO);
    assert!(matches!(editor(&mut game).create("Block", None), Err(Error::Playing)));
    editor(&mut game).stop().unwrap();
    game.process(0.1).unwrap();
    assert_eq!((place(&mut game, "cart").x, place(&mut game, "wall").x), (10.0, -200.0));
    assert_eq!(
        (game.len::<Spark>(), game.extra().frames, editor(&mut game).text()),
        (0, 0, &*edited)
    );
    editor(&mut game).undo().unwrap();
    assert_eq!(place(&mut game, "cart").x, 200.0);
}

#[test]
fn a_game_that_restarts_its_scene_gets_the_unsaved_one() {
    let (_folder, mut game) = opened(LEVEL);
    move_to(&mut editor(&mut game), "wall", Vec2::ONE);
    editor(&mut game).play().unwrap();
    game.each::<&mut SceneInstance>(SceneInstance::restart);
    (0..2).for_each(|_| game.process(0.1).unwrap());
    assert_eq!(place(&mut game, "wall"), Vec2::ONE);
    editor(&mut game).stop().unwrap();
    move_to(&mut editor(&mut game), "wall", vec2(-200.0, 0.0));
    assert_eq!(editor(&mut game).text(), LEVEL);
}

#[test]
fn the_buttons_step_pause_and_resume() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["Step", "Step"]);
    assert_eq!((desk.mode(), desk.game().extra().frames), (Mode::Paused, 2));
    desk.click(&["Resume", "Pause"]);
    let frames = desk.game().extra().frames;
    desk.frames(3);
    assert!(frames > 2 && desk.game().extra().frames == frames);
    desk.click(&["■ Stop"]);
    assert_eq!((desk.mode(), desk.game().extra().frames), (Mode::Editing, 0));
}

#[test]
fn the_game_hears_keys_only_while_it_plays_and_its_exit_only_stops_it() {
    let mut desk = Desk::new(LEVEL);
    desk.press(&[Key::Q]);
    desk.click(&["▶ Play"]);
    desk.press(&[Key::Delete]);
    assert_eq!((desk.mode(), desk.game().extra().keys), (Mode::Playing, 1));
    desk.click(&["Search"]);
    desk.press(&[Key::Q, Key::Enter]);
    assert_eq!((desk.mode(), desk.game().extra().keys), (Mode::Playing, 1));
    desk.press(&[Key::Q]);
    assert!(desk.mode() == Mode::Editing && desk.runner.is_running());
}

#[derive(Mangle, serde::Deserialize)]
struct Snail {
    miles: u32,
}

#[system]
fn crawl(miles: &mut u32, mut cx: Context<Bare>) {
    *miles += 1;
    cx.append_deferred(Snail { miles: 0 });
}

#[derive(Schema)]
#[mangle(plugins(EditorPlugin), types(Snail), systems(crawl))]
struct Bare;

#[test]
fn a_game_with_no_scene_and_no_clone_can_be_edited_and_stopped() {
    let folder = Folder::new("");
    let mut game = Registry::<Bare>::default();
    game.extra_of::<Assets>().unwrap().set_source(Source::folder(folder.0.path()));
    editor(&mut game).create("Snail", None).unwrap();
    editor(&mut game).play().unwrap();
    (0..3).for_each(|_| game.process(0.1).unwrap());
    assert_eq!(game.len::<Snail>(), 8);
    editor(&mut game).stop().unwrap();
    assert!(game.iter::<&u32>().eq(&[0]));
    assert!(matches!(editor(&mut game).save(), Err(Error::Untitled)));
}

#[derive(Mangle, serde::Deserialize)]
#[mangle(transient)]
struct Moth {
    miles: u32,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Dust(bool);

#[derive(Mangle, Clone, Default)]
struct Swept {
    specks: u8,
}

#[system]
fn flutter(miles: &mut u32, mut cx: Context<Airy>) {
    *miles += 1;
    cx.append_deferred(Dust(true));
}

/// A large speck leaves a small one.
#[system]
fn sweep(#[event] _: &Dropped, is_large: &bool, #[extra] specks: &mut u8, mut cx: Context<Airy>) {
    *specks += 1;
    if *is_large {
        cx.append_deferred(Dust(false));
    }
}

#[derive(Schema)]
#[mangle(plugins(EditorPlugin), types(Level, Moth, Dust), systems(flutter, sweep), extra(Swept))]
struct Airy;

#[test]
fn stop_puts_back_transient_objects_and_leaves_no_trace_of_transient_newcomers() {
    let folder = Folder::new(&scene(r#"(name: "moth", object: Moth(miles: 5))"#));
    folder.write("other.ron", scene("Moth(miles: 9)"));
    let mut game = Registry::<Airy>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_source(Source::folder(folder.0.path()));
    assets.set_blocking(true);
    for path in ["level.ron", "other.ron"] {
        game.add(Level(SceneInstance::new(path)));
    }
    let old_dust = game.add(Dust(true));
    game.process(0.0).unwrap();
    let moth = named(&mut editor(&mut game), "moth");
    editor(&mut game).select([moth]);
    editor(&mut game).play().unwrap();
    (0..3).for_each(|_| game.process(0.1).unwrap());
    editor(&mut game).stop().unwrap();
    game.process(0.1).unwrap();

    let mut miles = Vec::from_iter(game.iter::<&u32>().copied());
    miles.sort_unstable();
    assert_eq!((miles, game.len::<Dust>(), game.extra().specks), (vec![5, 9], 1, 0));
    assert!(game.contains(old_dust));
    let moth = named(&mut editor(&mut game), "moth");
    assert_eq!(editor(&mut game).selection(), [moth]);
}

#[test]
fn stop_puts_back_the_states_of_a_game_that_cannot_be_copied() {
    #[derive(Mangle, Default)]
    struct Socket;
    #[derive(Schema)]
    #[mangle(plugins(EditorPlugin), types(Level), extra(Socket), states(Screen))]
    struct Online;

    let folder = Folder::new(&scene(""));
    let mut game = Registry::<Online>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_source(Source::folder(folder.0.path()));
    assets.set_blocking(true);
    game.add(Level(SceneInstance::new("level.ron")));
    game.process(0.0).unwrap();
    editor(&mut game).play().unwrap();
    game.extra_of_mut::<States<Screen>>().unwrap().push(Screen::Resting);
    game.process(0.1).unwrap();
    assert!(game.is_paused());
    editor(&mut game).stop().unwrap();
    editor(&mut game).play().unwrap();
    game.process(0.1).unwrap();
    assert!(!game.is_paused());
}

#[test]
fn the_inspector_shows_the_states_and_stop_ends_the_games_own_pause() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["▶ Play"]);
    desk.game().extra_of_mut::<States<Screen>>().unwrap().push(Screen::Resting);
    desk.game().set_paused(true);
    desk.frames(2);
    assert_eq!((desk.mode(), desk.game().is_paused()), (Mode::Playing, true));
    desk.click(&["States<Screen>"]);
    desk.frames(20);
    desk.assert_shows("Resting");
    desk.click(&["■ Stop"]);
    assert_eq!(desk.game().extra_of::<States<Screen>>().unwrap().stack(), [Screen::Roaming]);
    assert!(!desk.game().is_paused());
}

#[test]
fn a_cursor_that_jumps_onto_the_game_is_there_at_once() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["▶ Play"]);
    let middle = desk.game().extra_of::<Window>().unwrap().game_area().center();
    desk.signal(&[mangle_render::WindowSignal::CursorMoved(middle + vec2(40.0, 0.0))]);
    desk.frames(3);
    let mouse = desk.game().extra_of::<Mouse>().unwrap();
    assert!(mouse.is_in_window() && mouse.position().x > 30.0, "{}", mouse.position());
}
