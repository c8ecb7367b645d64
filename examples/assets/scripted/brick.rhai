// Has no `update`, so it does nothing until a ball strikes it.

const GIFT_CHANCE = 0.2;

let state = #{ hue: 0.0, lives: 1 };

fn start() {
    this.rectangle.color = if state.lives > 1 { "#e8eeff" } else { rainbow(state.hue) };
}

fn on_struck(struck) {
    state.lives -= 1;
    extra.score += 10;
    if state.lives > 0 {
        this.start();
        sparks(struck.at, 6, "#ffffff");
        return;
    }
    let at = this.transform.position;
    sparks(at, 18, this.rectangle.color);
    if random() < GIFT_CHANCE {
        append("Picture", #{
            transform: #{ position: at, depth: 2 },
            sprite: #{ image: "images/firepower.png", size: vec2(48, 48) },
            script: "scripted/gift.rhai",
        });
    }
    this.drop();
}

fn sparks(at, number, color) {
    for n in 0..number {
        let velocity = from_angle(random(0, 2 * PI())) * random(60, 300);
        append("Picture", #{
            transform: #{ position: at + velocity * 0.05, depth: 4 },
            sprite: #{ image: "images/glow.png", size: vec2(34, 34), color: color, blend: "Additive" },
            script: #{
                file: "scripted/spark.rhai",
                state: #{ velocity: velocity, life: random(0.5, 1.1) },
            },
        });
    }
}
