//! Finds the game's package and program, and reads `[package.metadata.mangle]`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use serde::Deserialize;

use crate::arguments::Selection;

/// `docs/shipping.md` describes each setting.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    title: Option<String>,
    pub(crate) identifier: Option<String>,
    pub(crate) icon: Option<PathBuf>,
    pub(crate) assets: Option<Vec<String>>,
    pub(crate) include: Option<Vec<String>>,
    pub(crate) exclude: Option<Vec<String>>,
    /// Settings for one program, which replace the package's.
    bin: BTreeMap<String, Settings>,
}

impl Settings {
    fn for_bin(mut self, name: &str) -> Self {
        let own = self.bin.remove(name).unwrap_or_default();
        Self {
            title: own.title.or(self.title),
            identifier: own.identifier.or(self.identifier),
            icon: own.icon.or(self.icon),
            assets: own.assets.or(self.assets),
            include: own.include.or(self.include),
            exclude: own.exclude.or(self.exclude),
            bin: BTreeMap::new(),
        }
    }
}

pub(crate) struct Project {
    pub(crate) package: Package,
    /// The program's name.
    pub(crate) name: String,
    pub(crate) settings: Settings,
    pub(crate) workspace: PathBuf,
    pub(crate) target_folder: PathBuf,
    features: Vec<OsString>,
}

impl Project {
    pub(crate) fn find(selection: Selection) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = &selection.manifest {
            command.manifest_path(manifest);
        }
        let metadata = command.no_deps().exec()?;
        let package = find_package(&metadata, &selection)?.clone();
        let name = find_bin(&package, selection.bin)?;
        let settings = Option::<Settings>::deserialize(&package.metadata["mangle"])
            .with_context(|| format!("{}: in [package.metadata.mangle]", package.manifest_path))?;
        Ok(Self {
            settings: settings.unwrap_or_default().for_bin(&name),
            package,
            name,
            workspace: metadata.workspace_root.into(),
            target_folder: metadata.target_directory.into(),
            features: selection.features,
        })
    }

    pub(crate) fn title(&self) -> &str {
        self.settings.title.as_deref().unwrap_or(&self.name)
    }

    /// The package's folder.
    pub(crate) fn folder(&self) -> PathBuf {
        self.package.manifest_path.parent().expect("a manifest is in a folder").into()
    }

    /// A cargo command for this package and its features.
    pub(crate) fn cargo(&self, subcommand: &str) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.arg(subcommand).arg("--manifest-path").arg(&self.package.manifest_path);
        command.args(&self.features).stderr(Stdio::inherit());
        command
    }

    pub(crate) fn depends_on(&self, package: &str, target: &str) -> Result<bool> {
        let arguments = ["--edges", "normal", "--prefix", "none", "--target", target];
        let output = self.cargo("tree").args(arguments).output().context("can't run cargo")?;
        ensure!(output.status.success(), "cargo can't resolve the dependencies");
        let tree = String::from_utf8_lossy(&output.stdout);
        Ok(tree.lines().any(|line| line.split(' ').next() == Some(package)))
    }
}

/// The named package, or else the innermost one around the manifest or the current folder, or else
/// the only one with a program.
fn find_package<'a>(metadata: &'a Metadata, selection: &Selection) -> Result<&'a Package> {
    let packages = metadata.packages.iter();
    if let Some(name) = &selection.package {
        let found = packages.clone().find(|package| package.name == name);
        return found.with_context(|| format!("the workspace has no package `{name}`"));
    }
    let here = selection.manifest.as_deref().unwrap_or(".".as_ref()).canonicalize()?;
    let is_around = |package: &&Package| {
        let folder = package.manifest_path.parent().and_then(|it| it.canonicalize().ok());
        folder.is_some_and(|folder| here.starts_with(folder))
    };
    let around = packages.clone().filter(is_around);
    if let Some(package) = around.max_by_key(|package| package.manifest_path.as_str().len()) {
        return Ok(package);
    }
    let games: Vec<_> = packages.filter(|package| bins(package).next().is_some()).collect();
    let [only] = games[..] else {
        let names: Vec<_> = games.iter().map(|package| package.name.as_str()).collect();
        bail!("choose a package with --package; these have programs: {}", names.join(", "));
    };
    Ok(only)
}

fn find_bin(package: &Package, wanted: Option<String>) -> Result<String> {
    let names: Vec<_> = bins(package).collect();
    match (wanted.or(package.default_run.clone()), &names[..]) {
        (_, []) => bail!("the package `{}` has no program", package.name),
        (Some(name), _) if names.contains(&&*name) => Ok(name),
        (None, [only]) => Ok((*only).to_owned()),
        _ => bail!("choose a program with --bin; `{}` has {}", package.name, names.join(", ")),
    }
}

fn bins(package: &Package) -> impl Iterator<Item = &str> {
    package.targets.iter().filter(|target| target.is_bin()).map(|target| target.name.as_str())
}
