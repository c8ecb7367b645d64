//! The README's program in macroquad, whose download `scripts/bench download` measures.

use macroquad::prelude::*;

#[macroquad::main("Hello")]
async fn main() {
    let ship = load_texture("player.png").await.unwrap();
    loop {
        let turned = DrawTextureParams { rotation: get_time() as f32, ..Default::default() };
        draw_texture_ex(&ship, screen_width() / 2.0, screen_height() / 2.0, WHITE, turned);
        next_frame().await;
    }
}
