//! Whether time and memory grow in step with the number of rows, and a flush with what was queued.

use std::alloc::System;
use std::time::Instant;

use mangle_core::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::{figure, median, verdict};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MOST_BYTES_A_ROW: f64 = 16.0;
const REPLACED: usize = 1_000;

/// A hundred times the rows may cost this many times as much for each; caches account for it.
const MOST_SLOWDOWN: f64 = 4.0;

#[derive(Alias)]
struct Position(Vec3);
#[derive(Alias)]
struct Velocity(Vec3);
#[derive(Mangle)]
struct Mote(Position, Velocity);

struct Replace(Vec<Handle<Mote>>);

#[system]
fn advance(position: &mut Position, velocity: &Velocity) {
    *position += *velocity;
}

#[system]
fn replace(#[event] rows: &Replace, mut cx: Context<Game>) {
    for &row in &rows.0 {
        cx.drop_deferred(row);
        cx.append_deferred(mote());
    }
}

#[derive(Schema)]
#[mangle(types(Mote), systems(advance, replace))]
struct Game;

fn mote() -> Mote {
    Mote(Position(Vec3::ZERO), Velocity(Vec3::X))
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

/// Bytes beyond the fields for each row, and nanoseconds for each row added, processed, and replaced.
fn measure(rows: usize) -> [f64; 4] {
    let samples: Vec<_> = (0..5).map(|_| sample(rows)).collect();
    std::array::from_fn(|column| median(samples.iter().map(|sample| sample[column]).collect()))
}

fn sample(rows: usize) -> [f64; 4] {
    let mut registry = Registry::<Game>::default();
    let region = Region::new(ALLOCATOR);
    let add = nanoseconds(|| registry.extend((0..rows).map(|_| mote())));
    let change = region.change();
    let extra_bytes = change.bytes_allocated - change.bytes_deallocated - rows * size_of::<Mote>();

    let frames = (0..5).map(|_| nanoseconds(|| registry.process(0.0).expect("no system fails")));
    let frame = median(frames.collect());
    let flushes = (0..5).map(|_| {
        // Neighbours, so that a large table's cache misses aren't taken for work that grows with it.
        let event = Replace(registry.handles().take(REPLACED).collect());
        nanoseconds(|| registry.emit(event).expect("no system fails"))
    });
    let [bytes, add, frame] = [extra_bytes as f64, add, frame].map(|total| total / rows as f64);
    [bytes, add, frame, median(flushes.collect()) / REPLACED as f64]
}

/// Returns whether every target was met.
pub(crate) fn measure_and_print() -> bool {
    println!(
        "| Rows | Bytes a row beyond its fields | Add, ns a row | Frame, ns a row | Drop, append and flush, ns a row | |"
    );
    println!("| ---: | ---: | ---: | ---: | ---: | --- |");
    let (mut all_met, mut earlier) = (true, Vec::<[f64; 4]>::new());
    for rows in [10_000, 100_000, 1_000_000, 10_000_000] {
        let costs = measure(rows);
        let hundredth = earlier.len().checked_sub(2).map(|index| earlier[index]);
        let linear = hundredth
            .is_none_or(|small| (1..4).all(|cost| costs[cost] <= small[cost] * MOST_SLOWDOWN));
        let met = costs[0] <= MOST_BYTES_A_ROW && linear;
        println!("| {rows} | {} | {} |", costs.map(figure).join(" | "), verdict(met));
        all_met &= met;
        earlier.push(costs);
    }
    all_met
}
