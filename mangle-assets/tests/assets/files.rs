//! Reading, placing and listing files of any kind.

use mangle_assets::*;

use crate::support::*;

#[test]
fn a_read_gives_the_present_bytes_and_keeps_nothing() {
    let project = Project::with(&[("My signs/inn", "old"), ("../secret", "")]);
    assert_eq!(project.assets.read("my signs\\inn").unwrap(), b"old");
    project.write("My signs/inn", "new");
    assert_eq!(project.assets.read("My signs/inn").unwrap(), b"new");
    assert_eq!(project.assets.known(), []);
    assert_eq!(project.assets.read("gone").unwrap_err().kind(), AssetErrorKind::NotFound);
    project.assets.set_confined(true);
    assert_says(&project.assets.read("../secret").unwrap_err(), &["confined"]);
}

#[test]
fn a_path_is_placed_where_the_store_would_read_it() {
    let project = Project::with(&[("maps/a", ""), ("../base/b", "")]);
    let (assets, built_in) = (&project.assets, || Source::embedded(&[("c", b"")]));
    assets.set_source(project.source().or(Source::folder(project.place("../base"))).or(built_in()));
    for (path, place) in [("./maps/a", "maps/a"), ("b", "../base/b"), ("c", "c"), ("x/y", "x/y")] {
        assert_eq!(assets.file(path), Some(project.place(place)), "{path}");
    }
    for nowhere in ["", "../d", "maps/../../d", project.place("../d").to_str().unwrap()] {
        assert_eq!(assets.file(nowhere), None, "{nowhere}");
    }
    assets.set_source(built_in().or(project.source()));
    assert_eq!((assets.file("c"), assets.file("d")), (None, Some(project.place("d"))));
    assets.set_source(built_in());
    assert_eq!(assets.file("d"), None);
}

#[test]
fn the_list_has_each_visible_file_of_each_layer_once() {
    let project = Project::with(&[]);
    assert!(project.assets.list().is_empty());
    for path in ["b", "a b/c/d", ".git/e", "a b/.f", "../common/g"] {
        project.write(path, "");
    }
    let built_in = Source::embedded(&[("b", b""), ("./a", b""), ("x/.h", b"")]);
    project.assets.set_source(project.source().or(built_in));
    assert_eq!(project.assets.list(), ["a", "a b/c/d", "b"]);

    #[cfg(unix)]
    {
        for (target, link) in [("..", "a b/up"), ("loop", "loop"), ("../common", "linked")] {
            std::os::unix::fs::symlink(target, project.place(link)).unwrap();
        }
        assert_eq!(project.assets.list(), ["a", "a b/c/d", "b", "linked/g"]);
    }
}

#[test]
fn known_assets_tell_their_state_and_latest_error() {
    let project = Project::with(&[("a.sum", "1"), ("unused", "")]);
    assert_eq!((project.sum("gone"), project.sum("a.sum")), (None, Some(1)));
    project.write("a.sum", "one");
    project.assets.reload(&A);
    let [stale, gone] = &project.assets.known()[..] else { panic!("two were asked for") };
    assert_eq!((&*stale.path, &stale.state), ("a.sum", &AssetState::Loaded));
    assert_says(stale.error.as_ref().unwrap(), &["invalid digit"]);
    assert_eq!(gone.state, AssetState::Failed(project.error("gone")));
}
