//! What Mangle costs to compile, in CPU-seconds of a debug build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, figure, verdict};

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
    let dependencies = format!(
        "mangle-core = {{ path = {:?}, features = [\"scene\"] }}\n\
         mangle-transform = {{ path = {:?}, features = [\"scene\"] }}\n\
         serde = {{ version = \"1\", features = [\"derive\"] }}",
        format!("{WORKSPACE}/mangle-core"),
        format!("{WORKSPACE}/mangle-transform"),
    );
    let whole = Crate::new(folder, "game", &dependencies)?;
    whole.build(MANGLE_HELLO)?;
    let (half, full) = (whole.build(&game(50))?, whole.build(&game(100))?);
    let edited = whole.rebuild(&game(100).replacen("* 0.5", "* 0.125", 1))?;

    let third = format!("a third of bevy_ecs's {}", figure(bevy_cold));
    let rows = [
        ("a hello-world, cold", cold, Some((bevy_cold / 3.0, third))),
        (
            "the game crate alone: 100 types, 200 systems",
            full,
            Some((half * 2.5, format!("2.5 times {} for half the size", figure(half)))),
        ),
        ("the same, after a number is changed", edited, None),
    ];
    println!("| Debug build | CPU-seconds | Target: at most | |\n| --- | ---: | --- | --- |");
    let mut all_met = true;
    for (name, seconds, target) in rows {
        let judged = target.map_or("|".to_owned(), |(limit, text)| {
            all_met &= seconds <= limit;
            format!("{text} | {}", verdict(seconds <= limit))
        });
        println!("| {name} | {} | {judged} |", figure(seconds));
    }
    Ok(all_met)
}

/// A game that can be saved, with a plugin, and twice as many systems as types. Each type has a
/// transform and 8 of 60 aliases, and every third owns parts. The systems take turns to be
/// row-local, to post an event, to receive that event, and to use the world.
fn game(types: usize) -> String {
    const DATA: &str = "Clone, serde::Serialize, serde::Deserialize";
    let mut random = fastrand::Rng::with_seed(1);
    let mut source =
        "#![allow(dead_code)]\nuse {mangle_core::prelude::*, mangle_transform::*};\n".to_owned();
    source.extend((0..60).map(|field| format!("#[derive(Alias, {DATA})] struct F{field}(f32);\n")));
    let mut declare = |name: String, aliases: usize, more: String| {
        let picked = random.choose_multiple(0..60, aliases);
        let fields: String = picked.iter().map(|field| format!("f{field}: F{field}, ")).collect();
        source += &format!(
            "#[derive(Mangle, {DATA})] struct {name} {{ at: Transform2d, {fields}{more} }}\n"
        );
        picked
    };
    (0..types / 5).for_each(|part| _ = declare(format!("P{part}"), 3, String::new()));
    let parts = |row: usize| {
        if row.is_multiple_of(3) { format!("parts: Vec<P{}>", row / 5) } else { String::new() }
    };
    let shapes: Vec<_> = (0..types).map(|row| declare(format!("T{row}"), 8, parts(row))).collect();
    for system in 0..2 * types {
        let shape = &shapes[random.usize(..types)];
        let pair = random.choose_multiple(shape, 2);
        let (a, b, event) = (pair[0], pair[1], system / 4);
        let rest = match system % 4 {
            0 => format!(
                "(a: &mut F{a}, b: &F{b}, delta: Delta) {{ *a += b * delta.seconds() * {system}.5 }}"
            ),
            1 => format!(
                "(a: &F{a}, at: &mut Transform2d, mut cx: Context<Game>) {{ \
                 at.rotation += a; if *a < 0.0 {{ cx.detach(); cx.post(E{event}(*a)) }} }}\n\
                 #[derive({DATA})] struct E{event}(f32);"
            ),
            2 => format!("(#[event] event: &E{event}, a: &mut F{a}) {{ *a -= event.0 }}"),
            _ => format!(
                "(mut world: World<Game>) {{ let total: f32 = world.iter::<&F{a}>().sum(); \
                 world.each::<&mut F{b}>(|b| *b += total) }}"
            ),
        };
        source += &format!("#[system] fn s{system}{rest}\n");
    }
    let list = |prefix: &str, count| {
        (0..count).map(|index| format!("{prefix}{index}, ")).collect::<String>()
    };
    source += &format!(
        "#[derive(Schema)] #[mangle(types({}), systems({}), plugins(Transform2dPlugin))] struct Game;\n",
        list("T", types),
        list("s", 2 * types)
    );
    source
        + "fn main() { let mut game = Registry::<Game>::default(); game.process(1.0).unwrap(); \
           let save = game.save().unwrap(); game.load(&save).unwrap(); }\n"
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
        if let Err(error) = fs::remove_dir_all(self.0.join("target/debug/incremental"))
            && error.kind() != std::io::ErrorKind::NotFound
        {
            return Err(error.into());
        }
        self.rebuild(source)
    }

    /// Builds the program with what the last build left.
    fn rebuild(&self, source: &str) -> Result<f64> {
        eprintln!("building {} lines in {}", source.lines().count(), self.0.display());
        fs::write(self.0.join("src/main.rs"), source)?;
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
