//! Decodes the first frame of a GIF.

use gif::{ColorOutput, DecodeOptions, Decoder};
use mangle_core::prelude::*;

use super::{Cause, Picture};

/// A decoder that stands before the first frame's pixels.
struct FirstFrame<'a> {
    decoder: Decoder<&'a [u8]>,
    corner: UVec2,
    size: UVec2,
    canvas: UVec2,
}

impl<'a> FirstFrame<'a> {
    fn find(file: &'a [u8]) -> Result<Self, Cause> {
        let mut options = DecodeOptions::new();
        options.set_color_output(ColorOutput::RGBA);
        options.allow_unknown_blocks(true);
        let mut decoder = options.read_info(file)?;
        let screen = uvec2(decoder.width().into(), decoder.height().into());
        let frame = decoder.next_frame_info()?.ok_or("it has no frame")?;
        let corner = uvec2(frame.left.into(), frame.top.into());
        let size = uvec2(frame.width.into(), frame.height.into());
        // Some programs write too small a screen, and browsers enlarge the screen to fit.
        Ok(Self { decoder, corner, size, canvas: screen.max(corner + size) })
    }
}

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    Ok(FirstFrame::find(file)?.canvas)
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let FirstFrame { mut decoder, corner, size, canvas } = FirstFrame::find(file)?;
    let mut samples = vec![0; decoder.buffer_size()];
    if !samples.is_empty() {
        decoder.read_into_buffer(&mut samples)?;
    }
    Ok(Picture::new(size, 4, samples).placed(corner, canvas))
}
