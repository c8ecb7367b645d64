//! The off-screen targets that 2D cameras draw on, before their pictures are copied elsewhere.

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::Color;
use crate::gpu::{Format, Gl, GpuResult, RenderTarget, entry_or_create};

/// One target for each size, and whether the last frame used that target.
#[derive(Default)]
pub(crate) struct ScratchTargets(FxHashMap<UVec2, (RenderTarget, bool)>);

impl ScratchTargets {
    /// With no `background`, the target is transparent.
    pub(crate) fn bind_cleared(
        &mut self,
        gl: Gl<'_>,
        size: UVec2,
        background: Option<Color>,
    ) -> GpuResult<&RenderTarget> {
        let create = || Ok((RenderTarget::new(gl, size, Format::RGBA8, false)?, true));
        let (target, is_used) = entry_or_create(self.0.entry(size), create)?;
        *is_used = true;
        target.bind(gl);
        background.map_or_else(|| gl.clear_color_and_depth(), |color| gl.clear_to(color));
        Ok(target)
    }

    pub(crate) fn free_unused(&mut self, gl: Gl<'_>) {
        let unused = self.0.extract_if(|_, (_, is_used)| !std::mem::take(is_used));
        unused.for_each(|(_, (target, _))| target.delete(gl));
    }
}
