//! The command, on a program that builds in a moment. `tests/platforms` ships real games.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use mangle_assets::{Assets, Source};
use tempfile::TempDir;
use zip::ZipArchive;

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A package with one dependency, and with these lines in `[package.metadata.mangle]`.
    fn game(settings: &str) -> Self {
        let folder = Self::empty();
        let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
        let rest =
            format!("[dependencies]\ndice.path = 'dice'\n[package.metadata.mangle]\n{settings}");
        folder.write("Cargo.toml", &(package("pong") + &rest));
        folder
            .write("src/main.rs", "fn main() { std::process::exit(std::env::args().len() as _) }");
        folder.write("dice/Cargo.toml", &(package("dice") + "version = '1.2.3'\nlicense = 'Zlib'"));
        folder.write("dice/src/lib.rs", "").write("dice/License.txt", "Roll\r\nfreely.");
        folder
            .write("assets/a.txt", "A")
            .write("assets/.hidden", "")
            .write("assets/Raw/b.psd", "B");
        folder
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
        self
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn mangle(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-mangle"));
        command.arg("mangle").args(arguments).current_dir(&self.0).env_remove("CARGO_TARGET_DIR");
        command
    }

    fn packed(&self, pack: &str) -> Vec<String> {
        let assets = Assets::default();
        assets.set_source(Source::pack(self.path(pack)));
        assets.list()
    }
}

/// Checks the status, and that standard error has each of the texts.
#[track_caller]
fn expect(command: &mut Command, status: i32, texts: &[&str]) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{said}");
    texts.iter().for_each(|text| assert!(said.contains(text), "`{text}` is not in: {said}"));
}

#[test]
fn a_mistake_on_the_command_line_is_named() {
    let folder = Folder::empty();
    for (words, cause) in [
        ("build", "there is no command `build`"),
        ("new", "`new` needs a folder"),
        ("dist", "needs one of web, linux"),
        ("dist android", "`android` is none of"),
        ("run --port many", "many"),
        ("watch --port 80", "--port needs --web"),
        ("dist web --release", "--release"),
        ("dist web -- --seed 3", "only `run` and `watch` take flags"),
    ] {
        expect(&mut folder.mangle(&words.split(' ').collect::<Vec<_>>()), 1, &[cause, "--help"]);
    }
    expect(&mut folder.mangle(&["run"]), 1, &["Cargo.toml"]);
}

#[test]
fn a_new_game_is_named_for_its_folder_whatever_that_is() {
    let folder = Folder::empty();
    for (title, name) in
        [("Space \"Cats\" 2", "space-cats-2"), ("2048", "game-2048"), ("猫", "game")]
    {
        expect(&mut folder.mangle(&["new", title]), 0, &[name]);
        let manifest: toml::Table = folder.read(&format!("{title}/Cargo.toml")).parse().unwrap();
        assert_eq!(manifest["package"]["name"].as_str(), Some(name));
        assert_eq!(manifest["package"]["metadata"]["mangle"]["title"].as_str(), Some(title));
        assert!(folder.read(&format!("{title}/src/main.rs")).contains(&format!("{title:?}")));
    }
}

#[test]
fn a_new_game_gets_its_engine_from_a_path_or_from_git() {
    let folder = Folder::empty();
    for (game, engine, key) in [
        ("a", "https://example.org/mangle.git", "git = \"https://example.org/mangle.git\""),
        ("b", "git@example.org:team/mangle", "git = \"ssh://git@example.org/team/mangle\""),
    ] {
        expect(&mut folder.mangle(&["new", game, "--engine", engine]), 0, &[]);
        assert_eq!(folder.read(&format!("{game}/Cargo.toml")).matches(key).count(), 2);
    }
    expect(&mut folder.mangle(&["new", "c", "--engine", "a"]), 1, &["a has no mangle-core"]);
    assert!(!folder.path("c").exists());
}

#[test]
fn a_new_game_overwrites_nothing() {
    let folder = Folder::empty();
    folder.write("mine/Cargo.toml", "Mine");
    expect(&mut folder.mangle(&["new", "mine"]), 1, &["not an empty folder"]);
    assert_eq!(folder.read("mine/Cargo.toml"), "Mine");
}

#[test]
fn run_passes_the_games_flags_and_its_status() {
    expect(&mut Folder::game("").mangle(&["run", "--", "--web", "--help"]), 3, &[]);
}

/// A running `cargo mangle watch`, and the lines that it and its game print.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(game: &Folder) -> Self {
        let mut child = game.mangle(&["watch"]).stderr(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().try_for_each(|line| sender.send(line.ok()?).ok())
        });
        Self(child, lines)
    }

    /// Returns the rest of the next line that has the text.
    #[track_caller]
    fn hear(&self, text: &str) -> String {
        let mut heard = String::new();
        loop {
            // Only a failing test waits this long.
            let line = self.1.recv_timeout(Duration::from_secs(120));
            let Ok(line) = line else { panic!("`{text}` doesn't follow: {heard}") };
            match line.split_once(text) {
                Some((_, rest)) => return rest.to_owned(),
                None => heard += &(line + "\n"),
            }
        }
    }

    fn interrupt(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            expect(
                Command::new("sh").args(["-c", "kill -INT $0", &self.0.id().to_string()]),
                0,
                &[],
            );
            self.0.wait().unwrap();
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.interrupt();
    }
}

/// A program that says `TEXT in PROCESS_ID`, and then does `rest`.
fn speaker(text: &str, rest: &str) -> String {
    format!("fn main() {{ eprintln!(\"{{}} in {{}}\", {text}, std::process::id()); {rest} }}")
}

const WAIT: &str = "loop { std::thread::park() }";

#[test]
fn watch_follows_every_kind_of_source_and_leaves_no_process() {
    let game = Folder::game("");
    game.write("src/main.rs", &speaker("dice::NAME", WAIT));
    game.write("dice/src/lib.rs", "pub const NAME: &str = \"one\";");
    let mut watch = Watch::start(&game);
    let first = watch.hear("one in ");
    expect(&mut game.mangle(&["watch"]), 1, &["already being watched"]);

    // A path dependency, by an editor that saves by renaming.
    game.write("dice/src/.new", "mod more; pub use more::NAME;");
    fs::rename(game.path("dice/src/.new"), game.path("dice/src/lib.rs")).unwrap();
    watch.hear("file not found for module");
    game.write("dice/src/more/mod.rs", "pub const NAME: &str = include_str!(\"name.txt\");");
    for name in ["x", "y", "two"] {
        game.write("dice/src/more/name.txt", name);
    }
    watch.hear("two in ");
    game.write("dice/src/more/name.txt", "three");
    let third = watch.hear("three in ");

    let (manifest, is_alive) =
        (game.read("Cargo.toml"), |id| fs::exists(format!("/proc/{id}")).unwrap());
    game.write("Cargo.toml", "[package");
    watch.hear("for the errors to be mended");
    assert!(game.read("target/mangle-watch/desktop/pong/errors.txt").contains("Cargo.toml"));
    assert!(is_alive(third) && !is_alive(first));
    game.write("Cargo.toml", &manifest.replace("edition", "version = '2.0.0'\nedition"));
    let last = watch.hear("three in ");

    watch.interrupt();
    assert!(!is_alive(last));
}

#[test]
fn watch_outlasts_a_game_that_fails_and_ends_with_one_that_is_closed() {
    let game = Folder::game("");
    game.write("src/main.rs", &speaker("1", "panic!()"));
    // It makes cargo build again each time, which must not keep the game from starting.
    game.write("build.rs", "fn main() { std::fs::write(\"src/made.rs\", \"\").unwrap() }");
    let mut watch = Watch::start(&game);
    watch.hear("since the game has failed");
    game.write("src/main.rs", &speaker("2", ""));
    assert!(watch.hear("The last build ").ends_with("starts afresh."));
    watch.hear("2 in ");
    assert!(watch.0.wait().unwrap().success());
}

#[test]
fn the_zip_has_the_program_the_pack_and_the_licences() {
    let game = Folder::game("");
    game.write("dist/linux/stale", "").write("dist/linux/LICENCES.txt", "");
    expect(&mut game.mangle(&["dist", "linux"]), 0, &["Packing", "(2 files", "pong-linux.zip"]);
    assert_eq!(game.packed("dist/linux/assets.pack"), ["Raw/b.psd", "a.txt"]);
    assert_eq!(fs::read_dir(game.path("dist")).unwrap().count(), 2);

    let mut zip = ZipArchive::new(File::open(game.path("dist/pong-linux.zip")).unwrap()).unwrap();
    assert_eq!((zip.len(), fs::read_dir(game.path("dist/linux")).unwrap().count()), (3, 3));
    assert_eq!(zip.by_name("pong/pong").unwrap().unix_mode().unwrap() & 0o777, 0o755);
    let mut licences = String::new();
    zip.by_name("pong/LICENCES.txt").unwrap().read_to_string(&mut licences).unwrap();
    assert!(licences.contains("\ndice 1.2.3: Zlib [1]\n"), "{licences}");
    assert!(licences.ends_with("\nRoll\nfreely.\n"), "{licences}");
}

#[test]
fn the_settings_choose_the_files() {
    let game = Folder::game("assets = ['assets', 'data/maps/']\nexclude = ['raw', '*.bak']");
    game.write("data/maps/one.tmx", "").write("data/maps/old/one.BAK", "");
    expect(&mut game.mangle(&["dist", "linux", "--out", "out"]), 0, &[]);
    assert_eq!(game.packed("out/linux/assets.pack"), ["a.txt"]);
    assert_eq!(game.packed("out/linux/data/maps.pack"), ["one.tmx"]);
}

#[test]
fn a_bad_setting_is_named_and_leaves_the_last_output() {
    for (settings, cause) in [
        ("titel = 'Pong'", "unknown field `titel`"),
        ("icon = 'assets/a.txt'", "can't read the icon"),
        ("assets = ['../art']", "must be inside the package"),
        ("assets = ['art']", "there is no such folder"),
    ] {
        let game = Folder::game(settings);
        game.write("dist/linux/pong", "Old").write("dist/linux/LICENCES.txt", "");
        expect(&mut game.mangle(&["dist", "linux"]), 1, &[cause]);
        assert_eq!(game.read("dist/linux/pong"), "Old");
        assert_eq!(fs::read_dir(game.path("dist")).unwrap().count(), 1);
    }
}

#[test]
fn a_folder_of_the_users_is_not_replaced() {
    let game = Folder::game("");
    game.write("linux/notes.txt", "Mine");
    expect(&mut game.mangle(&["dist", "linux", "--out", "."]), 1, &["`dist` didn't write it"]);
    assert_eq!(game.read("linux/notes.txt"), "Mine");
}

#[test]
fn all_that_is_missing_is_named_with_its_command() {
    let game = Folder::game("");
    // The only programs are cargo, and a rustc whose library for any target is in no folder.
    let rustc = PathBuf::from(env!("CARGO")).with_file_name("rustc");
    let script = r#"[ "$2" = target-libdir ] && echo /nowhere || exec "$REAL_RUSTC" "$@""#;
    let write = r#"printf '#!/bin/sh\n%s\n' "$0" >rustc && chmod +x rustc"#;
    expect(Command::new("sh").args(["-c", write, script]).current_dir(&game.0), 0, &[]);
    let mut command = game.mangle(&["dist", "windows"]);
    command.env("PATH", game.0.path()).env("CARGO", env!("CARGO"));
    command.env("REAL_RUSTC", rustc).env_remove("RUSTC");
    let needs = ["rustup target add x86_64-pc-windows-gnu", "apt-get install mingw-w64"];
    expect(&mut command, 1, &needs);
    expect(&mut game.mangle(&["dist", "macos"]), 1, &["xcode-select --install"]);
}
