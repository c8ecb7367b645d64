//! What belongs to a whole process: its threads, its log, and the default folder. Each test runs a
//! copy of this program.

#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use mangle_assets::*;

const NAME: Asset<String> = Asset::new("name.txt");

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

fn start_log() -> &'static Log {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    &LOG
}

fn threads() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

/// Loads from the default source, checks the threads and the log, and prints what it found.
fn play() {
    let log = start_log();
    let (before, assets) = (threads(), Assets::default());
    assets.insert("made", 1);
    assets.update();
    assert_eq!(threads(), before);

    let gone = Asset::<String>::new("gone.txt");
    while assets.get(&gone).is_none() && assets.get(&NAME).is_none() {
        assets.update();
        assert_eq!(assets.error(&NAME), None);
    }
    assert!(threads() > before);
    assert_eq!(*log.0.lock().unwrap(), [assets.error(&gone).unwrap().to_string()]);
    println!("found {}.", assets.get(&NAME).unwrap());

    drop(assets);
    let ended = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        threads() == before
    });
    assert!(ended, "a thread outlived the store");
}

#[test]
fn a_program_finds_its_folder_logs_once_and_leaves_no_thread() {
    if env::var_os("MANGLE_TEST_PLAY").is_some() {
        return play();
    }
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let names = ["package", "program", "current"];
    let [package, program, current] = names.map(|name| home.path().join(name));
    let folder = |name: &str| home.path().join(name).join("assets");
    for name in names {
        fs::create_dir_all(folder(name)).unwrap();
        fs::write(folder(name).join(NAME.path()), name).unwrap();
    }
    // A copy could still be open for writing in the other test's child, and then not run.
    fs::hard_link(env::current_exe().unwrap(), program.join("game"))
        .or_else(|_| fs::copy(env::current_exe()?, program.join("game")).map(drop))
        .unwrap();
    for name in names {
        let output = Command::new(program.join("game"))
            .args(["--nocapture", "a_program_finds"])
            .env("MANGLE_TEST_PLAY", "1")
            .env("CARGO_MANIFEST_DIR", &package)
            .current_dir(&current)
            .output()
            .unwrap();
        let found = String::from_utf8_lossy(&output.stdout).contains(&format!("found {name}."));
        assert!(output.status.success() && found, "{output:?}");
        fs::remove_dir_all(folder(name)).unwrap();
    }
}

#[test]
fn with_no_folder_anywhere_an_error_names_each_place_once() {
    if env::var_os("MANGLE_TEST_PLAY").is_some() {
        let assets = Assets::default();
        assert_eq!(assets.wait(&NAME), None);
        return println!("{}", assets.error(&NAME).unwrap());
    }
    let (package, program) = (tempfile::tempdir().unwrap(), env::current_exe().unwrap());
    let package = package.path().canonicalize().unwrap();
    let output = Command::new(&program)
        .args(["--nocapture", "with_no_folder_anywhere"])
        .env("MANGLE_TEST_PLAY", "1")
        .env("CARGO_MANIFEST_DIR", &package)
        .current_dir(&package)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    for place in [package.join("assets"), program.with_file_name("assets")] {
        assert_eq!(said.matches(place.to_str().unwrap()).count(), 1, "{said}");
    }
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_watcher_that_cannot_start_is_one_warning() {
    if env::var_os("MANGLE_TEST_PLAY").is_none() {
        // Few enough descriptors that the copy can use them all up.
        let output = Command::new("sh")
            .args(["-c", r#"ulimit -n 64 && exec "$0" a_watcher_that"#])
            .arg(env::current_exe().unwrap())
            .env("MANGLE_TEST_PLAY", "1")
            .output()
            .unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
    let (log, assets) = (start_log(), Assets::default());
    // One is enough to read a file with, and too few for a watcher.
    let mut held: Vec<_> = (0..64).map_while(|_| fs::File::open("Cargo.toml").ok()).collect();
    held.pop();
    assets.set_blocking(true);
    assets.set_source(Source::folder("tests/files"));
    assert_eq!(*assets.get::<String>(&"levels/first.txt".into()).unwrap(), "The meadow");
    assert_eq!(*assets.get::<String>(&"motto.txt".into()).unwrap(), "Onwards");
    let log = log.0.lock().unwrap();
    assert!(matches!(&log[..], [line] if line.starts_with("hot reload can't watch")), "{log:?}");
}

/// Warns of every file, and fails on one that says `bad`.
struct Flawed;

impl AssetKind for Flawed {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, mangle_core::BoxError> {
        loader.warn(format!("{} is odd", loader.path()));
        if bytes == b"bad" { Err("it is broken".into()) } else { Ok(Self) }
    }
}

fn load_flawed_files(way: &str) {
    const FILES: &[(&str, &[u8])] = &[("good", b""), ("bad", b"bad")];
    let (assets, files) = (Assets::default(), ["good", "bad"].map(Asset::<Flawed>::new));
    let load = || files.iter().for_each(|file| assets.load(file));
    let wait = || files.iter().for_each(|file| drop(assets.wait(file)));
    if way == "source set late" {
        load();
        thread::sleep(Duration::from_millis(100));
    }
    assets.set_source(Source::embedded(FILES));
    match way {
        "blocking" | "source set late" => wait(),
        "dropped" => load(),
        "raced" => {
            load();
            wait();
        }
        "exited" => {
            static IS_DONE: AtomicBool = AtomicBool::new(false);
            struct Last;
            impl AssetKind for Last {
                fn load(_: &[u8], _: &mut Loader) -> Result<Self, mangle_core::BoxError> {
                    IS_DONE.store(true, Ordering::SeqCst);
                    Ok(Self)
                }
            }
            load();
            assets.load(&Asset::<Last>::new("good"));
            while !IS_DONE.load(Ordering::SeqCst) {
                thread::yield_now();
            }
            std::process::exit(0);
        }
        "source set again" => {
            wait();
            assets.set_source(Source::embedded(FILES));
            wait();
        }
        "reloaded" => {
            wait();
            files.iter().for_each(|file| assets.reload(file));
        }
        "logger first" | "logger later" => {
            if way == "logger later" {
                wait();
            }
            let log = start_log();
            wait();
            log.0.lock().unwrap().iter().for_each(|line| eprintln!("mine: {line}"));
        }
        "logger off" => {
            start_log();
            log::set_max_level(log::LevelFilter::Off);
            wait();
        }
        _ => unreachable!(),
    }
}

#[test]
fn each_warning_and_error_is_seen_once_with_or_without_a_logger() {
    if let Ok(way) = env::var("MANGLE_TEST_PLAY") {
        return load_flawed_files(&way);
    }
    for (way, filter, times) in [
        ("blocking", "warn", 1),
        ("dropped", "warn", 1),
        ("raced", "warn", 1),
        ("exited", "warn", 1),
        ("source set again", "warn", 1),
        ("source set late", "warn", 1),
        ("reloaded", "warn", 2),
        ("logger first", "warn", 1),
        ("logger later", "warn", 1),
        ("logger off", "warn", 0),
        ("blocking", "off", 0),
    ] {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--nocapture", "each_warning_and_error"])
            .envs([("MANGLE_TEST_PLAY", way), ("RUST_LOG", filter)])
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let counts =
            ["good is odd", "bad is odd", "it is broken"].map(|it| said.matches(it).count());
        assert!(output.status.success() && counts == [times; 3], "{way}: {said}");
        assert!(!said.contains("no such file") && !said.contains("no folder"), "{way}: {said}");
        assert_eq!(said.contains("mine: "), way == "logger first", "{way}: {said}");
    }
}
