//! Lays out a built game for Linux, Windows or macOS.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::assets::pack_all;
use crate::icon::Icon;
use crate::project::Project;
use crate::site::escape;

/// Each function here writes into the folder `out`, and returns the executable's path.
pub(crate) fn linux(project: &Project, executable: &Path, out: &Path) -> Result<PathBuf> {
    pack_all(project, out)?;
    if let Some(icon) = Icon::of(project)? {
        fs::write(out.join("icon.png"), icon.png(256)?)?;
    }
    let copy = out.join(&project.name);
    fs::copy(executable, &copy)?;
    Ok(copy)
}

pub(crate) fn windows(project: &Project, executable: &Path, out: &Path) -> Result<PathBuf> {
    pack_all(project, out)?;
    let mut image = editpe::Image::parse_file(executable).context("can't read the executable")?;
    // Windows opens no console window for such a program.
    image.set_subsystem(editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    if let Some(icon) = Icon::of(project)? {
        let mut resources = image.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(icon.ico()?)?;
        image.set_resource_directory(resources)?;
    }
    let copy = out.join(format!("{}.exe", project.name));
    image.write_file(&copy)?;
    Ok(copy)
}

pub(crate) fn macos(project: &Project, executable: &Path, out: &Path) -> Result<PathBuf> {
    let bundle = out.join(format!("{}.app", project.title().replace(['/', ':'], "-")));
    let [programs, resources] = ["Contents/MacOS", "Contents/Resources"].map(|it| bundle.join(it));
    fs::create_dir_all(&programs).and_then(|()| fs::create_dir_all(&resources))?;
    pack_all(project, &resources)?;
    if let Some(icon) = Icon::of(project)? {
        fs::write(resources.join("icon.icns"), icon.icns()?)?;
    }
    fs::write(bundle.join("Contents/Info.plist"), property_list(project))?;
    let copy = programs.join(&project.name);
    fs::copy(executable, &copy)?;

    // macOS calls a downloaded bundle damaged unless a signature covers all its files.
    let signed = Command::new("codesign").args(["--force", "--sign", "-"]).arg(&bundle).status();
    let signed = signed.context("can't run codesign; on a Mac, run `xcode-select --install`")?;
    ensure!(signed.success(), "codesign can't sign {}", bundle.display());
    Ok(copy)
}

fn property_list(project: &Project) -> String {
    let default_identifier = format!("games.mangle.{}", project.name.replace('_', "-"));
    let cargo_metadata::semver::Version { major, minor, patch, .. } = project.package.version;
    let version = format!("{major}.{minor}.{patch}");
    let strings = [
        ("CFBundleExecutable", &*project.name),
        ("CFBundleIconFile", "icon.icns"),
        ("CFBundleIdentifier", project.settings.identifier.as_ref().unwrap_or(&default_identifier)),
        ("CFBundleName", project.title()),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &version),
        ("CFBundleVersion", &version),
    ];
    let lines = strings
        .map(|(key, value)| format!("  <key>{key}</key><string>{}</string>\n", escape(value)));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n{}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict></plist>\n",
        lines.concat()
    )
}
