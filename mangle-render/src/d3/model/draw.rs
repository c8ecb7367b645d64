//! Turns a posed model into a frame's instances and joints.

use std::borrow::Cow;

use mangle_assets::Asset;
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement3d, Transform3d};

use super::morphs::FrameMorphs;
use super::{Model, lights};
use crate::canvas::Canvas;
use crate::d2::drawables::{Hidden, Layers};
use crate::d3::animator::{Animator, PoseSampler};
use crate::d3::billboard::Billboard;
use crate::d3::draw::Draw3d;
use crate::d3::frame::{Frame3d, Instance, from_rows, to_rows};
use crate::d3::lod::Lod;
use crate::d3::material::AlphaMode;
use crate::d3::model_file::{Gltf, NodePrimitive, Skin, bounds};
use crate::shaders::Shader;

/// Draws the rest pose.
impl Draw3d for Model {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        self.posed(None).draw_3d(canvas, at);
    }
}

impl Model {
    /// The model in an animator's current pose, to pass to [`Canvas::draw_3d`].
    pub fn posed<'a>(&'a self, animator: Option<&'a Animator>) -> impl Draw3d + 'a {
        self.at_level(Some(&self.file), animator)
    }

    /// The model with the meshes of another file, or with none. The lights stay the model's own.
    pub(crate) fn at_level<'a>(
        &'a self,
        meshes: Option<&'a Asset<Gltf>>,
        animator: Option<&'a Animator>,
    ) -> impl Draw3d + 'a {
        Posed { model: self, meshes, animator }
    }
}

struct Posed<'a> {
    model: &'a Model,
    meshes: Option<&'a Asset<Gltf>>,
    animator: Option<&'a Animator>,
}

impl Draw3d for Posed<'_> {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let (&Self { model, meshes, animator }, at) = (self, at.to_affine());
        let Canvas { assets, frame_3d: frame, .. } = canvas;
        let mut scratch = std::mem::take(&mut frame.models);
        let is_own = meshes.is_some_and(|meshes| meshes.id() == model.file.id());
        if let Some(file) = meshes.and_then(|meshes| assets.get(meshes)) {
            let sampler = animator.map(|it| PoseSampler::new(&file, it, assets));
            scratch.pose(&file, sampler.as_ref());
            scratch.morphs.add(&file, model, sampler.as_ref(), &mut frame.mesh_list.morph_weights);
            if is_own {
                scratch.morphs.report_unknown_name(&file, model);
                scratch.add_lights(&file, model, at, frame);
            }
            for item in &file.primitives {
                scratch.draw_primitive(item, &file, model, at, frame);
            }
        } else if meshes.is_some_and(|meshes| assets.error(meshes).is_some()) {
            frame.draw_placeholder(at);
        }
        if !is_own && let Some(file) = assets.get(&model.file).filter(|it| !it.lights.is_empty()) {
            scratch.pose(&file, animator.map(|it| PoseSampler::new(&file, it, assets)).as_ref());
            scratch.add_lights(&file, model, at, frame);
        }
        frame.models = scratch;
    }
}

/// Buffers for the model being drawn, reused between models to avoid allocation.
#[derive(Default)]
pub(crate) struct ModelScratch {
    /// Each node's transform to the model's space. Empty for a model in its rest pose.
    nodes: Vec<Affine3A>,
    /// Each skin's joints in the frame, added when a primitive first needs them.
    skins: Vec<Option<AddedSkin>>,
    morphs: FrameMorphs,
}

#[derive(Clone, Copy)]
struct AddedSkin {
    first_joint: usize,
    /// Moves any mirroring from the joints to the instance, whose determinant decides the winding.
    mirror: Affine3A,
}

impl ModelScratch {
    fn pose(&mut self, file: &Gltf, sampler: Option<&PoseSampler<'_>>) {
        self.skins.clear();
        self.skins.resize(file.skins.len(), None);
        self.nodes.clear();
        let Some(sampler) = sampler else { return };
        self.nodes.resize(file.tree.nodes.len(), Affine3A::IDENTITY);
        for &node in &file.tree.order {
            let (local, parent) = (sampler.local(node), file.tree.nodes[node].parent);
            self.nodes[node] = parent.map_or(local, |parent| self.nodes[parent] * local);
        }
    }

    fn node(&self, node: usize, file: &Gltf) -> Affine3A {
        self.nodes.get(node).copied().unwrap_or(file.tree.nodes[node].rest_transform)
    }

    fn add_lights(&self, file: &Gltf, model: &Model, at: Affine3A, frame: &mut Frame3d) {
        for light in &file.lights {
            lights::add(light, self.node(light.node, file), at, model, frame);
        }
    }

    fn add_skin(&self, skin: &Skin, file: &Gltf, frame: &mut Frame3d) -> AddedSkin {
        let joints = skin.iter().map(|joint| self.node(joint.node, file) * joint.inverse_bind);
        let is_mirrored = joints.clone().next().is_some_and(|it| it.matrix3.determinant() < 0.0);
        let mirror = Affine3A::from_scale(vec3(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let first_joint = frame.mesh_list.joints.len();
        frame.mesh_list.joints.extend(joints.map(|joint| to_rows(mirror * joint)));
        AddedSkin { first_joint, mirror }
    }

    fn draw_primitive(
        &mut self,
        item: &NodePrimitive,
        file: &Gltf,
        model: &Model,
        at: Affine3A,
        frame: &mut Frame3d,
    ) {
        let (geometry, material) = (&item.primitive.geometry, &*item.primitive.material);
        let first_weight = item.morph_set.and_then(|set| self.morphs.first_weight(set));
        let skin = item.skin.map(|skin| {
            let added =
                self.skins[skin].unwrap_or_else(|| self.add_skin(&file.skins[skin], file, frame));
            *self.skins[skin].insert(added)
        });
        let weights = first_weight.map_or(&[][..], |first| &frame.mesh_list.morph_weights[first..]);
        let (local, first_joint, bounds) = if let Some(skin) = skin {
            let joints = &frame.mesh_list.joints[skin.first_joint..];
            let bounds = bounds::posed(&item.primitive, weights, |joint| from_rows(&joints[joint]));
            (skin.mirror, skin.first_joint as f32, bounds)
        } else {
            (self.node(item.node, file), -1.0, bounds::morphed(&item.primitive, weights))
        };

        let tint = model.color.to_linear();
        let mut surface = Cow::Borrowed(&material.surface);
        if !(tint.w >= 1.0 && !model.wireframe && model.casts_shadow) {
            let surface = surface.to_mut();
            surface.has_solid_parts &= tint.w >= 1.0;
            surface.alpha = if tint.w < 1.0 { AlphaMode::Blend } else { surface.alpha };
            (surface.wireframe, surface.casts_shadow) = (model.wireframe, model.casts_shadow);
        }
        let color = (Vec4::from(material.instance.color) * tint).to_array();
        let first_weight = first_weight.map_or(-1.0, |first| first as f32);
        let instance = Instance {
            rows: to_rows(at * local),
            color,
            first_joint,
            first_weight,
            ..material.instance
        };
        frame.push(geometry, &surface, instance, bounds);
    }
}

#[system(optional, stage = Render)]
pub(crate) fn draw_models(
    #[exhaustive] model: &Model,
    animator: Option<&Animator>,
    transform: &Transform3d,
    billboard: Option<&Billboard>,
    _: Without<Lod>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    shaders: Provided<dyn Shader>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    let at = placed.world(transform, owner, row);
    let first = canvas.mesh_count();
    canvas.draw_field_3d(model.posed(animator), at, row, owner_hidden, billboard);
    canvas.style_meshes(first, row, layers.or(owner_layers), shaders);
}
