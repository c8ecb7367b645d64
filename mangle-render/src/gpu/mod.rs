//! Safe wrappers for the part of OpenGL that 3.3 core and ES 3 share. No other folder calls OpenGL.
//!
//! The wrappers check every size and index that a driver would trust. Each takes a [`Gl`], which
//! proves that a context is current; the `SAFETY` comments here rely on that without repeating it.
//! Uploads and read-backs also rely on the pixel-store state that [`Gl::reset_state`] sets.
//!
//! An object is freed by its `delete` method. An object that is only dropped is freed with its
//! context, so dropping needs no current context.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]
#![cfg_attr(not(feature = "3d"), allow(dead_code, unused_imports, reason = "2D uses only a part"))]

mod context;
mod copy;
mod data_texture;
mod error;
mod program;
mod render_target;
mod state;
mod texture;
mod timer;
mod uniform_buffer;
#[cfg(test)]
pub(crate) mod validator;
mod vertex_array;

use std::collections::hash_map::Entry;

pub(crate) use self::context::{Context, Gl, Loader};
pub(crate) use self::data_texture::DataTexture;
pub(crate) use self::error::{GpuError, GpuResult};
pub(crate) use self::program::Program;
pub(crate) use self::render_target::{Framebuffer, RenderTarget};
pub(crate) use self::state::{Depth, Faces, RasterState};
pub(crate) use self::texture::{Format, Sampler, Texture, TextureUnit, Wrap};
pub(crate) use self::timer::GpuTimer;
pub(crate) use self::uniform_buffer::UniformBuffer;
pub(crate) use self::vertex_array::{Attribute, Primitive, VertexArray};

/// Like [`Option::get_or_insert_with`], for a GPU object whose creation can fail.
pub(crate) fn get_or_create<T>(
    slot: &mut Option<T>,
    create: impl FnOnce() -> GpuResult<T>,
) -> GpuResult<&mut T> {
    match slot {
        Some(object) => Ok(object),
        None => Ok(slot.insert(create()?)),
    }
}

/// Like [`get_or_create`], for an entry of a map.
pub(crate) fn entry_or_create<K, T>(
    entry: Entry<'_, K, T>,
    create: impl FnOnce() -> GpuResult<T>,
) -> GpuResult<&mut T> {
    match entry {
        Entry::Occupied(slot) => Ok(slot.into_mut()),
        Entry::Vacant(slot) => Ok(slot.insert(create()?)),
    }
}
