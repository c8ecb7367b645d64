//! Real files, saved as editors and tools save them.

use std::fs;
use std::io::Write;

use mangle_assets::*;

use crate::support::*;

impl Project {
    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.place(from), self.place(to)).unwrap();
    }

    pub(crate) fn save_by_renaming(&self, path: &str, text: &str) {
        self.write("save.tmp", text);
        self.rename("save.tmp", path);
    }

    /// Updates until the asset has this sum and no error, and returns what happened meanwhile.
    #[track_caller]
    fn expect(&self, path: &'static str, sum: i64) -> Vec<AssetEvent> {
        let mut events = Vec::new();
        wait_until(|| {
            events.extend(self.assets.update());
            self.sum(path) == Some(sum) && self.assets.error::<Sum>(&path.into()).is_none()
        });
        events
    }

    #[track_caller]
    fn expect_failure(&self, kind: AssetErrorKind) {
        let failed = |event: &AssetEvent| event.error().is_some_and(|error| error.kind() == kind);
        wait_until(|| self.assets.update().iter().any(failed));
    }

    /// Changes a file twice, and waits each time. Whatever was saved before has then been seen.
    #[track_caller]
    fn expect_edits(&self, path: &'static str) -> Vec<AssetEvent> {
        let edit = |sum: i64| {
            self.write(path, &sum.to_string());
            self.expect(path, sum)
        };
        [-1, -2].into_iter().flat_map(edit).collect()
    }
}

#[test]
fn every_valid_save_is_loaded_and_a_bad_one_leaves_the_last() {
    for blocking in [false, true] {
        let project = Project::with(&[("a.sum", "broken")]);
        project.assets.set_blocking(blocking);
        project.assets.load(&A);
        project.expect_failure(AssetErrorKind::Invalid);
        project.write("a.sum", "1");
        assert_eq!(project.expect("a.sum", 1).pop().unwrap().change(), &AssetChange::Loaded);

        for sum in 2..5 {
            let revision = project.assets.revision();
            project.save_by_renaming("a.sum", &sum.to_string());
            assert_eq!(
                project.expect("a.sum", sum).pop().unwrap().change(),
                &AssetChange::Reloaded
            );
            assert!(project.assets.revision() > revision);
        }

        for _ in 0..2 {
            project.save_by_renaming("a.sum", "broken");
            project.expect_failure(AssetErrorKind::Invalid);
        }
        fs::remove_file(project.place("a.sum")).unwrap();
        project.expect_failure(AssetErrorKind::NotFound);
        assert_eq!((project.sum("a.sum"), project.assets.state(&A)), (Some(4), AssetState::Loaded));
        project.expect_edits("a.sum");
    }
}

#[test]
fn a_file_that_was_read_half_written_is_read_again() {
    let project = Project::with(&[("a.sum", "-")]);
    let mut file = fs::File::options().append(true).open(project.place("a.sum")).unwrap();
    project.error("a.sum");
    file.write_all(b"5").unwrap();
    project.expect("a.sum", -5);
}

#[test]
fn a_missing_file_loads_when_it_and_its_folders_appear() {
    let project = Project::with(&[]);
    project.error("deep/down/a.sum");
    let spelling = "Deep/DOWN/A.sum";
    project.write(spelling, "1");
    project.expect("deep/down/a.sum", 1);
    project.write(spelling, "2");
    project.expect("deep/down/a.sum", 2);
}

#[test]
fn folders_can_be_deleted_or_swapped() {
    let project = Project::with(&[("maps/a.sum", "1")]);
    project.expect("maps/a.sum", 1);

    fs::remove_dir_all(project.place("")).unwrap();
    project.expect_edits("maps/a.sum");

    project.write("../next/maps/a.sum", "3");
    project.rename("../assets", "../old");
    project.rename("../next", "../assets");
    project.expect("maps/a.sum", 3);
    project.expect_edits("maps/a.sum");

    project.rename("maps", "moved");
    project.expect_failure(AssetErrorKind::NotFound);
    project.expect_edits("maps/a.sum");
}

#[test]
fn a_file_that_an_asset_reads_reloads_it_even_if_it_was_missing() {
    let project = Project::with(&[("a.sum", "1 +../tiles/b"), ("c.sum", "2 +../tiles/b")]);
    project.error("a.sum");
    project.error("c.sum");
    for part in [10, 20] {
        project.write("../tiles/b", &part.to_string());
        project.expect("a.sum", part + 1);
        project.expect("c.sum", part + 2);
    }
}

#[test]
fn only_what_depends_on_a_file_reloads() {
    let names = ["a.sum", "inserted", "unloaded", "part", "other"];
    let project = Project::with(&names.map(|name| (name, "1")));
    project.write("a.sum", "+part");
    assert_eq!(["a.sum", "inserted", "unloaded", "other"].map(|it| project.sum(it)), [Some(1); 4]);
    project.assets.insert("inserted", Sum(9));
    project.assets.unload::<Sum>(&"unloaded".into());
    project.write("a.sum", "5");
    project.expect("a.sum", 5);
    project.expect_edits("other");

    for name in ["inserted", "unloaded", "part", "a.sum.bak"] {
        project.write(name, "2");
    }
    fs::read(project.place("a.sum")).unwrap();
    assert!(project.expect_edits("other").iter().all(|event| event.path() == "other"));
    assert_eq!(project.sum("inserted"), Some(9));
}

#[test]
fn a_file_on_disk_covers_an_embedded_one_while_it_is_there() {
    let project = Project::with(&[]);
    project.assets.set_source(project.source().or(Source::embedded(&[("a.sum", b"1")])));
    project.expect("a.sum", 1);
    project.expect_edits("a.sum");
    fs::remove_file(project.place("a.sum")).unwrap();
    project.expect("a.sum", 1);
}

#[test]
fn it_can_be_turned_off_and_on() {
    let project = Project::with(&[("a.sum", "1")]);
    let other = Assets::default();
    other.set_blocking(true);
    other.set_source(project.source());
    other.load(&A);
    other.set_hot_reload(false);
    project.expect("a.sum", 1);
    project.expect_edits("a.sum");
    other.update();
    assert_eq!(other.peek(&A).unwrap().0, 1);

    other.set_hot_reload(true);
    assert_eq!(other.peek(&A).unwrap().0, -2);
    project.write("a.sum", "3");
    wait_until(|| !other.update().is_empty() && other.peek(&A).unwrap().0 == 3);
}

#[cfg(unix)]
#[test]
fn a_link_reloads_when_it_or_its_target_changes() {
    let project = Project::with(&[("../art/one", "1"), ("../art/two", "2"), ("unused", "")]);
    let link_to = |target| {
        std::os::unix::fs::symlink(project.place(target), project.place("new")).unwrap();
        project.rename("new", "a.sum");
    };
    link_to("../art/one");
    project.expect("a.sum", 1);
    fs::remove_file(project.place("../art/one")).unwrap();
    project.expect_failure(AssetErrorKind::NotFound);
    project.save_by_renaming("../art/one", "10");
    project.expect("a.sum", 10);
    link_to("../art/two");
    project.expect("a.sum", 2);
}
