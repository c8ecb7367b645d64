//! Reads a map and the files that it references, rejects anything broken, too large or unsupported,
//! and writes sanitized copies.

mod cells;
mod ids;
pub(super) mod limits;
mod rules;
mod tag;
mod walk;

use std::rc::Rc;

use mangle_assets::{Loader, decode_text};
use rustc_hash::FxHashMap;

use self::ids::TileIds;
use self::limits::{Budget, MAX_INCLUDES, MAX_PATH};
use self::walk::Walk;
use super::copy::SanitizedFile;
use super::error::{Result, TmxError};

pub(super) fn check(bytes: &[u8], loader: &mut Loader) -> Result<Vec<SanitizedFile>> {
    let (copies, validated, include_stack) = Default::default();
    let mut validator =
        Validator { loader, budget: Budget::FULL, copies, validated, include_stack };
    validator.read(bytes, None, "map")?;
    Ok(validator.copies)
}

struct Validator<'a> {
    loader: &'a mut Loader,
    budget: Budget,
    copies: Vec<SanitizedFile>,
    /// The files that are already validated, by asset path and root element.
    validated: FxHashMap<(String, &'static str), ValidatedFile>,
    /// The asset paths of the referenced files being read, outermost first.
    include_stack: Vec<String>,
}

/// A file that has passed validation. Its size is charged to the budget again at each use.
#[derive(Clone)]
struct ValidatedFile {
    /// The index of its sanitized copy.
    copy: usize,
    /// Empty unless the file is a tileset.
    ids: Rc<TileIds>,
    bytes: u64,
    elements: u64,
}

impl Validator<'_> {
    /// Validates one file. `path` is relative to the map, or `None` for the map itself.
    fn read(
        &mut self,
        bytes: &[u8],
        path: Option<&str>,
        root: &'static str,
    ) -> Result<ValidatedFile> {
        let file = path.map(|path| self.loader.resolve(path));
        self.budget.bytes.spend(bytes.len() as u64)?;
        let text = decode_text(bytes).map_err(|it| TmxError::from(it).in_file(file.as_deref()))?;
        if text.trim_start().starts_with('{') {
            return Err(TmxError::Json(root).in_file(file.as_deref()));
        }
        Walk::run(self, path, file, root, &text.replace("\r\n", "\n"))
    }

    /// Validates a referenced tileset or template on its first use. Later uses only spend budget.
    fn include(&mut self, path: &str, root: &'static str) -> Result<ValidatedFile> {
        let key = (self.loader.resolve(path), root);
        if let Some(file) = self.validated.get(&key) {
            self.budget.bytes.spend(file.bytes)?;
            self.budget.elements.spend(file.elements)?;
            return Ok(file.clone());
        }
        if self.include_stack.contains(&key.0) {
            return Err(TmxError::IncludeCycle(key.0));
        }
        if self.include_stack.len() == MAX_INCLUDES {
            return Err(TmxError::TooDeep {
                what: "files may name each other",
                limit: MAX_INCLUDES,
            });
        }
        let bytes = self.loader.read_path(&key.0)?;
        self.include_stack.push(key.0.clone());
        let file = self.read(&bytes, Some(path), root)?;
        self.include_stack.pop();
        self.validated.insert(key, file.clone());
        Ok(file)
    }

    /// Starts an empty sanitized copy, and returns its index. The map's own copy costs no budget.
    fn new_copy(&mut self, file: Option<String>) -> Result<usize> {
        self.budget.files.spend(u64::from(!self.copies.is_empty()))?;
        self.copies.push(SanitizedFile { file, fragments: Vec::new() });
        Ok(self.copies.len() - 1)
    }
}

/// Rebases `path`, which is written in `file`, to be relative to the map.
fn relative_to_map(file: Option<&str>, path: &str) -> Result<String> {
    let is_absolute = matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    let path = match file {
        Some(file) if !is_absolute => format!("{file}/../{path}"),
        _ => path.to_owned(),
    };
    (path.len() <= MAX_PATH).then_some(path).ok_or(TmxError::PathTooLong)
}
