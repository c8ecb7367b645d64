//! Animations, as clips.

use gltf::json::accessor::Type;
use gltf::json::animation::{Animation, Channel, Interpolation, Property};
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::{File, Outcome, each, find, valid};
use crate::d3::gltf::clip::{Clip, Curve, Target, Track};

pub(super) fn read(file: &File<'_>) -> Outcome<Vec<Clip>> {
    let (mut names, mut index) = (FxHashSet::default(), 0);
    each(&file.root.animations, "animation", |json| {
        let name = match json.name.as_deref().unwrap_or_default() {
            "" => index.to_string(),
            name if names.insert(name) => name.to_owned(),
            name => format!("{name}.{index}"),
        };
        index += 1;
        let channels = each(&json.channels, "channel", |it| read_channel(it, json, file))?;
        let duration = channels.iter().map(|it| it.0).fold(0.0, f32::max);
        Ok(Clip::new(name, duration, channels.into_iter().filter_map(|it| it.1).collect()))
    })
}

/// When the channel ends, and its track unless it is one of morph weights.
fn read_channel(
    json: &Channel,
    clip: &Animation,
    file: &File<'_>,
) -> Outcome<(f32, Option<Track>)> {
    find(&file.root.nodes, json.target.node, "node")?;
    let sampler = find(&clip.samplers, json.sampler, "sampler")?;
    let input = file.accessor(sampler.input, &[Type::Scalar])?;
    let times = (0..input.count).map(|at| input.floats(at).map(|[time]| time));
    let times = times.collect::<Outcome<Vec<_>>>()?;
    let &end = times.last().ok_or("it has no keys")?;
    if !times.is_sorted() {
        return Err("the times of its keys go backwards".into());
    }

    let (target, shape) = match valid(&json.target.path, "path")? {
        Property::Translation => (Target::Position, Type::Vec3),
        Property::Rotation => (Target::Rotation, Type::Vec4),
        Property::Scale => (Target::Scale, Type::Vec3),
        Property::MorphTargetWeights => return Ok((end, None)),
    };
    let (curve, values_a_key) = match valid(&sampler.interpolation, "interpolation")? {
        Interpolation::Step => (Curve::Step, 1),
        Interpolation::Linear => (Curve::Linear, 1),
        Interpolation::CubicSpline => (Curve::Cubic, 3),
    };
    let output = file.accessor(sampler.output, &[shape])?;
    let (keys, needed) = (times.len(), times.len() * values_a_key);
    if output.count != needed {
        return Err(format!("its {keys} keys need {needed} values, and it has {}", output.count));
    }
    let values =
        (0..needed).map(|at| output.floats(at).map(Vec4::from_array)).collect::<Outcome<_>>()?;
    Ok((end, Some(Track { node: json.target.node.value(), target, curve, times, values })))
}
