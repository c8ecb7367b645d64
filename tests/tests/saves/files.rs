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
fn a_huge_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Save::MAX_BYTES as u64 + 1).unwrap();
    let error = Save::read(file.path()).unwrap_err();
    assert_eq!(error.message(), "this save is larger than the limit of 256 MiB");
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
