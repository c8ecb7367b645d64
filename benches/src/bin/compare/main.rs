//! Measures Mangle beside its peers, and prints Markdown tables. `scripts/bench` builds and runs it.

mod build;
mod chart;
mod drawing;
mod native;
mod overheads;
mod scale;
mod speed;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
Usage: compare speed [--rounds N] [--chart FILE.svg] [NAME...]   workloads whose names start with a NAME, or all
                     [--native PROGRAM]                         with the peers of a build of `compare` for this CPU
       compare serve WORKLOAD PEER                              what `--native` starts
       compare overheads [--rounds N] [NAME...]                 features beside the least that their job could cost
       compare scale                                            time and memory from 10,000 to 10,000,000 rows
       compare drawing --with PROGRAM [--rounds N]              the renderer, through the program `draw-frames`
       compare build --in FOLDER                                a large game's build times, in crates that it writes into FOLDER
       compare cold --in FOLDER                                 cold builds of two examples, into FOLDER

Exits with 1 if a target is missed, and with 2 on an error.";

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every target was met.
fn run() -> Result<bool> {
    let mut arguments = pico_args::Arguments::from_env();
    match arguments.subcommand()?.as_deref() {
        Some("speed") => {
            let rounds = arguments.opt_value_from_str("--rounds")?.unwrap_or(21);
            let chart: Option<PathBuf> = arguments.opt_value_from_str("--chart")?;
            let native: Option<PathBuf> = arguments.opt_value_from_str("--native")?;
            let rows = speed::measure(&names(arguments), rounds, native.as_deref())?;
            if let Some(path) = chart {
                std::fs::write(&path, chart::draw(&rows))
                    .map_err(|error| format!("{}: {error}", path.display()))?;
            }
            Ok(speed::print(&rows))
        }
        Some("serve") => {
            let (workload, peer): (String, String) =
                (arguments.free_from_str()?, arguments.free_from_str()?);
            native::serve(&workload, &peer).map(|()| true)
        }
        Some("overheads") => {
            let rounds = arguments.opt_value_from_str("--rounds")?.unwrap_or(21);
            overheads::measure_and_print(&names(arguments), rounds)
        }
        Some("scale") => Ok(scale::measure_and_print()),
        Some("drawing") => {
            let rounds = arguments.opt_value_from_str("--rounds")?.unwrap_or(15);
            drawing::measure_and_print(&arguments.value_from_str::<_, PathBuf>("--with")?, rounds)
        }
        Some("build") => build::measure_and_print(&arguments.value_from_str::<_, PathBuf>("--in")?),
        Some("cold") => {
            build::measure_and_print_cold(&arguments.value_from_str::<_, PathBuf>("--in")?)
        }
        _ => Err(format!("expected a command\n\n{USAGE}").into()),
    }
}

fn names(arguments: pico_args::Arguments) -> Vec<String> {
    arguments.finish().iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Three significant digits, or all of the whole part.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize)
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "**missed**" }
}

fn has_avx512() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512f"),
        _ => false,
    }
}
