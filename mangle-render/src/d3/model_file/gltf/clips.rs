//! Reads animations as clips.

use std::sync::Arc;

use gltf::json::accessor::Type;
use gltf::json::animation::{Animation, Channel, Interpolation, Property};
use mangle_core::prelude::*;

use super::{File, ModelError, Result, Within, find, valid};
use crate::d3::model_file::clip::{Clip, ClipNames, Target, Track};

pub(super) fn read(file: &File<'_>) -> Result<Vec<Clip>> {
    let mut names = ClipNames::default();
    let read_clip = |(index, json): (_, &Animation)| {
        let mut tracks = Vec::new();
        for (at, channel) in json.channels.iter().enumerate() {
            let read = read_channel(channel, json, file).within("channel", at);
            tracks.extend(file.flaws.keep(read.within("animation", index))?.into_iter().flatten());
        }
        let duration = tracks.iter().flat_map(|it| it.times.last().copied()).fold(0.0, f32::max);
        Ok(Clip::new(names.next(json.name.as_deref().unwrap_or_default()), duration, tracks))
    };
    file.root.animations.iter().enumerate().map(read_clip).collect()
}

/// A channel of morph weights has a track for each weight.
fn read_channel(json: &Channel, clip: &Animation, file: &File<'_>) -> Result<Vec<Track>> {
    find(&file.root.nodes, json.target.node, "node")?;
    let sampler = find(&clip.samplers, json.sampler, "sampler")?;
    let input = file.accessor(sampler.input, &[Type::Scalar])?;
    let times = (0..input.count).map(|at| input.floats(at).map(|[time]| time));
    let times = times.collect::<Result<Arc<[_]>>>()?;
    if times.is_empty() {
        return Err(ModelError::Missing("keys"));
    }

    let (target, element_type) = match valid(&json.target.path, "path")? {
        Property::Translation => (Some(Target::Position), Type::Vec3),
        Property::Rotation => (Some(Target::Rotation), Type::Vec4),
        Property::Scale => (Some(Target::Scale), Type::Vec3),
        Property::MorphTargetWeights => (None, Type::Scalar),
    };
    let interpolation = valid(&sampler.interpolation, "interpolation")?;
    let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let output = file.accessor(sampler.output, &[element_type])?;
    let (keys, each) = (times.len(), times.len() * values_per_key);
    let tracks = if target.is_some() { 1 } else { (output.count / each).max(1) };
    if output.count != each * tracks {
        return Err(ModelError::KeyframeCount { keys, needed: each * tracks, found: output.count });
    }
    if !times.is_sorted() {
        return Err(ModelError::KeyframesUnsorted);
    }
    let read_track = |track| {
        let values = (0..each).map(|at| output.floats(at * tracks + track).map(Vec4::from_array));
        Ok(Track {
            node: json.target.node.value(),
            target: target.unwrap_or(Target::Weight(track)),
            interpolation,
            times: Arc::clone(&times),
            values: values.collect::<Result<_>>()?,
        })
    };
    (0..tracks).map(read_track).collect()
}
