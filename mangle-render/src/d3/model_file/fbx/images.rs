//! Finds and decodes textures, and packs separate maps into the channels that the shader reads.

use std::sync::Arc;

use mangle_assets::Loader;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use ufbx::Texture;

use super::stem;
use crate::base::Image;
use crate::d3::model_file::error::{ModelError, Result, Within};
use crate::d3::model_file::textures::{self, TextureBudget, leave_out};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    /// The first image's colour, with the second as its alpha.
    ColorAndOpacity,
    /// The first image in green and the second in blue.
    RoughnessAndMetalness,
    /// The same, with the first image inverted.
    GlossinessAndMetalness,
}

type Pair = [Option<Arc<Image>>; 2];

pub(super) struct Images<'a> {
    loader: &'a mut Loader,
    budget: TextureBudget,
    /// By ufbx's index of each distinct file, and its path.
    files: FxHashMap<(u32, String), Option<Arc<Image>>>,
    packed: FxHashMap<(Packing, [Option<*const Image>; 2]), Arc<Image>>,
}

impl<'a> Images<'a> {
    pub(super) fn new(loader: &'a mut Loader) -> Self {
        Self {
            loader,
            budget: TextureBudget::default(),
            files: FxHashMap::default(),
            packed: FxHashMap::default(),
        }
    }

    /// Gives `None`, with a warning, if the image is missing or can't be decoded.
    pub(super) fn get(&mut self, texture: &Texture) -> Result<Option<Arc<Image>>> {
        let key = (texture.file_index, path_of(texture).to_owned());
        if !self.files.contains_key(&key) {
            let image = match self.load(texture, &key.1) {
                Err(error) if !error.is_over_limit() => {
                    leave_out(&error, self.loader);
                    None
                }
                image => Some(image?),
            };
            self.files.insert(key.clone(), image);
        }
        Ok(self.files[&key].clone())
    }

    fn load(&mut self, texture: &Texture, stored: &str) -> Result<Arc<Image>> {
        let name = file_name(stored);
        let file;
        let bytes: &[u8] = if texture.content.is_empty() {
            // The stored path is often the artist's, and these are where the file then ends up.
            let beside =
                [format!("textures/{name}"), format!("{}.fbm/{name}", stem(self.loader.path()))];
            file = read_first([stored, name, &beside[0], &beside[1]], self.loader)?;
            &file
        } else {
            &texture.content
        };
        self.budget.add_file(bytes)?;
        textures::decode(bytes).within_named(|| format!("`{name}`"))
    }

    /// A missing image counts as white. The result has the size of the larger image.
    pub(super) fn pack(&mut self, packing: Packing, pair: &Pair) -> Result<Arc<Image>> {
        let key = (packing, pair.each_ref().map(|it| it.as_ref().map(Arc::as_ptr)));
        if let Some(image) = self.packed.get(&key) {
            return Ok(Arc::clone(image));
        }
        let size = pair.iter().flatten().map(|it| it.size()).fold(UVec2::ONE, UVec2::max);
        self.budget.add_pixels(size.element_product())?;
        // An opacity map is either an image with alpha, or a grey one.
        let has_alpha =
            pair[1].as_ref().is_some_and(|it| it.pixels().iter().any(|pixel| pixel[3] < u8::MAX));
        let image = Image::from_fn(size.x, size.y, |x, y| {
            let [[r, g, b, _], second] = pair.each_ref().map(|image| {
                image.as_ref().map_or([u8::MAX; 4], |image| {
                    let at = uvec2(x, y) * image.size() / size;
                    image.pixel(at.x, at.y)
                })
            });
            match packing {
                Packing::ColorAndOpacity => [r, g, b, second[if has_alpha { 3 } else { 0 }]],
                Packing::RoughnessAndMetalness => [0, g, second[2], u8::MAX],
                Packing::GlossinessAndMetalness => [0, u8::MAX - g, second[2], u8::MAX],
            }
        });
        Ok(Arc::clone(self.packed.entry(key).or_insert(Arc::new(image))))
    }
}

fn path_of(texture: &Texture) -> &str {
    // After an option of an MTL map, ufbx keeps only the last word of a name that has spaces.
    let in_mtl =
        ufbx::find_prop(&texture.element.props, "obj|args").map(|it| skip_options(&it.value_str));
    let paths = in_mtl.into_iter().chain([&*texture.relative_filename, &texture.absolute_filename]);
    paths.map(|path| path.trim_matches('"')).find(|path| !path.is_empty()).unwrap_or_default()
}

/// What follows options such as `-bm 0.5 -clamp on`.
fn skip_options(mut line: &str) -> &str {
    let mut option = "";
    while let Some((word, rest)) = line.split_once([' ', '\t']) {
        let is_value = word.parse::<f32>().is_ok() || ["on", "off"].contains(&word);
        option = match option {
            "-imfchan" | "-type" => "",
            _ if is_value && !option.is_empty() => option,
            _ if word.starts_with('-') => word,
            _ => break,
        };
        line = rest.trim_start();
    }
    line
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Reads the first of these files that exists, or else gives the first error. An absolute path is
/// skipped, since a shipped game wouldn't have that file.
pub(super) fn read_first<const N: usize>(paths: [&str; N], loader: &mut Loader) -> Result<Vec<u8>> {
    let mut first_error = None;
    for path in paths
        .into_iter()
        .filter(|it| !(it.is_empty() || it.starts_with(['/', '\\']) || it.contains(':')))
    {
        match loader.read(path) {
            Ok(bytes) => return Ok(bytes),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.map_or(ModelError::Missing("file name"), Into::into))
}
