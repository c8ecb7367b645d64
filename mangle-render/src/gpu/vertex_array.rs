//! Vertex and index buffers, and the draw calls that read them.

use bytemuck::Pod;
use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext, STATIC_DRAW};

use super::{Gl, GpuError, GpuResult};

/// The values of one vertex attribute. An empty attribute is left disabled.
pub(crate) struct Attribute {
    bytes: Vec<u8>,
    vertices: usize,
    components: i32,
    component_type: u32,
}

impl Attribute {
    pub(crate) fn from_f32s<T: AsRef<[f32; N]>, const N: usize>(values: &[T]) -> Self {
        const { assert!(matches!(N, 1..=4)) };
        let mut bytes = Vec::with_capacity(values.len() * N * 4);
        values.iter().for_each(|it| bytes.extend_from_slice(bytemuck::cast_slice(it.as_ref())));
        Self { bytes, vertices: values.len(), components: N as i32, component_type: glow::FLOAT }
    }

    /// The shader reads these as floats, without normalisation.
    pub(crate) fn from_u16s(values: &[[u16; 4]]) -> Self {
        let bytes = bytemuck::cast_slice(values).to_vec();
        Self { bytes, vertices: values.len(), components: 4, component_type: glow::UNSIGNED_SHORT }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Primitive {
    Triangles,
    Lines,
    Points,
}

struct IndexBuffer {
    name: glow::Buffer,
    len: usize,
    index_type: u32,
}

pub(crate) struct VertexArray {
    name: glow::VertexArray,
    buffers: Vec<glow::Buffer>,
    /// The length of the shortest attribute. With no attributes, any index is safe to draw.
    vertices: usize,
    /// Indexed by [`Primitive`]. Every index in these buffers is less than `vertices`.
    indices: [Option<IndexBuffer>; 3],
}

impl VertexArray {
    /// An attribute's position in `attributes` is its location in the vertex shader.
    pub(crate) fn new(gl: Gl<'_>, attributes: &[Attribute]) -> GpuResult<Self> {
        // SAFETY: the call takes no pointer.
        let name = unsafe { gl.raw.create_vertex_array() }.map_err(GpuError::CreateObject)?;
        let mut array =
            Self { name, buffers: Vec::new(), vertices: usize::MAX, indices: [None, None, None] };
        array.bind(gl);
        for (location, attribute) in (0..).zip(attributes).filter(|(_, it)| it.vertices > 0) {
            let Attribute { ref bytes, vertices, components, component_type } = *attribute;
            array.vertices = array.vertices.min(vertices);
            array.add_buffer(gl, ARRAY_BUFFER, bytes)?;
            // SAFETY: a buffer is bound, so the pointer argument is an offset into that buffer.
            unsafe {
                gl.raw.vertex_attrib_pointer_f32(location, components, component_type, false, 0, 0);
                gl.raw.enable_vertex_attrib_array(location);
            }
        }
        gl.check().map(|()| array)
    }

    pub(crate) fn has_indices(&self, primitive: Primitive) -> bool {
        self.indices[primitive as usize].is_some()
    }

    /// Uploads the `u16` or `u32` indices for drawing the vertices as `primitive`.
    pub(crate) fn set_indices<I: Pod + Into<u32>, const N: usize>(
        &mut self,
        gl: Gl<'_>,
        primitive: Primitive,
        indices: &[[I; N]],
    ) -> GpuResult {
        const { assert!(matches!(size_of::<I>(), 2 | 4)) };
        let indices = indices.as_flattened();
        check_indices(indices, self.vertices)?;
        self.bind(gl);
        let name = self.add_buffer(gl, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices))?;
        gl.check()?;
        let index_type =
            if size_of::<I>() == 2 { glow::UNSIGNED_SHORT } else { glow::UNSIGNED_INT };
        self.indices[primitive as usize] =
            Some(IndexBuffer { name, len: indices.len(), index_type });
        Ok(())
    }

    /// Draws instances of the first `count` indices that were set for `primitive`, or of all the
    /// indices if there are fewer, with the bound program.
    pub(crate) fn draw(&self, gl: Gl<'_>, primitive: Primitive, count: usize, instances: usize) {
        let Some(indices) = &self.indices[primitive as usize] else { return };
        let mode = [glow::TRIANGLES, glow::LINES, glow::POINTS][primitive as usize];
        let count = count.min(indices.len) as i32;
        self.bind(gl);
        // SAFETY: the buffer holds `count` indices, each within the bounds of every attribute.
        unsafe {
            gl.raw.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(indices.name));
            gl.raw.draw_elements_instanced(mode, count, indices.index_type, 0, instances as i32);
        }
    }

    /// Draws the first four vertices as a triangle strip, with the bound program.
    pub(crate) fn draw_quad(&self, gl: Gl<'_>) {
        self.bind(gl);
        // SAFETY: every attribute has at least `self.vertices` values.
        unsafe { gl.raw.draw_arrays(glow::TRIANGLE_STRIP, 0, self.vertices.min(4) as i32) }
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: neither call takes a pointer.
        unsafe {
            gl.raw.delete_vertex_array(self.name);
            self.buffers.into_iter().for_each(|buffer| gl.raw.delete_buffer(buffer));
        }
    }

    fn bind(&self, gl: Gl<'_>) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.bind_vertex_array(Some(self.name)) }
    }

    /// Creates a buffer that the array owns, and leaves it bound to `target`.
    fn add_buffer(&mut self, gl: Gl<'_>, target: u32, bytes: &[u8]) -> GpuResult<glow::Buffer> {
        // SAFETY: glow passes the bytes with their length.
        unsafe {
            let buffer = gl.raw.create_buffer().map_err(GpuError::CreateObject)?;
            gl.raw.bind_buffer(target, Some(buffer));
            gl.raw.buffer_data_u8_slice(target, bytes, STATIC_DRAW);
            Ok(*self.buffers.push_mut(buffer))
        }
    }
}

fn check_indices<I: Copy + Into<u32>>(indices: &[I], vertices: usize) -> GpuResult {
    match indices.iter().map(|&index| index.into()).find(|&index| index as usize >= vertices) {
        Some(index) => Err(GpuError::IndexOutOfRange { index, vertices }),
        None if i32::try_from(indices.len()).is_err() => Err(GpuError::TooManyIndices),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `Geometry` validates its own indices, so no test through the public API can reach this check.
    #[test]
    fn an_index_past_the_last_vertex_never_reaches_the_driver() {
        assert!(check_indices(&[0_u32, 1, 2], 3).is_ok());
        let error = check_indices(&[0_u32, 3, 2], 3).unwrap_err();
        assert_eq!(error.to_string(), "a mesh of 3 vertices names vertex 3");
        assert!(check_indices(&[0_u16], 0).is_err());
    }
}
