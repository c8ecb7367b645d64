//! Loads buffers from the binary chunk, data URIs and external files.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{Index, Root, buffer};
use mangle_assets::Loader;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::{GltfError, Result, Within, find, limits};

pub(super) struct Buffers<'a> {
    root: &'a Root,
    /// The data of each distinct URI. Buffers with the same URI share an entry.
    files: Vec<Cow<'a, [u8]>>,
    /// For each buffer, its index in `files`. The buffer is a prefix of that entry.
    file_of: Vec<usize>,
    /// The total length of `files`.
    pub(super) size: u64,
}

impl<'a> Buffers<'a> {
    pub(super) fn read(
        root: &'a Root,
        mut chunk: Option<Cow<'a, [u8]>>,
        loader: &mut Loader,
    ) -> Result<Self> {
        let (mut files, mut file_of, mut size) = (Vec::new(), Vec::new(), 0);
        let mut by_uri = FxHashMap::default();
        for (index, buffer) in root.buffers.iter().enumerate() {
            let file = *by_uri.entry(&buffer.uri).or_insert(files.len());
            if file == files.len() {
                let bytes = match &buffer.uri {
                    Some(uri) => read_uri(uri, loader).map(Cow::Owned),
                    None => chunk.take().ok_or(GltfError::Missing("`uri` or binary chunk")),
                };
                files.push(bytes.within("buffer", index)?);
                size += files[file].len() as u64;
                limits::check(size, limits::BUFFER_BYTES, "bytes of buffers")?;
            }
            let (found, length) = (files[file].len() as u64, buffer.byte_length.0);
            if found < length {
                let name = buffer.uri.as_deref().map_or("the binary chunk".into(), describe_uri);
                return Err(GltfError::Truncated { name, found, length }).within("buffer", index);
            }
            file_of.push(file);
        }
        Ok(Self { root, files, file_of, size })
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = find(&self.root.buffer_views, index, "buffer view")?;
        let buffer =
            find(&self.root.buffers, view.buffer, "buffer").within("buffer view", index.value())?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let (end, length) = (start.saturating_add(view.byte_length.0), buffer.byte_length.0);
        if end > length {
            return Err(GltfError::ViewOverrun { view: index.value(), end, length });
        }
        let file = &self.files[self.file_of[view.buffer.value()]];
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&file[start as usize..end as usize], stride))
    }
}

pub(super) fn read_uri(uri: &str, loader: &mut Loader) -> Result<Vec<u8>> {
    if let Some(data) = data_of(uri) {
        let (kind, data) = data.split_once(',').ok_or(GltfError::Missing("comma in its URI"))?;
        let data: Cow<'_, [u8]> = percent_decode_str(data).into();
        if !kind.ends_with(";base64") {
            return Ok(data.into_owned());
        }
        let padding =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        return Ok(GeneralPurpose::new(&base64::alphabet::STANDARD, padding).decode(data)?);
    }
    if uri.contains("://") {
        return Err(GltfError::RemoteUri(uri.into()));
    }
    let path = percent_decode_str(uri).decode_utf8().unwrap_or(uri.into());
    // Some exporters don't percent-encode, so `100%25.bin` may be the literal file name.
    match loader.read(&path) {
        Err(error) if path != uri => loader.read(uri).map_err(|_| error.into()),
        bytes => Ok(bytes?),
    }
}

fn data_of(uri: &str) -> Option<&str> {
    uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data")).map(|it| it.1)
}

pub(super) fn describe_uri(uri: &str) -> String {
    data_of(uri).map_or_else(|| format!("`{uri}`"), |_| "its data URI".into())
}
