//! Uniforms that several programs share.

use bytemuck::Pod;
use glow::{HasContext, STREAM_DRAW, UNIFORM_BUFFER};

use super::{Gl, GpuError, GpuResult};

/// The storage of a uniform block. It stays at its binding point while the context lives.
pub(crate) struct UniformBuffer {
    buffer: glow::Buffer,
    /// The block's name in shaders.
    pub(super) block: &'static str,
    pub(super) binding: u32,
}

impl UniformBuffer {
    /// In bytes: the largest size that every driver allows.
    pub(super) const SIZE: i32 = 16_384;

    pub(crate) fn new(gl: Gl<'_>, block: &'static str, binding: u32) -> GpuResult<Self> {
        // SAFETY: no call takes a pointer.
        unsafe {
            let buffer = gl.raw.create_buffer().map_err(GpuError::CreateObject)?;
            gl.raw.bind_buffer_base(UNIFORM_BUFFER, binding, Some(buffer));
            gl.raw.buffer_data_size(UNIFORM_BUFFER, Self::SIZE, STREAM_DRAW);
            gl.check().map(|()| Self { buffer, block, binding })
        }
    }

    pub(crate) fn write<T: Pod>(&self, gl: Gl<'_>, value: &T) {
        const { assert!(size_of::<T>() <= Self::SIZE as usize) };
        // SAFETY: glow passes the bytes with their length.
        unsafe {
            gl.raw.bind_buffer(UNIFORM_BUFFER, Some(self.buffer));
            // New storage, because writing to the old would wait for the queued draws that read it.
            gl.raw.buffer_data_size(UNIFORM_BUFFER, Self::SIZE, STREAM_DRAW);
            gl.raw.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, bytemuck::bytes_of(value));
        }
    }
}
