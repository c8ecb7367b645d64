//! The render targets that a camera draws through, and their reuse between cameras and frames.

use mangle_core::prelude::*;

use crate::gpu::{Format, Gl, GpuResult, RenderTarget, TextureUnit, get_or_create};

pub(super) struct CameraTargets {
    /// Linear light, premultiplied by each pixel's coverage.
    pub(super) scene: RenderTarget,
    pub(super) format: Format,
    /// If present, meshes are drawn here and then resolved into `scene`.
    pub(super) multisampled: Option<RenderTarget>,
    /// Each level is half the size of the one before. Empty until bloom is first used.
    pub(super) bloom_levels: Vec<RenderTarget>,
    /// The tone-mapped picture, if the camera wants antialiasing and the driver can't multisample.
    pub(super) fxaa_input: Option<RenderTarget>,
    /// Copies of the scene for water to read, each created on first use.
    reflection: Option<RenderTarget>,
    refraction: Option<RenderTarget>,
    is_antialiased: bool,
    is_used: bool,
}

impl CameraTargets {
    fn new(gl: Gl<'_>, size: UVec2, is_antialiased: bool) -> GpuResult<Self> {
        let format = if gl.supports_float_targets() { Format::RGBA16F } else { Format::SRGBA8 };
        let multisampled =
            if is_antialiased { RenderTarget::multisampled(gl, size, format)? } else { None };
        let needs_fxaa = is_antialiased && multisampled.is_none();
        let fxaa_input = needs_fxaa.then(|| RenderTarget::new(gl, size, Format::RGBA8, false));
        Ok(Self {
            scene: RenderTarget::new(gl, size, format, multisampled.is_none())?,
            format,
            multisampled,
            bloom_levels: Vec::new(),
            fxaa_input: fxaa_input.transpose()?,
            reflection: None,
            refraction: None,
            is_antialiased,
            is_used: true,
        })
    }

    /// The target that meshes are drawn on.
    pub(super) fn geometry_target(&self) -> &RenderTarget {
        self.multisampled.as_ref().unwrap_or(&self.scene)
    }

    /// Averages the samples into `scene`, if there is multisampling.
    pub(super) fn resolve(&self, gl: Gl<'_>) {
        self.multisampled.iter().for_each(|target| target.blit_to(gl, &self.scene));
    }

    /// Copies the colour drawn so far, and binds the copy as the water's reflection.
    pub(super) fn copy_to_reflection_map(&mut self, gl: Gl<'_>) -> GpuResult {
        let create = || RenderTarget::new(gl, self.scene.size(), self.format, false);
        let copy = get_or_create(&mut self.reflection, create)?;
        self.multisampled.as_ref().unwrap_or(&self.scene).blit_to(gl, copy);
        copy.bind_color(gl, TextureUnit::ReflectionMap);
        Ok(())
    }

    /// Copies the colour and depth drawn so far, and binds the copies as what lies behind the water.
    pub(super) fn copy_to_refraction_map(&mut self, gl: Gl<'_>) -> GpuResult {
        let create = || RenderTarget::new(gl, self.scene.size(), self.format, true);
        let copy = get_or_create(&mut self.refraction, create)?;
        self.multisampled.as_ref().unwrap_or(&self.scene).blit_to(gl, copy);
        copy.bind_color(gl, TextureUnit::Source);
        copy.depth.iter().for_each(|depth| depth.bind(gl, TextureUnit::SourceDepth));
        self.geometry_target().bind(gl);
        Ok(())
    }

    fn delete(self, gl: Gl<'_>) {
        let optional = [self.multisampled, self.fxaa_input, self.reflection, self.refraction];
        let targets = optional.into_iter().flatten().chain(self.bloom_levels).chain([self.scene]);
        targets.for_each(|target| target.delete(gl));
    }
}

/// Cameras with the same size and antialiasing share their targets.
#[derive(Default)]
pub(super) struct TargetPool(Vec<CameraTargets>);

impl TargetPool {
    pub(super) fn get(
        &mut self,
        gl: Gl<'_>,
        size: UVec2,
        is_antialiased: bool,
    ) -> GpuResult<&mut CameraTargets> {
        let fits =
            |it: &CameraTargets| it.scene.size() == size && it.is_antialiased == is_antialiased;
        let targets = match self.0.iter().position(fits) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut(CameraTargets::new(gl, size, is_antialiased)?),
        };
        targets.is_used = true;
        Ok(targets)
    }

    /// Frees the targets that no camera has used since the last call.
    pub(super) fn free_unused(&mut self, gl: Gl<'_>) {
        let unused = self.0.extract_if(.., |targets| !std::mem::take(&mut targets.is_used));
        unused.for_each(|targets| targets.delete(gl));
    }
}
