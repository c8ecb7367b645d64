//! The mouse drags, throws and drops things.

use crate::prelude::*;

/// The row that is being dragged.
#[derive(Alias, Default)]
pub(crate) struct Grip(Option<AnyHandle>);

#[system(stage = FixedUpdate)]
pub(crate) fn grab(#[extra] grip: &mut Grip, #[extra] mouse: &Mouse, #[extra] physics: &Physics2d) {
    if !mouse.is_held(MouseButton::Left) {
        *grip = None;
    } else if mouse.just_pressed(MouseButton::Left) {
        let loose = QueryFilter::default().with_kind(BodyKind::Dynamic);
        *grip = physics.rows_at(mouse.world_position(), loose).pop();
    }
}

/// By its velocity, so that it still bumps into things, and flies on when it is let go.
#[system(stage = FixedUpdate)]
pub(crate) fn pull(
    transform: &Transform2d,
    body: &mut Body2d,
    row: AnyHandle,
    #[extra] grip: &Grip,
    #[extra] mouse: &Mouse,
) {
    if *grip == Some(row) {
        let way = mouse.world_position() - transform.position;
        body.velocity = (way * 15.0).clamp_length_max(1500.0);
        body.angular_velocity *= 0.9;
    }
}

#[system]
pub(crate) fn drop_ball(#[extra] mouse: &Mouse, mut cx: Context<Yard>) {
    if mouse.just_pressed(MouseButton::Right) {
        let inside = mouse.world_position().clamp(vec2(-620.0, GROUND + 20.0), vec2(620.0, 340.0));
        cx.append_deferred(Prop::rubber_ball(inside));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_grip(
    transform: &Transform2d,
    _: &Body2d,
    row: AnyHandle,
    #[extra] grip: &Grip,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &mut Canvas,
) {
    if *grip == Some(row) {
        let line = Line::new(transform.position, mouse.world_position(), 2.0, Color::WHITE);
        canvas.draw(line, Vec2::ZERO);
    }
}
