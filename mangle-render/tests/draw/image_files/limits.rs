//! Files that are cut short, damaged, or too short for their size.

use super::mutation::assert_survives_damage;
use super::*;

/// The name and the bytes of every sample that this build reads.
fn samples() -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir("tests/draw/samples").unwrap();
    let names = entries.map(|it| it.unwrap().file_name().into_string().unwrap());
    let is_read =
        |name: &String| name != "make" && (cfg!(feature = "ktx2") || !name.ends_with("ktx2"));
    names.filter(is_read).map(|name| (name.clone(), sample(&name))).collect()
}

fn mend_png(file: &mut [u8]) {
    let mut rest = file.get_mut(8..).unwrap_or_default();
    while let Some(&length) = rest.first_chunk()
        && let Some(chunk) = rest.split_off_mut(..12 + u32::from_be_bytes(length) as usize)
    {
        let (body, sum) = chunk.split_last_chunk_mut().unwrap();
        let mut crc = flate2::Crc::new();
        crc.update(&body[4..]);
        *sum = crc.sum().to_be_bytes();
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_unless_its_picture_is_whole() {
    let mut files = samples();
    files.push(("a JPEG".into(), jpeg(&[])));
    files.push(("a PNG".into(), png(ColorType::Rgb, BitDepth::Eight, &[], None)));
    for (name, file) in files {
        let whole = load(&file).unwrap();
        for length in (0..file.len()).step_by(7) {
            match load(&file[..length]) {
                Ok(image) => assert!(image == whole, "{name}, at {length}"),
                Err(error) => assert!(!error.contains("panicked"), "{name}: {error}"),
            }
        }
    }
    assert!(load(&jpeg(&[])[..20]).unwrap_err().contains("a JPEG that can't be decoded"));
    let error = load(&sample("24.bmp")[..100]).unwrap_err();
    assert!(error.ends_with("it is cut short, in the part that starts at byte 54"), "{error}");
}

#[test]
fn a_size_that_the_file_cannot_hold_is_refused_before_the_pixels_are_allocated() {
    let jpeg = jpeg(&[]);
    let frame = jpeg.windows(2).position(|it| it == b"\xff\xc0").unwrap();
    let png = png(ColorType::Rgb, BitDepth::Eight, &[], None);
    let files: [(_, _, _, &[u8]); 6] = [
        ("PNG", png, 16, b"\0\0\x20\0\0\0\x20\0"),
        ("JPEG", jpeg, frame + 5, b"\x20\0\x20\0"),
        ("BMP", sample("runs.bmp"), 18, b"\0\x20\0\0\0\x20\0\0"),
        ("GIF", sample("corner.gif"), 6, b"\0\x20\0\x20"),
        ("TGA", sample("runs.tga"), 12, b"\0\x20\0\x20"),
        ("WebP", sample("corner.webp"), 24, b"\xff\x1f\0\xff\x1f\0"),
    ];
    for (format, mut file, offset, size) in files {
        file[offset..][..size.len()].copy_from_slice(size);
        if format == "PNG" {
            mend_png(&mut file);
        }
        let cause = format!("8192x8192, which is too large for a {format} of {} bytes", file.len());
        let check = || assert!(load(&file).unwrap_err().contains(&cause), "{cause}");
        assert!(allocation_counter::measure(check).bytes_max < 1 << 20, "{format}");
    }
}

#[test]
fn no_damage_causes_a_panic_or_takes_much_memory() {
    // Some formats may have 4096x4096 pixels in any file, which a load holds three times over.
    let (blank, dense) = (200 << 20, 8 << 20);
    for (name, file) in samples() {
        let most = if name.ends_with("tga") { dense } else { blank };
        assert_survives_damage::<Image>((&name, &file), 120, most, |_| {});
    }
    let png = png(ColorType::Indexed, BitDepth::Two, &[0], Some(&exifs(6)[0]));
    assert_survives_damage::<Image>(("a PNG", &png), 500, dense, mend_png);
    assert_survives_damage::<Image>(("a JPEG", &jpeg(&exifs(6)[0])), 300, dense, |_| {});
}
