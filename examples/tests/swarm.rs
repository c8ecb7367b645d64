//! The `swarm` example, run as a user would.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

fn swarm(count: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swarm"));
    command.args(["--headless", "--frames", "2", "--count", count]);
    command
}

/// How many pixels above the caption aren't black.
fn lit(count: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("swarm.png");
    assert!(swarm(count).arg("--screenshot").arg(&path).status().unwrap().success());
    let file = BufReader::new(File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    rgb.as_chunks::<3>().0[..1280 * 640].iter().filter(|&&pixel| pixel != [0; 3]).count()
}

#[test]
fn the_count_sets_how_much_is_drawn() {
    let [none, few, many] = ["0", "20", "2000"].map(lit);
    assert!(none == 0 && few > 1000 && many > 10 * few, "{none}, {few}, {many}");
}

#[test]
fn a_count_that_would_fill_the_memory_is_refused() {
    let output = swarm("99999999999").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--count is at most"));
}
