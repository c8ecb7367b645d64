//! Tests of mangle-render through its public API. The pictures come from a real OpenGL driver.

mod app;
mod keys;
mod pixels;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use mangle_render::{App, Options};

const SIDE: u32 = 64;

/// A small headless app.
fn app(frames: Option<u64>, screenshot: Option<&Path>) -> App {
    let mut options = Options::default();
    options.headless = true;
    options.frames = frames;
    options.screenshot = screenshot.map(Path::to_owned);
    App::new("Test").size(SIDE, SIDE).options(options)
}

#[derive(PartialEq)]
struct Picture {
    size: (u32, u32),
    rgb: Vec<u8>,
}

impl Picture {
    fn load(path: &Path) -> Self {
        let file = BufReader::new(File::open(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgb).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        Self { size: (frame.width, frame.height), rgb }
    }

    fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    /// Counted from the top left.
    fn at(&self, column: u32, row: u32) -> [u8; 3] {
        self.pixels()[(row * self.size.0 + column) as usize]
    }

    fn count(&self, color: [u8; 3]) -> usize {
        self.pixels().iter().filter(|&&pixel| pixel == color).count()
    }
}
