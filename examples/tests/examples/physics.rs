//! `physics` with no display. Its rules are tested beside its source.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use crate::stdout;

#[test]
fn draws_the_tower_standing_and_then_fallen() {
    let [early, late] = ["1", "180"].map(|frames| {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_physics"));
        command.args(["--headless", "--screenshot", "a.png", "--frames", frames]);
        stdout(command.current_dir(&folder));
        let file = BufReader::new(File::open(folder.path().join("a.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut rgb).unwrap();
        let mut lines = rgb.as_chunks::<3>().0.chunks(1280);
        let top = lines.position(|line| line.contains(&[0x4e, 0xcd, 0xc4]));
        top.expect("there is no column in the picture")
    });
    assert!((350..355).contains(&early) && late > 400, "{early}, {late}");
}
