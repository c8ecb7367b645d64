//! Shows a model, plays its clips, and follows it as it is saved.

mod controls;
#[cfg(test)]
#[path = "../../soak.rs"]
mod soak;
mod stand;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, bail};
use mangle_core::prelude::*;
use mangle_render::prelude::*;

use crate::controls::{draw_status, obey_keys};
use crate::stand::{Exhibit, Eye, Ground, Sun, fit_to_stand, frame_again, set_up};

const ABOUT: &str = "\
Viewer: shows a model, and reloads it whenever it is saved.

  drag        turn       N or right, left  next or previous clip
  right drag  pan        Space             pause
  wheel       zoom       W                 wireframe
  F           frame      Escape            quit";

#[derive(Schema)]
#[mangle(types(Exhibit, Eye, Ground, Sun), plugins(Render3dPlugin))]
#[mangle(systems(fit_to_stand, frame_again, obey_keys, draw_status))]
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
    let (mut path, mut clip) = (None, None::<String>);
    let options = CommandLine::new(ABOUT)
        .path("model", "FILE", "Show this glTF, FBX or OBJ file", &mut path)
        .value("clip", "NAME", "Play this clip (default: a walk, or the first)", &mut clip)
        .parse();
    let (source, file) = path.map_or_else(|| Ok(robot()), |path| from_disk(&path))?;

    let mut registry = Registry::<Viewer>::default();
    let assets = registry.extra_of::<Assets>().context("there are no assets")?;
    assets.set_source(source);
    // Load it now, so that a bad file opens no window. The store logs the cause.
    let gltf = assets.wait(&file).context("the model didn't load")?;
    let animator = Animator::new(first_clip(&gltf, &file, clip.as_deref())?);

    let title = format!("Mangle Viewer: {file}");
    set_up(&mut registry, Model::new(file), animator, gltf.bounds());
    drop(gltf);
    Ok(App::new(title).scaling(Scaling::Follow).options(options).run(&mut registry)?)
}

fn first_clip<'a>(
    gltf: &'a Gltf,
    file: &Asset<Gltf>,
    wanted: Option<&str>,
) -> anyhow::Result<&'a str> {
    let names: Vec<_> = gltf.clips().iter().map(Clip::name).collect();
    let Some(wanted) = wanted else {
        let walk = names.iter().find(|name| name.to_lowercase().contains("walk"));
        return Ok(walk.or(names.first()).copied().unwrap_or_default());
    };
    let alike = names.iter().copied().find(|name| name.eq_ignore_ascii_case(wanted));
    match gltf.clip(wanted).map(Clip::name).or(alike) {
        Some(name) => Ok(name),
        None if names.is_empty() => bail!("`{file}` has no clips"),
        None => bail!("`{file}` has no clip `{wanted}`; there are `{}`", names.join("`, `")),
    }
}

fn robot() -> (Source, Asset<Gltf>) {
    (Source::default().or(embed!("assets", ["models/robot.glb"])), Asset::new("models/robot.glb"))
}

fn from_disk(file: &Path) -> anyhow::Result<(Source, Asset<Gltf>)> {
    // With links followed, `..` in the model means what it did to the exporter.
    let file = file.canonicalize().with_context(|| format!("can't open `{}`", file.display()))?;
    let parts = file.parent().zip(file.file_name().and_then(|name| name.to_str()));
    let (folder, name) = parts.with_context(|| format!("`{}` names no model", file.display()))?;
    Ok((Source::folder(folder), name.to_owned().into()))
}

#[test]
fn a_soak_of_frames_and_reloads_leaks_no_gl_object() {
    let (mut registry, (source, file)) = (Registry::<Viewer>::default(), robot());
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(source);
    let gltf = assets.wait(&file).unwrap();
    let animator = Animator::new(first_clip(&gltf, &file, None).unwrap());
    set_up(&mut registry, Model::new(file.clone()), animator, gltf.bounds());
    drop(gltf);
    soak::assert_no_gl_leak(&mut registry, 2, 1000, |_| assets.reload(&file));
}
