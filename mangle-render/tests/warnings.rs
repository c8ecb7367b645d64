//! What the log says of mistakes that compile. A logger is global, so this is a program of its own.

use std::sync::Mutex;

use mangle_core::prelude::*;
use mangle_render::prelude::*;

struct Notes(Mutex<Vec<String>>);

impl log::Log for Notes {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_drawable_field_that_lacks_a_partner_is_reported_once() {
    #[derive(Mangle)]
    struct Lost(Vec2, Text);
    #[derive(Mangle)]
    struct Placed(Transform2d, Circle);
    #[derive(Mangle)]
    struct Adrift(Mesh, Material);
    #[derive(Mangle)]
    struct Bare(Transform3d, Mesh);
    #[derive(Schema)]
    #[mangle(types(Lost, Placed, Adrift, Bare), plugins(Render3dPlugin))]
    struct Game;

    static NOTES: Notes = Notes(Mutex::new(Vec::new()));
    log::set_logger(&NOTES).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut registry = Registry::<Game>::default();
    registry.extend([Vec2::X, Vec2::Y].map(|position| Lost(position, Text::new("here"))));
    registry.add(Placed(Transform2d::IDENTITY, Circle::new(1.0, Color::RED)));
    registry.add(Adrift(Mesh::default(), Material::default()));
    registry.add(Bare(Transform3d::IDENTITY, Mesh::default()));
    (0..2).for_each(|_| registry.process(0.0).unwrap());
    let expected = [
        "`Lost` has a `Text` but no `Transform2d`, so it has no effect",
        "`Adrift` has a `Mesh` but no `Transform3d`, so it has no effect",
        "`Bare` has a `Mesh` but no `Material`, so it has no effect",
    ];
    assert_eq!(*NOTES.0.lock().unwrap(), expected);
}
