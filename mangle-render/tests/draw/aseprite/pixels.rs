//! Layers are composed as Aseprite composes them.

use super::*;

/// The pixels of a file of one frame.
fn composed(size: [u16; 2], bits: u16, flags: u16, chunks: Vec<Chunk>) -> Vec<Pixel> {
    Folder::new("a.ase", file(size, bits, flags, &[(100, chunks)]))
        .image()
        .unwrap()
        .pixels()
        .to_vec()
}

#[test]
fn grey_and_indexed_pixels_become_colours() {
    let grey = vec![layer(), Cel::of(0).row(&[[7, 255], [9, 128]])];
    assert_eq!(composed([2, 1], 16, 1, grey), [[7, 7, 7, 255], [9, 9, 9, 128]]);
    for (flags, first) in [(VISIBLE, CLEAR), (VISIBLE | BACKGROUND, RED)] {
        let old_palette = (0x0004, vec![1, 0, 0, 2, 255, 0, 0, 0, 255, 0]);
        for palette in [palette(&[RED, GREEN]), old_palette] {
            let chunks =
                vec![palette, layer_with(flags, 0, 0, 0, 255), Cel::of(0).row(&[[0], [1]])];
            assert_eq!(composed([2, 1], 8, 1, chunks), [first, GREEN]);
        }
    }
}

#[test]
fn each_blend_mode_follows_its_formula() {
    let expected = [
        [50, 100, 250],
        [39, 39, 49],
        [211, 161, 251],
        [167, 78, 98],
        [50, 100, 50],
        [200, 100, 250],
        [249, 165, 255],
        [0, 0, 46],
        [78, 78, 247],
        [174, 87, 111],
        [150, 0, 200],
        [172, 122, 202],
        [85, 123, 235],
        [225, 91, 25],
        [79, 123, 255],
        [177, 77, 27],
        [250, 200, 255],
        [150, 0, 0],
        [255, 255, 51],
    ];
    for (mode, [r, g, b]) in (0..).zip(expected) {
        let layers = [layer(), layer_with(VISIBLE, 0, 0, mode, 255)];
        let cels =
            [Cel::of(0).row(&[[200, 100, 50, 255]]), Cel::of(1).row(&[[50, 100, 250, 255]; 2])];
        let pixels = composed([2, 1], 32, 1, [layers, cels].concat());
        let is_near = pixels[0].iter().zip([r, g, b, 255]).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_near, "mode {mode} gives {:?}", pixels[0]);
        assert_eq!(pixels[1], [50, 100, 250, 255], "over nothing, a mode has no effect");
    }
}

#[test]
fn hidden_and_reference_layers_are_left_out_and_a_z_index_reorders() {
    let layers = vec![
        layer(),
        layer(),
        layer_with(0, 1, 0, 0, 255),
        layer_with(VISIBLE, 0, 1, 0, 255),
        layer_with(VISIBLE | REFERENCE, 0, 0, 0, 255),
    ];
    for (z_index, middle) in [(0, GREEN), (1, RED)] {
        let cels = vec![
            Cel { x: -1, z_index, ..Cel::of(0) }.row(&[BLUE, RED, RED]),
            Cel { x: 1, ..Cel::of(1) }.row(&[GREEN; 9]),
            Cel::of(3).row(&[WHITE]),
            Cel::of(4).row(&[WHITE]),
        ];
        assert_eq!(composed([3, 1], 32, 1, [layers.clone(), cels].concat()), [RED, middle, GREEN]);
    }
}

#[test]
fn opacities_count_if_the_header_says_so() {
    let layers = [layer_with(VISIBLE, 1, 0, 0, 128), layer_with(VISIBLE, 0, 1, 0, 128)];
    let cel = Cel { opacity: 128, ..Cel::of(1) }.row(&[RED]);
    for (flags, alpha) in [(0, 128), (1, 64), (3, 32)] {
        let chunks = [&layers[..], std::slice::from_ref(&cel)].concat();
        assert_eq!(composed([1, 1], 32, flags, chunks), [[255, 0, 0, alpha]]);
    }
}

#[test]
fn tiles_are_placed_and_flipped() {
    let tiles = Cel::of(0).tiles(&[1, 0, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 7]);
    let chunks = vec![tileset([RED, GREEN, BLUE, WHITE]), layer_with(VISIBLE, 2, 0, 0, 255), tiles];
    let top = [[RED, GREEN], [CLEAR; 2], [GREEN, RED], [BLUE, WHITE], [RED, BLUE], [CLEAR; 2]];
    assert_eq!(composed([12, 2], 32, 1, chunks)[..12], *top.as_flattened());
}

#[test]
fn the_image_has_every_frame_and_a_broken_cel_costs_only_itself() {
    let mut broken = Cel::of(0).row(&[BLUE]);
    broken.1.truncate(22);
    let frames = [
        (100, vec![layer(), Cel::of(0).row(&[RED])]),
        (100, vec![broken, Cel::of(5).row(&[BLUE])]),
        (100, vec![Cel::of(0).link(0)]),
        (100, vec![Cel::of(0).link(3)]),
    ];
    let sheet = Folder::new("a.aseprite", file([1, 1], 32, 1, &frames)).image();
    assert_eq!(sheet, Ok(image(&[[RED, CLEAR], [RED, CLEAR]])));
}

#[test]
fn a_file_that_is_cut_short_or_too_large_is_refused() {
    let whole = four_frames(&[]);
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "the file is cut short"),
        (file([9000, 9000], 32, 1, &[(1, vec![])]), "need an image of 9000 by 9000"),
        (file([1, 1], 24, 1, &[]), "byte 14: a pixel must have 8, 16 or 32 bits"),
        (file([1, 1], 32, 1, &[]), "it has no frames"),
    ] {
        let error = Folder::new("a.ase", bytes).image().unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
