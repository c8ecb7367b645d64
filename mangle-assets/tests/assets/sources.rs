//! Where files are found, and what is refused.

use std::fs::File;
use std::num::ParseIntError;

use mangle_assets::*;
use mangle_core::BoxError;

use crate::support::*;

#[test]
fn every_spelling_finds_the_file_on_disk_and_embedded() {
    let project = Project::with(&[("Über uns/Zwölf 1.sum", "12")]);
    for source in [project.source(), Source::embedded(&[("./Über uns\\Zwölf 1.sum", b"12")])] {
        project.assets.set_source(source);
        for path in [
            "Über uns/Zwölf 1.sum",
            "Über uns\\Zwölf 1.sum",
            "./Über uns//./Zwölf 1.sum",
            "nowhere/../Über uns/Zwölf 1.sum",
            "über UNS/ZWÖLF 1.SUM",
        ] {
            let asset = Asset::<Sum>::new(path);
            assert_eq!(project.sum(path), Some(12), "{:?}", project.assets.error(&asset));
            project.assets.unload(&asset);
        }
    }
}

#[test]
fn among_names_that_differ_in_case_only_an_exact_one_is_taken() {
    let project = Project::with(&[("ab", "1"), ("AB", "2")]);
    let on_disk = cfg!(target_os = "linux").then(|| project.source());
    for source in on_disk.into_iter().chain([Source::embedded(&[("ab", b"1"), ("AB", b"2")])]) {
        project.assets.set_source(source);
        assert_eq!((project.sum("ab"), project.sum("AB")), (Some(1), Some(2)));
        assert_says(&project.error("Ab"), &["`Ab` could mean `AB` or `ab`"]);
    }
}

#[test]
fn paths_may_leave_the_folder() {
    let project = Project::with(&[
        ("maps/a.sum", "1 +../../tiles/b"),
        ("../tiles/b", "10"),
        ("../tiles/c.sum", "100 +b"),
    ]);
    assert_eq!(project.sum("maps/a.sum"), Some(11));
    assert_eq!(project.sum("../tiles/c.sum"), Some(110));
    assert_eq!(project.sum(project.place("../tiles/c.sum").to_str().unwrap()), Some(110));
}

#[test]
fn a_name_in_a_file_is_resolved_from_that_file() {
    struct Link(String);
    impl AssetKind for Link {
        fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
            Ok(Self(loader.resolve(str::from_utf8(bytes)?)))
        }
    }
    const CASES: &[(&str, &[u8])] = &[
        ("a", b"x.png"),
        ("maps/b", b"../tiles/./x.png"),
        ("maps\\c", b"..\\..\\..\\x.png"),
        ("../d", b"../x.png"),
        ("/maps/e", b"../../x.png"),
        ("maps/f", b"/art/x.png"),
        ("maps/g", b"C:\\art\\x.png"),
        ("//host/share/h", b"x.png"),
    ];
    let expected = "x.png tiles/x.png ../../x.png ../../x.png /x.png /art/x.png C:/art/x.png \
        //host/share/x.png";
    let assets = Project::with(&[]).assets;
    assets.set_source(Source::embedded(CASES));
    let links = CASES.iter().map(|&(path, _)| assets.get::<Link>(&path.into()).unwrap().0.clone());
    assert_eq!(links.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn the_first_layer_that_has_a_file_gives_it() {
    let project = Project::with(&[("both", "1"), ("broken", "one")]);
    let built_in = Source::embedded(&[("both", b"2"), ("broken", b"3"), ("only", b"4 +both")]);
    project.assets.set_source(project.source().or(built_in));
    assert_eq!((project.sum("both"), project.sum("only")), (Some(1), Some(5)));
    assert_eq!(project.error("broken").kind(), AssetErrorKind::Invalid);

    let error = project.error("neither");
    assert_eq!((error.kind(), error.path()), (AssetErrorKind::NotFound, "neither"));
    let place = project.place("neither");
    assert_says(&error, &[place.to_str().unwrap(), "or the embedded files", "no such file"]);
}

#[test]
fn files_are_embedded_by_name_or_by_folder() {
    static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/tests/files");
    for source in [embed!("tests/files", ["motto.txt", "levels/first.txt"]), (&FILES).into()] {
        let assets = Project::with(&[]).assets;
        assets.set_source(source);
        assert_eq!(*assets.get::<String>(&"levels/first.txt".into()).unwrap(), "The meadow");
        assert_eq!(*assets.get::<Vec<u8>>(&"motto.txt".into()).unwrap(), b"Onwards");
    }
}

#[test]
fn a_broken_file_is_named_with_the_cause() {
    let project = Project::with(&[("a.sum", "one"), ("b.sum", "+parts/gone")]);
    let error = project.error("a.sum");
    assert_says(&error, &["`a.sum`", project.place("a.sum").to_str().unwrap(), "invalid digit"]);
    assert!(error.get_ref().is::<ParseIntError>());
    assert_says(&project.error("b.sum"), &["`b.sum`", "`parts/gone`", "no such file"]);
}

#[test]
fn what_is_no_file_or_too_large_is_refused() {
    let project = Project::with(&[("folder/a", "1")]);
    File::create(project.place("huge")).unwrap().set_len(Source::MAX_FILE_SIZE + 1).unwrap();
    for (path, cause) in [("folder", "a folder"), ("", "a folder"), ("huge", "limit is 1073741824")]
    {
        let error = project.error(path);
        assert_eq!(error.kind(), AssetErrorKind::Unreadable);
        assert_says(&error, &[cause]);
    }
    assert_eq!(project.error("folder/a/b").kind(), AssetErrorKind::NotFound);
    assert_eq!(project.error("nul\0").kind(), AssetErrorKind::Unreadable);
}

#[cfg(unix)]
#[test]
fn a_pipe_and_a_loop_of_links_are_refused() {
    let project = Project::with(&[("a", "1")]);
    let made = std::process::Command::new("mkfifo").arg(project.place("pipe")).status();
    assert!(made.unwrap().success());
    assert_says(&project.error("pipe"), &["a pipe"]);
    std::os::unix::fs::symlink("loop", project.place("loop")).unwrap();
    assert_eq!(project.error("loop").kind(), AssetErrorKind::Unreadable);
}

#[test]
fn a_confined_store_reads_only_inside_its_folders() {
    let files =
        [("in/a.sum", "+../b.sum"), ("b.sum", "2"), ("c.sum", "+../d.sum"), ("../d.sum", "4")];
    let project = Project::with(&files);
    project.write("../assets-too/e.sum", "5");
    project.assets.set_confined(true);
    let at = |path| Asset::<Sum>::from_file(project.place(path)).unwrap();
    for inside in [Asset::new("in/a.sum"), Asset::new("in/../B.sum"), at("b.sum")] {
        assert_eq!(project.assets.get(&inside).unwrap().0, 2);
    }
    let outside = ["../d.sum", "in\\..\\..\\d.sum", "../none.sum", "c.sum"].map(Asset::new);
    for outside in outside.into_iter().chain([at("../d.sum"), at("../assets-too/e.sum")]) {
        assert!(project.assets.get(&outside).is_none());
        let error = project.assets.error(&outside).unwrap().to_string();
        assert!(error.contains("the assets are confined"), "{error}");
    }

    let home = project.place("b.sum").parent().and_then(|it| it.parent()).unwrap().to_owned();
    project.assets.set_source(project.source().or(Source::folder(home)));
    assert_eq!(project.assets.get(&at("../d.sum")).unwrap().0, 4);
}
