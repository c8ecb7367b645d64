//! A list that vertex shaders can index, kept in a texture.

use std::marker::PhantomData;

use bytemuck::Pod;
use glow::{HasContext, PixelUnpackData, TEXTURE_2D, UNSIGNED_INT};
use mangle_core::prelude::*;

use super::{Texture, Unit};
use crate::base::error::Error;
use crate::renderer::Gl;

/// An entry is one word, or whole texels of four words.
pub(crate) struct Table<T> {
    texture: Texture,
    unit: Unit,
    rows: usize,
    entry: PhantomData<T>,
}

impl Table<()> {
    /// The texels in a row, which is as many as every driver allows.
    pub(crate) const WIDTH: usize = 1024;
}

impl<T: Pod> Table<T> {
    const TEXEL_SIZE: usize = if size_of::<T>() == 4 { 4 } else { 16 };
    const CODES: [u32; 3] = match Self::TEXEL_SIZE {
        4 => [glow::R32UI, glow::RED_INTEGER, UNSIGNED_INT],
        _ => [glow::RGBA32UI, glow::RGBA_INTEGER, UNSIGNED_INT],
    };

    pub(crate) fn new(gl: Gl<'_>, unit: Unit) -> Result<Self, Error> {
        const { assert!(size_of::<T>().is_multiple_of(Self::TEXEL_SIZE)) };
        let texture = Texture::without_storage(gl, glow::NEAREST)?;
        let mut table = Self { texture, unit, rows: 0, entry: PhantomData };
        table.grow(gl, 1).map(|()| table)
    }

    /// Binds it, and replaces what it holds.
    pub(crate) fn fill(&mut self, gl: Gl<'_>, entries: &[T]) -> Result<(), Error> {
        let (bytes, row) =
            (bytemuck::cast_slice::<T, u8>(entries), Table::WIDTH * Self::TEXEL_SIZE);
        if bytes.len().div_ceil(row) > self.rows {
            self.grow(gl, bytes.len().div_ceil(row))?;
        }
        self.texture.bind(gl, self.unit);
        let (whole, rest) = bytes.split_at(bytes.len() / row * row);
        let pieces = [(whole, 0, whole.len() / row), (rest, whole.len() / row, 1)];
        for (bytes, top, height) in pieces.into_iter().filter(|piece| !piece.0.is_empty()) {
            let width = (bytes.len() / height / Self::TEXEL_SIZE) as i32;
            let (top, height, [_, parts, kind]) = (top as i32, height as i32, Self::CODES);
            let bytes = PixelUnpackData::Slice(Some(bytes));
            // SAFETY: the context is current, and the bytes are `width` by `height` texels, in
            // rows that need no padding.
            unsafe {
                gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, top, width, height, parts, kind, bytes)
            };
        }
        Ok(())
    }

    fn grow(&mut self, gl: Gl<'_>, needed: usize) -> Result<(), Error> {
        let limit = gl.longest_side() as usize;
        if needed > limit {
            let most = limit * Table::WIDTH * Self::TEXEL_SIZE / size_of::<T>();
            return Err(Error::open_gl(format!("a frame has over {most} meshes or joints")));
        }
        let rows = needed.next_power_of_two().min(limit);
        self.rows = 0;
        self.texture.allocate(gl, uvec2(Table::WIDTH as u32, rows as u32), Self::CODES);
        gl.check().map(|()| self.rows = rows)
    }
}
