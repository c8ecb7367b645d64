//! Gives the meshes that a field has drawn the layers and the shader beside that field.

use mangle_core::Provided;
use mangle_core::prelude::*;

use crate::canvas::Canvas;
use crate::d2::drawables::Layers;
use crate::d3::frame::Style;
use crate::shaders::Shader;
use crate::shaders::frame::Shading;

impl Canvas {
    /// `first` is the `mesh_count` from before the field was drawn.
    #[inline(always)]
    pub(crate) fn style_meshes(
        &mut self,
        first: usize,
        row: AnyHandle,
        layers: Option<&Layers>,
        shaders: Provided<'_, dyn Shader>,
    ) {
        let shader = shaders.last();
        if layers.is_some() || shader.is_some() || self.visibility.affects(row) {
            std::hint::cold_path();
            self.restyle(first, row, layers, shader);
        }
    }

    /// A struct's layers, or else those that its row inherits.
    pub(crate) fn layers_of(&self, row: AnyHandle, own: Option<&Layers>) -> Layers {
        own.copied().or_else(|| self.visibility.get(row).layers).unwrap_or_default()
    }

    #[inline(never)]
    fn restyle(
        &mut self,
        first: usize,
        row: AnyHandle,
        layers: Option<&Layers>,
        shader: Option<&dyn Shader>,
    ) {
        if first == self.mesh_count() {
            return;
        }
        let layers = self.layers_of(row, layers);
        let shading = shader.map_or(Some(Shading::default()), |it| it.record(self).0);
        // No camera sees a mesh whose shader is loading.
        let layers = if shading.is_some() { layers } else { Layers::NONE };
        self.shade_meshes(first, shading.unwrap_or_default(), layers);
    }

    /// Styles the meshes from `first` on, if there are any.
    pub(crate) fn shade_meshes(&mut self, first: usize, shading: Shading, layers: Layers) {
        let style = Style { shader: shading.kind, layers };
        if style != Style::default() && first < self.mesh_count() {
            let reach = self.shaders.reach(shading.kind);
            self.frame_3d.mesh_list.restyle(first as u32, style, shading.first_value, reach);
        }
    }
}
