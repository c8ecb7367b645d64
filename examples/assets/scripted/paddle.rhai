// Follows the keys or the mouse, and until either is used, the lowest ball.

let state = #{ speed: 700.0, goal: 0.0, plays_itself: true, aim: 20.0 };

fn update(seconds) {
    let x = this.transform.position.x;
    let push = key_axis("A", "D") + key_axis("Left", "Right");
    if push != 0 {
        state.plays_itself = false;
        state.goal = x + push * state.speed * seconds;
    } else if mouse_motion() != vec2(0, 0) {
        state.plays_itself = false;
        state.goal = mouse_world_position().x;
    } else if state.plays_itself {
        let places = rows("Ball").map(|ball| ball.transform.position);
        places.sort(|a, b| sign(a.y - b.y));
        state.goal = if places.is_empty() { 0 } else { places[0].x + state.aim };
    }

    let reach = 495 - this.rectangle.size.x / 2;
    let step = clamp(state.goal - x, -state.speed * seconds, state.speed * seconds);
    this.transform.position.x = clamp(x + step, -reach, reach);
    this.transform.scale = this.transform.scale.move_towards(vec2(1, 1), 2 * seconds);
}

fn on_struck() {
    this.transform.scale = vec2(1.12, 0.7);
    state.aim = random(-50, 50);
}
