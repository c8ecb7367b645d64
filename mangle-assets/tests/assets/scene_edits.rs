//! Scenes in real files, saved while the game runs.

use std::fs;

use crate::scenes::{Play, rock};
use crate::support::*;

impl Play {
    #[track_caller]
    fn expect(&mut self, size: i32) {
        wait_until(|| {
            self.frame();
            self.sizes() == [size] && self.instance().error().is_none()
        });
    }

    #[track_caller]
    fn expect_failure(&mut self, cause: &str) {
        wait_until(|| self.frame().iter().any(|heard| heard.contains(cause)));
    }
}

#[test]
fn every_valid_save_is_loaded_and_a_bad_one_leaves_the_last_good_scene() {
    let project = Project::with(&[("a.ron", "(version: 1, objects: [\n?")]);
    let mut play = Play::new(&project);
    play.assets().set_blocking(false);
    play.expect_failure("a.ron:2:1");
    project.write("a.ron", &rock(1));
    play.expect(1);
    for size in 2..=4 {
        project.save_by_renaming("a.ron", &rock(size));
        play.expect(size);
    }
    fs::remove_file(project.place("a.ron")).unwrap();
    play.expect_failure("no such file");
    assert_eq!(play.sizes(), [4]);
    project.write("a.ron", &rock(5));
    play.expect(5);
    project.save_by_renaming("a.ron", &rock(6).replace("size", "sise"));
    play.expect_failure("sise");
    assert_eq!(play.sizes(), [5]);
}

#[test]
fn a_prefab_that_appears_or_is_edited_reloads_its_scene() {
    let project = Project::with(&[("a.ron", r#"(version: 1, objects: [(include: "p/b.ron")])"#)]);
    let mut play = Play::new(&project);
    play.expect_failure("can't include");
    for size in 1..=2 {
        project.write("p/b.ron", &rock(size));
        play.expect(size);
    }
}
