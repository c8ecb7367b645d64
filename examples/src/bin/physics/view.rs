//! How the yard looks. Physics needs none of this: a `Sprite` beside the body would do as well.

use crate::prelude::*;

const HELP: &str =
    "Drag to throw   ·   Right button: a ball   ·   Space: fire   ·   O: outlines   ·   R: again";
const SHADOW: Color = Color::hex(0x10152a);

#[system(stage = Render)]
pub(crate) fn draw_backdrop(#[extra] canvas: &mut Canvas) {
    let far = |position| Transform2d::at(position).with_depth(-2.0);
    for band in 0..80 {
        let height = band as f32 / 80.0;
        let color = Color::hex(0x4a4a78).mix(Color::hex(0x161d38), height.sqrt());
        let sky = Rectangle::new(vec2(1280.0, 8.0), color).with_anchor(Anchor::BOTTOM);
        canvas.draw(sky, far(vec2(0.0, GROUND + height * 640.0)));
    }
    let mut random = fastrand::Rng::with_seed(4);
    for x in (-640..700).step_by(46) {
        let size = vec2(40.0 + random.f32() * 30.0, 30.0 + random.f32().powi(2) * 150.0);
        let house = Rectangle::new(size, Color::hex(0x2c3256)).with_anchor(Anchor::BOTTOM);
        canvas.draw(house, far(vec2(x as f32, GROUND)));
    }

    let caption = |words| Text::new(words).with_size(16.0).with_color(Color::hex(0xb4c0dc));
    for (words, position) in [
        ("A rope", vec2(-400.0, GROUND - 22.0)),
        ("Stacks", vec2(-120.0, GROUND - 22.0)),
        ("A hinge with limits", vec2(320.0, GROUND - 22.0)),
        ("A sensor", vec2(565.0, GROUND - 22.0)),
        ("A motor", vec2(-340.0, 285.0)),
        ("90 metres a second, against a wall of 4 centimetres", vec2(250.0, 310.0)),
    ] {
        canvas.draw_on_screen(caption(words), position);
    }
    canvas.draw_on_screen(caption(HELP).with_color(Color::hex(0x7886a8)), vec2(0.0, -338.0));
}

/// While it is drawn, a moving body's transform is between its last two steps.
#[system(stage = Render)]
pub(crate) fn draw_prop(
    transform: &Transform2d,
    collider: &Collider2d,
    paint: &Paint,
    #[extra] canvas: &mut Canvas,
) {
    let (color, edge) = (*paint, paint.mix(SHADOW, 0.3));
    match collider.shape {
        Shape2d::Cuboid { size } => {
            let border = (size.min_element() / 8.0).min(2.5);
            canvas.draw(Rectangle::new(size, edge).with_corner_radius(2.5), transform);
            canvas.draw(
                Rectangle::new(size - 2.0 * border, color).with_corner_radius(1.0),
                transform,
            );
        }
        Shape2d::Ball { radius } => {
            canvas.draw(Circle::new(radius, edge), transform);
            canvas.draw(Circle::new(radius * 0.88, color), transform);
            // A spot, to show how it turns.
            let spot = transform.world().point(Vec2::Y * radius * 0.55);
            canvas.draw(Circle::new(radius * 0.16, edge), spot);
        }
        _ => {}
    }
}

/// All the yard's joints are to the world. A hinge's two ends are at one point.
#[system(stage = Render)]
pub(crate) fn draw_joint(transform: &Transform2d, joint: &Joint2d, #[extra] canvas: &mut Canvas) {
    let (own, other) = (transform.world().point(joint.anchor), joint.other_anchor);
    canvas.draw(Line::new(own, other, 2.5, Paint::IRON.0), Vec2::ZERO);
    canvas.draw(Circle::new(6.0, Paint::IRON.0), other);
    canvas.draw(Circle::new(2.5, SHADOW), other);
}
