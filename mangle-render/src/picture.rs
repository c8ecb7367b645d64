//! A frame read back from OpenGL, and saving it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use mangle_core::prelude::UVec2;

pub(crate) struct Picture {
    pub(crate) size: UVec2,
    /// Red, green and blue bytes, top row first.
    pub(crate) rgb: Vec<u8>,
}

impl Picture {
    /// Writes a PNG beside `path` and renames it, so that `path` never holds half a picture.
    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        // `make_in` rather than `tempfile_in`, whose files only their owner may read.
        let mut file =
            tempfile::Builder::new().make_in(folder_of(path)?, |name| File::create_new(name))?;
        self.encode(file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    fn encode(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(BufWriter::new(out), self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        Ok(writer.finish()?)
    }
}

/// The folder that a file at `path` would be in, or an error if there is no such folder.
pub(crate) fn folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if folder.is_dir() {
        Ok(folder)
    } else {
        let message = format!("there is no folder {}", folder.display());
        Err(io::Error::new(io::ErrorKind::NotFound, message))
    }
}
