//! The state that a batch's meshes share (`Surface`), and the data of each mesh (`Instance`).

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use crate::base::{Filter, Image};
use crate::d3::material::AlphaMode;
use crate::d3::water::Water;
use crate::gpu::Wrap;

/// An image with its sampler settings. The uv origin is its top left. Its slot in `Surface::maps`
/// determines whether it is sRGB.
#[derive(Clone, Debug)]
pub(crate) struct TextureMap {
    pub(crate) image: Arc<Image>,
    pub(crate) wrap: [Wrap; 2],
    pub(crate) filter: Filter,
    pub(crate) uses_second_uvs: bool,
    pub(crate) uv_transform: Affine2,
}

impl TextureMap {
    pub(crate) fn new(image: Arc<Image>, filter: Filter) -> Self {
        Self {
            image,
            wrap: [Wrap::Repeat; 2],
            filter,
            uses_second_uvs: false,
            uv_transform: Affine2::IDENTITY,
        }
    }
}

/// Images are compared by identity.
impl PartialEq for TextureMap {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (Arc::as_ptr(&it.image), it.wrap, it.filter, it.uses_second_uvs);
        key(self) == key(other) && self.uv_transform == other.uv_transform
    }
}

/// The material state that can't vary within one draw call.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surface {
    /// Colour, metallic-roughness, normal, occlusion and emissive.
    pub(crate) maps: [Option<TextureMap>; 5],
    /// The specular colour, in glTF's older specular-glossiness model. The second map then holds
    /// specular colour and glossiness.
    pub(crate) specular: Option<Vec3>,
    pub(crate) normal_scale: f32,
    pub(crate) occlusion_strength: f32,
    /// Here `Opaque` ignores all alpha, since a `Material` with a translucent colour has already
    /// become `Blend`. Only `Blend` surfaces are depth-sorted.
    pub(crate) alpha: AlphaMode,
    /// Whether the colour map counts as opaque, as it does while an opaque model fades.
    pub(crate) ignores_map_alpha: bool,
    /// Whether the fully opaque parts of a blended surface hide what lies behind them, even in the
    /// same mesh. That takes a second draw call.
    pub(crate) has_solid_parts: bool,
    pub(crate) double_sided: bool,
    pub(crate) unlit: bool,
    pub(crate) wireframe: bool,
    pub(crate) casts_shadow: bool,
    /// The settings for the water shader, which then replaces the standard shader.
    pub(crate) water: Option<Water>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            maps: Default::default(),
            specular: None,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: AlphaMode::Opaque,
            ignores_map_alpha: false,
            has_solid_parts: false,
            double_sided: false,
            unlit: false,
            wireframe: false,
            casts_shadow: true,
            water: None,
        }
    }
}

/// One instance of a batch's geometry, uploaded as six texels of a float texture.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The local-to-world matrix.
    pub(crate) rows: MatrixRows,
    /// Linear, with straight alpha.
    pub(crate) color: [f32; 4],
    pub(crate) emissive: [f32; 3],
    pub(crate) metallic: f32,
    pub(crate) roughness: f32,
    /// The offset of the instance's joints in the frame's list, or negative if it isn't skinned.
    pub(crate) first_joint: f32,
    /// The offset of the instance's morph weights in the frame's list, or negative if it has none.
    pub(crate) first_weight: f32,
    /// Where the values of the game's shader start, if the batch has such a shader.
    pub(crate) first_value: u32,
}

/// The upper three rows of an affine matrix.
pub(crate) type MatrixRows = [[f32; 4]; 3];

impl Instance {
    /// White, matt and not deformed.
    #[inline]
    pub(crate) fn at(at: Placement3d) -> Self {
        Self {
            rows: to_rows(at.to_affine()),
            color: [1.0; 4],
            emissive: [0.0; 3],
            metallic: 0.0,
            roughness: 1.0,
            first_joint: -1.0,
            first_weight: -1.0,
            first_value: 0,
        }
    }
}

#[inline(always)]
pub(crate) fn to_rows(map: Affine3A) -> MatrixRows {
    let Affine3A { matrix3: axes, translation } = map;
    let [x, y, z, w] =
        [axes.x_axis, axes.y_axis, axes.z_axis, translation].map(|it| it.extend(0.0));
    let rows = Mat4::from_cols(x, y, z, w).transpose();
    [rows.x_axis.to_array(), rows.y_axis.to_array(), rows.z_axis.to_array()]
}

#[inline(always)]
pub(crate) fn from_rows(rows: &MatrixRows) -> Affine3A {
    let [x, y, z] = rows.map(Vec4::from_array);
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}
