//! Decodes the buffer views that meshoptimizer has compressed.

use bytemuck::cast_slice_mut;
use gltf::json::Value;
use gltf::json::buffer::{Buffer, View};
use optimesh::{indexcodec, vertexcodec, vertexfilter as filter};

use super::buffers::Buffers;
use super::{ModelError, Result, Within, index_of, limits};

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Whether only compressed views use the buffer, so that it needn't exist.
pub(super) fn is_fallback(buffer: &Buffer) -> bool {
    let Some(extensions) = &buffer.extensions else { return false };
    EXTENSIONS
        .iter()
        .filter_map(|&name| extensions.others.get(name))
        .any(|it| it["fallback"] == true)
}

pub(super) fn decompress(buffers: &mut Buffers<'_>) -> Result {
    for index in 0..buffers.views.len() {
        let View { extensions: Some(extensions), .. } = &buffers.views[index] else { continue };
        if let Some(json) = EXTENSIONS.iter().find_map(|&name| extensions.others.get(name)) {
            let bytes = decode(json, buffers).within("buffer view", index)?;
            let byte_stride = buffers.views[index].byte_stride;
            buffers.views[index] = View { byte_stride, ..buffers.add_decoded(bytes) };
        }
    }
    Ok(())
}

fn decode(json: &Value, buffers: &Buffers<'_>) -> Result<Vec<u8>> {
    let number = |key| json[key].as_u64().ok_or(ModelError::Missing(key));
    let buffer = index_of(&json["buffer"]).ok_or(ModelError::Missing("buffer"))?;
    let source = buffers.range(buffer, number("byteOffset").unwrap_or(0), number("byteLength")?)?;
    let (count, stride) = (number("count")?, number("byteStride")?);
    let length = count.saturating_mul(stride);
    limits::check(length, buffers.room_to_decode(), "bytes once decompressed")?;

    let (count, length) = (count as usize, length as usize);
    // Whole words, so that the decoders can see them as numbers of any width.
    let mut words = vec![0_u32; length.div_ceil(4)];
    let bytes = &mut cast_slice_mut::<u32, u8>(&mut words)[..length];
    let is_decoded = match (json["mode"].as_str().unwrap_or_default(), stride, count % 3) {
        ("ATTRIBUTES", 4..=256, _) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(bytes, count, stride as usize, source).is_ok()
        }
        ("TRIANGLES", 2, 0) => {
            indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), source).is_ok()
        }
        ("TRIANGLES", 4, 0) => {
            indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), source).is_ok()
        }
        ("INDICES", 2, _) => {
            indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), source).is_ok()
        }
        ("INDICES", 4, _) => {
            indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), source).is_ok()
        }
        _ => return Err(ModelError::UnknownValue("mode")),
    };
    if !is_decoded {
        return Err(ModelError::Damaged { codec: "meshopt", cause: "it doesn't decode".into() });
    }
    match (json["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => filter::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => filter::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", 4..) => filter::decode_filter_exp(cast_slice_mut(bytes)),
        ("COLOR", 4) => filter::decode_filter_color8(bytes),
        ("COLOR", 8) => filter::decode_filter_color16(cast_slice_mut(bytes)),
        _ => return Err(ModelError::UnknownValue("filter")),
    }
    Ok(bytes.to_vec())
}
