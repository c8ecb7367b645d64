//! What a broken level does to a run that nobody watches.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

#[derive(Mangle)]
struct Level(SceneInstance);

#[derive(Schema)]
#[mangle(types(Level), plugins(RenderPlugin))]
struct Game;

#[test]
fn a_headless_run_fails_if_its_level_never_loads() {
    let run = |path: &'static str| {
        let mut registry = Registry::<Game>::default();
        registry.add(Level(SceneInstance::new(path)));
        let mut options = mangle_render::Options::default();
        options.frames = Some(2);
        let files = Source::embedded(&[
            ("good.ron", b"(version: 1, objects: [])"),
            ("bad.ron", b"(version: 1, objects: [Ghost])"),
        ]);
        let app = App::new("Test").size(8, 8).headless().assets(files).options(options);
        app.run(&mut registry).map_err(|error| error.to_string())
    };
    assert_eq!(run("good.ron"), Ok(()));
    assert!(run("bad.ron").unwrap_err().contains("bad.ron:1:24: there is no type `Ghost`"));
    assert!(run("gone.ron").unwrap_err().contains("gone.ron"));
}
