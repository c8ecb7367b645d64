//! Draws one scene in a window, and prints a [`Report`]. `compare drawing` runs it many times, since
//! each engine needs a process and its main thread to itself.

#[cfg(feature = "peers")]
mod in_macroquad;
mod in_mangle;
mod in_particles;
mod in_space;
mod in_town;
mod swarm;

use std::error::Error;
use std::fmt;
use std::time::Duration;

const SIZE: (u32, u32) = (1280, 720);
const STEP: f32 = 1.0 / 60.0;
/// Shaders compile and buffers grow in the first frames, which aren't measured.
const WARM_UP: usize = 4;
const FRAMES: usize = 7;

const USAGE: &str = "\
usage: draw-frames SCENE COUNT
scenes: sprites, sorted, varied, particles, varied-particles, town, picked, map, meshes, mixed,
        macroquad, macroquad-varied";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [scene, count] = &arguments[..] else { return Err(USAGE.into()) };
    match scene.as_str() {
        "sprites" => println!("{}", in_mangle::sprites(count.parse()?, false)?),
        "sorted" => println!("{}", in_mangle::sprites(count.parse()?, true)?),
        "varied" => println!("{}", in_mangle::varied(count.parse()?)?),
        "particles" => println!("{}", in_particles::particles(count.parse()?, false)?),
        "varied-particles" => println!("{}", in_particles::particles(count.parse()?, true)?),
        "town" => println!("{}", in_town::town(count.parse()?, false)?),
        "picked" => println!("{}", in_town::town(count.parse()?, true)?),
        "map" => println!("{}", in_mangle::map(count.parse()?)?),
        "meshes" => println!("{}", in_space::meshes(count.parse()?, false)?),
        "mixed" => println!("{}", in_space::meshes(count.parse()?, true)?),
        #[cfg(feature = "peers")]
        "macroquad" => in_macroquad::print(in_macroquad::sprites(count.parse()?)),
        #[cfg(feature = "peers")]
        "macroquad-varied" => in_macroquad::print(in_macroquad::varied(count.parse()?)),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// One line of numbers: the two median times in milliseconds, and then the other fields.
#[derive(Default)]
struct Report {
    /// For each frame, the time until all was ready for OpenGL, and the whole time.
    frames: Vec<(Duration, Duration)>,
    draw_calls: usize,
    /// The most that a frame made.
    allocations: u64,
    /// How many pixels of the last frame aren't black. This field and the next show that the engines
    /// drew the same.
    lit: usize,
    /// The red, green and blue of pixels from all over the last frame, which show what covers what.
    samples: Vec<u8>,
}

impl Report {
    /// Takes the pixels from the top left, row by row.
    fn note_picture(&mut self, pixels: &[[u8; 4]]) {
        /// A prime, so that the samples don't line up in columns.
        const SPACING: usize = 499;
        self.lit = pixels.iter().filter(|pixel| pixel[..3] != [0; 3]).count();
        self.samples = pixels.iter().step_by(SPACING).flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cpu, whole): (Vec<_>, Vec<_>) = self.frames[WARM_UP..].iter().copied().unzip();
        for mut times in [cpu, whole] {
            times.sort();
            write!(formatter, "{} ", times[times.len() / 2].as_secs_f64() * 1e3)?;
        }
        write!(formatter, "{} {} {}", self.draw_calls, self.allocations, self.lit)?;
        self.samples.iter().try_for_each(|sample| write!(formatter, " {sample}"))
    }
}
