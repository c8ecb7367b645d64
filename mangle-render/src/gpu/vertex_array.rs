//! Vertices, the lists that join them, and the calls that draw them.

use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext, STATIC_DRAW};

use crate::base::error::Error;
use crate::renderer::Gl;

/// One value for each vertex, or none at all.
pub(crate) struct Attribute {
    bytes: Vec<u8>,
    parts: usize,
    part_size: usize,
    kind: u32,
}

impl Attribute {
    pub(crate) fn floats<T: AsRef<[f32; N]>, const N: usize>(values: &[T]) -> Self {
        const { assert!(matches!(N, 1..=4)) };
        let mut bytes = Vec::with_capacity(values.len() * N * 4);
        values.iter().for_each(|it| bytes.extend_from_slice(bytemuck::cast_slice(it.as_ref())));
        Self { bytes, parts: N, part_size: 4, kind: glow::FLOAT }
    }

    pub(crate) fn numbers(values: &[[u16; 4]]) -> Self {
        let bytes = bytemuck::cast_slice(values).to_vec();
        Self { bytes, parts: 4, part_size: 2, kind: glow::UNSIGNED_SHORT }
    }

    fn len(&self) -> usize {
        self.bytes.len() / (self.parts * self.part_size)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Triangles,
    Lines,
}

pub(crate) struct Vertices {
    array: glow::VertexArray,
    buffers: Vec<glow::Buffer>,
    /// How many values the shortest attribute has.
    count: usize,
    /// By [`Primitive`], with their lengths. Every index is less than `count`.
    lists: [Option<(glow::Buffer, i32)>; 2],
}

impl Vertices {
    /// The attributes are in the order of their locations.
    pub(crate) fn new(gl: Gl<'_>, attributes: &[Attribute]) -> Result<Self, Error> {
        let present = || (0..).zip(attributes).filter(|(_, it)| !it.bytes.is_empty());
        let count = present().map(|(_, it)| it.len()).min().unwrap_or(0);
        let (array, mut buffers) = (new_array(gl)?, Vec::new());
        for (location, &Attribute { ref bytes, parts, kind, .. }) in present() {
            buffers.push(new_buffer(gl, ARRAY_BUFFER, bytes)?);
            // SAFETY: the context is current, and with a buffer bound the pointer is an offset.
            unsafe {
                gl.vertex_attrib_pointer_f32(location, parts as i32, kind, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
        }
        gl.check().map(|()| Self { array, buffers, count, lists: [None; 2] })
    }

    pub(crate) fn has(&self, primitive: Primitive) -> bool {
        self.lists[primitive as usize].is_some()
    }

    /// Says which vertices each primitive joins.
    pub(crate) fn join(
        &mut self,
        gl: Gl<'_>,
        primitive: Primitive,
        indices: &[u32],
    ) -> Result<(), Error> {
        let len = checked_len(indices, self.count).map_err(Error::open_gl)?;
        // SAFETY: the context is current.
        unsafe { gl.bind_vertex_array(Some(self.array)) };
        let buffer = new_buffer(gl, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices))?;
        self.buffers.push(buffer);
        gl.check().map(|()| self.lists[primitive as usize] = Some((buffer, len)))
    }

    /// Draws them with the active program, if they have been joined in this way.
    pub(crate) fn draw(&self, gl: Gl<'_>, primitive: Primitive, instances: usize) {
        let Some((list, len)) = self.lists[primitive as usize] else { return };
        let mode = [glow::TRIANGLES, glow::LINES][primitive as usize];
        // SAFETY: the context is current. The list has that many indices, and each names a value
        // of every attribute.
        unsafe {
            gl.bind_vertex_array(Some(self.array));
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(list));
            gl.draw_elements_instanced(mode, len, glow::UNSIGNED_INT, 0, instances as i32);
        }
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: the context is current.
        unsafe {
            gl.delete_vertex_array(self.array);
            self.buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
        }
    }
}

/// Four vertices with no attributes, for a shader that covers its target.
pub(crate) struct Cover(glow::VertexArray);

impl Cover {
    pub(crate) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        new_array(gl).map(Self)
    }

    pub(crate) fn draw(&self, gl: Gl<'_>) {
        // SAFETY: the context is current, and the array has no attribute to read.
        unsafe {
            gl.bind_vertex_array(Some(self.0));
            gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
    }
}

fn checked_len(indices: &[u32], vertices: usize) -> Result<i32, String> {
    match indices.iter().find(|&&index| index as usize >= vertices) {
        Some(index) => Err(format!("a mesh of {vertices} vertices names vertex {index}")),
        None => i32::try_from(indices.len()).map_err(|_| "a mesh has too many triangles".into()),
    }
}

fn new_array(gl: Gl<'_>) -> Result<glow::VertexArray, Error> {
    // SAFETY: the context is current.
    unsafe {
        let array = gl.create_vertex_array().map_err(Error::open_gl)?;
        gl.bind_vertex_array(Some(array));
        Ok(array)
    }
}

fn new_buffer(gl: Gl<'_>, kind: u32, bytes: &[u8]) -> Result<glow::Buffer, Error> {
    // SAFETY: the context is current, and glow passes the bytes with their length.
    unsafe {
        let buffer = gl.create_buffer().map_err(Error::open_gl)?;
        gl.bind_buffer(kind, Some(buffer));
        gl.buffer_data_u8_slice(kind, bytes, STATIC_DRAW);
        Ok(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Geometry is validated as it is made, so no game gets this far.
    #[test]
    fn an_index_past_the_last_vertex_never_reaches_the_driver() {
        assert_eq!(checked_len(&[0, 1, 2], 3), Ok(3));
        assert_eq!(checked_len(&[0, 3, 2], 3).unwrap_err(), "a mesh of 3 vertices names vertex 3");
        assert!(checked_len(&[0], 0).is_err());
    }
}
