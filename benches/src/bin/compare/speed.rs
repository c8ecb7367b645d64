//! Times the workloads in interleaved rounds, so that a machine's drift falls on all alike.

use std::time::{Duration, Instant};

use mangle_benches::{Engine, Running, Target, Workload};

use crate::{Result, figure, median, verdict};

/// About how long the slowest contender runs in one round.
const TURN: Duration = Duration::from_millis(40);

/// The only workload with a target in an unoptimised build.
const UNOPTIMISED: (&str, Target) = ("simple_iter/10k", Target { ratio: 1.0, peer: None });

pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) target: Option<Target>,
    /// Microseconds a frame, Mangle first.
    times: Vec<(Engine, f64)>,
}

impl Row {
    fn mangle(&self) -> f64 {
        self.times[0].1
    }

    fn fastest(&self, counts: impl Fn(Engine) -> bool) -> Option<(Engine, f64)> {
        self.times
            .iter()
            .copied()
            .filter(|&(engine, _)| counts(engine))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The peer that the target is set against, and how many times as fast Mangle is.
    pub(crate) fn rival(&self) -> Option<(Engine, f64)> {
        let named = self.target?.peer;
        let rival = self.fastest(|engine| matches!(engine, Engine::Peer(name) if named.is_none_or(|named| named == name)));
        rival.map(|(engine, time)| (engine, time / self.mangle()))
    }
}

pub(crate) fn measure(names: &[String], rounds: usize) -> Result<Vec<Row>> {
    let mut workloads = mangle_benches::all();
    workloads.retain(|workload| is_picked(&workload.name, names));
    if workloads.is_empty() || rounds == 0 {
        let known: Vec<_> =
            mangle_benches::all().into_iter().map(|workload| workload.name).collect();
        return Err(format!("nothing to measure; the workloads are {}", known.join(", ")).into());
    }
    let mut rows = Vec::new();
    for (index, workload) in workloads.iter().enumerate() {
        eprintln!("[{}/{}] {}", index + 1, workloads.len(), workload.name);
        workload.verify()?;
        let (name, target) = match cfg!(debug_assertions) {
            true => (
                format!("{}, unoptimised", workload.name),
                (workload.name == UNOPTIMISED.0).then_some(UNOPTIMISED.1),
            ),
            false => (workload.name.clone(), workload.target),
        };
        rows.push(Row { name, target, times: times(workload, rounds) });
    }
    Ok(rows)
}

pub(crate) fn is_picked(workload: &str, names: &[String]) -> bool {
    names.is_empty() || names.iter().any(|name| workload.starts_with(name))
}

/// Microseconds a frame, for each contender.
pub(crate) fn times(workload: &Workload, rounds: usize) -> Vec<(Engine, f64)> {
    let mut worlds: Vec<_> =
        workload.contenders.iter().map(|contender| contender.start()).collect();
    let frames = frames_in_a_turn(&mut worlds);
    let mut samples = vec![Vec::new(); worlds.len()];
    for round in 0..rounds {
        for turn in 0..worlds.len() {
            let index = (round + turn) % worlds.len();
            // The caches hold the previous contender's world.
            worlds[index].run(1);
            let time = time(&mut *worlds[index], frames);
            samples[index].push(time.as_secs_f64() * 1e6 / frames as f64);
        }
    }
    workload
        .contenders
        .iter()
        .map(|contender| contender.engine)
        .zip(samples.into_iter().map(median))
        .collect()
}

/// The same for all, because what a frame costs can depend on how far its world has come.
fn frames_in_a_turn(worlds: &mut [Box<dyn Running>]) -> u64 {
    let mut frames = 1;
    while worlds.iter_mut().map(|world| time(&mut **world, frames)).max() < Some(TURN / 2) {
        frames *= 2;
    }
    frames
}

fn time(world: &mut dyn Running, frames: u64) -> Duration {
    let start = Instant::now();
    world.run(frames);
    start.elapsed()
}

/// Returns whether every target was met.
pub(crate) fn print(rows: &[Row]) -> bool {
    let cell = |found: Option<(Engine, f64)>| found.map_or(String::new(), |(_, time)| figure(time));
    let mut all_met = true;
    println!(
        "| Workload | Mangle | Plain | Hand-tuned | Peers, fastest first | Peer ÷ Mangle | Target | |"
    );
    println!("| --- | ---: | ---: | ---: | --- | ---: | ---: | --- |");
    for row in rows {
        let mut peers: Vec<_> =
            row.times.iter().filter(|(engine, _)| matches!(engine, Engine::Peer(_))).collect();
        peers.sort_by(|a, b| a.1.total_cmp(&b.1));
        let peers: Vec<_> = peers
            .iter()
            .map(|(engine, time)| format!("{} {}", engine.name(), figure(*time)))
            .collect();
        let judged = match (row.rival(), row.target) {
            (Some((engine, ratio)), Some(target)) => {
                all_met &= ratio >= target.ratio;
                format!(
                    "{ratio:.2} ({}) | {} | {}",
                    engine.name(),
                    target.ratio,
                    verdict(ratio >= target.ratio)
                )
            }
            _ => "| |".to_owned(),
        };
        let (plain, tuned) = (
            row.fastest(|engine| engine == Engine::Plain),
            row.fastest(|engine| engine == Engine::HandTuned),
        );
        println!(
            "| `{}` | {} | {} | {} | {} | {judged} |",
            row.name,
            figure(row.mangle()),
            cell(plain),
            cell(tuned),
            peers.join(", ")
        );
    }
    all_met
}
