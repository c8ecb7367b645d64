//! Times the renderer beside macroquad. Each turn is a run of the program `draw-frames`.

use std::path::Path;
use std::process::Command;

use crate::{Result, figure, median, verdict};

/// A row of the table, the arguments that draw it, and the most turns that it is worth.
const SCENES: [(&str, [&str; 2], usize); 18] = [
    ("macroquad, 100,000 sprites", ["macroquad", "100000"], usize::MAX),
    ("100,000 sprites", ["sprites", "100000"], usize::MAX),
    ("the same, with eight images and sorted by y", ["sorted", "100000"], 3),
    ("macroquad, 100,000 varied sprites", ["macroquad-varied", "100000"], 9),
    ("100,000 varied sprites", ["varied", "100000"], 9),
    ("a town of 100,000 sprites", ["town", "100000"], 3),
    ("the same, with picking", ["picked", "100000"], 3),
    ("1,000 sprites", ["sprites", "1000"], 3),
    ("macroquad, 1,000,000 sprites", ["macroquad", "1000000"], 3),
    ("1,000,000 sprites", ["sprites", "1000000"], 3),
    ("a map of 100×100 tiles", ["map", "100"], usize::MAX),
    ("a map of 1,000×1,000 tiles", ["map", "1000"], usize::MAX),
    ("10,000 sprites", ["sprites", "10000"], usize::MAX),
    ("10,000 equal meshes, with shadows", ["meshes", "10000"], usize::MAX),
    ("the same, of two shapes and many colours", ["mixed", "10000"], 3),
    ("100 equal meshes, with shadows", ["meshes", "100"], 1),
    ("100,000 particles", ["particles", "100000"], usize::MAX),
    ("100,000 varied particles", ["varied-particles", "100000"], 9),
];

/// The numbers in a report, by their places.
type Turn = Vec<f64>;
const CPU: usize = 0;
const WHOLE: usize = 1;
const CALLS: usize = 2;
const ALLOCATIONS: usize = 3;
const LIT: usize = 4;
/// From here on, colour channels sampled from the picture.
const SAMPLES: usize = 5;

/// Returns whether every target was met.
pub(crate) fn measure_and_print(program: &Path, rounds: usize) -> Result<bool> {
    let mut turns: [Vec<Turn>; SCENES.len()] = Default::default();
    for round in 0..rounds.max(1) {
        eprintln!("[{}/{rounds}] drawing", round + 1);
        for ((_, arguments, most), turns) in SCENES.iter().zip(&mut turns) {
            if round < *most {
                turns.push(take_turn(program, arguments)?);
            }
        }
    }
    let [peer, sprites, _, varied_peer, varied, _, _, few, many_peer, many, others @ ..] = &turns;
    let [small_map, large_map, flat, meshes, _, few_meshes, particles, varied_particles] = others;
    for (peer, own) in [(peer, sprites), (varied_peer, varied), (many_peer, many)] {
        if !is_same_picture(&peer[0], &own[0]) {
            return Err("Mangle and macroquad drew different pictures".into());
        }
    }

    println!(
        "| Scene | CPU side, ms | Whole frame, ms | Draw calls |\n| --- | ---: | ---: | ---: |"
    );
    for ((name, ..), turns) in SCENES.iter().zip(&turns) {
        let of = |place: usize| median(turns.iter().map(|turn| turn[place]).collect());
        println!("| {name} | {} | {} | {} |", figure(of(CPU)), figure(of(WHOLE)), of(CALLS));
    }

    // Turns of one round are close in time, so each round gives a ratio of its own.
    let ratio = |over: &[Turn], under: &[Turn], place: usize| {
        median(over.iter().zip(under).map(|(over, under)| over[place] / under[place]).collect())
    };
    let allocations = turns.iter().flatten().map(|turn| turn[ALLOCATIONS]).fold(0.0, f64::max);
    let any = f64::INFINITY;
    let targets = [
        ("CPU side, macroquad ÷ Mangle", ratio(peer, sprites, CPU), 3.0, any),
        ("the same, with varied sprites", ratio(varied_peer, varied, CPU), 3.0, any),
        ("the same, with 1,000,000 sprites", ratio(many_peer, many, CPU), million_target(), any),
        ("whole frame, macroquad ÷ Mangle", ratio(peer, sprites, WHOLE), 1.25, any),
        ("draw calls, 1,000,000 sprites ÷ 1,000", ratio(many, few, CALLS), 0.0, 1.0),
        ("allocations in a steady frame", allocations, 0.0, 0.0),
        ("CPU side, the large map ÷ the small", ratio(large_map, small_map, CPU), 0.0, 1.5),
        ("CPU side, 10,000 meshes ÷ 10,000 sprites", ratio(meshes, flat, CPU), 0.0, 2.0),
        ("draw calls, 10,000 meshes ÷ 100", ratio(meshes, few_meshes, CALLS), 0.0, 1.0),
        ("CPU side, 100,000 particles ÷ sprites", ratio(particles, sprites, CPU), 0.0, 0.5),
        ("the same, both varied", ratio(varied_particles, varied, CPU), 0.0, 0.5),
    ];
    println!("\n| Figure | Measured | Target | |\n| --- | ---: | --- | --- |");
    let mut all_met = true;
    for (name, value, least, most) in targets {
        let met = (least..=most).contains(&value);
        let target =
            if most == any { format!("at least {least}") } else { format!("at most {most}") };
        println!("| {name} | {value:.2} | {target} | {} |", verdict(met));
        all_met &= met;
    }
    Ok(all_met)
}

/// Mangle's drawing uses no AVX-512, but processors that have it are held to a higher target.
fn million_target() -> f64 {
    if crate::has_avx512() { 7.0 } else { 6.0 }
}

/// Allows for rounding, since only Mangle premultiplies its colours.
fn is_same_picture(one: &Turn, other: &Turn) -> bool {
    /// The mean difference of a channel, out of 255.
    const TOLERANCE: f64 = 1.0;
    let differences = one[SAMPLES..].iter().zip(&other[SAMPLES..]).map(|(a, b)| (a - b).abs());
    one.len() == other.len()
        && (one[LIT] / other[LIT] - 1.0).abs() <= 1e-3
        && differences.sum::<f64>() <= TOLERANCE * (one.len() - SAMPLES) as f64
}

fn take_turn(program: &Path, arguments: &[&str]) -> Result<Turn> {
    let command = format!("{} {}", program.display(), arguments.join(" "));
    let output = Command::new(program).args(arguments).output();
    let output = output.map_err(|error| format!("can't run {command}: {error}"))?;
    let report = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> = report.split_whitespace().map_while(|it| it.parse().ok()).collect();
    let complaint = String::from_utf8_lossy(&output.stderr);
    if numbers.len() <= SAMPLES {
        return Err(format!("{command} gave no report:\n{complaint}").into());
    }
    Ok(numbers)
}
