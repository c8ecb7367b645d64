//! The sprites in macroquad, with no vsync, no multisampling and the largest batches it allows.

use std::time::Instant;

use macroquad::conf::Conf;
use macroquad::miniquad::conf::Platform;
use macroquad::prelude::*;

use crate::{FRAMES, Report, SIZE, STEP, WARM_UP, count_lit, swarm};

/// Its indices have 16 bits.
const BATCH: usize = (1 << 16) / 4 - 1;

pub(crate) fn print_sprites(count: usize) {
    let miniquad_conf = macroquad::window::Conf {
        window_width: SIZE.0 as i32,
        window_height: SIZE.1 as i32,
        sample_count: 0,
        platform: Platform { swap_interval: Some(0), ..Platform::default() },
        ..Default::default()
    };
    let conf = Conf {
        miniquad_conf,
        draw_call_vertex_capacity: BATCH * 4 + 1,
        draw_call_index_capacity: BATCH * 6 + 1,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, async move { println!("{}", measure(count).await) });
}

async fn measure(count: usize) -> Report {
    let texture = Texture2D::from_rgba8(swarm::SIDE, swarm::SIDE, swarm::pixels().as_flattened());
    let corner = swarm::REACH - f32::from(swarm::SIDE) / 2.0;
    let mut bugs: Vec<_> = swarm::start(count).collect();
    let mut report = Report { draw_calls: count.div_ceil(BATCH), ..Report::default() };
    let draw = |bugs: &mut [_], seconds| {
        clear_background(BLACK);
        for (position, velocity) in bugs {
            swarm::fly(position, velocity, seconds);
            draw_texture(&texture, corner.x + position.x, corner.y - position.y, WHITE);
        }
    };
    for _ in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        draw(&mut bugs, STEP);
        let ready = start.elapsed();
        next_frame().await;
        report.frames.push((ready, start.elapsed()));
    }
    draw(&mut bugs, 0.0);
    report.lit = count_lit(get_screen_data().get_image_data());
    report
}
