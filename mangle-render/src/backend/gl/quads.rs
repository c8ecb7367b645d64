//! Sends quads to the GPU, and draws runs of them.

use std::ops::Range;

use glow::{HasContext, PixelUnpackData, RGBA_INTEGER, TEXTURE_2D, UNSIGNED_INT};

use super::{Gl, QUAD_UNIT};
use crate::Error;
use crate::canvas::quad::Quad;

pub(super) const QUADS_IN_ROW: usize = 512;
const TEXELS_IN_QUAD: usize = size_of::<Quad>() / 16;
/// How many quads fit in a texture of a size that every driver supports.
pub(super) const MAX_QUADS: usize = QUADS_IN_ROW * 2048;
const INDICES_IN_QUAD: usize = 6;

/// Holds up to [`MAX_QUADS`].
pub(super) struct QuadBuffer {
    texture: glow::Texture,
    vertex_array: glow::VertexArray,
    /// What the texture and the indices have room for.
    capacity: usize,
    len: usize,
}

impl QuadBuffer {
    pub(super) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        let texture = gl.new_texture(QUAD_UNIT, TEXTURE_2D, glow::NEAREST)?;
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error::open_gl)?;
            gl.bind_vertex_array(Some(vertex_array));
            let indices = gl.create_buffer().map_err(Error::open_gl)?;
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices));
            Ok(Self { texture, vertex_array, capacity: 0, len: 0 })
        }
    }

    pub(super) fn bind(&self, gl: Gl<'_>) {
        gl.bind(QUAD_UNIT, TEXTURE_2D, self.texture);
        // SAFETY: the context is current.
        unsafe { gl.bind_vertex_array(Some(self.vertex_array)) }
    }

    /// Binds it, and replaces what it holds.
    pub(super) fn fill(&mut self, gl: Gl<'_>, quads: &[Quad]) -> Result<(), Error> {
        self.bind(gl);
        self.len = 0;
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
        self.len = quads.len();
        Ok(())
    }

    fn grow(&mut self, gl: Gl<'_>, capacity: usize) -> Result<(), Error> {
        let corners = |quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<[u32; INDICES_IN_QUAD]> = (0..capacity as u32).map(corners).collect();
        let (width, height) = (QUADS_IN_ROW * TEXELS_IN_QUAD, capacity / QUADS_IN_ROW);
        let (width, height, format) = (width as i32, height as i32, glow::RGBA32UI as i32);
        let (kind, nothing) = (UNSIGNED_INT, PixelUnpackData::Slice(None));
        self.capacity = 0;
        // SAFETY: the context is current, and glow passes the indices with their length.
        unsafe {
            gl.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA_INTEGER, kind, nothing);
            let indices = bytemuck::cast_slice(&indices);
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, indices, glow::STATIC_DRAW);
        }
        gl.check()?;
        self.capacity = capacity;
        Ok(())
    }

    pub(super) fn draw(&self, gl: Gl<'_>, quads: Range<usize>) {
        assert!(quads.start <= quads.end && quads.end <= self.len);
        let count = (quads.len() * INDICES_IN_QUAD) as i32;
        let offset = (quads.start * INDICES_IN_QUAD * size_of::<u32>()) as i32;
        // SAFETY: the context is current. The vertex array has an index buffer, which holds this
        // range, and no attribute.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.draw_elements(glow::TRIANGLES, count, UNSIGNED_INT, offset);
        }
    }
}
