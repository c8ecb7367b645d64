//! Maps from Tiled's files.

mod drawn;
mod edits;
mod flaws;
mod json;
mod mutation;
mod objects;
mod refused;
#[cfg(feature = "hot-reload")]
mod reload;
mod slanted;
mod worlds;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::folder::*;
use crate::level::*;

/// The attributes and the image of a tileset of `colors.png`, which lies beside the folder `maps`.
const SHEET: &str = r#"name="colors" tilewidth="8" tileheight="8" tilecount="4" columns="2">
<image source="../colors.png" width="16" height="16"/>"#;

/// A map of two by two cells. Its tileset is on lines 2 and 3, and the body starts on line 4.
fn tmx(attributes: &str, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8" {attributes}>
<tileset firstgid="1" {SHEET}</tileset>
{body}
</map>"#
    )
}

fn layer(attributes: &str, csv: &str) -> String {
    format!(r#"<layer width="2" height="2" {attributes}><data encoding="csv">{csv}</data></layer>"#)
}

fn packed(compression: &str, cells: &[u32]) -> String {
    let (bytes, mut packed) = (bytemuck::cast_slice(cells), Vec::new());
    let written = match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Default::default()).write_all(bytes),
        "gzip" => GzEncoder::new(&mut packed, Default::default()).write_all(bytes),
        "zstd" => {
            ruzstd::encoding::compress(
                bytes,
                &mut packed,
                ruzstd::encoding::CompressionLevel::Fastest,
            );
            Ok(())
        }
        _ => packed.write_all(bytes),
    };
    written.map(|()| BASE64_STANDARD.encode(packed)).unwrap()
}

fn packed_layer(compression: &str, text: &str) -> String {
    let data = format!(r#"<data encoding="base64" compression="{compression}">{text}</data>"#);
    format!(r#"<layer width="2" height="2">{data}</layer>"#)
}
