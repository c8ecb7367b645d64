//! Packs: what is written is read, and damage is never mistaken for a file.

use std::collections::BTreeMap;
use std::fs;

use mangle_assets::*;

use crate::support::*;

const FILES: [(&str, &[u8]); 3] = [
    ("a.sum", b"1 +Sums/b.sum"),
    ("Sums/b.sum", &[b'0'; 300]),
    ("signs/Höhle.txt", b"Mind your head"),
];

fn pack<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut writer = PackWriter::new(Vec::new()).unwrap();
    files.into_iter().for_each(|(path, bytes)| writer.add(path, bytes).unwrap());
    writer.finish().unwrap()
}

/// A project whose folder `assets` has been replaced by a pack of these bytes.
fn shipped(pack: &[u8]) -> Project {
    let project = Project::with(&[]);
    fs::write(project.place("../assets.pack"), pack).unwrap();
    project.assets.set_source(project.source());
    project
}

#[test]
fn the_sample_of_format_1_opens_whole() {
    let project = shipped(include_bytes!("../format_1.pack"));
    for (path, bytes) in FILES {
        assert_eq!(project.assets.read(path).unwrap(), bytes);
    }
    assert_eq!(project.assets.list().len(), FILES.len());
}

#[test]
fn a_pack_stands_in_for_its_folder_until_the_folder_exists() {
    let project = shipped(&pack(FILES));
    assert_eq!(project.sum("a.sum"), Some(1));
    assert_eq!(project.sum(r".\sums\B.SUM"), Some(0));
    assert_eq!(project.assets.file("a.sum"), None);
    assert_says(&project.error("c.sum"), &["c.sum", "assets.pack"]);

    project.write("a.sum", "2");
    project.assets.set_source(project.source());
    assert_eq!(project.assets.read("a.sum").unwrap(), b"2");
}

#[test]
fn any_files_come_back_and_the_later_of_two_wins() {
    let mut dice = fastrand::Rng::with_seed(18);
    for _ in 0..40 {
        let mut file = || {
            // Few values compress, and many don't.
            let (length, top) = (dice.usize(..3) * dice.usize(..2000), dice.u8(..));
            let bytes: Vec<_> = (0..length).map(|_| dice.u8(..=top)).collect();
            (format!("{}/{}.bin", dice.u8(..3), dice.u8(..4)), bytes)
        };
        let files: Vec<_> = (0..12).map(|_| file()).collect();
        let project = shipped(&pack(files.iter().map(|(path, bytes)| (&**path, &**bytes))));
        let model: BTreeMap<_, _> = files.into_iter().collect();
        assert!(project.assets.list().iter().eq(model.keys()));
        for (path, bytes) in model {
            assert_eq!(project.assets.read(&path).unwrap(), bytes);
        }
    }
}

#[test]
fn a_pack_that_is_cut_short_says_so_at_once() {
    let whole = pack(FILES);
    for length in 0..whole.len() {
        let project = shipped(&whole[..length]);
        let words = ["assets.pack", "damaged: it is cut short"];
        assert_says(&project.assets.check_source().unwrap_err(), &words);
        assert_says(&project.error("a.sum"), &words);
    }
}

#[test]
fn a_changed_byte_is_an_error_and_never_a_wrong_file() {
    let whole = pack(FILES);
    let mut noticed = 0;
    for index in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[index] ^= 0x01;
        let project = shipped(&damaged);
        let fails = |&(path, bytes): &(&str, &[u8])| match project.assets.read(path) {
            Ok(read) => read.ne(bytes).then(|| panic!("{path} differs by byte {index}")).is_some(),
            Err(error) => error.to_string().contains("assets.pack"),
        };
        noticed += usize::from(FILES.iter().filter(|file| fails(file)).count() > 0);
    }
    // A deflated stream has a few bits that mean nothing.
    assert!(noticed >= whole.len() - 3, "{noticed} of {}", whole.len());
}

#[test]
fn another_kind_of_file_or_a_later_format_is_named() {
    let error = |bytes: &[u8]| shipped(bytes).assets.check_source().unwrap_err();
    assert_says(&error(b"<!doctype html>Not found"), &["assets.pack", "not a pack"]);
    let mut later = pack(FILES);
    later[8] = 2;
    assert_says(&error(&later), &["has format 2", "only format 1"]);
}

#[test]
fn a_later_source_does_not_hide_a_damaged_pack() {
    let project = shipped(&pack(FILES)[..20]);
    project.assets.set_source(project.source().or(Source::embedded(&[("a.sum", b"5")])));
    assert_says(&project.error("a.sum"), &["damaged"]);
}
