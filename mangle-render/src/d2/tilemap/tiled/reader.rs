//! Opens a map's files, each once, and warns of their flaws.

use std::fmt::Display;
use std::rc::Rc;

use mangle_assets::{Asset, AssetErrorKind, Loader, decode_text};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::element::{Element, Key};
use super::error::{Result, TiledError, excerpt};
use super::limits::MAX_INCLUDES;
use super::objects::Object;
use super::tilesets::Sheet;
use super::{json, xml};
use crate::base::{Color, Image};
use crate::d2::tilemap::embedded::EmbeddedImage;
use crate::d2::tilemap::origin::{Origin, Origins};
use crate::d2::tilemap::reading::limits::{Budget, MAX_PATH, Quota};
use crate::d2::tilemap::reading::{Flaws, image_size, line};

pub(super) struct Reader<'a> {
    pub(super) loader: &'a mut Loader,
    pub(super) budget: Budget,
    /// The files being read, outermost first.
    files: Vec<File>,
    pub(super) tilesets: Cache<Sheet>,
    pub(super) templates: Cache<Object>,
    /// Each image's size, or `None` if the image can't be read.
    images: FxHashMap<String, Option<UVec2>>,
    pub(super) embedded: Vec<EmbeddedImage>,
    pub(super) embedded_pixels: Quota,
    pub(super) flaws: Flaws,
}

struct File {
    path: String,
    text: Rc<str>,
    origins: Origins,
}

/// The files of one kind, by asset path.
pub(super) type Cache<T> = FxHashMap<String, Included<T>>;

pub(super) struct Included<T> {
    /// `None` if the file is missing.
    contents: Option<Rc<T>>,
    /// What reading the file cost. Each use makes a copy, and so pays again.
    bytes: usize,
    elements: usize,
}

/// An `<image>`.
pub(super) struct ImageFile {
    pub(super) asset: Asset<Image>,
    /// The size of the file, or `None` if the file can't be read.
    pub(super) size: Option<UVec2>,
    /// The size that Tiled last saw.
    pub(super) stored_size: Option<UVec2>,
    pub(super) color_key: Option<Color>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(loader: &'a mut Loader) -> Self {
        let (files, tilesets, templates, images, embedded, flaws) = Default::default();
        let embedded_pixels = Quota::new(1 << 26, "pixels in the images inside its files");
        Self {
            loader,
            embedded_pixels,
            budget: Budget::FULL,
            files,
            tilesets,
            templates,
            images,
            embedded,
            flaws,
        }
    }

    /// Parses a file whose root is `root`, and calls `read` on that root.
    pub(super) fn read_file<T>(
        &mut self,
        path: String,
        bytes: &[u8],
        root: &'static str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T>,
    ) -> Result<T> {
        // The asset's own error names the map.
        let name =
            (!self.files.is_empty() || path != self.loader.path()).then(|| format!("in `{path}`,"));
        let named = |error: TiledError| match &name {
            Some(name) => error.within(name.clone()),
            None => error,
        };
        self.budget.bytes.spend(bytes.len())?;
        let text = decode_text(bytes).map_err(|error| named(error.into()))?;
        let text: Rc<str> = text.replace("\r\n", "\n").into();
        let parse = if text.trim_start().starts_with('{') { json::parse } else { xml::parse };
        self.files.push(File { origins: Origins::new(&path), path, text: text.clone() });
        let outcome = parse(&text, root, &mut self.budget.elements).and_then(|element| {
            self.warn_of_unknown(&element);
            read(self, &element).map_err(|error| error.at(element.offset))
        });
        self.files.pop();
        outcome.map_err(|error| match error {
            TiledError::At { offset, cause } => named(cause.within(line(&text, offset))),
            error => named(error),
        })
    }

    /// Reads the file that an attribute names, unless `cache` has it. Gives `None`, with a warning,
    /// if the file is missing.
    pub(super) fn include<T>(
        &mut self,
        (element, key): (&Element, Key),
        root: &'static str,
        cache: fn(&mut Self) -> &mut Cache<T>,
        read: fn(&mut Self, &Element) -> Result<T>,
    ) -> Result<Option<Rc<T>>> {
        let path = self.path(element, key)?;
        let mut include = || {
            if let Some(&Included { ref contents, bytes, elements }) = cache(self).get(&path) {
                let contents = contents.clone();
                self.budget.bytes.spend(bytes)?;
                self.budget.elements.spend(elements)?;
                return Ok(contents);
            }
            if self.files.iter().any(|file| file.path == path) {
                return Err(TiledError::IncludeCycle(path.clone()));
            }
            if self.files.len() > MAX_INCLUDES {
                let what = "files may name each other";
                return Err(TiledError::TooDeep { what, limit: MAX_INCLUDES });
            }
            self.budget.files.spend(1)?;
            let before = (self.budget.bytes.spent, self.budget.elements.spent);
            let contents = match self.loader.read_path(&path) {
                Ok(bytes) => Some(Rc::new(self.read_file(path.clone(), &bytes, root, read)?)),
                Err(error) if error.kind() == AssetErrorKind::NotFound => {
                    self.warn(element, error);
                    None
                }
                Err(error) => return Err(error.into()),
            };
            let (bytes, elements) =
                (self.budget.bytes.spent - before.0, self.budget.elements.spent - before.1);
            cache(self)
                .insert(path.clone(), Included { contents: contents.clone(), bytes, elements });
            Ok(contents)
        };
        include().map_err(|error| error.at(element.offset))
    }

    /// The asset path of the file that an attribute names.
    pub(super) fn path(&mut self, element: &Element, key: Key) -> Result<String> {
        let (file, written) = (&self.file().path, element.get(key).unwrap_or_default());
        if file.len() + written.len() > MAX_PATH {
            return Err(TiledError::PathTooLong.at(element.offset));
        }
        let path = mangle_core::file::resolve(file, written);
        self.budget
            .bytes
            .spend(path.len())
            .map_err(|error| TiledError::from(error).at(element.offset))?;
        Ok(path)
    }

    /// The `<image>` of an element. An image that can't be read gives its own error when it is drawn.
    pub(super) fn image(&mut self, owner: &Element) -> Result<Option<ImageFile>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        if image.get("source").is_none() {
            return self.embedded_image(image).map_err(|error| error.at(image.offset));
        }
        let path = self.path(image, "source")?;
        if !self.images.contains_key(&path) {
            self.budget
                .images
                .spend(1)
                .map_err(|error| TiledError::from(error).at(image.offset))?;
            self.images.insert(path.clone(), image_size(self.loader, &path));
        }
        Ok(Some(ImageFile {
            size: self.images[&path],
            asset: path.into(),
            stored_size: self.size(image),
            color_key: self.color(image, "trans"),
        }))
    }

    /// Tells of a flaw, unless the same one was found before.
    pub(super) fn warn(&mut self, element: &Element, flaw: impl Display) {
        let File { path, text, .. } = self.files.last().expect("a file is being read");
        self.flaws.warn(self.loader, (path, text, element.offset), flaw);
    }

    fn warn_of_unknown(&mut self, parent: &Element) {
        for child in &parent.children {
            match &*child.name {
                // These matter only to Tiled's own tools.
                "editorsettings" | "grid" | "terraintypes" | "transformations" | "wangsets" => {}
                "animation" | "capsule" | "chunk" | "data" | "ellipse" | "frame" | "group"
                | "image" | "imagelayer" | "item" | "layer" | "object" | "objectgroup"
                | "point" | "polygon" | "polyline" | "properties" | "property" | "text"
                | "tile" | "tileoffset" | "tileset" => self.warn_of_unknown(child),
                name => {
                    self.warn(child, format_args!("<{}> is unknown; it is ignored", excerpt(name)))
                }
            }
        }
    }

    pub(super) fn origin(&self, element: &Element) -> Origin {
        self.file().origins.at(&self.file().text, element.offset)
    }

    fn file(&self) -> &File {
        self.files.last().expect("a file is being read")
    }
}
