//! Times features beside their baselines.

use crate::{Result, figure, speed, verdict};

/// Returns whether every target was met.
pub(crate) fn measure_and_print(names: &[String], rounds: usize) -> Result<bool> {
    let mut all_met = true;
    println!("| Workload | Mangle | Baseline | | Mangle ÷ baseline | Target: at most | |");
    println!("| --- | ---: | --- | ---: | ---: | ---: | --- |");
    for overhead in mangle_benches::overheads(1) {
        let name = &overhead.workload.name;
        if !speed::is_picked(name, names) {
            continue;
        }
        overhead.workload.verify()?;
        let [(_, mangle), (baseline, least)] = speed::times(&overhead.workload, rounds)[..] else {
            return Err(format!("{name} needs two contenders").into());
        };
        let ratio = mangle / least;
        let judged = overhead.at_most.map_or("|".to_owned(), |most| {
            all_met &= ratio <= most;
            format!("{most} | {}", verdict(ratio <= most))
        });
        let (mangle, baseline, least) = (figure(mangle), baseline.name(), figure(least));
        println!("| `{name}` | {mangle} | {baseline} | {least} | {ratio:.2} | {judged} |");
    }
    Ok(all_met)
}
