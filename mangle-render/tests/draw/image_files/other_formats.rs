//! BMP, GIF, TGA and WebP.

use super::*;

const CLEAR: Pixel = [0; 4];

#[test]
fn files_from_other_programs_show_their_picture() {
    let solid = "24.bmp 4.bmp os2.bmp runs.bmp 565.bmp 555.bmp 555.tga 24.tga animated.gif";
    solid.split(' ').for_each(|name| assert_shows(name, &quarters(GREEN), 0));
    let glass = "masks.bmp 32.bmp runs.tga interlaced.gif lossless.webp";
    glass.split(' ').for_each(|name| assert_shows(name, &quarters(CLEAR), 0));
    assert_shows("lossy.webp", &quarters(GREEN), 12);
    assert_shows("alpha.webp", &quarters(CLEAR), 12);
    assert_shows("animated.webp", &quarters(CLEAR), 12);
}

#[test]
fn a_first_frame_keeps_its_place_on_the_canvas() {
    let expected = Image::from_fn(19, 10, |x, y| if x >= 8 && y >= 4 { WHITE } else { CLEAR });
    assert_shows("corner.gif", &expected, 0);
    assert_shows("corner.webp", &expected, 0);
    let mut no_screen = sample("corner.gif");
    no_screen[6..10].fill(0);
    assert_eq!(load(&no_screen), Ok(expected));
}

#[test]
fn a_webp_loads_without_the_metadata_that_it_announces_and_turns_with_it() {
    let mut file = sample("alpha.webp");
    file[20] |= 0x0c;
    assert_eq!(load(&file).unwrap().size(), uvec2(19, 10));
    let [exif, _] = exifs(6);
    file.extend([b"EXIF", &(exif.len() as u32).to_le_bytes(), &exif[..]].concat());
    assert_eq!(load(&file).unwrap().size(), uvec2(10, 19));
}

/// Has a palette of red, green and blue.
fn bmp(size: [i32; 2], bits: u8, compression: u8, data: &[u8]) -> Result<Image, String> {
    let size = size.map(i32::to_le_bytes);
    let parts: [&[u8]; 6] = [
        b"BM\0\0\0\0\0\0\0\0\x42\0\0\0\x28\0\0\0",
        size.as_flattened(),
        &[1, 0, bits, 0, compression],
        &[0; 23],
        &[0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0],
        data,
    ];
    load(&parts.concat())
}

#[test]
fn a_bmp_of_any_layout_is_decoded() {
    let rows = image(&[[RED, GREEN, GREEN], [GREEN, RED, RED]]);
    assert_eq!(bmp([3, 2], 1, 0, &[0x80, 0, 0, 0, 0x60, 0, 0, 0]).as_ref(), Ok(&rows));
    assert_eq!(bmp([3, -2], 2, 0, &[0x14, 0, 0, 0, 0x40]).as_ref(), Ok(&rows));
    assert_eq!(bmp([1, 1], 8, 0, &[200]), Ok(image(&[[BLACK]])));
    assert_eq!(bmp([1, 1], 32, 0, &[255, 0, 0, 0]), Ok(image(&[[BLUE]])));
    // A run that is too long, the end of a row, a jump, and plain pixels.
    let runs = [9, 0x12, 0, 0, 0, 2, 1, 0, 0, 3, 0x21, 0x20, 0, 1];
    let rows = image(&[[RED, BLUE, GREEN, BLUE], [GREEN, BLUE, GREEN, BLUE]]);
    assert_eq!(bmp([4, 2], 4, 2, &runs), Ok(rows));
    assert!(bmp([1, 1], 0, 5, &[0; 9]).unwrap_err().contains("compression 5"));
}

fn tga(kind: u8, size: [u8; 2], bits: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    let header = [1, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, size[0], 0, size[1], 0, bits, descriptor];
    [&header[..], b"?", data].concat()
}

#[test]
fn a_tga_of_any_layout_is_decoded() {
    let grey = |it: u8| [it, it, it, 255];
    for (origin, expected) in
        [(0, [3, 4, 1, 2]), (0x10, [4, 3, 2, 1]), (0x20, [1, 2, 3, 4]), (0x30, [2, 1, 4, 3])]
    {
        let image = load(&tga(3, [2, 2], 8, origin, &[1, 2, 3, 4])).unwrap();
        assert_eq!(image.pixels(), expected.map(grey));
    }
    let across_rows = tga(11, [2, 2], 8, 0x20, &[0x82, 7, 0, 9]);
    assert_eq!(load(&across_rows).unwrap().pixels(), [7, 7, 7, 9].map(grey));
    assert_eq!(load(&tga(3, [1, 1], 16, 8, &[5, 99])).unwrap().pixels(), [[5, 5, 5, 99]]);

    // The palette has two entries, from index 4.
    let mut indexed = tga(1, [3, 1], 8, 0, &[0, 0, 255, 255, 0, 0, 5, 4, 0]);
    indexed[1..8].copy_from_slice(&[1, 1, 4, 0, 2, 0, 24]);
    assert_eq!(load(&indexed).unwrap().pixels(), [BLUE, RED, BLACK]);
}

#[test]
fn a_tga_has_alpha_if_it_declares_or_uses_it() {
    let alphas = |file: &[u8]| [0, 1].map(|x| load(file).unwrap().pixel(x, 0)[3]);
    let deep = |declared, alpha| tga(2, [2, 1], 32, declared, &[0, 0, 50, alpha, 0, 0, 0, 0]);
    assert_eq!(alphas(&deep(0, 0)), [255, 255]);
    assert_eq!(alphas(&deep(8, 0)), [0, 0]);
    assert_eq!(alphas(&deep(0, 100)), [100, 0]);
    assert_eq!(alphas(&tga(2, [2, 1], 16, 1, &[0, 0x80, 0, 0])), [255, 0]);
    assert_eq!(alphas(&tga(2, [2, 1], 16, 0, &[0, 0x80, 0, 0])), [255, 255]);

    let extended = |attributes: u8| {
        let footer = b"\x1b\0\0\0\0\0\0\0TRUEVISION-XFILE.\0";
        load(&[&deep(8, 100)[..], &[0; 494], &[attributes], footer].concat()).unwrap().pixel(0, 0)
    };
    assert_eq!([0, 3, 4].map(extended), [[50, 0, 0, 255], [50, 0, 0, 100], [127, 0, 0, 100]]);
}
