//! The README's first program is the example `hello`, and shows its picture.

use std::process::Command;

#[test]
fn the_readme_shows_the_example_as_it_is() {
    let (_, program) = include_str!("../src/bin/hello.rs").split_once("\nuse ").unwrap();
    assert!(include_str!("../../README.md").contains(program));
}

#[test]
fn it_finds_its_image_and_turns_it() {
    let folder = tempfile::tempdir().unwrap();
    let pictures = ["1", "60"].map(|frames| {
        let path = folder.path().join("ship.png");
        let mut hello = Command::new(env!("CARGO_BIN_EXE_hello"));
        let output = hello.args(["--headless", "--frames", frames, "--screenshot"]).arg(&path);
        let output = output.output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !complaint.contains("player.png"), "{complaint}");
        std::fs::read(path).unwrap()
    });
    assert!(pictures[0] != pictures[1]);
}
