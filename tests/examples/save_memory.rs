//! Prints the table of saves in `docs/performance.md`. It reads peak memory from Linux's `/proc`.

use std::error::Error;
use std::process::Command;

use mangle_core::Save;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

/// 60 bytes, and 76 with its handle and slot.
#[derive(Mangle, Serialize, Deserialize)]
struct Mote {
    position: Vec3,
    velocity: Vec3,
    facing: Quat,
    size: Vec2,
    health: u32,
    target: Handle<Mote>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Land {
    tiles: Vec<u8>,
}

#[derive(Schema)]
#[mangle(types(Mote, Land))]
struct Game;

const CASES: [&str; 4] =
    ["1,000,000 rows", "1,600,000 rows", "one `Vec<u8>` of 16 MB", "1,000,000 rows, cleared"];

fn game(case: usize) -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    game.extend((0..[1_000_000, 1_600_000, 0, 1_000_000][case]).map(|health: u32| {
        let (number, target) = (health as f32 / 7.0, Handle::default());
        let (position, facing) = (vec3(number, -number, 1.5), Quat::from_rotation_z(number));
        Mote { position, velocity: position / 3.0, facing, size: Vec2::ONE, health, target }
    }));
    match case {
        2 => _ = game.add(Land { tiles: (0..16_000_000_u32).map(|it| it as u8).collect() }),
        3 => game.clear(),
        _ => {}
    }
    game
}

fn megabytes(line: &str) -> Result<f64, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let rest = status.split_once(line).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(rest.ok_or("the system doesn't tell")?.parse::<f64>()? * 1024.0 / 1e6)
}

fn main() -> Result<(), Box<dyn Error>> {
    if let [_, case, work, file] = &Vec::from_iter(std::env::args())[..] {
        let mut game = game(case.parse()?);
        let before = megabytes("VmRSS:")?;
        if work == "save" {
            game.save()?.write(file)?;
            print!("{before:.0} | {:.2} | ", std::fs::metadata(file)?.len() as f64 / 1e6);
        } else {
            game.load(&Save::read(file)?)?;
        }
        print!("{:.0} |", megabytes("VmHWM:")?);
        return Ok(());
    }
    println!("| Game | Running, MB | File, MB | Saving, peak MB | Loading, peak MB |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    let folder = tempfile::tempdir()?;
    for (case, name) in CASES.iter().enumerate() {
        let mut line = format!("| {name} |");
        // A process has one peak, so each figure takes a process.
        for work in ["save", "load"] {
            let mut child = Command::new(std::env::current_exe()?);
            let output =
                child.args([&case.to_string(), work]).arg(folder.path().join("s")).output()?;
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stderr).into());
            }
            line += &format!(" {}", String::from_utf8(output.stdout)?);
        }
        println!("{line}");
    }
    Ok(())
}
