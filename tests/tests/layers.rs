//! Keeps the rule of `docs/architecture.md` for what may use what. The layers are read from that
//! page's tables, so the page can't go out of date.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// These files only gather names from all layers.
const INDEXES: [&str; 2] = ["lib", "private"];

struct Rule {
    /// The layer of each top-level module.
    layers: BTreeMap<String, u32>,
}

impl Rule {
    /// Reads the rows like ``| 3 | `model/` | .. |`` under the crate's heading.
    fn of(package: &str) -> Self {
        let page = fs::read_to_string(format!("{WORKSPACE}/docs/architecture.md")).unwrap();
        let heading = format!("## Inside `{package}`");
        let section = page.lines().skip_while(|&line| line != heading).skip(1);
        let rows = section.take_while(|line| !line.starts_with("## ")).filter_map(|line| {
            let [_, layer, module, ..] = line.split('|').collect::<Vec<_>>()[..] else {
                return None;
            };
            let module = module.trim().trim_matches(['`', '/']).trim_end_matches(".rs");
            Some((module.to_owned(), layer.trim().parse().ok()?))
        });
        Self { layers: rows.collect() }
    }

    /// `file` is relative to `src/`.
    fn violations(&self, file: &str, source: &str) -> Vec<String> {
        let module = file.trim_end_matches(".rs").trim_end_matches("/mod");
        let top = module.split('/').next().unwrap();
        if INDEXES.contains(&top) {
            return Vec::new();
        }
        let Some(layer) = self.layers.get(top) else {
            return vec![format!("{file}: `{top}` has no layer in docs/architecture.md")];
        };
        let mut uses = Uses::default();
        uses.scan(source.parse().unwrap(), module.split('/').count());

        let mut found = Vec::new();
        // Exported macros and their support module have no other path than the root.
        for name in uses.root_names.iter().filter(|name| !name.starts_with("__")) {
            match self.layers.get(name) {
                None => found.push(format!("{file} imports `{name}` through lib.rs")),
                Some(used) if used > layer => {
                    found.push(format!("{file} uses the higher `{name}`"))
                }
                Some(_) => {}
            }
        }
        if top == "d2" && uses.root_names.iter().any(|name| name == "d3") {
            found.push(format!("{file} makes 2D depend on 3D"));
        }
        if uses.names_glow && top != "gpu" {
            found.push(format!("{file} calls OpenGL outside gpu/"));
        }
        // A lower layer could call such a method with no import to show it.
        if uses.extends_state && self.layers.get("run").is_some_and(|run| layer > run) {
            found.push(format!("{file} adds methods to `State` from above"));
        }
        found
    }
}

/// What a file's tokens refer to. Comments and strings don't count.
#[derive(Default)]
struct Uses {
    /// The first name of each path that starts at the crate's root.
    root_names: Vec<String>,
    names_glow: bool,
    extends_state: bool,
}

impl Uses {
    /// `depth` is the number of modules between the crate's root and the tokens.
    fn scan(&mut self, tokens: TokenStream, depth: usize) {
        let tokens = Vec::from_iter(tokens);
        let is = |index: usize, text: &str| {
            tokens.get(index).is_some_and(|token| {
                !matches!(token, TokenTree::Group(_)) && token.to_string() == text
            })
        };
        let is_segment = |index, name| is(index, name) && is(index + 1, ":") && is(index + 2, ":");
        for (index, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                let is_module = index >= 2 && is(index - 2, "mod");
                self.scan(group.stream(), depth + usize::from(is_module));
            }
            self.names_glow |= is_segment(index, "glow");
            self.extends_state |= is(index, "impl") && is(index + 1, "State");
            if is_segment(index, "crate") {
                self.add_root_names(&tokens[index + 3]);
            } else if (0..depth).all(|level| is_segment(index + 3 * level, "super")) {
                self.add_root_names(&tokens[index + 3 * depth]);
            }
        }
    }

    /// `token` is a name, a `*`, or a list of paths in braces.
    fn add_root_names(&mut self, token: &TokenTree) {
        match token {
            TokenTree::Group(list) if list.delimiter() == Delimiter::Brace => {
                let list = Vec::from_iter(list.stream());
                let paths = list.split(|token| token.to_string() == ",");
                paths.filter_map(<[_]>::first).for_each(|first| self.add_root_names(first));
            }
            name => self.root_names.push(name.to_string()),
        }
    }
}

/// The paths of the Rust files in a folder, at any depth, relative to that folder.
fn rust_files(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(rust_files(&entry.path()).iter().map(|file| format!("{name}/{file}")));
        } else if name.ends_with(".rs") {
            files.push(name);
        }
    }
    files
}

#[test]
fn use_points_one_way() {
    for package in ["mangle-core", "mangle-render"] {
        let (rule, src) = (Rule::of(package), Path::new(WORKSPACE).join(package).join("src"));
        let files = rust_files(&src);
        let read = |file| fs::read_to_string(src.join(file)).unwrap();
        let found = files.iter().flat_map(|file| rule.violations(file, &read(file)));
        let found = Vec::from_iter(found);
        assert!(found.is_empty(), "in {package}/src:\n{}", found.join("\n"));

        let exists =
            |module: &String| src.join(module).is_dir() || files.contains(&format!("{module}.rs"));
        assert_eq!(rule.layers.keys().find(|module| !exists(module)), None, "a layer is gone");
    }
}

#[test]
fn a_lower_folder_may_not_import_a_higher() {
    let rule = Rule::of("mangle-core");
    for source in [
        "use crate::run::state::State;",
        "use crate::{model::shape::Shape, run::state::State};",
        "use super::super::run::state::State;",
        "fn f(state: &crate::run::state::State) {}",
        "mod tests { use super::super::super::run::state::State; }",
        "macro_rules! m { () => { $crate::run::f() } }",
    ] {
        let found = rule.violations("storage/table.rs", source);
        assert_eq!(found, ["storage/table.rs uses the higher `run`"], "{source}");
    }
    let allowed = "use crate::model::shape::Shape; use super::slots::Slots; // crate::run
                   pub(crate) mod tests { use super::super::queue::Queue; }";
    assert_eq!(rule.violations("storage/table.rs", allowed), [""; 0]);
}

#[test]
fn nothing_gets_round_the_rule() {
    let (core, render) = (Rule::of("mangle-core"), Rule::of("mangle-render"));
    for (rule, file, source, cause) in [
        (&core, "plan/bind.rs", "use crate::Registry;", "imports `Registry` through lib.rs"),
        (&core, "plan/mod.rs", "use super::*;", "imports `*` through lib.rs"),
        (&core, "attic/mod.rs", "", "`attic` has no layer"),
        (&core, "data/save/mod.rs", "impl State {}", "adds methods to `State` from above"),
        (&render, "d2/mod.rs", "use crate::d3::Mesh;", "makes 2D depend on 3D"),
        (&render, "d3/mod.rs", "use glow::HasContext;", "calls OpenGL outside gpu/"),
    ] {
        let found = rule.violations(file, source);
        assert!(matches!(&found[..], [only] if only.contains(cause)), "{source}: {found:?}");
    }
}
