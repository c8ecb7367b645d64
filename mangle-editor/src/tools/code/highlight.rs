//! Colours for Rhai and GLSL, which must also do for a text that doesn't compile.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};

use super::language::Language;

const PLAIN: Color32 = Color32::from_rgb(0xd4, 0xd8, 0xe0);
const COMMENT: Color32 = Color32::from_rgb(0x7a, 0x86, 0x96);
const STRING: Color32 = Color32::from_rgb(0x9e, 0xd0, 0x7a);
const NUMBER: Color32 = Color32::from_rgb(0xe8, 0xb0, 0x6c);
const KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x94, 0xf0);
const CALL: Color32 = Color32::from_rgb(0x74, 0xb8, 0xf8);

pub(super) fn job(mut text: &str, language: Language, font: &FontId) -> LayoutJob {
    let mut job = LayoutJob::default();
    // An empty text needs a section too, for the height of its line.
    loop {
        let (length, color) = token(text, language);
        job.append(&text[..length], 0.0, TextFormat::simple(font.clone(), color));
        text = &text[length..];
        if text.is_empty() {
            return job;
        }
    }
}

/// The length and the colour of what a text begins with.
fn token(text: &str, language: Language) -> (usize, Color32) {
    let is_in_word = |letter: char| letter == '_' || letter.is_alphanumeric();
    let word = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
    match text.chars().next() {
        _ if text.starts_with("//") => (text.find('\n').unwrap_or(text.len()), COMMENT),
        _ if text.starts_with("/*") => {
            (text[2..].find("*/").map_or(text.len(), |end| end + 4), COMMENT)
        }
        Some('#') if language == Language::Glsl => (
            text[1..].find(|letter| !is_in_word(letter)).map_or(text.len(), |end| end + 1),
            KEYWORD,
        ),
        Some(quote @ ('"' | '\'' | '`')) if language != Language::Glsl => {
            let mut is_escaped = false;
            let ends = |letter| {
                let is_end = !is_escaped && (letter == quote || letter == '\n' && quote != '`');
                is_escaped = !is_escaped && letter == '\\' && quote != '`';
                is_end
            };
            (text[1..].find(ends).map_or(text.len(), |end| end + 2), STRING)
        }
        Some('0'..='9') => (word, NUMBER),
        first if word == 0 => (first.map_or(0, char::len_utf8), PLAIN),
        _ if language.is_keyword(&text[..word]) => (word, KEYWORD),
        _ => (word, if text[word..].starts_with('(') { CALL } else { PLAIN }),
    }
}
