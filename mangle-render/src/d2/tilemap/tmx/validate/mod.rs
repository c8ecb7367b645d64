//! Reads a map and the files that it names, refuses what is broken, too large or unsupported, and
//! writes copies of the rest.

mod cells;
mod ids;
mod limits;
mod rules;
mod tag;
mod walk;

use std::rc::Rc;

use mangle_assets::{Loader, decode_text};
use rustc_hash::FxHashMap;

use self::ids::TileIds;
use self::limits::{Budget, MAX_CHAIN, MAX_PATH};
use self::walk::Walk;
use super::copy::Checked;

pub(super) fn check(bytes: &[u8], loader: &mut Loader) -> Result<Vec<Checked>, String> {
    let (copies, known, chain) = Default::default();
    let mut guard = Guard { loader, budget: Budget::FULL, copies, known, chain };
    guard.read(bytes, None, "map")?;
    Ok(guard.copies)
}

struct Guard<'a> {
    loader: &'a mut Loader,
    budget: Budget,
    copies: Vec<Checked>,
    /// By asset path and root element.
    known: FxHashMap<(String, &'static str), Known>,
    /// The asset paths of the files that are being read, after the map.
    chain: Vec<String>,
}

/// A file that has passed.
#[derive(Clone)]
struct Known {
    copy: usize,
    /// Empty unless it is a tileset.
    ids: Rc<TileIds>,
    bytes: u64,
    elements: u64,
}

impl Guard<'_> {
    /// Reads a file, whose path is relative to the map.
    fn read(&mut self, bytes: &[u8], path: Option<&str>, root: &str) -> Result<Known, String> {
        let file = path.map(|path| self.loader.resolve(path));
        let within = file.as_ref().map(|file| format!("in `{file}`, ")).unwrap_or_default();
        self.budget.bytes.spend(bytes.len() as u64)?;
        let text = decode_text(bytes).map_err(|cause| format!("{within}{cause}"))?;
        if text.trim_start().starts_with('{') {
            return Err(format!("{within}JSON is not supported; save the {root} as XML"));
        }
        Walk::new(self, path, file, root)?.run(&text.replace("\r\n", "\n"))
    }

    /// Reads a tileset or a template once, and charges for each further use of it.
    fn follow(&mut self, path: &str, root: &'static str) -> Result<Known, String> {
        let key = (self.loader.resolve(path), root);
        if let Some(known) = self.known.get(&key) {
            self.budget.bytes.spend(known.bytes)?;
            self.budget.elements.spend(known.elements)?;
            return Ok(known.clone());
        }
        if self.chain.contains(&key.0) {
            return Err(format!("`{}` leads back to itself", key.0));
        }
        if self.chain.len() == MAX_CHAIN {
            return Err(format!("files may name each other at most {MAX_CHAIN} deep"));
        }
        let bytes = self.loader.read_path(&key.0).map_err(|error| error.to_string())?;
        self.chain.push(key.0.clone());
        let known = self.read(&bytes, Some(path), root)?;
        self.chain.pop();
        self.known.insert(key, known.clone());
        Ok(known)
    }

    fn new_copy(&mut self, file: Option<String>) -> Result<usize, String> {
        self.budget.files.spend(u64::from(!self.copies.is_empty()))?;
        self.copies.push(Checked { file, pieces: Vec::new() });
        Ok(self.copies.len() - 1)
    }
}

/// A path that is written in a file, as the map would have written it.
fn from_map(file: Option<&str>, path: &str) -> Result<String, String> {
    let is_absolute = matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    let path = match file {
        Some(file) if !is_absolute => format!("{file}/../{path}"),
        _ => path.to_owned(),
    };
    let too_long = || format!("a path may have at most {MAX_PATH} bytes");
    (path.len() <= MAX_PATH).then_some(path).ok_or_else(too_long)
}
