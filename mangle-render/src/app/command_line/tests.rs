//! Tests of flag parsing, which the public API can do only on the process's own arguments.

use super::*;

fn read(mut command_line: CommandLine, args: &str) -> Result<Options, ArgError> {
    let options = command_line.read(&mut lexopt::Parser::from_args(args.split_whitespace()))?;
    Ok(options.expect("the arguments don't ask for help"))
}

fn help(mut command_line: CommandLine, flag: &str) -> String {
    let request = command_line.read(&mut lexopt::Parser::from_args([flag]));
    assert!(matches!(request, Ok(None)));
    command_line.help("game")
}

fn standard(args: &str) -> Result<Options, ArgError> {
    read(CommandLine::new("About."), args)
}

#[test]
fn reads_the_standard_flags() {
    let (screenshot, size) = (Some("out/A.PNG".into()), Some(UVec2::new(80, 60)));
    assert_eq!(
        standard(
            "--frames=7 --screenshot out/A.PNG --seed 9 --headless --overlay --fullscreen --size 80X60"
        ).unwrap(),
        Options {
            headless: true,
            fullscreen: true,
            overlay: true,
            console: false,
            size,
            frames: Some(7),
            screenshot,
            seed: 9
        }
    );
}

#[test]
fn only_a_window_gets_a_fresh_seed() {
    assert_eq!(standard("--headless").unwrap().seed, 0);
    assert_ne!(standard("").unwrap().seed, standard("").unwrap().seed);
}

#[test]
fn reads_a_programs_own_flags() {
    let (mut map, mut lives) = (None, None::<u8>);
    let flags = CommandLine::new("").path("map", "", "", &mut map);
    read(flags.value("lives", "", "", &mut lives), "--lives 3 --map a.txt").unwrap();
    assert_eq!((map, lives), (Some("a.txt".into()), Some(3)));
}

#[test]
fn help_lists_every_flag() {
    let mut map = None;
    let flags = CommandLine::new("About.").path("map", "FILE", "Load it", &mut map);
    let help = help(flags, "-h");
    assert!(help.starts_with("About.\n\nUsage: game [FLAGS]"), "{help}");
    for flag in ["--map FILE", "--headless", "--frames N", "--screenshot FILE.png", "--seed N"] {
        assert!(help.contains(flag), "{help}");
    }
}

#[test]
fn only_a_game_with_a_console_has_its_flag() {
    let with_console = |args| read(CommandLine::new("").console(), args);
    assert!(with_console("--console").unwrap().console && !with_console("").unwrap().console);
    assert!(help(CommandLine::new("").console(), "--help").contains("--console"));
    assert!(
        standard("--console").is_err() && !help(CommandLine::new(""), "-h").contains("--console")
    );
}

#[test]
fn a_bad_argument_is_named() {
    for (args, expected) in [
        ("--frames 0", "--frames can't be \"0\""),
        ("--frames many", "--frames can't be \"many\""),
        ("--size 800", "like 800x600"),
        ("--size 800x0", "like 800x600"),
        ("--size 99999x1", "like 800x600"),
        ("--seed -1", "--seed can't be \"-1\""),
        ("--seed", "missing argument for option '--seed'"),
        ("--screenshot a.jpg", "must end in .png"),
        ("--headless=no", "unexpected argument for option '--headless'"),
        ("--fames 3", "invalid option '--fames'"),
        ("stray", "unexpected argument \"stray\""),
    ] {
        let error = standard(args).unwrap_err().to_string();
        assert!(error.contains(expected), "{args}: {error}");
    }
}

#[test]
fn a_flag_of_the_games_own_takes_no_value() {
    let mut edits = false;
    let options = read(CommandLine::new("").flag("edit", "", &mut edits), "--edit --headless");
    assert!(options.unwrap().headless && edits);
    let error = read(CommandLine::new("").flag("edit", "", &mut edits), "--edit=no").unwrap_err();
    assert!(error.to_string().contains("--edit"), "{error}");
}

#[test]
fn a_games_own_flag_takes_the_place_of_a_standard_one() {
    let mut size = None::<String>;
    let flags = CommandLine::new("").value("size", "NAME", "Of map", &mut size);
    assert_eq!(help(flags, "--help").matches("--size").count(), 1);
    let flags = CommandLine::new("").value("size", "NAME", "Of map", &mut size);
    assert_eq!(read(flags, "--size huge").unwrap().size, None);
    assert_eq!(size.unwrap(), "huge");
}
