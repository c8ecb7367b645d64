//! Finds an OBJ's materials, and mends the lines that ufbx refuses a whole file for.

use mangle_assets::{Loader, decode_text};

use super::{images, stem};
use crate::d3::model_file::builder::Flaws;
use crate::d3::model_file::error::{ModelError, Within};

fn lines(obj: &[u8]) -> impl Iterator<Item = &[u8]> {
    obj.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

/// The MTL files that an OBJ names, joined. Like Blender, this also tries the OBJ's own name.
pub(super) fn material_libraries(obj: &[u8], loader: &mut Loader) -> Vec<u8> {
    const MOST: usize = 16;
    let names = lines(obj).filter_map(|line| line.strip_prefix(b"mtllib"));
    let mut names: Vec<_> = names.map(|name| String::from_utf8_lossy(name.trim_ascii())).collect();
    names.dedup();
    let own_name = format!("{}.mtl", stem(loader.path()));
    let mut joined = Vec::new();
    for name in names.iter().take(MOST).map(|name| name.trim_matches('"')) {
        match images::read_first([name, images::file_name(name), &own_name], loader) {
            Ok(file) => joined.extend(decode_text(&file).as_deref().map_or(&*file, str::as_bytes)),
            Err(error) => {
                loader.warn(format!("`{}` is shown without its materials: {error}", loader.path()))
            }
        }
        joined.push(b'\n');
    }
    joined
}

/// A copy of an OBJ or an MTL, with a harmless line in place of each bad one.
pub(super) fn mended(obj: &[u8], flaws: &Flaws) -> Vec<u8> {
    let (mut mended, mut is_continued) = (Vec::new(), false);
    let is_vertex = |line: &&[u8]| line.starts_with(b"v ") || line.starts_with(b"v\t");
    let vertices = lines(obj).filter(is_vertex).count() as u64;
    for (number, line) in (1..).zip(lines(obj)) {
        let is_whole =
            !std::mem::replace(&mut is_continued, line.ends_with(b"\\")) && !is_continued;
        match replacement(&String::from_utf8_lossy(line), vertices).filter(|_| is_whole) {
            Some((text, flaw)) => {
                flaw.into_iter()
                    .for_each(|it| flaws.add(ModelError::Ufbx(it.into()).within("line", number)));
                mended.extend(text.as_bytes());
            }
            None => mended.extend(line),
        }
        mended.push(b'\n');
    }
    mended
}

/// What stands in for a bad line, and what was wrong with that line.
fn replacement(line: &str, vertices: u64) -> Option<(&'static str, Option<&'static str>)> {
    let mut words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    let (keyword, words) = (words.next()?, Vec::from_iter(words));
    let are_numbers =
        |count| words.len() >= count && words.iter().all(|it| it.parse::<f64>().is_ok());
    let is_corner = |word: &&str| {
        let index = |part: &str| part.parse::<i64>().ok().map(i64::unsigned_abs);
        let mut parts = word.split('/');
        parts.next().and_then(index).is_some_and(|vertex| (1..=vertices).contains(&vertex))
            && parts.all(|part| part.is_empty() || index(part).is_some())
    };
    let bad_number = Some("a number is missing or misspelt");
    match keyword {
        // The line stays, so that later vertices keep their indices.
        "v" if !are_numbers(3) => Some(("v nan nan nan", bad_number)),
        "vn" if !are_numbers(3) => Some(("vn 0 0 0", bad_number)),
        "vt" if !are_numbers(2) => Some(("vt 0 0", bad_number)),
        "f" | "l" | "p" if !words.iter().all(is_corner) => {
            Some(("", Some("a corner isn't a vertex's index")))
        }
        // Older versions of Blender write these for a mesh with no material.
        "usemtl" if words.is_empty() => Some(("usemtl (null)", None)),
        "newmtl" if words.is_empty() => Some(("newmtl (null)", None)),
        _ => None,
    }
}
