//! Finds the boundaries of RON's tokens and comments, without interpreting them.

use std::ops::Range;

/// A range of byte offsets in a text.
pub(crate) type Span = Range<usize>;

/// The start of a value: a word (an identifier or a literal), an opening bracket, or both, as in
/// `Rock(`.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub(crate) start: usize,
    pub(crate) word: &'a str,
    pub(crate) bracket: Option<u8>,
    /// Whether a colon follows the word.
    pub(crate) is_key: bool,
    /// The offset after the bracket, or after the word if there is no bracket.
    pub(crate) end: usize,
}

impl<'a> Head<'a> {
    #[inline(always)]
    pub(crate) fn at(text: &'a str, start: usize) -> Self {
        let word_end = word_end(text.as_bytes(), start);
        let word = &text[start..word_end];
        let next = skip_blanks(text, word_end);
        let (bracket, is_key) = match text.as_bytes().get(next) {
            Some(&bracket @ (b'(' | b'[' | b'{')) if word.is_empty() => (Some(bracket), false),
            Some(b'(') if is_name(word) => (Some(b'('), false),
            byte => (None, byte == Some(&b':')),
        };
        let end = if bracket.is_some() { next + 1 } else { word_end };
        Self { start, word, bracket, is_key, end }
    }

    /// The first head from `offset` on, past any commas, colons and closing brackets.
    #[inline]
    pub(crate) fn after(text: &'a str, mut offset: usize) -> Self {
        loop {
            offset = skip_blanks(text, offset);
            match text.as_bytes().get(offset) {
                Some(b',' | b':' | b')' | b']' | b'}') => offset += 1,
                _ => return Self::at(text, offset),
            }
        }
    }

    /// The word, without the `r#` of a raw identifier.
    pub(crate) fn name(&self) -> &'a str {
        self.word.strip_prefix("r#").unwrap_or(self.word)
    }

    pub(crate) fn has_parentheses(&self) -> bool {
        self.bracket == Some(b'(')
    }

    /// Whether space or a comment precedes the bracket. ron allows that only for some types.
    pub(crate) fn has_gap(&self) -> bool {
        self.end > self.start + self.word.len() + 1
    }

    pub(crate) fn is_string(&self) -> bool {
        self.word.starts_with(['"', 'r']) && self.word.ends_with(['"', '#'])
    }

    /// The head in backticks, for an error message.
    pub(crate) fn quote(&self) -> String {
        let bracket = self.bracket.map(char::from);
        quote(&self.word.chars().take(MAX_QUOTED + 1).chain(bracket).collect::<String>())
    }
}

/// The most characters of a file that an error message quotes.
const MAX_QUOTED: usize = 80;

/// Formats text for an error message: in backticks, escaped, and cut to one short line.
pub(crate) fn quote(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let shown = &line[..line.char_indices().nth(MAX_QUOTED).map_or(line.len(), |(end, _)| end)];
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    let visible = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    format!("`{}{ellipsis}`", shown.chars().map(visible).collect::<String>())
}

/// Whether a word is an identifier, and not a number, string or character.
#[inline]
pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first == '_' || first.is_alphabetic())
        && !word.ends_with(['"', '\'', '#'])
}

/// Skips white space and comments. It stops at a comment that is never closed.
#[inline(always)]
pub(crate) fn skip_blanks(text: &str, mut offset: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        match bytes.get(offset) {
            Some(b' ' | b'\t'..=b'\r') => offset += 1,
            Some(b'/' | 0xC2 | 0xE2) => match blank_length(&bytes[offset..]) {
                Some(length) => offset += length,
                None => return offset,
            },
            _ => return offset,
        }
    }
}

/// The length of the comment or the non-ASCII white space at the start of `bytes`.
#[inline(never)]
fn blank_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'/', b'/', ..] => bytes.iter().position(|&byte| byte == b'\n').or(Some(bytes.len())),
        [b'/', b'*', ..] => {
            let (mut length, mut depth) = (2, 1_usize);
            while depth > 0 {
                (length, depth) = match bytes.get(length..length + 2)? {
                    b"/*" => (length + 2, depth + 1),
                    b"*/" => (length + 2, depth - 1),
                    _ => (length + 1, depth),
                };
            }
            Some(length)
        }
        [0xC2, 0x85, ..] => Some(2),
        [0xE2, 0x80, 0x8E | 0x8F | 0xA8 | 0xA9, ..] => Some(3),
        _ => None,
    }
}

/// For each byte value, whether it may end a word.
const DELIMITERS: [bool; 256] = {
    let (mut table, mut delimiters) =
        ([false; 256], b" \t\n\x0B\x0C\r()[]{},:/\"'\xC2\xE2".as_slice());
    while let [delimiter, rest @ ..] = delimiters {
        table[*delimiter as usize] = true;
        delimiters = rest;
    }
    table
};

/// The end of the word at `start`. Returns `start` for a string or character that is never closed.
#[inline(always)]
fn word_end(bytes: &[u8], start: usize) -> usize {
    let mut end = start;
    while let Some(&byte) = bytes.get(end) {
        if DELIMITERS[usize::from(byte)] {
            match byte {
                b'"' | b'\'' => return literal_end(bytes, start, end).unwrap_or(start),
                0xC2 | 0xE2 if blank_length(&bytes[end..]).is_none() => {}
                _ => break,
            }
        }
        end += 1;
    }
    end
}

/// The end of the string or character that opens at `quote`, after any prefix such as `br#`.
#[inline(never)]
fn literal_end(bytes: &[u8], start: usize, quote: usize) -> Option<usize> {
    let mut end = quote + 1;
    match (&bytes[start..quote], bytes[quote]) {
        ([] | [b'b'], mark) => loop {
            match *bytes.get(end)? {
                b'\\' => end += 2,
                b'\n' if mark == b'\'' => return None,
                byte if byte == mark => return Some(end + 1),
                _ => end += 1,
            }
        },
        ([b'r', hashes @ ..] | [b'b', b'r', hashes @ ..], b'"')
            if hashes.iter().all(|&byte| byte == b'#') =>
        {
            loop {
                end += bytes[end..].iter().position(|&byte| byte == b'"')? + 1;
                let found = bytes[end..].iter().take_while(|&&byte| byte == b'#').count();
                if found >= hashes.len() {
                    return Some(end + hashes.len());
                }
            }
        }
        _ => Some(quote),
    }
}
