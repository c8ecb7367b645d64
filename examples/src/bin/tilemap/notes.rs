//! What is drawn over the map: the outlines of its objects, and a line of help or an error.

use mangle_core::prelude::*;
use mangle_render::assets::AssetError;
use mangle_render::prelude::*;

const OUTLINE: Color = Color::hex(0xffe066);
const LINE_WIDTH: f32 = 1.5;
const HELP: &str =
    "drag or arrows: pan    wheel or + -: zoom    F: frame    O: outlines    P: path";

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Notes {
    hides_outlines: bool,
}

#[system]
pub(crate) fn obey_keys(
    #[extra] keys: &Keys,
    #[extra] notes: &mut Notes,
    mut cx: Context<crate::Viewer>,
) {
    notes.hides_outlines ^= keys.just_pressed(Key::O);
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

#[system(stage = Render)]
pub(crate) fn draw_outlines(
    tilemap: &Tilemap,
    #[extra] notes: &Notes,
    #[extra] canvas: &mut Canvas,
) {
    let Some(map) = tilemap.map().filter(|_| !notes.hides_outlines) else { return };
    let world = |x| canvas.screen_to_world(vec2(x, 0.0));
    let width = world(0.0).distance(world(LINE_WIDTH));
    let top = map.layers.iter().map(|layer| layer.depth).fold(0.0, f32::max);
    let above = Placement2d { depth: top + 1.0, ..Placement2d::IDENTITY };
    let objects = map.layers.iter().filter(|layer| layer.visible).flat_map(|layer| &layer.objects);
    // A tile with no name or class is only scenery.
    let is_scenery =
        |it: &MapObject| it.tile.is_some() && it.name.is_empty() && it.class.is_empty();
    for object in objects.filter(|object| object.visible && !is_scenery(object)) {
        outline(canvas, object, above * object.placement(), width);
        let name = if object.name.is_empty() { &object.class } else { &object.name };
        let label = Text::formatted(name).with_size(13.0).with_anchor(Anchor::BOTTOM);
        let top = canvas.world_to_screen(object.bounds().point(Anchor::TOP)).round();
        canvas.draw_on_screen(label.clone().with_color(Color::BLACK), top + vec2(1.0, 4.0));
        canvas.draw_on_screen(label, top + vec2(0.0, 5.0));
    }
}

fn outline(canvas: &mut Canvas, object: &MapObject, at: Placement2d, width: f32) {
    let mut path = |points: &mut dyn Iterator<Item = Vec2>| {
        points.reduce(|from, to| {
            canvas.draw(Line::new(from, to, width, OUTLINE).with_round_ends(true), at);
            to
        });
    };
    let frame = Rectangle::new(object.size, OUTLINE).with_anchor(object.anchor).with_outline(width);
    match &object.shape {
        ObjectShape::Polygon(points) => path(&mut points.iter().chain(points.first()).copied()),
        ObjectShape::Polyline(points) => path(&mut points.iter().copied()),
        _ if object.size == Vec2::ZERO => canvas.draw(Circle::new(3.0 * width, OUTLINE), at),
        ObjectShape::Ellipse => {
            let around = (0..=48).map(|step| step as f32 / 48.0 * std::f32::consts::TAU);
            let point = |angle| (Vec2::from_angle(angle) / 2.0 - object.anchor.0) * object.size;
            path(&mut around.map(point));
        }
        ObjectShape::Capsule => {
            canvas.draw(frame.with_corner_radius(object.size.min_element() / 2.0), at)
        }
        ObjectShape::Text(words) => {
            let text = Text::formatted(words).with_size(16.0).with_anchor(Anchor::TOP_LEFT);
            canvas.draw(text.with_wrap(object.size.x).with_color(OUTLINE), at);
        }
        _ => canvas.draw(frame, at),
    }
}

/// While P is held: the way from the middle of the view to the cursor.
#[system(stage = Render)]
pub(crate) fn draw_path(
    tilemap: &Tilemap,
    transform: &Transform2d,
    #[extra] keys: &Keys,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &mut Canvas,
) {
    let (from, to) = (canvas.screen_to_world(Vec2::ZERO), mouse.world_position());
    let path = keys.is_held(Key::P).then(|| tilemap.find_path(transform, from, to));
    for point in path.flatten().unwrap_or_default() {
        canvas.draw_on_screen(Circle::new(4.0, OUTLINE), canvas.world_to_screen(point));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_status(
    tilemap: &Tilemap,
    #[extra] assets: &Assets,
    #[extra] canvas: &mut Canvas,
) {
    let error = first_error(tilemap, assets);
    let (words, color): (&dyn std::fmt::Display, _) = match &error {
        Some(error) => (error, Color::hex(0xa01818)),
        None => (&HELP, Color::BLACK.with_alpha(0.6)),
    };
    let (width, bottom) = (canvas.size().x, canvas.screen().point(Anchor::BOTTOM));
    let text = Text::formatted(words).with_size(15.0).with_wrap(width - 24.0);
    let bar = Rectangle::new(vec2(width, canvas.measure(&text).y + 12.0), color);
    canvas.draw_on_screen(bar.with_anchor(Anchor::BOTTOM), bottom);
    canvas.draw_on_screen(text.with_anchor(Anchor::BOTTOM), bottom + vec2(0.0, 6.0));
}

/// What is wrong with the map's file as it is now, or with one of its images.
fn first_error(tilemap: &Tilemap, assets: &Assets) -> Option<AssetError> {
    let of_images = || tilemap.map()?.images().find_map(|image| assets.error(image));
    assets.error(tilemap.asset()?).or_else(of_images)
}
