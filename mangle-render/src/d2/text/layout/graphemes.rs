//! Splits a paragraph into graphemes, and finds the font, script, direction and breaks of each.

use std::ops::Range;

use harfrust::Script;
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_linebreak::{BreakClass, break_property, linebreaks};
use unicode_segmentation::UnicodeSegmentation;

use super::Job;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    Space,
    Tab,
    /// A control or format character, which takes no room.
    Invisible,
}

/// A grapheme on its way through layout.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) bytes: Range<usize>,
    pub(super) kind: Kind,
    pub(super) piece: u32,
    /// `None` while a fallback font loads.
    pub(super) face: Option<usize>,
    pub(super) script: Script,
    /// The bidirectional embedding level, which is odd for right to left.
    pub(super) level: u8,
    /// Whether Unicode lets a line start here.
    pub(super) starts_word: bool,
    /// Whether this belongs to the syllable before it, so that even a long word isn't broken here.
    pub(super) is_tied: bool,
    pub(super) shaped: Shaped,
}

/// What shaping finds. The graphemes of a ligature share its advance, and the first has its glyphs.
#[derive(Clone, Default)]
pub(super) struct Shaped {
    pub(super) glyphs: Range<usize>,
    /// Includes `spacing`. For a tab, the width of a space until the tab is in a line.
    pub(super) advance: f32,
    /// The letter spacing after the cluster, which doesn't count at the end of a line.
    pub(super) spacing: f32,
    pub(super) continues_cluster: bool,
    /// Whether a break before this would change the glyphs on either side.
    pub(super) depends_on_previous: bool,
}

impl Cell {
    pub(super) fn is_rtl(&self) -> bool {
        self.level % 2 == 1
    }
}

impl Job<'_> {
    /// Replaces `cells` with the graphemes of a paragraph, and returns the paragraph's level.
    pub(super) fn split(&mut self, paragraph: Range<usize>, cells: &mut Vec<Cell>) -> u8 {
        let source = self.source;
        let string = &source.string[paragraph.clone()];
        // The bidirectional algorithm allocates, so it runs only where it has something to do.
        let bidi = string.contains(is_right_to_left).then(|| ParagraphBidiInfo::new(string, None));
        let mut breaks = linebreaks(string).map(|(index, _)| index).peekable();
        let mut piece = source.pieces.partition_point(|it| it.end <= paragraph.start);
        let mut script = string.chars().find_map(script_of).unwrap_or(Script::LATIN);
        let (mut starts_word, mut previous) = (false, "");
        cells.clear();
        for (index, grapheme) in string.grapheme_indices(true) {
            let start = paragraph.start + index;
            while source.pieces[piece].end <= start {
                piece += 1;
            }
            while let Some(place) = breaks.next_if(|&place| place <= index) {
                starts_word |= place == index;
            }
            script = grapheme.chars().find_map(script_of).unwrap_or(script);
            let kind = kind_of(grapheme);
            let face = match (kind, cells.last()) {
                (Kind::Invisible, Some(last)) => last.face,
                (Kind::Invisible, None) => Some(source.pieces[piece].face),
                (Kind::Tab, _) => self.choose_face(" ", &source.pieces[piece]),
                _ => self.choose_face(grapheme, &source.pieces[piece]),
            };
            cells.push(Cell {
                bytes: start..start + grapheme.len(),
                kind,
                piece: piece as u32,
                face,
                script,
                level: bidi.as_ref().map_or(0, |bidi| bidi.levels[index].number()),
                starts_word: kind != Kind::Invisible && std::mem::take(&mut starts_word),
                is_tied: is_one_syllable(previous, grapheme),
                shaped: Shaped::default(),
            });
            previous = grapheme;
        }
        bidi.map_or(0, |bidi| bidi.paragraph_level.number())
    }
}

pub(super) fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Controls, the soft hyphen, joiners, direction marks, variation selectors, the BOM, and tags.
pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

fn kind_of(grapheme: &str) -> Kind {
    let mut visible = grapheme.chars().filter(|&it| !is_invisible(it));
    let is_glue = |it: char| break_property(it.into()) == BreakClass::NonBreakingGlue;
    match (visible.next(), visible.next()) {
        _ if grapheme == "\t" => Kind::Tab,
        (None, _) => Kind::Invisible,
        (Some(only), None) if only.is_whitespace() && !is_glue(only) => Kind::Space,
        _ => Kind::Plain,
    }
}

fn is_right_to_left(character: char) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    character >= '\u{590}' && matches!(bidi_class(character), R | AL | AN | RLE | RLI | RLO)
}

/// `None` for a character that takes the script of its neighbours.
fn script_of(character: char) -> Option<Script> {
    let script = harfrust::unicode::script(character.into());
    (!matches!(script, Script::COMMON | Script::INHERITED | Script::UNKNOWN)).then_some(script)
}

/// Thai and Lao write some vowels before or after their consonant, as graphemes of their own.
fn is_one_syllable(first: &str, second: &str) -> bool {
    first.ends_with(|it| matches!(it, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{e31}' | '\u{eb1}'))
        || second.starts_with(['ะ', 'า', 'ๅ', 'ๆ', 'ฯ', 'ະ', 'າ', 'ໆ'])
        || second.ends_with('\u{e4c}')
}
