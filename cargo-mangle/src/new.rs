//! `cargo mangle new`: a small game to start from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{Rgba, RgbaImage};

use crate::progress;

const FILES: [(&str, &str); 3] = [
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("src/main.rs", include_str!("../template/main.rs")),
    (".gitignore", "/dist\n/target\n"),
];
/// Cargo refuses these as the name of a program, or the game's own dependencies have them.
const TAKEN_NAMES: [&str; 8] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "fastrand",
    "mangle-core",
    "mangle-render",
    "serde",
];

pub(crate) fn create(folder: &Path, engine: Option<&str>) -> Result<()> {
    let is_free = !folder.exists()
        || fs::read_dir(folder).is_ok_and(|mut entries| {
            entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
        });
    ensure!(is_free, "{} exists and is not an empty folder", folder.display());
    let absolute = std::path::absolute(folder)?;
    let title = absolute.file_name().context("the folder needs a name")?.to_string_lossy();
    let name = package_name(&title);
    let (core, render) = (dependency(engine, "mangle-core")?, dependency(engine, "mangle-render")?);

    let write = || {
        fs::create_dir_all(folder.join("src"))?;
        fs::create_dir_all(folder.join("assets"))?;
        for (path, text) in FILES {
            let quoted =
                if path.ends_with(".rs") { format!("{title:?}") } else { toml_string(&title) };
            let text = text.replace("new-game", &name).replace("\"New Game\"", &quoted);
            fs::write(
                folder.join(path),
                text.replace("{{core}}", &core).replace("{{render}}", &render),
            )?;
        }
        anyhow::Ok(face().save(folder.join("assets/player.png"))?)
    };
    write().with_context(|| format!("can't write in {}", folder.display()))?;
    progress("Created", format_args!("`{name}` in {}", folder.display()));
    progress("Next", "go there, and run `cargo mangle watch` or `cargo mangle watch --web`");
    Ok(())
}

/// `Space Cats 2` becomes `space-cats-2`.
fn package_name(title: &str) -> String {
    let is_kept = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let words: Vec<_> = title.split(|it| !is_kept(it)).filter(|word| !word.is_empty()).collect();
    let name = words.join("-").to_ascii_lowercase();
    let is_usable =
        name.starts_with(|it: char| it.is_ascii_alphabetic()) && !TAKEN_NAMES.contains(&&*name);
    if is_usable { name } else { format!("game-{name}").trim_end_matches('-').to_owned() }
}

/// The key of a dependency that says where one of the engine's crates is.
fn dependency(engine: Option<&str>, name: &str) -> Result<String> {
    if let Some(url) = engine.filter(|it| it.contains("://")) {
        return Ok(format!("git = {}", toml_string(url)));
    }
    // Cargo takes no `user@host:path`, which is how git's hosts show an address for SSH.
    if let Some((host, path)) =
        engine.filter(|it| it.starts_with("git@")).and_then(|it| it.split_once(':'))
    {
        return Ok(format!("git = {}", toml_string(&format!("ssh://{host}/{path}"))));
    }
    let own_checkout =
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("it is in a workspace");
    let checkout = engine.map_or(own_checkout, Path::new);
    let path = std::path::absolute(checkout.join(name))?;
    ensure!(
        path.join("Cargo.toml").is_file(),
        "{} has no {name}; give --engine the path or the git URL of Mangle",
        checkout.display()
    );
    Ok(format!(
        "path = {}",
        toml_string(path.to_str().context("the engine's path is not Unicode")?)
    ))
}

/// JSON's escapes are TOML's too.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The player's picture, which is also the icon: a disc with two eyes.
fn face() -> RgbaImage {
    RgbaImage::from_fn(128, 128, |x, y| {
        let coverage = |center: [f32; 2], radius: f32| {
            let distance = (x as f32 + 0.5 - center[0]).hypot(y as f32 + 0.5 - center[1]);
            (radius - distance + 0.5).clamp(0.0, 1.0)
        };
        let skin = 1.0 - 0.85 * coverage([44.0, 54.0], 10.0).max(coverage([84.0, 54.0], 10.0));
        let [red, green, blue] = [79.0, 214.0, 255.0].map(|channel| (channel * skin) as u8);
        Rgba([red, green, blue, (255.0 * coverage([64.0; 2], 62.0)) as u8])
    })
}
