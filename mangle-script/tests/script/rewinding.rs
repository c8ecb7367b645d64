//! A load or a restore changes nothing that follows, and leaves transient rows' scripts alone.

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFile, ScriptPlugin};
use serde::{Deserialize, Serialize};

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Wolf {
    script: Script,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Deer {
    script: Script,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Spark {
    script: Script,
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
struct Diary {
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Howl;

#[derive(Schema)]
#[mangle(types(Wolf, Deer, Spark), extra(Diary), events(Howl), plugins(ScriptPlugin))]
struct Game;

#[derive(Schema)]
#[mangle(types(Spark, Deer, Wolf), extra(Diary), events(Howl), plugins(ScriptPlugin))]
struct Reordered;

const BEAST: &str = r#"
    let state = #{ age: 0, young: () };
    fn note(what) { extra.notes.push(`${this} ${what} ${random_int(0, 1000)}`); }
    fn start() { this.note("start"); }
    fn on_howl() { this.note("hears"); }
    fn on_dropped() { this.note("goes"); }
    fn update() {
        state.age += 1;
        this.note(state.young.exists());
        switch random_int(0, 12) {
            0 => emit("Howl"),
            1 | 2 => state.young = append(this.type_name(), #{ script: "beast.rhai" }),
            3 if state.young.exists() => state.young.drop(),
            4 if state.age > 3 => throw "too old",
        }
    }"#;

const SPARK: &str = "let state = #{ starts: 0, frames: 0, roll: 0.0, wolf: () };
    fn start() { state.starts += 1; state.wolf = first(\"Wolf\"); }
    fn update() { state.frames += 1; state.roll = random(); }";

fn with_files<R: Schema>(game: Registry<R>) -> Registry<R> {
    let assets = game.extra_of::<Assets>().unwrap();
    assets.insert("beast.rhai", ScriptFile::new(BEAST));
    assets.insert("spark.rhai", ScriptFile::new(SPARK));
    game
}

fn forest() -> (Registry<Game>, Handle<Spark>) {
    let mut game = with_files(Registry::<Game>::default());
    for _ in 0..2 {
        game.add(Wolf { script: Script::new("beast.rhai") });
        game.add(Deer { script: Script::new("beast.rhai") });
    }
    let spark = game.add(Spark { script: Script::new("spark.rhai") });
    (game, spark)
}

fn play<R: Schema>(game: &mut Registry<R>, frames: usize) -> Vec<String> {
    (0..frames).for_each(|_| game.process(0.0).unwrap());
    game.extra_of::<Diary>().unwrap().notes.clone()
}

const FRAMES: usize = 12;

#[test]
fn a_load_at_any_frame_changes_nothing_that_follows() {
    let (mut game, _) = forest();
    let expected = play(&mut game, FRAMES);
    assert!(expected.iter().any(|note| note.contains("hears")));
    assert!(game.iter::<&Script>().any(|script| script.error().is_some()));
    for frame in 0..FRAMES {
        let (mut game, _) = forest();
        play(&mut game, frame);
        let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
        play(&mut game, 2);
        game.restore(&snapshot).unwrap();
        assert_eq!(play(&mut game, FRAMES - frame), expected, "restored at {frame}");
        game.load(&save).unwrap();
        assert_eq!(play(&mut game, FRAMES - frame), expected, "loaded at {frame}");

        let mut reordered = with_files(Registry::<Reordered>::default());
        reordered.load(&save).unwrap();
        assert_eq!(play(&mut reordered, FRAMES - frame), expected, "reordered at {frame}");
    }
}

#[test]
fn a_transient_row_keeps_its_state_and_does_not_start_again() {
    let (mut game, spark) = forest();
    let save = game.save().unwrap();
    play(&mut game, 2);
    game.load(&save).unwrap();
    play(&mut game, 1);
    let script = game.peek::<&Script>(spark).unwrap();
    assert_eq!((script.get("starts"), script.get("frames")), (Some(1), Some(3)));
    assert!(game.contains(script.get::<AnyHandle>("wolf").unwrap()));
}

#[test]
fn a_handle_to_a_transient_row_holds_only_in_its_own_registry() {
    let (mut game, spark) = forest();
    let wolf = game.add(Wolf { script: Script::new("beast.rhai").with("young", spark) });
    let (save, (mut other, _)) = (game.save().unwrap(), forest());
    let is_alive = [&mut game, &mut other].map(|game| {
        game.load(&save).unwrap();
        game.contains(game.peek::<&Script>(wolf).unwrap().get::<AnyHandle>("young").unwrap())
    });
    assert_eq!(is_alive, [true, false]);
}

#[test]
fn a_script_that_was_saved_stopped_goes_on_once_its_file_is_mended() {
    let (mut game, _) = forest();
    play(&mut game, FRAMES);
    let stopped = |game: &Registry<Game>| game.iter::<&Script>().filter_map(Script::error).count();
    let mut loaded = with_files(Registry::<Game>::default());
    loaded.load(&game.save().unwrap()).unwrap();
    assert_eq!(stopped(&loaded), stopped(&game));
    loaded.extra_of::<Assets>().unwrap().insert("beast.rhai", ScriptFile::new("fn update() {}"));
    play(&mut loaded, 1);
    assert_eq!(stopped(&loaded), 0);
}

/// The fixture was written by 0.1.0, after one frame. The numbers are what that version went on to.
#[test]
fn a_save_of_the_first_release_goes_on_as_it_would_have() {
    #[derive(Mangle, Serialize, Deserialize)]
    struct Owl {
        health: i64,
        script: Script,
    }
    #[derive(Schema)]
    #[mangle(types(Owl), plugins(ScriptPlugin))]
    struct Barn;

    let mut game = Registry::<Barn>::default();
    let file = ScriptFile::new(include_str!("fixtures/owl.rhai"));
    game.extra_of::<Assets>().unwrap().insert("owl.rhai", file);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/script/fixtures/owls_format_1.ron");
    game.load(&mangle_core::Save::read(path).unwrap()).unwrap();
    game.process(0.0).unwrap();
    assert!(game.iter::<&i64>().eq(&[1111, 1000]));
}
