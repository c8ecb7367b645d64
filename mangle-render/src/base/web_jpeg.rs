//! Decodes JPEGs in a browser. The `image` crate's own decoder is faster, but would be a seventh of a
//! small game's download.

use image::error::{DecodingError, ImageError, ImageResult};
use image::{ColorType, ImageDecoder, ImageFormat};
use jpeg_decoder::{Decoder, ImageInfo, PixelFormat};

pub(super) struct JpegDecoder<'a> {
    decoder: Decoder<&'a [u8]>,
    info: ImageInfo,
}

impl<'a> JpegDecoder<'a> {
    /// Reads only the header.
    pub(super) fn new(bytes: &'a [u8]) -> ImageResult<Self> {
        let mut decoder = Decoder::new(bytes);
        decoder.read_info().map_err(failure)?;
        Ok(Self { info: decoder.info().expect("the header has been read"), decoder })
    }
}

impl ImageDecoder for JpegDecoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        (self.info.width.into(), self.info.height.into())
    }

    fn color_type(&self) -> ColorType {
        match self.info.pixel_format {
            PixelFormat::L8 => ColorType::L8,
            PixelFormat::L16 => ColorType::L16,
            PixelFormat::RGB24 | PixelFormat::CMYK32 => ColorType::Rgb8,
        }
    }

    fn exif_metadata(&mut self) -> ImageResult<Option<Vec<u8>>> {
        Ok(self.decoder.exif_data().map(<[u8]>::to_vec))
    }

    fn read_image(mut self, out: &mut [u8]) -> ImageResult<()> {
        let mut bytes = self.decoder.decode().map_err(failure)?;
        if self.info.pixel_format == PixelFormat::CMYK32 {
            let light = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
            let rgb = |&[c, m, y, black]: &[u8; 4]| [c, m, y].map(|ink| light(ink, black));
            bytes = bytes.as_chunks().0.iter().flat_map(rgb).collect();
        }
        if bytes.len() != out.len() {
            return Err(failure(jpeg_decoder::Error::Format("pixels are missing".into())));
        }
        out.copy_from_slice(&bytes);
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, out: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(out)
    }
}

fn failure(cause: jpeg_decoder::Error) -> ImageError {
    ImageError::Decoding(DecodingError::new(ImageFormat::Jpeg.into(), cause))
}
