//! Times the workloads in interleaved rounds, so that a machine's drift falls on all alike.

use std::path::Path;
use std::time::{Duration, Instant};

use mangle_benches::{Engine, Running, Target, Workload};

use crate::{Result, figure, median, verdict};

/// About how long the slowest contender runs in one round.
const TURN: Duration = Duration::from_millis(40);

/// The only workload with a target in an unoptimised build.
const UNOPTIMISED: (&str, Target) =
    ("simple_iter/10k", Target { ratio: 1.0, avx2_ratio: 1.0, peer: None });

pub(crate) struct Row {
    pub(crate) name: String,
    target: Option<Target>,
    /// Microseconds a frame, Mangle first.
    times: Vec<(Engine, f64)>,
}

impl Row {
    pub(crate) fn mangle(&self) -> f64 {
        self.times[0].1
    }

    /// A workload in which no loop is widened has one figure for both.
    pub(crate) fn mangle_avx2(&self) -> f64 {
        self.fastest(|engine| engine == Engine::MangleAvx2).map_or(self.mangle(), |(_, time)| time)
    }

    fn fastest(&self, counts: impl Fn(Engine) -> bool) -> Option<(Engine, f64)> {
        self.times
            .iter()
            .copied()
            .filter(|&(engine, _)| counts(engine))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn counts(&self, name: &str) -> bool {
        self.target.and_then(|target| target.peer).is_none_or(|named| named == name)
    }

    /// The fastest peer, or the one that the target names, and its time.
    pub(crate) fn rival(&self) -> Option<(Engine, f64)> {
        self.fastest(|engine| matches!(engine, Engine::Peer(name) if self.counts(name)))
    }

    pub(crate) fn native_rival(&self) -> Option<(Engine, f64)> {
        self.fastest(|engine| matches!(engine, Engine::NativePeer(name) if self.counts(name)))
    }

    /// `None` if there is no target. Without AVX-512, only the target for AVX2 counts.
    fn meets_target(&self) -> Option<bool> {
        let (target, (_, rival)) = self.target.zip(self.rival())?;
        let meets_wide = !crate::has_avx512() || rival / self.mangle() >= target.ratio;
        Some(meets_wide && rival / self.mangle_avx2() >= target.avx2_ratio)
    }
}

/// `native` is this program, built with `target-cpu=native`.
pub(crate) fn measure(names: &[String], rounds: usize, native: Option<&Path>) -> Result<Vec<Row>> {
    let mut workloads = mangle_benches::all();
    workloads.retain(|workload| is_picked(&workload.name, names));
    if workloads.is_empty() || rounds == 0 {
        let known: Vec<_> =
            mangle_benches::all().into_iter().map(|workload| workload.name).collect();
        return Err(format!("nothing to measure; the workloads are {}", known.join(", ")).into());
    }
    let mut rows = Vec::new();
    let count = workloads.len();
    for (index, workload) in workloads.iter_mut().enumerate() {
        eprintln!("[{}/{count}] {}", index + 1, workload.name);
        native.inspect(|program| crate::native::add_peers(workload, program));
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
    worlds.iter_mut().for_each(|world| world.run(workload.warm_up));
    let frames = frames_in_a_turn(&mut worlds, workload.lifetime / (rounds as u64 + 3));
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
fn frames_in_a_turn(worlds: &mut [Box<dyn Running>], most: u64) -> u64 {
    let mut frames = 1;
    while frames * 2 <= most
        && worlds.iter_mut().map(|world| time(&mut **world, frames)).max() < Some(TURN / 2)
    {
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
    println!(
        "| Workload | Mangle, µs | Best peer, µs | Peer ÷ Mangle | With AVX2 alone | Native peer ÷ Mangle \
         | Plain, µs | Hand-tuned, µs | Other peers, µs | Target; with AVX2 | |"
    );
    println!("| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: | --- | ---: | --- |");
    let named = |(engine, time): (Engine, f64)| format!("{} {}", engine.name(), figure(time));
    for row in rows {
        let ratio = |rival: Option<(Engine, f64)>, ours: f64| {
            rival.map(|(_, time)| format!("{:.2}", time / ours))
        };
        let time_of = |wanted| row.fastest(|engine| engine == wanted).map(|(_, time)| figure(time));
        let is_other = |&&peer: &&(Engine, f64)| {
            matches!(peer.0, Engine::Peer(_)) && Some(peer) != row.rival()
        };
        let others: Vec<_> = row.times.iter().filter(is_other).copied().map(named).collect();
        let cells = [
            row.rival().map(named),
            ratio(row.rival(), row.mangle()),
            ratio(row.rival(), row.mangle_avx2()),
            ratio(row.native_rival(), row.mangle()),
            time_of(Engine::Plain),
            time_of(Engine::HandTuned),
            Some(others.join(", ")),
            row.target.map(|target| format!("{}; {}", target.ratio, target.avx2_ratio)),
            row.meets_target().map(|met| verdict(met).to_owned()),
        ];
        let cells = cells.map(Option::unwrap_or_default).join(" | ");
        println!("| `{}` | {} | {cells} |", row.name, figure(row.mangle()));
    }
    rows.iter().all(|row| row.meets_target() != Some(false))
}
