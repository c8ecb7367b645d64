//! The built-in font in a browser. The whole font would double a small game's download, so the
//! program has only its commonest glyphs, and the page fetches the rest when a text needs one.

use std::borrow::Cow;

use wasm_bindgen::prelude::*;

/// `make` in the same folder cuts this from DejaVu Sans.
const COMMON_GLYPHS: &[u8] = include_bytes!("../../../../font/common-glyphs.ttf");
/// The name under which `cargo mangle` puts the whole font beside the game.
const WHOLE_FONT: &str = "DejaVuSans.ttf";

#[wasm_bindgen(js_namespace = mangle)]
extern "C" {
    #[wasm_bindgen(js_name = fetchFile)]
    fn fetch_file(name: &str);
    #[wasm_bindgen(js_name = fileLength)]
    fn file_length(name: &str) -> Option<usize>;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(name: &str, offset: usize, length: usize) -> Vec<u8>;
}

/// The whole font if it has arrived, and otherwise the common glyphs.
pub(crate) fn bytes() -> Cow<'static, [u8]> {
    let whole = file_length(WHOLE_FONT).map(|length| read_file(WHOLE_FONT, 0, length));
    let whole = whole.filter(|bytes| is_whole(bytes));
    whole.map_or(COMMON_GLYPHS.into(), Cow::Owned)
}

fn is_whole(bytes: &[u8]) -> bool {
    use read_fonts::TableProvider;
    read_fonts::FontRef::new(bytes).is_ok_and(|font| font.glyf().is_ok() && font.loca(None).is_ok())
}

/// The progress of fetching the whole font.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum WholeFont {
    #[default]
    Unneeded,
    Fetching,
    Arrived,
}

impl WholeFont {
    pub(crate) fn request(&mut self) {
        if *self == Self::Unneeded {
            fetch_file(WHOLE_FONT);
            *self = Self::Fetching;
        }
    }

    /// Returns `true` once, when the font has arrived.
    pub(crate) fn just_arrived(&mut self) -> bool {
        let has_arrived = *self == Self::Fetching && file_length(WHOLE_FONT).is_some();
        if has_arrived {
            *self = Self::Arrived;
        }
        has_arrived
    }
}
