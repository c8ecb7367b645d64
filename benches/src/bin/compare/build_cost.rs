//! What Mangle costs to compile, in CPU-seconds of a debug build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, figure, median, verdict};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const MANGLE_HELLO: &str = "use mangle_core::prelude::*;
#[derive(Mangle)] struct Thing { count: u32 }
#[system] fn count(count: &mut u32) { *count += 1 }
#[derive(Schema)] #[mangle(types(Thing), systems(count))] struct Game;
fn main() {
    let mut registry = Registry::<Game>::default();
    registry.add(Thing { count: 0 });
    registry.process(1.0).unwrap();
}";

const BEVY_HELLO: &str = "use bevy_ecs::prelude::*;
#[derive(Component)] struct Count(u32);
fn count(mut counts: Query<&mut Count>) { for mut count in &mut counts { count.0 += 1 } }
fn main() {
    let mut world = World::new();
    world.spawn(Count(0));
    Schedule::default().add_systems(count).run(&mut world);
}";

/// Returns whether every target was met.
pub(crate) fn measure_and_print(folder: &Path) -> Result<bool> {
    let mangle = format!("mangle-core = {{ path = {:?} }}", format!("{WORKSPACE}/mangle-core"));
    let (mangle, bevy) = (
        Crate::new(folder, "mangle", &mangle)?,
        Crate::new(folder, "bevy", "bevy_ecs = \"0.20\"")?,
    );
    let (bevy_cold, cold) = (bevy.build(BEVY_HELLO)?, mangle.build(MANGLE_HELLO)?);
    let game_alone =
        |types| (0..3).map(|_| mangle.build(&game(types))).collect::<Result<_>>().map(median);
    let (half, full) = (game_alone(50)?, game_alone(100)?);

    let rows = [
        (
            "a hello-world, cold",
            cold,
            bevy_cold / 3.0,
            format!("a third of bevy_ecs's {}", figure(bevy_cold)),
        ),
        ("the game crate alone: 100 types of 10 fields, 200 systems", full, 8.0, "8".to_owned()),
        (
            "the same, against half the size",
            full,
            half * 2.5,
            format!("2.5 times {}", figure(half)),
        ),
    ];
    println!("| Debug build | CPU-seconds | Target: at most | |\n| --- | ---: | --- | --- |");
    for (name, seconds, limit, target) in &rows {
        println!("| {name} | {} | {target} | {} |", figure(*seconds), verdict(seconds <= limit));
    }
    Ok(rows.iter().all(|(_, seconds, limit, _)| seconds <= limit))
}

/// A game with twice as many systems as types. Each type has 10 of 60 aliases, two of them common to
/// all, and each system takes two fields of some type.
fn game(types: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let shapes: Vec<Vec<usize>> =
        (0..types).map(|_| [vec![0, 1], random.choose_multiple(2..60, 8)].concat()).collect();
    let mut source = "#![allow(dead_code)]\nuse mangle_core::prelude::*;\n".to_owned();
    source.extend((0..60).map(|field| format!("#[derive(Alias)] struct F{field}(f32);\n")));
    for (index, shape) in shapes.iter().enumerate() {
        let fields: String = shape.iter().map(|field| format!("f{field}: F{field}, ")).collect();
        source += &format!("#[derive(Mangle)] struct T{index} {{ {fields} }}\n");
    }
    for system in 0..2 * types {
        let shape = &shapes[random.usize(..types)];
        let pair = random.choose_multiple(shape, 2);
        source += &format!(
            "#[system] fn s{system}(a: &mut F{}, b: &F{}) {{ *a += *b * {system}.5 }}\n",
            pair[0], pair[1]
        );
    }
    let list = |prefix: &str, count| {
        (0..count).map(|index| format!("{prefix}{index}, ")).collect::<String>()
    };
    source += &format!(
        "#[derive(Schema)] #[mangle(types({}), systems({}))] struct Game;\n",
        list("T", types),
        list("s", 2 * types)
    );
    source
        + "fn main() { std::hint::black_box(Registry::<Game>::default()).process(1.0).unwrap() }\n"
}

/// A crate outside the workspace, with Cargo's default profiles.
struct Crate(PathBuf);

impl Crate {
    fn new(folder: &Path, name: &str, dependency: &str) -> Result<Self> {
        let this = Self(folder.join(name));
        fs::create_dir_all(this.0.join("src"))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = \"hello\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"
        );
        fs::write(this.0.join("Cargo.toml"), manifest)?;
        fs::write(this.0.join("src/main.rs"), "")?;
        fs::copy(format!("{WORKSPACE}/Cargo.lock"), this.0.join("Cargo.lock"))?;
        this.cargo("fetch")?;
        this.cargo("clean")?;
        Ok(this)
    }

    /// Builds the program from scratch, and its dependencies unless they are built already.
    fn build(&self, source: &str) -> Result<f64> {
        eprintln!("building {} lines in {}", source.lines().count(), self.0.display());
        fs::write(self.0.join("src/main.rs"), source)?;
        if let Err(error) = fs::remove_dir_all(self.0.join("target/debug/incremental"))
            && error.kind() != std::io::ErrorKind::NotFound
        {
            return Err(error.into());
        }
        self.cargo("build")
    }

    /// Returns the CPU-seconds of the command and all its children, as bash counts them.
    fn cargo(&self, command: &str) -> Result<f64> {
        let script = format!(
            "TIMEFORMAT='%U %S'; time cargo {command} --quiet --config 'build.target-dir=\"target\"'"
        );
        let mut bash = Command::new("bash");
        bash.args(["-c", &script])
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR")
            .env("LC_ALL", "C");
        let output = bash.output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Err(
                format!("`cargo {command}` failed in {}:\n{report}", self.0.display()).into()
            );
        }
        let times = report.lines().last().unwrap_or_default().split(' ').map(str::parse::<f64>);
        Ok(times.sum::<std::result::Result<f64, _>>()?)
    }
}
