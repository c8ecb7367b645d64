//! What the editor takes with 100,000 objects in the scene, in milliseconds of the processor.

use std::time::{Duration, Instant};

use mangle_core::prelude::*;
use mangle_editor::{Editor, EditorPlugin};
use mangle_render::WindowSignal::{CursorMoved, MousePressed, MouseReleased, MouseScrolled};
use mangle_render::prelude::*;

const SIDE: usize = 100;
const CHILDREN: usize = 9;

#[derive(Mangle, Clone, serde::Deserialize)]
struct Block {
    #[serde(default)]
    transform: Transform2d,
    shape: Rectangle,
}

#[derive(Mangle, Clone)]
struct Spark;

#[system]
fn churn(mut world: World<Game>) {
    let old: Vec<_> = world.handles::<Spark>().collect();
    old.into_iter().for_each(|spark| _ = world.drop_deferred(spark));
    world.append_deferred(Spark);
}

#[derive(Schema)]
#[mangle(plugins(EditorPlugin), types(Block, Spark), systems(churn))]
struct Game;

fn crowd() -> String {
    let block = |x, y| format!("Block(transform: (position: ({x}, {y})), shape: (size: (8, 8)))");
    let children: String =
        (1..=CHILDREN).map(|at| format!("    {},\n", block(at * 10, 0))).collect();
    let family = |at| {
        let object = block(at % SIDE * 100, at / SIDE * 100);
        format!("(name: \"block {at}\", object: {object}, children: [\n{children}]),\n")
    };
    format!("(version: 1, objects: [\n{}])\n", String::from_iter((0..SIDE * SIDE).map(family)))
}

/// Prints the mean of some runs.
fn time(what: &str, runs: u32, mut work: impl FnMut(u32)) {
    let start = Instant::now();
    (0..runs).for_each(&mut work);
    println!(
        "| {what} | {:.1} |",
        (start.elapsed() / runs).div_duration_f64(Duration::from_millis(1))
    );
}

fn editor<'a>(runner: &'a mut Runner<Game>) -> Editor<'a> {
    Editor::of(runner.registry_mut()).expect("the game has one")
}

/// It isn't drawn, which would time the GPU.
fn frame(runner: &mut Runner<Game>, signals: &[WindowSignal]) {
    signals.iter().for_each(|&signal| runner.simulate(signal));
    runner.registry_mut().process(1.0 / 60.0).expect("the game runs");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut registry) = (tempfile::tempdir()?, Registry::<Game>::default());
    std::fs::write(folder.path().join("crowd.ron"), crowd())?;
    let app = App::new("Crowd").size(1280, 720).assets(Source::folder(folder.path()));
    let runner = &mut app.headless().start(&mut registry)?;
    runner.next_frame()?;
    time("open the scene", 1, |_| editor(runner).open("crowd.ron").expect("it is sound"));
    (0..5).try_for_each(|_| runner.next_frame())?;

    frame(runner, &[CursorMoved(vec2(100.0, 300.0))]);
    time("a frame, scrolling the hierarchy", 100, |_| {
        frame(runner, &[MouseScrolled(Vec2::NEG_Y * 9.0)])
    });
    let click = [MousePressed(MouseButton::Left), MouseReleased(MouseButton::Left)];
    time("a frame, selecting another row", 100, |run| {
        frame(
            runner,
            &[CursorMoved(vec2(150.0, 100.0 + (run % 20 * 19) as f32)), click[0], click[1]],
        );
    });
    frame(runner, &[CursorMoved(vec2(100.0, 40.0)), click[0], click[1]]);
    time("a frame, typing a search", 8, |run| {
        frame(runner, &[WindowSignal::TextTyped(b"block 77"[run as usize].into())])
    });
    (0..8).for_each(|_| frame(runner, &[WindowSignal::KeyPressed(Key::Backspace)]));

    let row = editor(runner).objects()[50_000];
    time("the end of a drag", 5, |run| {
        editor(runner).change(row, |it: &mut Transform2d| it.position.x = run as f32 + 0.5);
        editor(runner).commit_edit().expect("it can be written");
    });
    time("its undo", 5, |_| editor(runner).undo().expect("it was made"));
    time("add an object", 5, |_| _ = editor(runner).create("Block", None).expect("it can be made"));
    time("play, after an edit", 1, |_| editor(runner).play().expect("it starts"));
    time("a frame of play, with rows coming and going", 200, |_| frame(runner, &[]));
    time("stop", 1, |_| editor(runner).stop().expect("it stops"));
    editor(runner).save()?;
    editor(runner).dismiss();
    runner.registry_mut().set_frozen(true);
    time("a frame without the editor, frozen", 100, |_| frame(runner, &[]));
    runner.registry_mut().set_frozen(false);
    time("a frame without the editor, playing", 100, |_| frame(runner, &[]));
    Ok(())
}
