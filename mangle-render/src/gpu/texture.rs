//! Textures, and the ways to read them.

use glow::{HasContext, PixelUnpackData, TEXTURE_2D};
use mangle_core::prelude::*;

use crate::base::error::Error;
use crate::base::image::{Filter, Image};
use crate::d3::frame::Wrap;
use crate::renderer::Gl;

/// Where a texture is bound for shaders to read. The units before the first are the quads'.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    /// Where textures are bound to be changed.
    Workbench = 2,
    InstanceTable,
    IndexTable,
    JointTable,
    ShadowMaps,
    ColorMap,
    MetallicRoughnessMap,
    NormalMap,
    OcclusionMap,
    EmissiveMap,
    Source,
    BloomMap,
    SourceDepth,
    MirrorMap,
}

impl Unit {
    /// What shaders call them.
    pub(crate) const NAMED: &[(Self, &str)] = &[
        (Self::InstanceTable, "instance_table"),
        (Self::IndexTable, "index_table"),
        (Self::JointTable, "joint_table"),
        (Self::ShadowMaps, "shadow_maps"),
        (Self::ColorMap, "color_map"),
        (Self::MetallicRoughnessMap, "metallic_roughness_map"),
        (Self::NormalMap, "normal_map"),
        (Self::OcclusionMap, "occlusion_map"),
        (Self::EmissiveMap, "emissive_map"),
        (Self::Source, "source"),
        (Self::BloomMap, "bloom_map"),
        (Self::SourceDepth, "source_depth"),
        (Self::MirrorMap, "mirror_map"),
    ];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Bytes,
    /// Bytes that are read, filtered and blended as linear light.
    Srgb,
    HalfFloats,
    Depth,
}

impl Format {
    /// How it is stored, what its parts are, and their type.
    pub(crate) fn codes(self) -> [u32; 3] {
        match self {
            Self::Bytes => [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE],
            Self::Srgb => [glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE],
            Self::HalfFloats => [glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT],
            Self::Depth => [glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT],
        }
    }
}

pub(crate) struct Texture(pub(crate) glow::Texture);

impl Texture {
    /// With mipmaps. Its top row is at a v of 0.
    pub(crate) fn of_image(gl: Gl<'_>, image: &Image, is_srgb: bool) -> Result<Self, Error> {
        let texture = Self::without_storage(gl, glow::LINEAR)?;
        let [stored, parts, kind] = if is_srgb { Format::Srgb } else { Format::Bytes }.codes();
        let IVec2 { x, y } = image.size().as_ivec2();
        let bytes = PixelUnpackData::Slice(Some(image.pixels().as_flattened()));
        // SAFETY: the context is current, and an image has as many pixels as its size says, of the
        // four bytes that both formats take.
        unsafe {
            gl.tex_image_2d(TEXTURE_2D, 0, stored as i32, x, y, 0, parts, kind, bytes);
            gl.generate_mipmap(TEXTURE_2D);
        }
        Ok(texture)
    }

    pub(crate) fn blank(gl: Gl<'_>, size: UVec2, format: Format) -> Result<Self, Error> {
        // OpenGL ES can't filter depth.
        let filter = if format == Format::Depth { glow::NEAREST } else { glow::LINEAR };
        let texture = Self::without_storage(gl, filter)?;
        texture.allocate(gl, size, format.codes());
        Ok(texture)
    }

    /// One with no storage yet, bound to the workbench.
    pub(crate) fn without_storage(gl: Gl<'_>, filter: u32) -> Result<Self, Error> {
        gl.new_texture(Unit::Workbench as u32, TEXTURE_2D, filter).map(Self)
    }

    /// Replaces its storage, given [`Format::codes`] or the like.
    pub(crate) fn allocate(&self, gl: Gl<'_>, size: UVec2, [stored, parts, kind]: [u32; 3]) {
        let (IVec2 { x, y }, nothing) = (size.as_ivec2(), PixelUnpackData::Slice(None));
        self.bind(gl, Unit::Workbench);
        // SAFETY: the context is current, and no data is passed.
        unsafe { gl.tex_image_2d(TEXTURE_2D, 0, stored as i32, x, y, 0, parts, kind, nothing) }
    }

    pub(crate) fn bind(&self, gl: Gl<'_>, unit: Unit) {
        gl.bind(unit as u32, TEXTURE_2D, self.0);
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: the context is current.
        unsafe { gl.delete_texture(self.0) }
    }
}

/// How a texture with mipmaps is read.
pub(crate) struct Sampler(glow::Sampler);

impl Sampler {
    /// How many times longer than wide a pixel's footprint may be before it is blurred.
    const ANISOTROPY: f32 = 8.0;

    pub(crate) fn new(gl: Gl<'_>, wrap: [Wrap; 2], filter: Filter) -> Result<Self, Error> {
        let [across, down] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
        });
        let is_smooth = filter == Filter::Linear;
        let extensions = ["GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"];
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            let sampler = gl.create_sampler().map_err(Error::open_gl)?;
            for (name, value) in [
                (glow::TEXTURE_WRAP_S, across),
                (glow::TEXTURE_WRAP_T, down),
                (glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR),
                (glow::TEXTURE_MAG_FILTER, if is_smooth { glow::LINEAR } else { glow::NEAREST }),
            ] {
                gl.sampler_parameter_i32(sampler, name, value as i32);
            }
            // Some drivers smooth every texture that is read with anisotropy.
            if is_smooth && gl.has_any(extensions) {
                let most = gl.get_parameter_f32(glow::MAX_TEXTURE_MAX_ANISOTROPY);
                let amount = most.min(Self::ANISOTROPY);
                gl.sampler_parameter_f32(sampler, glow::TEXTURE_MAX_ANISOTROPY, amount);
            }
            Ok(Self(sampler))
        }
    }

    pub(crate) fn bind(&self, gl: Gl<'_>, unit: Unit) {
        // SAFETY: the context is current.
        unsafe { gl.bind_sampler(unit as u32, Some(self.0)) }
    }
}
