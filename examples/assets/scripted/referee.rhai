// Builds each wall, serves, and keeps the score on its label.

const COLUMNS = 11;
const ROWS = 7;

let state = #{ wait: 0.0 };

fn update(seconds) {
    if count("Brick") == 0 {
        extra.wall += 1;
        this.build_wall();
    }
    if count("Ball") == 0 {
        state.wait -= seconds;
        if state.wait <= 0 {
            state.wait = 0.8;
            this.serve();
        }
    }
    this.text.string = `WALL ${extra.wall}     SCORE ${extra.score}`;
}

fn on_gift_caught() {
    this.serve();
}

fn build_wall() {
    for line in 0..ROWS {
        for column in 0..COLUMNS {
            let across = column - (COLUMNS - 1) / 2.0;
            // Each wall has its tough bricks in other places.
            let is_tough = (abs(across).to_int() + line + extra.wall) % 5 == 0;
            let brick = append("Brick", #{
                transform: #{ position: vec2(across * 86, 236 - line * 36) },
                rectangle: #{ size: vec2(80, 30), corner_radius: 7 },
                script: #{
                    file: "scripted/brick.rhai",
                    state: #{ hue: 0.97 + line * 0.105, lives: if is_tough { 2 } else { 1 } },
                },
            });
            // So it goes when the level is loaded again.
            brick.set_parent(this.parent());
        }
    }
}

fn serve() {
    let ball = append("Ball", #{
        transform: #{ position: first("Paddle").transform.position + vec2(0, 24), depth: 3 },
        velocity: from_angle(random(1.0, 2.1)),
        circle: #{ radius: 9 },
        sprite: #{ image: "images/glow.png", size: vec2(70, 70), color: "#7fd0ff", blend: "Additive" },
        script: "scripted/ball.rhai",
    });
    ball.set_parent(this.parent());
}
