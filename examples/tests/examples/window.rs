//! `arena` in a real window. The window itself is tested in `mangle-render`.

use std::fs;
use std::io::Cursor;

use crate::xvfb::{Running, Xvfb, run, screen, wait_until};

#[test]
fn arena_shows_its_title_saves_and_loads_by_key_and_escape_quits() {
    let x = Xvfb::start().with_manager();
    let mut command = x.command(env!("CARGO_BIN_EXE_arena"));
    command.args(["--size", "640x360", "--screenshot", "end.png"]).current_dir(x.folder());
    let save = x.folder().join("my save.ron");
    command.arg("--save-file").arg(&save);
    let mut game = Running(command.spawn().unwrap());
    wait_until("a picture shows", || {
        assert_eq!(game.0.try_wait().unwrap(), None, "the game stopped");
        // The bare screen is of one colour, but for the cursor.
        let (_, pixels) = screen(x.folder());
        pixels.iter().filter(|&&pixel| pixel != pixels[0]).count() > 20_000
    });

    let words = "search --onlyvisible --name Arena windowactivate --sync %1";
    run(x.command("xdotool").args(words.split(' ')));
    let press = |keys: &str| run(x.command("xdotool").arg("key").args(keys.split(' ')));
    // A menu takes keys from the frame after it opens, and a busy machine's frames are long.
    let press_slowly = |keys: &str| press(&format!("--delay 600 {keys}"));
    wait_until("F5 saves", || {
        press_slowly("Return F5");
        save.exists()
    });

    // The next save drops the comment, and has the new name only if this one was loaded.
    let text = || fs::read_to_string(&save).unwrap();
    fs::write(&save, text().replace("First contact", "Renamed") + "// By hand.\n").unwrap();
    press("F9 F5");
    wait_until("F5 saves again", || !text().contains("By hand"));
    let mut resumed = x.command(env!("CARGO_BIN_EXE_arena"));
    let report = run(resumed.args(["--headless", "--frames", "1", "--load"]).arg(&save));
    assert!(report.starts_with("Wave 1 of 6 (Renamed)"), "{report}");

    // By way of the pause menu and the title.
    wait_until("Escape quits", || {
        press_slowly("Escape Up Return");
        game.0.try_wait().unwrap().is_some()
    });
    assert!(game.0.wait().unwrap().success());

    let screenshot = fs::read(x.folder().join("end.png")).unwrap();
    let reader = png::Decoder::new(Cursor::new(screenshot)).read_info().unwrap();
    assert_eq!(reader.info().size(), (640, 360));
}
