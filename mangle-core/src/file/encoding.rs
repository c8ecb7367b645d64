//! How a text was saved, so that it can be saved the same way.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// A text file's byte order mark, encoding and line ends. The default is plain UTF-8 with `\n`.
///
/// ```
/// let encoding = mangle_core::file::TextEncoding::of(b"\xEF\xBB\xBFold\r\n");
/// assert_eq!(encoding.encode("new\n"), b"\xEF\xBB\xBFnew\r\n");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextEncoding {
    marked: Option<&'static Encoding>,
    has_returns: bool,
}

impl TextEncoding {
    /// That of a file. Its first line decides how lines end.
    pub fn of(bytes: &[u8]) -> Self {
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let text = UTF_8.decode(bytes).0;
        Self { marked, has_returns: text.split_once('\n').is_some_and(|it| it.0.ends_with('\r')) }
    }

    /// The file for a text whose lines end in `\n`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut whole = String::from(if self.marked.is_some() { "\u{FEFF}" } else { "" });
        whole += &if self.has_returns { text.replace('\n', "\r\n") } else { text.to_owned() };
        match self.marked.filter(|&encoding| encoding != UTF_8) {
            None => whole.into_bytes(),
            Some(it) if it == UTF_16BE => whole.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => whole.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}
