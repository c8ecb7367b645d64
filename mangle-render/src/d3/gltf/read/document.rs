//! From a file's bytes to its JSON, if it is a glTF that can be shown.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::{Root, Value, deserialize};
use mangle_assets::decode_text;

use super::{Outcome, limits};

pub(super) const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The JSON, and the binary chunk of a `.glb`.
pub(super) fn parse(bytes: &[u8]) -> Outcome<(Root, Option<Cow<'_, [u8]>>)> {
    let (json, chunk) =
        if bytes.starts_with(b"glTF") { split(bytes)? } else { (bytes.into(), None) };
    let not_gltf = "it is neither a .glb nor the JSON of a .gltf";
    let text = decode_text(&json).map_err(|cause| format!("{not_gltf}: {cause}"))?;
    // Some exporters pad the chunk with zeros.
    let text = text.trim_end_matches('\0');
    if !text.trim_start().starts_with('{') {
        return Err(not_gltf.into());
    }
    let values = text.bytes().filter(|byte| matches!(byte, b'{' | b'[' | b',')).count();
    limits::check(values as u64, limits::JSON_VALUES, "values in its JSON")?;
    let root = deserialize::from_str(text).or_else(|error| parse_leniently(text, &error))?;
    check_version(&root.asset.version)?;
    root.asset.min_version.iter().try_for_each(|version| match version.as_str() {
        "2.0" => Ok(()),
        _ => Err(unreadable(version)),
    })?;
    check_extensions(root.extensions_required.iter().map(String::as_str))?;
    Ok((root, chunk))
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Outcome<Chunks<'_>> {
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err("it is cut short, inside its header".into());
    };
    check_version(&format!("{}.0", u32::from_le_bytes(version)))?;
    let (length, found) = (u32::from_le_bytes(length) as usize, bytes.len());
    if length > found {
        return Err(format!("it is cut short: it has {found} of its {length} bytes"));
    }
    // With less than a header, `Glb` would subtract below zero.
    if length < 20 {
        return Err(format!("its header gives a length of only {length} bytes"));
    }
    let glb =
        Glb::from_slice(&bytes[..length]).map_err(|it| format!("its chunks are damaged: {it}"))?;
    Ok((glb.json, glb.bin))
}

/// Finds a better cause than `error`, or rewrites what the format allows and `Root` doesn't.
fn parse_leniently(text: &str, error: &gltf::json::Error) -> Outcome<Root> {
    let describe = || match error.is_eof() {
        true => format!("it is cut short: {error}"),
        false => format!("its JSON is not valid glTF: {error}"),
    };
    let mut json: Value = deserialize::from_str(text).map_err(|_| describe())?;
    match &json["asset"]["version"] {
        Value::String(version) => check_version(version)?,
        Value::Number(version) => check_version(&version.to_string())?,
        // Only the first version keeps things by name.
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
    deserialize::from_value(json).map_err(|_| describe())
}

/// The format lets an integer be written `100.0` or `1e2`. The parser has limited the depth.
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

fn check_version(version: &str) -> Outcome<()> {
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(unreadable(version)) }
}

fn unreadable(version: &str) -> String {
    format!("it is glTF {version}, and only 2.0 can be read")
}

fn check_extensions<'a>(mut required: impl Iterator<Item = &'a str>) -> Outcome<()> {
    required.find(|name| !EXTENSIONS.contains(name)).map_or(Ok(()), |name| {
        Err(format!("it requires the extension `{name}`, which isn't supported"))
    })
}
