// Bounces off the walls, the paddle and the bricks. Try another SPEED while it flies.

const SPEED = 620;
const SIDE = 490;
const TOP = 290;

fn fixed_update(step) {
    let velocity = this.velocity.normalize() * SPEED;
    let at = this.transform.position + velocity * step;

    if abs(at.x) > SIDE { velocity.x = -sign(at.x) * abs(velocity.x); }
    if at.y > TOP { velocity.y = -abs(velocity.y); }
    if at.y < -400 { this.drop(); }

    // The further from the paddle's middle it lands, the flatter it leaves.
    let paddle = first("Paddle");
    let offset = this.offset_from(paddle, at);
    if offset != () && velocity.y < 0 {
        velocity = from_angle(PI() / 2 - offset.x) * SPEED;
        paddle.emit_to("Struck", #{ at: at });
    }

    if at.y > -20 {
        for brick in rows("Brick") {
            let offset = this.offset_from(brick, at);
            if offset == () { continue; }
            if abs(offset.x) > abs(offset.y) && offset.x * velocity.x < 0 {
                velocity.x *= -1;
            } else if offset.y * velocity.y < 0 {
                velocity.y *= -1;
            } else {
                continue;
            }
            brick.emit_to("Struck", #{ at: at });
            break;
        }
    }

    this.velocity = velocity;
    this.transform.position = at;
    append("Picture", #{
        transform: #{ position: at, depth: 1 },
        sprite: #{ image: "images/glow.png", size: vec2(44, 44), color: "#3f9dff", blend: "Additive" },
        script: #{ file: "scripted/spark.rhai", state: #{ life: 0.25, weight: 0 } },
    });
}

// Where the ball is in a row's box, from -1 to 1 each way, or () if they don't touch.
fn offset_from(row, at) {
    let offset = at - row.transform.position;
    if offset.length() > 200 { return; }
    offset /= row.rectangle.size / 2 + vec2(1, 1) * this.circle.radius;
    if abs(offset.x) < 1 && abs(offset.y) < 1 { offset }
}
