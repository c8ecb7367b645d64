//! Reads animations as clips.

use gltf::json::accessor::Type;
use gltf::json::animation::{Animation, Channel, Interpolation, Property};
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::{File, GltfError, Result, find, read_each, valid};
use crate::d3::gltf::clip::{Clip, Track};

pub(super) fn read(file: &File<'_>) -> Result<Vec<Clip>> {
    let (mut names, mut index) = (FxHashSet::default(), 0);
    read_each(&file.root.animations, "animation", |json| {
        let name = match json.name.as_deref().unwrap_or_default() {
            "" => index.to_string(),
            name if names.insert(name) => name.to_owned(),
            name => format!("{name}.{index}"),
        };
        index += 1;
        let channels = read_each(&json.channels, "channel", |it| read_channel(it, json, file))?;
        let duration = channels.iter().map(|it| it.0).fold(0.0, f32::max);
        let mut tracks: Vec<_> = channels.into_iter().filter_map(|it| it.1).collect();
        tracks.sort_by_key(|track| track.node);
        Ok(Clip { name, duration, tracks })
    })
}

/// Returns the channel's end time and its track. Morph weight channels have no track.
fn read_channel(json: &Channel, clip: &Animation, file: &File<'_>) -> Result<(f32, Option<Track>)> {
    find(&file.root.nodes, json.target.node, "node")?;
    let sampler = find(&clip.samplers, json.sampler, "sampler")?;
    let input = file.accessor(sampler.input, &[Type::Scalar])?;
    let times = (0..input.count).map(|at| input.floats(at).map(|[time]| time));
    let times = times.collect::<Result<Vec<_>>>()?;
    let &end = times.last().ok_or(GltfError::Missing("keys"))?;
    if !times.is_sorted() {
        return Err(GltfError::KeyframesUnsorted);
    }

    let target = valid(&json.target.path, "path")?;
    let element_type = match target {
        Property::Translation | Property::Scale => Type::Vec3,
        Property::Rotation => Type::Vec4,
        Property::MorphTargetWeights => return Ok((end, None)),
    };
    let interpolation = valid(&sampler.interpolation, "interpolation")?;
    let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let output = file.accessor(sampler.output, &[element_type])?;
    let (keys, needed) = (times.len(), times.len() * values_per_key);
    if output.count != needed {
        return Err(GltfError::KeyframeCount { keys, needed, found: output.count });
    }
    let values =
        (0..needed).map(|at| output.floats(at).map(Vec4::from_array)).collect::<Result<_>>()?;
    Ok((end, Some(Track { node: json.target.node.value(), target, interpolation, times, values })))
}
