//! Parses a file's JSON, and checks its glTF version and required extensions.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::{Root, Value, deserialize};
use mangle_assets::decode_text;

use super::{GltfError, Result, limits};

pub(super) const EXTENSIONS: [&str; 7] = [
    super::instances::EXTENSION,
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Returns the JSON, and the binary chunk if the file is a `.glb`.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<Cow<'_, [u8]>>)> {
    let (json, chunk) =
        if bytes.starts_with(b"glTF") { split(bytes)? } else { (bytes.into(), None) };
    let text = decode_text(&json).map_err(GltfError::NotText)?;
    // Some exporters pad the chunk with zeros.
    let text = text.trim_end_matches('\0');
    if !text.trim_start().starts_with('{') {
        return Err(GltfError::NotGltf);
    }
    let values = text.bytes().filter(|byte| matches!(byte, b'{' | b'[' | b',')).count();
    limits::check(values as u64, limits::JSON_VALUES, "values in its JSON")?;
    let root = deserialize::from_str(text).or_else(|error| parse_leniently(text, error))?;
    check_version(&root.asset.version)?;
    if let Some(version) = root.asset.min_version.clone().filter(|version| version != "2.0") {
        return Err(GltfError::Version(version));
    }
    check_extensions(root.extensions_required.iter().map(String::as_str))?;
    Ok((root, chunk))
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    let found = bytes.len() as u64;
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(GltfError::Truncated { name: "its header".into(), found, length: 12 });
    };
    check_version(&format!("{}.0", u32::from_le_bytes(version)))?;
    let length = u64::from(u32::from_le_bytes(length));
    if length > found {
        return Err(GltfError::Truncated { name: "it".into(), found, length });
    }
    // `Glb::from_slice` would underflow on a length shorter than the headers.
    if length < 20 {
        return Err(GltfError::LengthTooSmall(length));
    }
    let glb = Glb::from_slice(&bytes[..length as usize]).map_err(GltfError::Chunks)?;
    Ok((glb.json, glb.bin))
}

/// Retries after strict parsing failed with `error`. Reports a wrong version or an unsupported
/// extension if there is one, and otherwise rewrites JSON that glTF allows but `Root` rejects.
fn parse_leniently(text: &str, error: gltf::json::Error) -> Result<Root> {
    let error =
        if error.is_eof() { GltfError::TruncatedJson(error) } else { GltfError::Json(error) };
    let Ok(mut json) = deserialize::from_str::<Value>(text) else { return Err(error) };
    match &json["asset"]["version"] {
        Value::String(version) => check_version(version)?,
        Value::Number(version) => check_version(&version.to_string())?,
        // Only glTF 1.0 stores meshes in an object instead of an array.
        _ if json["meshes"].is_object() => check_version("1.0")?,
        _ => {}
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    check_extensions(required.filter_map(Value::as_str))?;
    for scene in list(&mut json, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for clip in list(&mut json, "animations").into_iter().flatten() {
        if let Some(channels) = list(clip, "channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    round_whole_numbers(&mut json);
    deserialize::from_value(json).map_err(|_| error)
}

/// glTF allows an integer to be written `100.0` or `1e2`. The parser has bounded the depth.
fn round_whole_numbers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(round_whole_numbers),
        Value::Object(fields) => fields.values_mut().for_each(round_whole_numbers),
        _ => {
            if let Some(number) = json.as_f64().filter(|&it| it == f64::from(it as u32)) {
                *json = Value::from(number as u32);
            }
        }
    }
}

fn list<'a>(object: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
    object.get_mut(key)?.as_array_mut()
}

fn check_version(version: &str) -> Result {
    let is_supported = version.split('.').next() == Some("2");
    if is_supported { Ok(()) } else { Err(GltfError::Version(version.into())) }
}

fn check_extensions<'a>(mut required: impl Iterator<Item = &'a str>) -> Result {
    // Without one of these a model only looks plainer, and a warning names the extension.
    let is_cosmetic = |name: &str| name.contains("_materials_") || name.contains("_lights_");
    let unsupported = required.find(|name| !EXTENSIONS.contains(name) && !is_cosmetic(name));
    unsupported.map_or(Ok(()), |name| Err(GltfError::Extension(name.into())))
}
