//! Shows a map made in Tiled or LDtk, and follows it as it is edited.

mod camera;
mod notes;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Context as _;
use mangle_core::prelude::*;
use mangle_render::assets::{Source, embed};
use mangle_render::prelude::*;

use crate::camera::{Eye, frame_map, steer};
use crate::notes::{Notes, draw_outlines, draw_path, draw_status, obey_keys};

const ABOUT: &str = "\
Tilemap: shows a map made in Tiled or LDtk, and reloads it whenever it is saved.

  drag, WASD or arrows  pan       F       frame the map
  wheel, + and -        zoom      O       outlines on or off
  hold P                path      Escape  quit";

#[derive(Mangle)]
struct Level {
    transform: Transform2d,
    tilemap: Tilemap,
}

#[derive(Schema)]
#[mangle(types(Level, Eye), extra(Notes), plugins(RenderPlugin))]
#[mangle(systems(frame_map, steer, obey_keys, draw_outlines, draw_path, draw_status))]
struct Viewer;

fn main() -> ExitCode {
    show().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn show() -> anyhow::Result<()> {
    let (mut file, mut level) = (None, None::<String>);
    let options = CommandLine::new(ABOUT)
        .path("map", "FILE", "Show this .tmx, .tmj, .world or .ldtk file", &mut file)
        .value("level", "NAME", "Show only this level or world of the file", &mut level)
        .parse();
    let (source, map) = file.map_or_else(|| Ok(island()), |file| from_disk(&file))?;

    let mut registry = Registry::<Viewer>::default();
    let assets = registry.extra_of::<Assets>().context("there are no assets")?;
    assets.set_source(source);
    // Load it now, so that a bad file opens no window. The store logs the cause.
    assets.set_blocking(true);
    let whole = assets.get(&map).context("the map didn't load")?;
    let mut tilemap = Tilemap::from_asset(&map);
    if let Some(level) = level {
        let names = Vec::from_iter(whole.levels().iter().map(|level| &level.name));
        whole
            .level(&level)
            .with_context(|| format!("`{level}` is not among the levels {names:?}"))?;
        tilemap = tilemap.with_level(&level);
    }

    let title = format!("Mangle Tilemap: {map}");
    registry.add(Level { transform: Transform2d::IDENTITY, tilemap });
    registry.add(Eye::default());
    Ok(App::new(title).scaling(Scaling::Follow).options(options).run(&mut registry)?)
}

fn island() -> (Source, Asset<Map>) {
    let built_in =
        embed!("assets", ["maps/island.tmx", "maps/land.tsx", "maps/land.png", "maps/props.png"]);
    (Source::default().or(built_in), Asset::new("maps/island.tmx"))
}

fn from_disk(file: &Path) -> anyhow::Result<(Source, Asset<Map>)> {
    // With links followed, `..` in the map means what it did to the editor.
    let file = file.canonicalize().with_context(|| format!("can't open `{}`", file.display()))?;
    let name = file.file_name().and_then(|name| name.to_str());
    let parts = file.parent().zip(name);
    let (folder, name) = parts.with_context(|| format!("`{}` names no map", file.display()))?;
    Ok((Source::folder(folder), name.to_owned().into()))
}
