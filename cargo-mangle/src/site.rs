//! Lays out a built game as a static website.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

use crate::assets::pack_all;
use crate::dist::files_in;
use crate::icon::Icon;
use crate::progress;
use crate::project::Project;

const PAGE: &str = include_str!("../web/index.html");
const LOADER: &str = include_str!("../web/loader.js");

/// Writes `index.html` into the empty folder `out`, with the game's files in a folder beside it.
pub(crate) fn write(project: &Project, wasm: &Path, out: &Path, release: bool) -> Result<()> {
    write_with(project, wasm, out, release, "")
}

/// As [`write()`], with a script that the page runs before its loader.
pub(crate) fn write_with(
    project: &Project,
    wasm: &Path,
    out: &Path,
    release: bool,
    script: &str,
) -> Result<()> {
    progress("Binding", wasm.display());
    let files = out.join("game");
    Bindgen::new()
        .web(true)?
        .input_module("game", read_module(wasm, release)?)
        .generate(&files)
        .context("can't bind the game to JavaScript; is cargo-mangle of the engine's version?")?;
    for (name, script) in files_in(&files)? {
        if release && name.starts_with("snippets/mangle-") {
            fs::write(&script, without_comments(&fs::read_to_string(&script)?))?;
        }
    }
    let mut needed = pack_all(project, &files)?;
    needed.push("game_bg.wasm".to_owned());
    // The page fetches this only if a text needs a glyph that the program lacks.
    fs::write(files.join("DejaVuSans.ttf"), dejavu::sans::regular())?;
    let icon = Icon::of(project)?.map(|icon| icon.png(64)).transpose()?;
    if let Some(png) = &icon {
        fs::write(files.join("icon.png"), png)?;
    }

    // With the lengths known, the progress bar is right even if the server compresses.
    let mut lengths = serde_json::Map::new();
    for name in needed {
        lengths.insert(name.clone(), files.join(name).metadata()?.len().into());
    }
    // A folder named for its contents keeps a cache from mixing the files of two versions.
    let mut checksum = crc32fast::Hasher::new();
    for (_, file) in files_in(&files)? {
        checksum.update(&fs::read(file)?);
    }
    let folder = format!("game-{:08x}", checksum.finalize());
    fs::rename(files, out.join(&folder))?;

    let manifest = json!({ "name": project.name, "folder": folder, "lengths": lengths });
    // The title goes in last, so that nothing in it is taken for a placeholder.
    let page = PAGE
        .replace("{{icon}}", &icon.map_or("data:,".to_owned(), |_| format!("{folder}/icon.png")))
        .replace("/* loader */", &[script, &without_comments(LOADER)].concat())
        .replace("{{manifest}}", &manifest.to_string().replace('<', "\\u003c"))
        .replacen("{{title}}", &escape(project.title()), 1);
    Ok(fs::write(out.join("index.html"), page)?)
}

/// Empties the lines that hold only a comment. This suits the engine's own scripts, in which no string
/// spans lines.
fn without_comments(script: &str) -> String {
    let is_comment =
        |line: &str| ["//", "/**", "* ", "*/"].iter().any(|it| line.starts_with(it)) || line == "*";
    let has_code = |line: &str| line.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty());
    let lines = script
        .lines()
        .map(str::trim)
        .map(|it| if is_comment(it) && !has_code(it) { "" } else { it });
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn read_module(wasm: &Path, release: bool) -> Result<Module> {
    let mut config = ModuleConfig::new();
    // Without the names, a crash's stack shows only numbers.
    config.generate_name_section(!release).generate_producers_section(false);
    // gzip looks back only 32 kB, so the instances of a generic function must be neighbours.
    config.function_order(|module, functions| {
        functions.sort_by_cached_key(|function| {
            let name = module.funcs.get(function.id()).name.as_deref().unwrap_or_default();
            let path = name.rsplit_once("::h").map_or(name, |(path, _hash)| path);
            (path.trim_start_matches(['<', '&']), function.size())
        });
    });
    config.parse_file(wasm).with_context(|| format!("can't read {}", wasm.display()))
}

/// Makes text safe between the tags of HTML or XML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
