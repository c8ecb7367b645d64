//! The `shaders` example, run as a user would.

use std::process::Command;

#[test]
fn the_cave_is_drawn_with_no_complaint_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_shaders"));
    command.args(["--headless", "--frames", "30", "--screenshot", "cave.png"]);
    let output = command.current_dir(&folder).env_remove("CARGO_MANIFEST_DIR").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !stderr.contains("mangle_"), "{stderr}");

    let file = std::fs::read(folder.path().join("cave.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    // How much redder than blue a block of pixels is.
    let warmth = |left: usize, top: usize| {
        let pixels = (0..24 * 24).map(|it| &rgb[3 * ((top + it / 24) * 1280 + left + it % 24)..]);
        pixels.map(|pixel| i32::from(pixel[0]) - i32::from(pixel[2])).sum::<i32>() / (24 * 24)
    };
    let [by_the_torch, by_the_wisp, water] = [warmth(200, 330), warmth(620, 330), warmth(640, 660)];
    assert!(
        by_the_torch > 30 && by_the_wisp < -30 && water < -20,
        "{by_the_torch}, {by_the_wisp}, {water}"
    );
    assert_eq!(rgb[..3], [0; 3], "the corner of the CRT");
}
