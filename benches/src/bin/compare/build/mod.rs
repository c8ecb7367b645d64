//! What Mangle costs to compile: a large game after each kind of edit, and two cold builds.

mod game;
mod project;

use std::path::Path;

use self::game::{EDITS, Engine, Game};
use self::project::{Cost, Project};
use crate::{Result, figure, verdict};

const TYPES: usize = 100;

/// The most that a build may cost, as a share of its twin's with bevy_ecs.
const TARGET: f64 = 0.6;

/// The most that a game of four times the size may cost, as a multiple.
const GROWTH_TARGET: f64 = 5.0;

/// Returns whether every target was met.
pub(crate) fn measure_and_print(folder: &Path) -> Result<bool> {
    let mangle = Project::of_game(&folder.join("mangle"), Engine::Mangle)?;
    let bevy = Project::of_game(&folder.join("bevy"), Engine::Bevy)?;
    let mut game = Game::new(TYPES);
    let first = mangle.build_afresh(&game.source(Engine::Mangle))?;
    let mut rows = vec![("the first build", first, bevy.build_afresh(&game.source(Engine::Bevy))?)];
    for (name, edit) in EDITS {
        edit(&mut game);
        let ours = mangle.rebuild(&game.source(Engine::Mangle))?;
        rows.push((name, ours, bevy.rebuild(&game.source(Engine::Bevy))?));
    }
    let large = mangle.build_afresh(&Game::new(4 * TYPES).source(Engine::Mangle))?;

    let mut all_met = true;
    let mut judge = |ratio: f64, target: f64| {
        all_met &= ratio <= target;
        format!("{ratio:.2} | {target} | {}", verdict(ratio <= target))
    };
    println!("| The game's crate | Mangle, CPU-s | bevy_ecs, CPU-s | Ratio | Target: at most | |");
    println!("| --- | ---: | ---: | ---: | ---: | --- |");
    for (name, Cost { seconds, .. }, twin) in rows {
        let judged = judge(seconds / twin.seconds, TARGET);
        println!("| {name} | {} | {} | {judged} |", figure(seconds), figure(twin.seconds));
    }
    println!("\n| First build | {TYPES} types | {} types | Ratio | Target: at most | |", 4 * TYPES);
    println!("| --- | ---: | ---: | ---: | ---: | --- |");
    for (name, small, large) in [
        ("CPU-seconds", first.seconds, large.seconds),
        ("peak memory, MB", first.megabytes, large.megabytes),
    ] {
        let judged = judge(large / small, GROWTH_TARGET);
        println!("| {name} | {} | {} | {judged} |", figure(small), figure(large));
    }
    Ok(all_met)
}

/// Builds two examples with all their dependencies. Cargo's report on each stays in `folder`.
pub(crate) fn measure_and_print_cold(folder: &Path) -> Result<bool> {
    let examples = [
        ("`hello`, debug", "hello", "--features=window"),
        ("`arena`, release", "arena", "--features=window,scene,sound --release"),
    ];
    let mut rows = String::new();
    for (name, program, flags) in examples {
        let cost = Project::of_workspace(&folder.join(program))?.cargo(&format!(
            "build --timings --package=mangle-examples --no-default-features --bin={program} {flags}"
        ))?;
        rows += &format!("| {name} | {} |\n", figure(cost.seconds));
    }
    print!("| Cold build | CPU-seconds |\n| --- | ---: |\n{rows}");
    Ok(true)
}
