//! An array that vertex shaders can index, stored row by row in an integer texture.

use std::marker::PhantomData;

use bytemuck::Pod;
use mangle_core::prelude::*;

use super::{Format, Gl, GpuError, GpuResult, Texture, TextureUnit, get_or_create};
use crate::base::Filter;

/// An element is either one `u32`, or a whole number of texels of four `u32`s.
pub(crate) struct DataTexture<T> {
    /// Each write takes the next texture, because overwriting one that queued draws still read
    /// would wait for those draws. Drivers queue up to two frames.
    ring: [Option<Texture>; 3],
    unit: TextureUnit,
    /// In texels.
    width: usize,
    element: PhantomData<T>,
}

impl<T: Pod> DataTexture<T> {
    const FORMAT: Format = if size_of::<T>() == 4 { Format::R32UI } else { Format::RGBA32UI };

    pub(crate) fn new(unit: TextureUnit, width: usize) -> Self {
        const { assert!(size_of::<T>().is_multiple_of(Self::FORMAT.texel_size)) };
        Self { ring: [None, None, None], unit, width, element: PhantomData }
    }

    /// Replaces the contents, growing if need be, and binds the texture to its unit.
    pub(crate) fn write(&mut self, gl: Gl<'_>, elements: &[T]) -> GpuResult {
        let bytes = bytemuck::cast_slice::<T, u8>(elements);
        let (texel_size, unit) = (Self::FORMAT.texel_size, self.unit);
        let row_size = self.width * texel_size;
        let needed_rows = bytes.len().div_ceil(row_size);
        self.ring.rotate_left(1);
        if let Some(too_small) = self.ring[0].take_if(|old| (old.size.y as usize) < needed_rows) {
            too_small.delete(gl);
        }
        let texture = get_or_create(&mut self.ring[0], || {
            let limit = gl.max_texture_side() as usize;
            if needed_rows > limit {
                let capacity = limit * row_size / size_of::<T>();
                return Err(GpuError::DataTextureFull { capacity });
            }
            let size = uvec2(self.width as u32, needed_rows.next_power_of_two().min(limit) as u32);
            let texture = Texture::new(gl, size, None, Self::FORMAT, Filter::Nearest)?;
            gl.check().map(|()| texture)
        })?;
        texture.bind(gl, unit);
        let rows = bytes.len() / row_size;
        let (full_rows, last_row) = bytes.split_at(rows * row_size);
        for (bytes, y, height) in [(full_rows, 0, rows), (last_row, rows, 1)] {
            if !bytes.is_empty() {
                let size = uvec2((bytes.len() / height / texel_size) as u32, height as u32);
                texture.write(gl, unit, uvec3(0, y as u32, 0), size, bytes);
            }
        }
        Ok(())
    }
}

impl Texture {
    /// Stores an array that never changes, row by row in a texture that is about square.
    pub(crate) fn from_texels(gl: Gl<'_>, mut texels: Vec<[u32; 4]>) -> GpuResult<Self> {
        let (side, limit) = (texels.len().isqrt() + 1, gl.max_texture_side() as usize);
        if side > limit {
            return Err(GpuError::DataTextureFull { capacity: limit * limit });
        }
        texels.resize(side * side, [0; 4]);
        let size = UVec2::splat(side as u32);
        let texture = Self::new(gl, size, None, Format::RGBA32UI, Filter::Nearest)?;
        texture.write(gl, TextureUnit::Scratch, UVec3::ZERO, size, bytemuck::cast_slice(&texels));
        gl.check().map(|()| texture)
    }
}
