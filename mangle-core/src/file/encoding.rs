//! Keeps a text file's line ends and UTF-8 byte order mark when the file is rewritten.

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Whether a text file has a UTF-8 byte order mark and CRLF line ends. The default has neither.
///
/// ```
/// let encoding = mangle_core::file::TextEncoding::of(b"\xEF\xBB\xBFold\r\n");
/// assert_eq!(encoding.encode("new\n"), b"\xEF\xBB\xBFnew\r\n");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextEncoding {
    has_bom: bool,
    has_crlf: bool,
}

impl TextEncoding {
    /// Inspects a file's bytes. The first line decides how all lines end.
    pub fn of(bytes: &[u8]) -> Self {
        let text = super::decode_lossy(bytes).0;
        let has_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        Self { has_bom: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()), has_crlf }
    }

    /// Encodes a text whose lines end in `\n`. The result is always UTF-8.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_crlf { &text.replace('\n', "\r\n") } else { text };
        [if self.has_bom { BYTE_ORDER_MARK } else { "" }, text].concat().into_bytes()
    }
}
