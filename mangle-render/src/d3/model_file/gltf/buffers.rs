//! Loads buffers from the binary chunk, data URIs and external files.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{Index, Root, buffer};
use mangle_assets::Loader;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::{ModelError, Result, Within, find, limits, meshopt};

pub(super) struct Buffers<'a> {
    /// The data of each distinct URI, and what has been decompressed.
    files: Vec<Cow<'a, [u8]>>,
    /// For each buffer, its index in `files` and its length. The buffer is a prefix of that entry.
    buffers: Vec<(usize, u64)>,
    pub(super) views: Vec<buffer::View>,
    /// The total length of `files`.
    pub(super) size: u64,
    /// What `size` may grow to by decompression.
    limit: u64,
}

impl<'a> Buffers<'a> {
    /// Takes the buffer views out of `root`.
    pub(super) fn read(
        root: &mut Root,
        mut chunk: Option<Cow<'a, [u8]>>,
        loader: &mut Loader,
    ) -> Result<Self> {
        let (mut files, mut buffers, mut size) = (vec![Cow::default()], Vec::new(), 0);
        let mut by_uri = FxHashMap::default();
        for (index, buffer) in root.buffers.iter().enumerate() {
            // Of the buffers with no URI, only the first is the binary chunk.
            if meshopt::is_fallback(buffer) || buffer.uri.is_none() && by_uri.contains_key(&None) {
                buffers.push((0, 0));
                continue;
            }
            let file = *by_uri.entry(&buffer.uri).or_insert(files.len());
            if file == files.len() {
                let bytes = match &buffer.uri {
                    Some(uri) => read_uri(uri, loader).map(Cow::Owned),
                    None => chunk.take().ok_or(ModelError::Missing("`uri` or binary chunk")),
                };
                files.push(bytes.within("buffer", index)?);
                size += files[file].len() as u64;
                limits::check(size, limits::BUFFER_BYTES, "bytes of buffers")?;
            }
            let (found, length) = (files[file].len() as u64, buffer.byte_length.0);
            if found < length {
                let name = buffer.uri.as_deref().map_or("the binary chunk".into(), describe_uri);
                return Err(ModelError::Truncated { name, found, length }).within("buffer", index);
            }
            buffers.push((file, length));
        }
        let views = std::mem::take(&mut root.buffer_views);
        Ok(Self { files, buffers, views, size, limit: limits::expansion(size) })
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = find(&self.views, index, "buffer view")?;
        let bytes =
            self.range(view.buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((bytes.within("buffer view", index.value())?, stride))
    }

    pub(super) fn range(
        &self,
        buffer: Index<buffer::Buffer>,
        start: u64,
        size: u64,
    ) -> Result<&[u8]> {
        let (&(file, length), end) =
            (find(&self.buffers, buffer, "buffer")?, start.saturating_add(size));
        if end > length {
            return Err(ModelError::ViewOverrun { end, length });
        }
        Ok(&self.files[file][start as usize..end as usize])
    }

    /// How many more bytes may be decompressed.
    pub(super) fn room_to_decode(&self) -> u64 {
        self.limit.saturating_sub(self.size)
    }

    /// Adds a buffer, and returns a view of all of it.
    pub(super) fn add_decoded(&mut self, bytes: Vec<u8>) -> buffer::View {
        let (buffer, length) = (Index::new(self.buffers.len() as u32), bytes.len() as u64);
        self.size += length;
        self.buffers.push((self.files.len(), length));
        self.files.push(bytes.into());
        buffer::View {
            buffer,
            byte_length: length.into(),
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        }
    }
}

pub(super) fn read_uri(uri: &str, loader: &mut Loader) -> Result<Vec<u8>> {
    if let Some(data) = data_of(uri) {
        let (kind, data) = data.split_once(',').ok_or(ModelError::Missing("comma in its URI"))?;
        let data: Cow<'_, [u8]> = percent_decode_str(data).into();
        if !kind.ends_with(";base64") {
            return Ok(data.into_owned());
        }
        let padding =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        return Ok(GeneralPurpose::new(&base64::alphabet::STANDARD, padding).decode(data)?);
    }
    if uri.contains("://") {
        return Err(ModelError::RemoteUri(uri.into()));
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
