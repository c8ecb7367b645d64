//! The sprites in macroquad, with no vsync, no multisampling and the largest batches it allows.

use std::time::Instant;

use macroquad::conf::Conf;
use macroquad::miniquad::conf::Platform;
use macroquad::prelude::*;

use crate::{FRAMES, Report, SIZE, STEP, WARM_UP, swarm};

/// Its indices have 16 bits.
const BATCH: usize = (1 << 16) / 4 - 1;

pub(crate) fn print(scene: impl Future<Output = Report> + 'static) {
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
    macroquad::Window::from_config(conf, async move { println!("{}", scene.await) });
}

pub(crate) async fn sprites(count: usize) -> Report {
    let texture = Texture2D::from_rgba8(swarm::SIDE, swarm::SIDE, swarm::pixels(0).as_flattened());
    let corner = swarm::REACH - f32::from(swarm::SIDE) / 2.0;
    let mut bugs: Vec<_> = swarm::start(count).collect();
    measure(count, |seconds| {
        for (position, velocity) in &mut bugs {
            swarm::fly(position, velocity, seconds);
            draw_texture(&texture, corner.x + position.x, corner.y - position.y, WHITE);
        }
    })
    .await
}

/// Sprites that are turned, tinted, of eight images and sorted by y.
///
/// The images share a sheet, since each change of texture would end a batch, and since
/// `build_textures_atlas` costs a look-up for each sprite. A radix sort of keys is faster than the
/// standard sorts, and moving the sprites into that order keeps the next frame's reads close together.
pub(crate) async fn varied(count: usize) -> Report {
    let (sheet, sources) = sheet();
    let corner = swarm::REACH - f32::from(swarm::SIDE) / 2.0;
    let mut bugs: Vec<_> = swarm::start(count).zip(swarm::looks()).collect();
    let (mut order, mut sorted) = (Vec::new(), Vec::new());
    measure(count, |seconds| {
        order.clear();
        order.extend(bugs.iter_mut().zip(0_u32..).map(|(((position, velocity), look), index)| {
            swarm::fly(position, velocity, seconds);
            look.rotation += look.spin * seconds;
            (-position.y, index)
        }));
        radsort::sort_by_key(&mut order, |&(depth, _)| depth);
        sorted.clear();
        sorted.extend(order.iter().map(|&(_, index)| bugs[index as usize]));
        std::mem::swap(&mut bugs, &mut sorted);
        for ((position, _), look) in &bugs {
            let (source, rotation) = (Some(sources[look.image]), -look.rotation);
            let params = DrawTextureParams { source, rotation, ..Default::default() };
            let (x, y, [r, g, b]) = (corner.x + position.x, corner.y - position.y, look.tint);
            draw_texture_ex(&sheet, x, y, Color::new(r, g, b, 1.0), params);
        }
    })
    .await
}

/// All the images in one texture, and where each is. Each image's edge is repeated around the image,
/// so that filtering doesn't reach a neighbour.
fn sheet() -> (Texture2D, [Rect; swarm::IMAGES]) {
    let side = usize::from(swarm::SIDE);
    let padded = || (0..side + 2).map(|index| index.clamp(1, side) - 1);
    let mut pixels = Vec::new();
    let sources = std::array::from_fn(|index| {
        let image = &swarm::pixels(index);
        pixels.extend(padded().flat_map(|y| padded().map(move |x| image[y * side + x])));
        Rect::new(1.0, (index * (side + 2) + 1) as f32, side as f32, side as f32)
    });
    let (width, height) = (swarm::SIDE + 2, (swarm::SIDE + 2) * swarm::IMAGES as u16);
    (Texture2D::from_rgba8(width, height, pixels.as_flattened()), sources)
}

/// `step` moves the sprites on by some seconds, and draws them.
async fn measure(count: usize, mut step: impl FnMut(f32)) -> Report {
    let mut report = Report { draw_calls: count.div_ceil(BATCH), ..Report::default() };
    let mut draw = |seconds| {
        clear_background(BLACK);
        step(seconds);
    };
    for _ in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        draw(STEP);
        let ready = start.elapsed();
        next_frame().await;
        report.frames.push((ready, start.elapsed()));
    }
    draw(0.0);
    let picture = get_screen_data();
    let rows: Vec<_> = picture.get_image_data().rchunks(picture.width()).collect();
    report.note_picture(&rows.concat());
    report
}
