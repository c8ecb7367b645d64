// Falls from a brick. If the paddle catches it, the referee serves another ball.

fn update(seconds) {
    this.transform.position.y -= 210 * seconds;
    this.transform.rotation = sin(time() * 5) * 0.3;

    let offset = this.transform.position - first("Paddle").transform.position;
    if abs(offset.x) < 100 && abs(offset.y) < 26 {
        extra.score += 50;
        emit("GiftCaught");
        this.drop();
    } else if offset.y < -100 {
        this.drop();
    }
}
