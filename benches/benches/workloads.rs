//! Every workload under criterion: `cargo bench`, or `cargo bench -- chain` for some.

use std::time::{Duration, Instant};

use criterion::Criterion;

fn main() {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = quick.sample_size(20).configure_from_args();
    for workload in mangle_benches::all() {
        let mut group = criterion.benchmark_group(&workload.name);
        group.sampling_mode(criterion::SamplingMode::Flat);
        for contender in &workload.contenders {
            // Built only if the filter picks it, and then once.
            let mut running = None;
            group.bench_function(contender.engine.name(), |bencher| {
                let running = running.get_or_insert_with(|| contender.start());
                bencher.iter_custom(|frames| {
                    let start = Instant::now();
                    running.run(frames);
                    start.elapsed()
                });
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
