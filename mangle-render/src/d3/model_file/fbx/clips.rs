//! Bakes each animation stack, with its layers, pivots and Euler curves, into a clip.

use gltf::json::animation::Interpolation;
use mangle_core::prelude::*;
use ufbx::{BakeOpts, BakedAnim, BakedVec3, FileFormat, Scene};

use super::meshes::Channels;
use super::{allocator, describe, quaternion, vector};
use crate::d3::model_file::builder::Flaws;
use crate::d3::model_file::clip::{Clip, ClipNames, Target, Track};
use crate::d3::model_file::error::{ModelError, Result, Within};
use crate::d3::model_file::limits;

/// Mixamo gives every clip this name, so such a clip takes the name of its file.
const MIXAMO: &str = "mixamo.com";

pub(super) fn read(
    scene: &Scene,
    channels: &Channels,
    file_stem: &str,
    memory: usize,
    flaws: &Flaws,
) -> Result<Vec<Clip>> {
    let (mut clips, mut names, mut keys) = (Vec::new(), ClipNames::default(), 0);
    // A key takes 20 bytes.
    let limit = (memory as u64 / 20).min(limits::ELEMENTS);
    for stack in &scene.anim_stacks {
        let place = || format!("clip `{}`", stack.element.name);
        let options = BakeOpts {
            temp_allocator: allocator(memory),
            result_allocator: allocator(memory),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options);
        let baked = baked.map_err(|error| describe(&error, FileFormat::Fbx, memory));
        let Some(baked) = flaws.keep(baked.within_named(place))? else { continue };
        let mut kept = Vec::new();
        for track in tracks(&baked, channels).filter(|track| !track.times.is_empty()) {
            keys += track.times.len() as u64;
            limits::check(keys, limit, "or more keys")?;
            let node = || format!("node `{}`", scene.nodes[track.node].element.name);
            if flaws.keep(check(&track).within_named(node).within_named(place))?.is_some() {
                kept.push(track);
            }
        }
        // Many exporters add an empty take.
        if !kept.is_empty() {
            let last_key = kept.iter().flat_map(|it| it.times.last().copied()).fold(0.0, f32::max);
            let duration =
                Some(baked.playback_duration as f32).filter(|it| *it > 0.0 && it.is_finite());
            let name = if stack.element.name == MIXAMO { file_stem } else { &stack.element.name };
            clips.push(Clip::new(names.next(name), duration.unwrap_or(last_key), kept));
        }
    }
    Ok(clips)
}

fn tracks(baked: &BakedAnim, channels: &Channels) -> impl Iterator<Item = Track> {
    let vectors = |node, target, keys: &[BakedVec3], factor: f32| {
        track(
            node,
            target,
            keys.iter().map(|key| (key.time, vector(key.value).extend(0.0) * factor)),
        )
    };
    let poses = baked.nodes.iter().flat_map(move |baked| {
        let node = baked.typed_id as usize;
        let rotations = baked.rotation_keys.iter().map(|key| (key.time, quaternion(key.value)));
        [
            vectors(node, Target::Position, &baked.translation_keys, 1.0),
            track(node, Target::Rotation, rotations),
            vectors(node, Target::Scale, &baked.scale_keys, 1.0),
        ]
    });
    let weights = baked.elements.iter().flat_map(move |element| {
        let percent = element.props.iter().find(|prop| prop.name == "DeformPercent");
        percent.zip(channels.get(&element.element_id)).into_iter().flat_map(
            move |(percent, uses)| {
                uses.iter().map(move |&(node, index)| {
                    vectors(node, Target::Weight(index), &percent.keys, 0.01)
                })
            },
        )
    });
    poses.chain(weights)
}

fn track(node: usize, target: Target, keys: impl Iterator<Item = (f64, Vec4)>) -> Track {
    let (times, values): (Vec<_>, _) = keys.map(|(time, value)| (time as f32, value)).unzip();
    Track { node, target, interpolation: Interpolation::Linear, times: times.into(), values }
}

fn check(Track { times, values, .. }: &Track) -> Result {
    if !(times.iter().all(|it| it.is_finite()) && values.iter().all(|it| it.is_finite())) {
        return Err(ModelError::NotFinite("one of its keys"));
    }
    if times.is_sorted() { Ok(()) } else { Err(ModelError::KeyframesUnsorted) }
}
