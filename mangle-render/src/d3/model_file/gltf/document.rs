//! Parses a file's JSON, and checks its glTF version and required extensions.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::{Root, Value, deserialize};
use mangle_assets::decode_text;

use super::{ModelError, Result, images, instances, lights, limits, meshopt, nodes};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

fn is_supported(extension: &str) -> bool {
    const OTHERS: [&str; 9] = [
        instances::EXTENSION,
        lights::EXTENSION,
        nodes::VISIBILITY,
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_texture_transform",
    ];
    [&OTHERS[..], &meshopt::EXTENSIONS, &images::EXTENSIONS].iter().any(|it| it.contains(&extension))
        // Metadata isn't shown.
        || extension.starts_with("KHR_xmp")
}

/// The extensions that the file would look different with.
pub(super) fn unsupported_extensions(root: &Root) -> Vec<&str> {
    // A file that doesn't require Draco has its meshes uncompressed too.
    let used = root.extensions_used.iter().map(String::as_str);
    used.filter(|&name| !is_supported(name) && name != DRACO).collect()
}

/// Returns the JSON, and the binary chunk if the file is a `.glb`.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<Cow<'_, [u8]>>)> {
    let (json, chunk) =
        if bytes.starts_with(b"glTF") { split(bytes)? } else { (bytes.into(), None) };
    let text = decode_text(&json).map_err(ModelError::NotText)?;
    // Some exporters pad the chunk with zeros.
    let text = text.trim_end_matches('\0');
    if !text.trim_start().starts_with('{') {
        return Err(ModelError::NotGltf);
    }
    let values = text.bytes().filter(|byte| matches!(byte, b'{' | b'[' | b',')).count();
    limits::check(values as u64, limits::JSON_VALUES, "values in its JSON")?;
    let root = deserialize::from_str(text).or_else(|error| parse_leniently(text, error))?;
    check_version(&root.asset.version)?;
    if let Some(version) = root.asset.min_version.clone().filter(|version| version != "2.0") {
        return Err(ModelError::Version(version));
    }
    check_extensions(root.extensions_required.iter().map(String::as_str))?;
    Ok((root, chunk))
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    let found = bytes.len() as u64;
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(ModelError::Truncated { name: "its header".into(), found, length: 12 });
    };
    check_version(&format!("{}.0", u32::from_le_bytes(version)))?;
    let length = u64::from(u32::from_le_bytes(length));
    if length > found {
        return Err(ModelError::Truncated { name: "it".into(), found, length });
    }
    // `Glb::from_slice` would underflow on a length shorter than the headers.
    if length < 20 {
        return Err(ModelError::LengthTooSmall(length));
    }
    let glb = Glb::from_slice(&bytes[..length as usize]).map_err(ModelError::Chunks)?;
    Ok((glb.json, glb.bin))
}

/// Retries after strict parsing failed with `error`. Reports a wrong version or an unsupported
/// extension if there is one, and otherwise rewrites JSON that glTF allows but `Root` rejects.
fn parse_leniently(text: &str, error: gltf::json::Error) -> Result<Root> {
    let error =
        if error.is_eof() { ModelError::TruncatedJson(error) } else { ModelError::Json(error) };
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
    if is_supported { Ok(()) } else { Err(ModelError::Version(version.into())) }
}

fn check_extensions<'a>(mut required: impl Iterator<Item = &'a str>) -> Result {
    // Without one of these a model only looks plainer, and a warning names the extension.
    let kinds =
        ["_materials_", "_lights_", "_animation_", "_node_", "_interactivity", "_technique"];
    let is_cosmetic = |name: &str| kinds.iter().any(|kind| name.contains(kind));
    required.try_for_each(|name| match name {
        DRACO if cfg!(feature = "draco") => Ok(()),
        DRACO => Err(ModelError::NoDraco),
        name if is_supported(name) || is_cosmetic(name) => Ok(()),
        name => Err(ModelError::Extension(name.into())),
    })
}
