//! Sends quads to the GPU, and draws runs of them.

use glow::{HasContext, PixelUnpackData, RGBA_INTEGER, TEXTURE_2D, UNSIGNED_INT};

use crate::base::error::Error;
use crate::canvas::quad::Quad;
use crate::renderer::{Gl, QUAD_UNIT};

pub(crate) const QUADS_IN_ROW: usize = 512;
const TEXELS_IN_QUAD: usize = size_of::<Quad>() / 16;
/// How many quads fit in a texture of a size that every driver supports.
pub(crate) const MAX_QUADS: usize = QUADS_IN_ROW * 2048;
/// Instances of one quad waste most of a GPU's lanes. With more than 170, Mesa's software rasteriser
/// cuts the list in the middle of a quad, and no longer sees rectangles.
pub(crate) const QUADS_IN_INSTANCE: usize = 128;
const INDICES_IN_QUAD: usize = 6;

/// Holds up to [`MAX_QUADS`].
pub(crate) struct QuadBuffer {
    texture: glow::Texture,
    vertex_array: glow::VertexArray,
    capacity: usize,
}

impl QuadBuffer {
    pub(crate) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        let texture = gl.new_texture(QUAD_UNIT, TEXTURE_2D, glow::NEAREST)?;
        let indices: [[u16; INDICES_IN_QUAD]; QUADS_IN_INSTANCE] =
            std::array::from_fn(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad as u16 * 4 + corner));
        // SAFETY: the context is current, and glow passes the indices with their length.
        unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error::open_gl)?;
            gl.bind_vertex_array(Some(vertex_array));
            let buffer = gl.create_buffer().map_err(Error::open_gl)?;
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer));
            let bytes = bytemuck::cast_slice(&indices);
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
            Ok(Self { texture, vertex_array, capacity: 0 })
        }
    }

    /// Binds it, and replaces what it holds.
    pub(crate) fn fill(&mut self, gl: Gl<'_>, quads: &[Quad]) -> Result<(), Error> {
        gl.bind(QUAD_UNIT, TEXTURE_2D, self.texture);
        if quads.len() > self.capacity {
            self.grow(gl, quads.len().next_power_of_two().max(QUADS_IN_ROW))?;
        }
        let (rows, rest) = quads.as_chunks::<QUADS_IN_ROW>();
        let pieces = [(rows.as_flattened(), 0, rows.len()), (rest, rows.len(), 1)];
        for (quads, top, height) in pieces.into_iter().filter(|piece| !piece.0.is_empty()) {
            let width = (quads.len() / height * TEXELS_IN_QUAD) as i32;
            let bytes = PixelUnpackData::Slice(Some(bytemuck::cast_slice(quads)));
            let (top, height, kind) = (top as i32, height as i32, UNSIGNED_INT);
            // SAFETY: the context is current, and the bytes are `width` by `height` texels.
            unsafe {
                gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, top, width, height, RGBA_INTEGER, kind, bytes)
            };
        }
        Ok(())
    }

    fn grow(&mut self, gl: Gl<'_>, capacity: usize) -> Result<(), Error> {
        let (width, height) = (QUADS_IN_ROW * TEXELS_IN_QUAD, capacity / QUADS_IN_ROW);
        let (width, height, format) = (width as i32, height as i32, glow::RGBA32UI as i32);
        let (kind, nothing) = (UNSIGNED_INT, PixelUnpackData::Slice(None));
        self.capacity = 0;
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            gl.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA_INTEGER, kind, nothing)
        };
        gl.check().map(|()| self.capacity = capacity)
    }

    /// Draws the program's run, which has this many quads.
    pub(crate) fn draw(&self, gl: Gl<'_>, quads: usize) {
        let indices = (quads.min(QUADS_IN_INSTANCE) * INDICES_IN_QUAD) as i32;
        let instances = quads.div_ceil(QUADS_IN_INSTANCE) as i32;
        // SAFETY: the context is current. The vertex array has a buffer with that many indices, and
        // no attribute.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.draw_elements_instanced(
                glow::TRIANGLES,
                indices,
                glow::UNSIGNED_SHORT,
                0,
                instances,
            );
        }
    }
}
