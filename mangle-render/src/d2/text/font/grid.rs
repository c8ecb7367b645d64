//! Reads a grid font: a header that names an image, and then the characters of each row of cells.

use mangle_assets::Loader;
use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::bitmap::{BitmapFont, BitmapGlyph};
use super::bmfont::lines;
use super::record::Record;

const VERSION: u32 = 1;
const SETTINGS: [&str; 6] = ["version", "file", "width", "height", "base", "gap"];

pub(super) fn matches(text: &str) -> bool {
    text.split_whitespace().next() == Some("grid")
}

pub(super) fn read(text: &str, loader: &mut Loader) -> Result<BitmapFont, BoxError> {
    let mut lines = lines(text).zip(1..).skip_while(|(line, _)| line.trim().is_empty());
    let (header, line) = lines.next().unwrap_or_default();
    let header = Record::parse(header, line);
    let version = header.count("version")?;
    if version != VERSION {
        return Err(
            header.error(format_args!("it has version {version}, and this engine reads {VERSION}"))
        );
    }
    if let Some(name) = header.names().find(|name| !SETTINGS.contains(name)) {
        return Err(
            header.error(format_args!("`{name:.20}` is not one of {}", SETTINGS.join(", ")))
        );
    }
    let cell = uvec2(header.count("width")?, header.count("height")?);
    if cell.min_element() == 0 {
        return Err(header.error("a cell's width and height must be at least 1"));
    }
    let gap = header.has("gap").then(|| header.number("gap")).transpose()?;
    let mut font = BitmapFont::default();
    (font.size, font.line_height) = (cell.y as f32, cell.y as f32);
    font.base = header.number_or("base", font.size)?;
    font.add_page(header.text("file")?, false, loader).map_err(|cause| header.error(cause))?;

    let page = &font.pages[0];
    let cells = page.size() / cell;
    for (row, (characters, line)) in (0..).zip(lines) {
        for (column, character) in (0..).zip(characters.chars()).filter(|it| !it.1.is_whitespace())
        {
            if column >= cells.x || row >= cells.y {
                let room = format_args!("{} columns and {} rows", cells.x, cells.y);
                return Err(
                    format!("line {line}: `{character}` is outside the image's {room}").into()
                );
            }
            let corner = uvec2(column, row) * cell;
            let mut glyph =
                BitmapGlyph { corner, size: cell, advance: cell.x as f32, ..Default::default() };
            let has_ink =
                |&x: &u32| (0..cell.y).any(|y| page.pixel(corner.x + x, corner.y + y)[3] > 0);
            if let (Some(gap), Some(first), Some(last)) =
                (gap, (0..cell.x).find(has_ink), (0..cell.x).rfind(has_ink))
            {
                glyph.offset.x = -(first as f32);
                glyph.advance = (last + 1 - first) as f32 + gap;
            }
            font.glyphs.entry(character.into()).or_insert(glyph);
        }
    }
    if font.glyphs.is_empty() {
        return Err(header.error("no lines of characters follow"));
    }
    let advance = if gap.is_some() { cell.x.div_ceil(2) } else { cell.x } as f32;
    font.glyphs.insert(' '.into(), BitmapGlyph { advance, ..Default::default() });
    Ok(font)
}
