//! Reads AngelCode's BMFont files, as text and as XML.

use mangle_assets::Loader;
use mangle_core::BoxError;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::bitmap::{BitmapFont, BitmapGlyph};
use super::record::Record;

pub(super) fn matches(text: &str) -> bool {
    let is_xml = text.trim_start().starts_with('<') && text.contains("<common");
    is_xml
        || lines(text).take(20).any(|line| {
            matches!(Record::parse(line, 0).tag, "info" | "common") && line.contains('=')
        })
}

/// Splits at LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

fn records(text: &str, is_xml: bool) -> Vec<Record<'_>> {
    if !is_xml {
        return lines(text).zip(1..).map(|(text, line)| Record::parse(text, line)).collect();
    }
    let (mut records, mut line, mut in_comment) = (Vec::new(), 1, false);
    for element in text.split('<') {
        in_comment |= element.starts_with("!--");
        if !in_comment {
            records.push(Record::parse(element, line));
        }
        in_comment &= !element.contains("-->");
        line += element.matches('\n').count();
    }
    records
}

pub(super) fn read(text: &str, loader: &mut Loader) -> Result<BitmapFont, BoxError> {
    let is_xml = text.trim_start().starts_with('<');
    let records = records(text, is_xml);
    let all = |tag| records.iter().filter(move |record| record.tag == tag);
    let common = all("common").next().ok_or("the BMFont has no `common` line")?;
    let mut font = BitmapFont::default();
    font.line_height = common.count("lineHeight")? as f32;
    font.base = common.number_or("base", font.line_height)?;
    // A negative size means that it is the characters' height, and not the cell's.
    let size = all("info").next().map_or(Ok(0.0), |info| info.number_or("size", 0.0))?.abs();
    font.size = if size >= 1.0 { size } else { font.line_height.max(1.0) };

    let is_packed = common.number_or("packed", 0.0)? != 0.0;
    let mut pages = FxHashMap::default();
    for record in all("page") {
        let mut file = record.text("file")?.to_owned();
        if is_xml {
            file = file.replace("&apos;", "'").replace("&amp;", "&");
        }
        let page = font.add_page(&file, is_packed, loader).map_err(|cause| record.error(cause))?;
        pages.insert(record.number_or("id", 0.0)? as u32, page);
    }
    for record in all("char") {
        // The id -1 is a glyph for missing characters, which fallback fonts replace.
        if record.number("id")? >= 0.0 {
            let glyph = read_glyph(record, &pages, &font, is_packed)?;
            font.glyphs.insert(record.count("id")?, glyph);
        }
    }
    for record in all("kerning") {
        let pair = (record.number("first")? as u32, record.number("second")? as u32);
        font.kerning.insert(pair, record.number("amount")?);
    }
    if font.glyphs.is_empty() {
        return Err("the BMFont has no characters".into());
    }
    Ok(font)
}

fn read_glyph(
    record: &Record<'_>,
    pages: &FxHashMap<u32, usize>,
    font: &BitmapFont,
    is_packed: bool,
) -> Result<BitmapGlyph, BoxError> {
    let id = record.number_or("page", 0.0)? as u32;
    let page =
        *pages.get(&id).ok_or_else(|| record.error(format_args!("there is no page {id}")))?;
    let corner = uvec2(record.count("x")?, record.count("y")?);
    let size = uvec2(record.count("width")?, record.count("height")?);
    let room = font.pages[page].size();
    if size.min_element() > 0 && (corner + size).cmpgt(room).any() {
        let cause =
            format_args!("the character lies outside its image of {} by {}", room.x, room.y);
        return Err(record.error(cause));
    }
    let bit = record.number_or("chnl", 15.0)?;
    Ok(BitmapGlyph {
        page,
        corner,
        size,
        offset: vec2(record.number("xoffset")?, record.number("yoffset")?),
        advance: record.number("xadvance")?,
        // The bits of red, green, blue and alpha.
        channel: [4.0, 2.0, 1.0, 8.0].iter().position(|&it| is_packed && it == bit),
    })
}
