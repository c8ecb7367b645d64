//! What depends on the whole process: its driver and its logger. Each test runs itself again as a
//! child.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, thread};

use crate::support::*;

/// Set in a child, to what it should do.
const ORDER: &str = "MANGLE_TEST_ORDER";

const NO_CORE: (&str, &str) = ("MESA_GL_VERSION_OVERRIDE", "2.1");

fn child(order: impl AsRef<Path>, variables: &[(&str, &str)]) -> (bool, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    // Only Mesa can pretend to be old, so keep any other driver out.
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json");
    command.env(ORDER, order.as_ref()).env_remove("RUST_LOG").envs(variables.iter().copied());
    let Output { status, stderr, .. } = command.output().unwrap();
    (status.success(), String::from_utf8_lossy(&stderr).into())
}

fn everything() -> Image {
    let mut registry = Registry::<Sketch>::default();
    let glass = [0, 255, 255, 128];
    let tile = assets(&registry).insert("tile", image(&[[RED, GREEN], [glass, WHITE]]));
    sketch(&mut start(&mut registry), move |canvas| {
        for (x, filter) in [(-16.0, Filter::Linear), (16.0, Filter::Nearest)] {
            let sprite = Sprite::new(tile.clone()).with_size(Vec2::splat(25.0)).with_filter(filter);
            canvas.draw(sprite, vec2(x + 0.3, 16.0));
        }
        canvas.draw(Circle::new(12.0, color(BLUE)).with_outline(4.0), vec2(-16.0, -16.0));
        let rounded = Rectangle::new(vec2(24.0, 18.0), color(MAGENTA)).with_corner_radius(5.0);
        canvas.draw(rounded, vec2(16.0, -16.0));
        canvas.draw(Line::new(Vec2::splat(-30.0), vec2(30.0, 9.0), 3.0, color(glass)), Vec2::ZERO);
        canvas.draw(Text::new("ES").with_size(14.0), Vec2::ZERO);
    })
}

#[test]
fn opengl_es_draws_the_same_pixels() {
    if let Some(path) = env::var_os(ORDER) {
        return everything().save(path).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let es_3 = [NO_CORE, ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    let [core, es] = [&[][..], &es_3].map(|variables| {
        let path = folder.path().join("picture.png");
        let (success, log) = child(&path, &[variables, &[("RUST_LOG", "info")]].concat());
        assert!(success, "{log}");
        assert_eq!(log.contains("trying OpenGL ES 3"), !variables.is_empty(), "{log}");
        image::open(path).unwrap().into_rgba8()
    });
    assert!(core == es, "the pictures differ");
    for pixel in [RED, GREEN, BLUE, MAGENTA] {
        assert!(es.pixels().filter(|it| it.0 == pixel).count() > 50, "too little of {pixel:?}");
    }
}

#[test]
fn a_driver_that_is_old_or_missing_is_named() {
    if env::var_os(ORDER).is_some() {
        let error = App::new("Test").headless().run(&mut Registry::<RenderPlugin>::default());
        return eprintln!("{}", error.unwrap_err());
    }
    for (variables, cause) in [
        (&[NO_CORE, ("MESA_GLES_VERSION_OVERRIDE", "2.0")][..], "no 3.3 core context and no ES 3"),
        (&[("__EGL_VENDOR_LIBRARY_FILENAMES", "")], "install libegl1"),
    ] {
        let (success, log) = child("start", variables);
        assert!(success && log.contains("can't draw with OpenGL 3.3 or OpenGL ES 3: "), "{log}");
        assert!(log.contains(cause), "{log}");
    }
}

#[test]
fn a_missing_file_is_logged_by_the_games_logger_or_else_the_apps() {
    if let Some(order) = env::var_os(ORDER) {
        if order == "own" {
            use std::io::Write as _;
            env_logger::builder().format(|out, it| writeln!(out, "mine: {}", it.args())).init();
        }
        drawn(|canvas| canvas.draw(Sprite::new("absent.png"), Vec2::ZERO));
        return;
    }
    for (order, start) in [("none", "[ERROR "), ("own", "mine: ")] {
        let (success, log) = child(order, &[]);
        assert!(success && log.starts_with(start) && log.contains("absent.png"), "{log}");
    }
}
