//! Attaches each part of a mesh, with its skin and blend shapes, to the nodes that use it.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use ufbx::{BlendChannel, BlendShape, Mesh, Scene};

use super::materials::Materials;
use super::vertices::{self, Attributes};
use super::{affine, index_of, vector};
use crate::d3::model_file::builder::{Builder, Flaws};
use crate::d3::model_file::error::{Result, Within};
use crate::d3::model_file::limits;
use crate::d3::model_file::parts::{Joint, MorphSet, NodePrimitive, Primitive};
use crate::d3::morphs::{Delta, Morphs};

/// For the element id of each blend channel, the nodes that it morphs and its index on each.
pub(super) type Channels = FxHashMap<u32, Vec<(usize, usize)>>;

/// A mesh, one of its parts, and a material.
type PartKey = (u32, u32, Option<u32>);

/// A mesh's blend shapes, as offsets of its control points.
struct Shapes {
    names: Arc<[Box<str>]>,
    morphs: Morphs,
}

/// Keeps what several nodes may share.
#[derive(Default)]
struct Reader {
    shapes: FxHashMap<u32, Rc<Shapes>>,
    primitives: FxHashMap<PartKey, Rc<[Arc<Primitive>]>>,
    channels: Channels,
    room: Room,
}

/// Meshes, skins and shapes can be used many times, so their cost isn't bounded by the file's size.
#[derive(Default)]
pub(super) struct Room {
    used: u64,
    limit: u64,
}

impl Room {
    pub(super) fn take(&mut self, elements: usize) -> Result {
        self.used += elements as u64;
        limits::check(self.used, self.limit, "or more corners, joints and morph offsets")
    }
}

pub(super) fn read(
    scene: &Scene,
    materials: &mut Materials<'_>,
    builder: &mut Builder,
    flaws: &Flaws,
) -> Result<Channels> {
    let limit = (1_000_000 + scene.metadata.result_memory_used as u64).min(limits::ELEMENTS);
    let mut reader = Reader { room: Room { used: 0, limit }, ..Reader::default() };
    for node in &scene.nodes {
        if let Some(mesh) =
            node.mesh.as_deref().filter(|_| builder.file.tree.nodes[index_of(node)].is_shown)
        {
            let attached = reader.attach(node, mesh, materials, builder, flaws);
            flaws.keep(attached.within_named(|| format!("node `{}`", node.element.name)))?;
        }
    }
    Ok(reader.channels)
}

fn channels_of(mesh: &Mesh) -> impl Iterator<Item = (&BlendChannel, &BlendShape)> {
    let channels = mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels);
    channels.filter_map(|channel| Some((channel, channel.target_shape.as_deref()?)))
}

impl Reader {
    fn attach(
        &mut self,
        source: &ufbx::Node,
        mesh: &Mesh,
        materials: &mut Materials<'_>,
        builder: &mut Builder,
        flaws: &Flaws,
    ) -> Result {
        let (node, shapes) = (index_of(source), self.shapes(mesh)?);
        let rest = channels_of(mesh).map(|(channel, _)| channel.weight as f32).collect();
        let morph_set =
            builder.add_morph_set(MorphSet { node, names: Arc::clone(&shapes.names), rest })?;
        for (index, (channel, _)) in channels_of(mesh).enumerate() {
            self.channels.entry(channel.element.element_id).or_default().push((node, index));
        }

        let mut skin = None;
        if let Some(deformer) = mesh.skin_deformers.first() {
            self.room.take(deformer.clusters.len())?;
            let joints = deformer.clusters.iter().map(|cluster| Joint {
                node: cluster.bone_node.as_deref().map_or(node, index_of),
                inverse_bind: affine(&cluster.geometry_to_bone),
            });
            // A vertex with no weights follows the last joint, which is the mesh's own node.
            let own = Joint { node, inverse_bind: affine(&source.geometry_to_node) };
            skin = Some(builder.file.skins.len());
            builder.file.skins.push(joints.chain([own]).collect());
        }

        self.room.take(mesh.material_parts.len())?;
        for part in &mesh.material_parts {
            let material = source.materials.get(part.index as usize).map(|it| &**it);
            let key = (mesh.element.typed_id, part.index, material.map(|it| it.element.typed_id));
            if !self.primitives.contains_key(&key) {
                let material = materials.get(material)?;
                let attributes = Attributes::new(mesh, &material, &shapes.morphs);
                let geometries = vertices::read(part, &attributes, &mut self.room, flaws)?;
                let primitive =
                    |geometry| Primitive::new(Arc::new(geometry), Arc::clone(&material.material));
                self.primitives.insert(key, geometries.into_iter().map(primitive).collect());
            }
            for primitive in self.primitives[&key].iter().cloned() {
                builder.add_primitive(NodePrimitive { node, skin, morph_set, primitive })?;
            }
        }
        Ok(())
    }

    fn shapes(&mut self, mesh: &Mesh) -> Result<Rc<Shapes>> {
        if let Some(shapes) = self.shapes.get(&mesh.element.typed_id) {
            return Ok(Rc::clone(shapes));
        }
        let (mut names, mut deltas) = (Vec::new(), Vec::new());
        for (target, (channel, shape)) in (0..).zip(channels_of(mesh)) {
            let stored =
                [&shape.element.name, &channel.element.name].into_iter().find(|it| !it.is_empty());
            let name = names
                .push_mut(stored.map_or(target.to_string(), |it| it.to_string()).into_boxed_str());
            self.room.take(1 + name.len() + shape.offset_vertices.len())?;
            for (at, (&vertex, &offset)) in
                shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
            {
                let normal = shape.normal_offsets.get(at).copied().map(vector).unwrap_or_default();
                let position =
                    vector(offset) * shape.offset_weights.get(at).map_or(1.0, |&it| it as f32);
                let delta =
                    Delta { position: position.into(), target, normal: normal.into(), vertex };
                let is_finite = position.is_finite() && normal.is_finite();
                deltas.extend(Some(delta).filter(|it| is_finite && it.moves()));
            }
        }
        let shapes = Rc::new(Shapes { names: names.into(), morphs: Morphs::new(deltas) });
        self.shapes.insert(mesh.element.typed_id, Rc::clone(&shapes));
        Ok(shapes)
    }
}
