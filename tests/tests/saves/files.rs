//! Writing and reading files.

use std::fs;

use crate::game::{new_game, play};
use crate::support::*;

fn save(seed: u64) -> Save {
    let mut game = new_game(seed);
    play(&mut game, 0..30);
    game.save().unwrap()
}

#[test]
fn writing_makes_folders_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my saves/é/slot 1.RON");
    for seed in 0..3 {
        save(seed).write(&path).unwrap();
        assert_eq!(Save::read(&path).unwrap(), save(seed));
    }
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_reader_sees_the_old_save_or_the_new_and_never_a_part() {
    let folder = tempfile::tempdir().unwrap();
    let (path, saves) = (folder.path().join("game.ron"), [save(0), save(1)]);
    let texts = saves.each_ref().map(text_of);
    saves[0].write(&path).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..20).for_each(|turn| saves[turn % 2].write(&path).unwrap()));
        while !writer.is_finished() {
            assert!(texts.contains(&fs::read_to_string(&path).unwrap()));
        }
    });
}

#[test]
fn a_failure_names_the_file_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    assert_eq!(Save::read(&path).unwrap_err().file(), path.to_str());
    save(0).write(&path).unwrap();
    for wrong in [&path.join("inside.ron"), folder.path()] {
        assert_eq!(save(1).write(wrong).unwrap_err().file(), wrong.to_str());
    }
    assert_eq!(Save::read(&path).unwrap(), save(0));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_links_are_followed() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mode = |name: &str| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    symlink("cloud/real.ron", at("link.ron")).unwrap();
    fs::write(at("ordinary"), "").unwrap();
    save(0).write(at("link.ron")).unwrap();
    assert_eq!(mode("cloud/real.ron"), mode("ordinary"));

    fs::set_permissions(at("cloud/real.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    save(1).write(at("link.ron")).unwrap();
    assert!(at("link.ron").is_symlink());
    assert_eq!((Save::read(at("cloud/real.ron")), mode("cloud/real.ron")), (Ok(save(1)), 0o640));

    symlink("loop.ron", at("loop.ron")).unwrap();
    assert!(save(0).write(at("loop.ron")).unwrap_err().message().contains("circle"));
}

#[test]
fn a_file_that_an_editor_has_saved_reads_the_same() {
    let text = format!("\u{feff}// Mine.\n{} /* end */", text_of(&save(0))).replace('\n', "\r\n");
    let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for bytes in [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(read_file(bytes), Ok(save(0)));
    }
}

#[test]
fn a_huge_file_that_is_no_save_is_refused_with_little_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let opening = "(format: 2, game_version: 0, contents: [".to_owned() + &"1, ".repeat(50_000);
    for (start, cause) in [("", "Expected"), ("A diary.", "Expected"), (&opening, "all zeros")] {
        fs::write(file.path(), start).unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        let used = allocation_counter::measure(|| {
            let error = Save::read(file.path()).unwrap_err();
            assert!(error.message().contains(cause) && error.file().is_some(), "{error}");
        });
        assert!(used.bytes_max < 1 << 20, "{used:?}");
    }
}

#[test]
fn a_long_file_is_read_wherever_its_first_part_ends() {
    let text = text_of(&save(0));
    for length in (0..text.len()).step_by(text.len() / 23) {
        let comment = format!("/* {} */", "é".repeat(((64 << 10) - length) / 2));
        assert_eq!(read_file(comment + &text), Ok(save(0)), "{length}");
    }
}

/// A long file is streamed, and a short one isn't.
#[test]
fn a_long_file_reads_as_a_short_one_does() {
    let (text, mut seed) = (include_str!("fixtures/format_2.ron"), 0);
    let (padding, mut accepted) = (" ".repeat(64 << 10), 0);
    let pieces =
        ["", ",", "-", ".", "e", "_", "0", "x", "\\", "\\u{", "\"", "]", "}", ")", "\n", "é"];
    for case in 0..500 {
        let at = text.floor_char_boundary(roll(&mut seed, text.len()));
        let end = text.ceil_char_boundary(at + roll(&mut seed, 2));
        let text = [&text[..at], pieces[case % pieces.len()], &text[end..]].concat();
        let [short, long] = [read_file(&text), read_file(text + &padding)].map(Result::ok);
        assert_eq!(short, long, "case {case}");
        accepted += usize::from(long.is_some());
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn an_error_in_a_long_file_is_placed_unless_the_file_has_changed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = text_of(&save(0)).replace("\"steps\"", "\"stpes\"");
    let line = text.lines().position(|line| line.contains("stpes")).map(|index| index + 1);
    fs::write(file.path(), text + &" ".repeat(2 << 20)).unwrap();
    let save = Save::read(file.path()).unwrap();
    assert_eq!(new_game(0).load(&save).unwrap_err().line(), line);

    fs::write(file.path(), "").unwrap();
    let error = new_game(0).load(&save).unwrap_err();
    assert_eq!((error.file(), error.line()), (file.path().to_str(), None));
    assert_eq!(error.message(), "Session.stpes: unknown field `stpes`; did you mean `steps`?");
}

#[test]
fn a_missing_file_is_told_from_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Save::read(folder.path().join("saves/quick.ron")).unwrap_err().is_not_found());
    assert!(mangle_core::Scene::read(folder.path().join("level.ron")).unwrap_err().is_not_found());
    assert!(!read_file("(").unwrap_err().is_not_found());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    save(0).write(&path).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();

    assert_eq!(save(1).write(&path).unwrap_err().message(), "this file is read-only");
    let error = mangle_core::file::replace(&path, b"other").unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::PermissionDenied);
    assert_eq!((Save::read(&path), folder.path().read_dir().unwrap().count()), (Ok(save(0)), 1));
}

#[test]
fn the_next_write_removes_a_temporary_file_whose_writer_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let names = [".mangle-killed00.tmp", ".mangle-writing0.tmp", ".mangle-notes.tmp", ".tmpOthers"];
    let [killed, writing, ..] = names.map(|it| fs::File::create(folder.path().join(it)).unwrap());
    drop(killed);
    writing.lock().unwrap();
    save(0).write(folder.path().join("game.ron")).unwrap();
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, true, true]);
}

#[test]
fn writers_in_one_folder_leave_each_others_temporary_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let path = folder.path().join(writer.to_string());
            scope.spawn(move || {
                (0..25).for_each(|_| mangle_core::file::replace(&path, b"x").unwrap())
            });
        }
    });
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

#[test]
fn a_file_that_is_cut_short_is_refused_with_a_place() {
    assert_eq!(read_file("").unwrap_err().message(), "this file is empty");
    let text = text_of(&save(0));
    for length in (0..text.len() - 2).step_by(41) {
        let error = read_file(&text[..length]).unwrap_err();
        assert!(error.file().is_some() && error.line().is_some(), "{error}");
    }
}
