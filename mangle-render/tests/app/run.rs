//! How a run starts, ends and fails.

use std::{fs, io, thread};

use mangle_render::Error;
use mangle_render::assets::{AssetState, Source};

use crate::app;
use crate::support::*;

#[derive(Mangle, Default)]
struct Log {
    deltas: Vec<f32>,
    exit_on_frame: usize,
    fail_on_frame: usize,
    shutdowns: u32,
}

#[system]
fn tick(#[extra] log: &mut Log, delta: Delta, mut cx: Context<Clock>) -> io::Result<()> {
    log.deltas.push(delta.seconds());
    if log.deltas.len() == log.exit_on_frame {
        cx.exit();
    }
    if log.deltas.len() == log.fail_on_frame { Err(io::Error::other("jammed")) } else { Ok(()) }
}

#[system(stage = Shutdown)]
fn count_shutdown(#[extra] log: &mut Log) {
    log.shutdowns += 1;
}

#[derive(Schema)]
#[mangle(systems(tick, count_shutdown), extra(Log), plugins(RenderPlugin))]
struct Clock;

/// Returns how many frames and shutdowns there were.
fn run(app: App, log: Log) -> (Result<(), Error>, usize, u32) {
    let mut registry = Registry::<Clock>::new(log);
    let result = app.run(&mut registry);
    let log = registry.extra();
    assert!(log.deltas.iter().all(|&delta| delta == 1.0 / 60.0), "{:?}", log.deltas);
    (result, log.deltas.len(), log.shutdowns)
}

#[test]
fn a_headless_run_takes_fixed_steps_and_then_shuts_down() {
    for (asked, expected) in [(Some(7), 7), (Some(0), 0), (None, 600)] {
        let (result, frames, shutdowns) = run(app(asked, None), Log::default());
        result.unwrap();
        assert_eq!((frames, shutdowns), (expected, 1));
    }
}

#[test]
fn a_run_with_a_console_starts_frozen_and_counts_only_the_frames_that_are_stepped() {
    #[derive(Mangle, Default)]
    struct Script {
        frames: u32,
        steps: u32,
    }

    #[system(stage = Last)]
    fn drive(#[extra] script: &mut Script, mut cx: Context<Driven>) {
        script.frames += 1;
        match script.frames {
            3 => cx.after_frame({
                let steps = script.steps;
                move |registry| {
                    registry.step_frames(steps);
                    Ok(())
                }
            }),
            frames if frames == script.steps + 5 => cx.exit(),
            _ => {}
        }
    }

    #[derive(Schema)]
    #[mangle(systems(drive), extra(Script), plugins(Clock))]
    struct Driven;

    for (limit, steps, expected) in [(Some(2), 9, (5, 2)), (None, 601, (606, 601))] {
        let mut options = mangle_render::Options::default();
        (options.headless, options.console, options.frames) = (true, true, limit);
        let mut registry = Registry::<Driven>::new(Script { frames: 0, steps });
        App::new("").size(8, 8).options(options).run(&mut registry).unwrap();
        let updates = registry.extra_of::<Log>().unwrap().deltas.len();
        assert_eq!((registry.extra().frames, updates), expected);
    }
}

#[test]
fn exit_ends_the_run_and_still_saves_the_screenshot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("last.png");
    fs::write(&path, "an older picture").unwrap();

    let log = Log { exit_on_frame: 3, ..Log::default() };
    let (result, frames, shutdowns) = run(app(Some(10), Some(&path)), log);
    result.unwrap();
    assert_eq!((frames, shutdowns), (3, 1));
    assert_eq!(image::image_dimensions(&path).unwrap(), (SIDE, SIDE));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_failing_system_ends_the_run_and_leaves_an_old_screenshot_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("last.png");
    fs::write(&path, "an older picture").unwrap();

    let log = Log { fail_on_frame: 2, ..Log::default() };
    let (result, frames, shutdowns) = run(app(Some(10), Some(&path)), log);
    assert!(matches!(&result, Err(Error::Game(cause)) if cause.to_string().contains("tick")));
    assert_eq!((frames, shutdowns), (2, 1));
    assert_eq!(fs::read_to_string(&path).unwrap(), "an older picture");
}

#[test]
fn a_missing_screenshot_folder_is_reported_before_the_first_frame() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent/a.png");
    let (result, frames, _) = run(app(Some(10), Some(&path)), Log::default());
    let message = result.unwrap_err().to_string();
    assert!(message.contains("a.png: there is no folder"), "{message}");
    assert_eq!(frames, 0);
}

#[test]
fn a_screenshot_that_cannot_be_saved_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken.png");
    fs::create_dir(&path).unwrap();
    let (result, ..) = run(app(Some(1), Some(&path)), Log::default());
    assert!(matches!(&result, Err(Error::Screenshot { path: named, .. }) if *named == path));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_impossible_size_is_refused() {
    for (width, height) in [(0, 0), (800, 0), (u32::MAX, 1)] {
        let (result, ..) = run(app(Some(1), None).size(width, height), Log::default());
        assert!(matches!(result, Err(Error::BadSize { .. })), "{result:?}");
    }
}

#[test]
fn a_schema_without_the_plugin_is_told_to_add_it() {
    #[derive(Schema)]
    #[mangle(systems(count_shutdown), extra(Log))]
    struct Blind;

    let error = app(Some(1), None).run(&mut Registry::<Blind>::default()).unwrap_err();
    assert!(error.to_string().contains("plugins(RenderPlugin)"), "{error}");
}

#[test]
fn a_window_is_refused_off_the_main_thread() {
    let (result, ..) = thread::spawn(|| run(App::new("Test"), Log::default())).join().unwrap();
    let cause = if cfg!(feature = "window") { "only the main thread" } else { "`window` feature" };
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_loop_of_ones_own_shuts_down_once() {
    for exit_on_frame in [2, 9] {
        let mut registry = Registry::<Clock>::new(Log { exit_on_frame, ..Log::default() });
        let mut runner = start(&mut registry);
        (0..3).for_each(|_| runner.next_frame().unwrap());
        assert_eq!(runner.is_running(), exit_on_frame > 3);
        runner.shutdown().unwrap();
        let log = registry.extra();
        assert_eq!((log.deltas.len(), log.shutdowns), (exit_on_frame.min(3), 1));
    }
}

#[test]
fn a_headless_app_loads_from_its_source_at_once() {
    let mut registry = Registry::<Clock>::default();
    let source = Source::embedded(&[("name.txt", b"Ada")]);
    app(Some(0), None).assets(source).run(&mut registry).unwrap();
    let name = Asset::<String>::new("name.txt");
    assets(&registry).load(&name);
    assert_eq!(assets(&registry).state(&name), AssetState::Loaded);
}

#[test]
fn the_options_have_the_last_word_on_the_window() {
    let mut options = Options::default();
    (options.size, options.fullscreen, options.overlay) = (Some(uvec2(128, 256)), true, true);
    let mut registry = Registry::<Clock>::default();
    let app = App::new("Mine").size(SIDE, SIDE).vsync(false).options(options).headless();
    let mut runner = app.start(&mut registry).unwrap();
    assert_eq!(frame(&mut runner).size(), uvec2(128, 256));
    assert_eq!(canvas(&mut runner).size(), Vec2::splat(64.0));
    let window = runner.registry_mut().extra_of::<Window>().unwrap();
    assert_eq!((window.title(), window.is_fullscreen(), window.has_vsync()), ("Mine", true, false));
    assert!(runner.registry_mut().extra_of::<Overlay>().unwrap().visible);
}

#[test]
fn skipping_unseen_frames_saves_the_same_picture() {
    #[derive(Mangle, Default)]
    struct Film {
        after_drawing: Vec<bool>,
    }

    #[system(stage = Render)]
    fn count(#[extra] film: &mut Film, #[extra] canvas: &mut Canvas) {
        film.after_drawing.push(canvas.stats().quads > 0);
        canvas.draw(Text::new(film.after_drawing.len().to_string()), Vec2::ZERO);
        canvas.draw(Sprite::new("tile"), Vec2::splat(20.0));
    }

    #[derive(Schema)]
    #[mangle(systems(count), extra(Film), plugins(RenderPlugin))]
    struct Countdown;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("last.png");
    let play = |app: App| {
        let mut registry = Registry::<Countdown>::default();
        assets(&registry).insert("tile", image(&[[RED, GREEN]]));
        app.run(&mut registry).unwrap();
        (fs::read(&path).unwrap(), registry.extra().after_drawing.clone())
    };
    let (picture, after_drawing) = play(app(Some(3), Some(&path)));
    assert_eq!(after_drawing, [false, true, true]);
    assert_eq!(play(app(Some(3), Some(&path)).skip_unseen_frames()), (picture, vec![false; 3]));
}

#[test]
fn options_given_later_do_not_undo_headless() {
    let app = App::new("Test").size(SIDE, SIDE).headless().options(Default::default());
    let (result, frames, _) = run(app.skip_unseen_frames(), Log::default());
    assert_eq!((result.map_err(|error| error.to_string()), frames), (Ok(()), 600));
}

#[test]
fn the_app_seeds_the_random_numbers() {
    #[system]
    fn roll(#[extra] dice: &mut Random, #[extra] rolled: &mut u64) {
        *rolled = dice.range(0..u64::MAX);
    }
    #[derive(Mangle, Clone, Default)]
    struct Rolled(u64);
    #[derive(Schema)]
    #[mangle(plugins(RenderPlugin), extra(Rolled), systems(roll))]
    struct Rolling;

    let mut options = Options::default();
    (options.headless, options.frames, options.seed) = (true, Some(1), 9);
    let app = || App::new("Test").size(SIDE, SIDE).options(options.clone());
    let mut registry = Registry::<Rolling>::default();
    app().run(&mut registry).unwrap();
    let mut expected = Random::new(9);
    assert_eq!(registry.extra().0, expected.range(0..u64::MAX));

    // A game that `main` has restored keeps its generator.
    let mut restored = Registry::<Rolling>::default();
    restored.restore(&registry.snapshot().unwrap()).unwrap();
    app().run(&mut restored).unwrap();
    assert_eq!(restored.extra().0, expected.range(0..u64::MAX));

    // The plugin's system binds the engine's generator, though the game lists one too.
    #[derive(Schema)]
    #[mangle(plugins(Rolling), extra(Random))]
    struct Listing;
    let mut listing = Registry::<Listing>::default();
    app().run(&mut listing).unwrap();
    assert_eq!(listing.extra_of::<Rolled>().unwrap().0, Random::new(9).range(0..u64::MAX));
}
