//! Uniforms that all programs share.

use bytemuck::Pod;
use glow::{HasContext, STREAM_DRAW, UNIFORM_BUFFER};

use crate::base::error::Error;
use crate::renderer::Gl;

#[derive(Clone, Copy)]
pub(crate) enum Block {
    Eye,
    Lights,
}

/// A buffer for each [`Block`], bound for as long as the context lives.
pub(crate) struct Blocks([glow::Buffer; 2]);

impl Blocks {
    /// By [`Block`], as shaders call them.
    pub(crate) const NAMES: [&str; 2] = ["Eye", "Lights"];
    /// The bytes in each, which is as many as every driver allows.
    pub(crate) const SIZE: i32 = 16_384;

    pub(crate) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        // SAFETY: the context is current, and no call takes a pointer.
        let make = |block: Block| unsafe {
            let buffer = gl.create_buffer().map_err(Error::open_gl)?;
            gl.bind_buffer_base(UNIFORM_BUFFER, block as u32, Some(buffer));
            gl.buffer_data_size(UNIFORM_BUFFER, Self::SIZE, STREAM_DRAW);
            gl.check().map(|()| buffer)
        };
        Ok(Self([make(Block::Eye)?, make(Block::Lights)?]))
    }

    pub(crate) fn fill<T: Pod>(&self, gl: Gl<'_>, block: Block, value: &T) {
        const { assert!(size_of::<T>() <= Self::SIZE as usize) };
        // SAFETY: the context is current, and glow passes the bytes with their length.
        unsafe {
            gl.bind_buffer(UNIFORM_BUFFER, Some(self.0[block as usize]));
            gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, bytemuck::bytes_of(value));
        }
    }
}
