//! `scripted` with no display.

use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;

use crate::stdout;

/// In a folder of its own, so that it runs on its built-in files.
fn scripted(folder: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scripted"));
    command.env_remove("CARGO_MANIFEST_DIR").current_dir(folder).arg("--headless");
    command
}

#[test]
fn draws_a_wall_in_the_colours_that_its_scripts_choose() {
    let folder = tempfile::tempdir().unwrap();
    stdout(scripted(&folder).args(["--frames", "4", "--screenshot", "a.png"]));
    let file = BufReader::new(File::open(folder.path().join("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    let brick_in_line = |line: usize| rgb.as_chunks::<3>().0[(124 + 36 * line) * 1280 + 640];
    let strongest = |line| (0..3).max_by_key(|&channel| brick_in_line(line)[channel]).unwrap();
    assert_eq!([0, 3, 6].map(strongest), [0, 1, 2]);
}

#[test]
fn takes_commands_and_prefers_a_script_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("assets/scripted")).unwrap();
    let brick = "fn start() { extra.score += 1; }";
    fs::write(folder.path().join("assets/scripted/brick.rhai"), brick).unwrap();
    let commands = folder.path().join("commands");
    fs::write(&commands, "step 4\neval extra.score + count(\"Ball\") * 1000\nquit\n").unwrap();
    let answers = stdout(scripted(&folder).arg("--console").stdin(File::open(commands).unwrap()));
    assert!(answers.lines().any(|line| line == "1077"), "{answers}");
}
