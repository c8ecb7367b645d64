//! Textures, samplers, and the texture units that they are bound to.

use glow::{HasContext, PixelUnpackData, TEXTURE_2D, TEXTURE_2D_ARRAY};
use mangle_core::prelude::*;

use super::{Gl, GpuError, GpuResult};
use crate::base::{Filter, Image};

macro_rules! texture_units {
    ($($unit:ident = $sampler:literal,)+) => {
        /// Each use of a texture has a unit to itself, so a binding lasts from one pass to the next.
        #[derive(Clone, Copy)]
        pub(crate) enum TextureUnit { $($unit),+ }

        /// The name of the sampler uniform that reads each unit, in any shader.
        pub(super) const SAMPLER_NAMES: &[&str] = &[$($sampler),+];
    };
}

texture_units! {
    Quads = "quads",
    Atlas = "atlas",
    Lights2d = "mangle_lights",
    LightReaches = "mangle_reaches",
    LightMap = "mangle_light_map",
    LightDirections = "mangle_light_directions",
    QuadStates = "quad_states",
    SharedAtlas = "mangle_atlas",
    ShaderValues = "mangle_values",
    // No shader reads this unit, so creating a texture on it disturbs no binding.
    Scratch = "",
    Instances = "instances",
    InstanceIndices = "instance_indices",
    Joints = "joint_matrices",
    ShadowMaps = "shadow_maps",
    ColorMap = "color_map",
    MetallicRoughnessMap = "metallic_roughness_map",
    NormalMap = "normal_map",
    OcclusionMap = "occlusion_map",
    EmissiveMap = "emissive_map",
    Source = "source",
    BloomMap = "bloom_map",
    SourceDepth = "source_depth",
    ReflectionMap = "reflection_map",
    MorphDeltas = "morph_deltas",
    MorphWeights = "morph_weights",
    Panorama = "panorama",
    PanoramaBlurs = "panorama_blurs",
}

/// A texel format. Every texel is a multiple of four bytes, so rows never need padding.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(super) internal: u32,
    channels: u32,
    channel_type: u32,
    pub(super) texel_size: usize,
}

impl Format {
    pub(crate) const RGBA8: Self = Self::new(glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4);
    /// Stored as sRGB, but read, filtered and blended as linear colour.
    pub(crate) const SRGBA8: Self = Self { internal: glow::SRGB8_ALPHA8, ..Self::RGBA8 };
    pub(crate) const RGBA16F: Self = Self::new(glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT, 8);
    const RGB9_E5: Self = Self::new(glow::RGB9_E5, glow::RGB, glow::UNSIGNED_INT_5_9_9_9_REV, 4);
    pub(super) const R32UI: Self = Self::new(glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT, 4);
    pub(super) const RGBA32UI: Self =
        Self::new(glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT, 16);
    pub(super) const DEPTH24: Self =
        Self::new(glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, 4);

    const fn new(internal: u32, channels: u32, channel_type: u32, texel_size: usize) -> Self {
        Self { internal, channels, channel_type, texel_size }
    }
}

/// A 2D texture, or an array of 2D layers.
pub(crate) struct Texture {
    pub(super) name: glow::Texture,
    format: Format,
    pub(crate) size: UVec2,
    pub(crate) layers: Option<u32>,
}

impl Texture {
    /// Creates a texture with undefined contents, clamped at its edges, and bound to
    /// [`TextureUnit::Scratch`]. With `layers` it is an array texture.
    pub(crate) fn new(
        gl: Gl<'_>,
        size: UVec2,
        layers: Option<u32>,
        format: Format,
        filter: Filter,
    ) -> GpuResult<Self> {
        // SAFETY: the call takes no pointer.
        let name = unsafe { gl.raw.create_texture() }.map_err(GpuError::CreateObject)?;
        let texture = Self { name, format, size, layers };
        texture.bind(gl, TextureUnit::Scratch);
        let (target, IVec2 { x, y }) = (texture.target(), size.as_ivec2());
        let Format { internal, channels, channel_type: kind, .. } = format;
        let (internal, none) = (internal as i32, PixelUnpackData::Slice(None));
        // SAFETY: no pixel data is passed.
        unsafe {
            for (parameter, value) in [
                (glow::TEXTURE_MIN_FILTER, filter_code(filter)),
                (glow::TEXTURE_MAG_FILTER, filter_code(filter)),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.raw.tex_parameter_i32(target, parameter, value as i32);
            }
            match layers.map(u32::cast_signed) {
                Some(z) => {
                    gl.raw.tex_image_3d(target, 0, internal, x, y, z, 0, channels, kind, none)
                }
                None => gl.raw.tex_image_2d(target, 0, internal, x, y, 0, channels, kind, none),
            }
        }
        Ok(texture)
    }

    /// Creates a texture with mipmaps. The image's top row is at `v = 0`.
    pub(crate) fn from_image(gl: Gl<'_>, image: &Image, format: Format) -> GpuResult<Self> {
        let texture = Self::new(gl, image.size(), None, format, Filter::Linear)?;
        let bytes = image.pixels().as_flattened();
        texture.write(gl, TextureUnit::Scratch, UVec3::ZERO, image.size(), bytes);
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.generate_mipmap(TEXTURE_2D) };
        Ok(texture)
    }

    /// Creates an `RGB9_E5` texture with undefined contents, which wraps along x.
    pub(crate) fn panoramic(gl: Gl<'_>, size: UVec2, layers: Option<u32>) -> GpuResult<Self> {
        let texture = Self::new(gl, size, layers, Format::RGB9_E5, Filter::Linear)?;
        let (target, repeat) = (texture.target(), glow::REPEAT as i32);
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, repeat) };
        Ok(texture)
    }

    /// Binds a 2D texture to `unit`, and gives it these mipmaps, starting with its full size.
    ///
    /// # Panics
    ///
    /// If a level has the wrong number of texels.
    pub(crate) fn write_mipmaps<'a>(
        &self,
        gl: Gl<'_>,
        unit: TextureUnit,
        levels: impl Iterator<Item = &'a [u32]>,
    ) {
        let Format { internal, channels, channel_type: kind, texel_size } = self.format;
        let (internal, filter) = (internal as i32, glow::LINEAR_MIPMAP_LINEAR as i32);
        self.bind(gl, unit);
        for (level, texels) in (0_i32..).zip(levels) {
            let IVec2 { x, y } = (self.size.as_ivec2() >> level).max(IVec2::ONE);
            assert_eq!(size_of_val(texels), x as usize * y as usize * texel_size);
            let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(texels)));
            // SAFETY: `data` holds all the texels that the driver reads, as asserted above.
            unsafe {
                gl.raw.tex_image_2d(TEXTURE_2D, level, internal, x, y, 0, channels, kind, data);
                gl.raw.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, level);
                gl.raw.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, filter);
            }
        }
    }

    /// Binds the texture to `unit`, and overwrites a rectangle of texels. `offset.z` is the layer.
    ///
    /// # Panics
    ///
    /// If `bytes` is not exactly `size` texels.
    pub(crate) fn write(
        &self,
        gl: Gl<'_>,
        unit: TextureUnit,
        offset: UVec3,
        size: UVec2,
        bytes: &[u8],
    ) {
        let Format { channels, channel_type: kind, texel_size, .. } = self.format;
        let texels = (size.x as usize).saturating_mul(size.y as usize);
        assert_eq!(bytes.len(), texels.saturating_mul(texel_size));
        self.bind(gl, unit);
        let (IVec3 { x, y, z }, IVec2 { x: w, y: h }) = (offset.as_ivec3(), size.as_ivec2());
        let (target, data) = (self.target(), PixelUnpackData::Slice(Some(bytes)));
        // SAFETY: `bytes` holds all the texels that the driver reads, as asserted above.
        unsafe {
            match self.layers {
                Some(_) => {
                    gl.raw.tex_sub_image_3d(target, 0, x, y, z, w, h, 1, channels, kind, data)
                }
                None => gl.raw.tex_sub_image_2d(target, 0, x, y, w, h, channels, kind, data),
            }
        }
    }

    pub(crate) fn bind(&self, gl: Gl<'_>, unit: TextureUnit) {
        // SAFETY: neither call takes a pointer.
        unsafe {
            gl.raw.active_texture(glow::TEXTURE0 + unit as u32);
            gl.raw.bind_texture(self.target(), Some(self.name));
        }
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.delete_texture(self.name) }
    }

    pub(super) fn target(&self) -> u32 {
        if self.layers.is_some() { TEXTURE_2D_ARRAY } else { TEXTURE_2D }
    }
}

fn filter_code(filter: Filter) -> u32 {
    if filter == Filter::Nearest { glow::NEAREST } else { glow::LINEAR }
}

/// How texture coordinates outside 0 to 1 are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// The wrapping and filtering with which a mipmapped texture is read.
pub(crate) struct Sampler(glow::Sampler);

impl Sampler {
    const MAX_ANISOTROPY: f32 = 8.0;

    pub(crate) fn new(gl: Gl<'_>, wrap: [Wrap; 2], filter: Filter) -> GpuResult<Self> {
        let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
        });
        let extensions = ["GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"];
        // SAFETY: no call takes a pointer, and the parameter that is read is one number.
        unsafe {
            let sampler = gl.raw.create_sampler().map_err(GpuError::CreateObject)?;
            for (parameter, value) in [
                (glow::TEXTURE_WRAP_S, wrap_s),
                (glow::TEXTURE_WRAP_T, wrap_t),
                (glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR),
                (glow::TEXTURE_MAG_FILTER, filter_code(filter)),
            ] {
                gl.raw.sampler_parameter_i32(sampler, parameter, value as i32);
            }
            // With anisotropy on, some drivers ignore the nearest filter.
            if filter != Filter::Nearest && gl.supports_any(extensions) {
                let limit = gl.raw.get_parameter_f32(glow::MAX_TEXTURE_MAX_ANISOTROPY);
                let anisotropy = limit.min(Self::MAX_ANISOTROPY);
                gl.raw.sampler_parameter_f32(sampler, glow::TEXTURE_MAX_ANISOTROPY, anisotropy);
            }
            Ok(Self(sampler))
        }
    }

    pub(crate) fn bind(&self, gl: Gl<'_>, unit: TextureUnit) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.bind_sampler(unit as u32, Some(self.0)) }
    }
}
