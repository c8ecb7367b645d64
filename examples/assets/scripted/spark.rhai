// Flies, falls and fades.

let state = #{ velocity: vec2(0, 0), weight: 420.0, life: 1.0, age: 0.0 };

fn update(seconds) {
    state.age += seconds;
    let left = 1 - state.age / state.life;
    if left <= 0 {
        this.drop();
        return;
    }
    state.velocity.y -= state.weight * seconds;
    this.transform.position += state.velocity * seconds;
    this.transform.scale = vec2(left, left);
}
