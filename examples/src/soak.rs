//! What the examples' soak tests share. With `MANGLE_SOAK=full` they run at full length.
#![expect(unsafe_code, reason = "asking OpenGL which objects exist")]

use std::num::NonZeroU32;
use std::sync::mpsc;

use glow::HasContext;
use mangle_core::prelude::*;
use mangle_render::GlPainter;
use mangle_render::prelude::*;

/// Drivers hand names out from 1 upwards. Past this, a count would fall, which fails a test too.
const HIGHEST_NAME: u32 = 100_000;

pub(crate) fn length(usual: u32, full: u32) -> u32 {
    match std::env::var("MANGLE_SOAK").as_deref() {
        Ok("full") => full,
        Ok(other) => panic!("MANGLE_SOAK is `{other}`, and can only be `full`"),
        Err(_) => usual,
    }
}

/// How many objects of each kind the driver holds. The renderer's own counts play no part.
#[derive(Debug, PartialEq)]
struct GlObjects {
    textures: usize,
    buffers: usize,
    framebuffers: usize,
    renderbuffers: usize,
    programs: usize,
    shaders: usize,
    vertex_arrays: usize,
}

impl GlObjects {
    fn of<R: Schema>(runner: &mut Runner<'_, R>) -> Self {
        let (sender, counts) = mpsc::channel();
        let painter = GlPainter::new(move |functions| {
            // SAFETY: the context is current while a painter is prepared, and these are its functions.
            sender.send(unsafe {
                Self::count(&glow::Context::from_loader_function(|name| functions.address(name)))
            })?;
            Ok(|_| Ok(()))
        });
        runner.registry_mut().extra_of_mut::<Canvas>().unwrap().paint_over(&painter);
        runner.screenshot().unwrap();
        let objects = counts.try_recv().expect("the painter ran");
        assert!(objects.textures > 0 && objects.programs > 0, "none were found: {objects:?}");
        objects
    }

    /// # Safety
    ///
    /// The context is current.
    unsafe fn count(gl: &glow::Context) -> Self {
        let count = |exists: &dyn Fn(NonZeroU32) -> bool| {
            (1..=HIGHEST_NAME).filter_map(NonZeroU32::new).filter(|&name| exists(name)).count()
        };
        // SAFETY: the context is current, and these calls accept any name.
        unsafe {
            Self {
                textures: count(&|name| gl.is_texture(glow::NativeTexture(name))),
                buffers: count(&|name| gl.is_buffer(glow::NativeBuffer(name))),
                framebuffers: count(&|name| gl.is_framebuffer(glow::NativeFramebuffer(name))),
                renderbuffers: count(&|name| gl.is_renderbuffer(glow::NativeRenderbuffer(name))),
                programs: count(&|name| gl.is_program(glow::NativeProgram(name))),
                shaders: count(&|name| gl.is_shader(glow::NativeShader(name))),
                // glow can't ask for these, but binding an unknown one is an error.
                vertex_arrays: count(&|name| {
                    gl.bind_vertex_array(Some(glow::NativeVertexArray(name)));
                    gl.get_error() == glow::NO_ERROR
                }),
            }
        }
    }
}

/// Plays each round in a window of another size, and checks that all but the first two, which make
/// what is kept, leave the driver with the same objects.
pub(crate) fn assert_no_gl_leak<R: Schema>(
    registry: &mut Registry<R>,
    frames_a_round: u32,
    full_rounds: u32,
    mut begin_round: impl FnMut(&mut Registry<R>),
) {
    let mut runner = App::new("Soak").headless().start(registry).unwrap();
    let mut play = |rounds: u32| {
        for round in 0..rounds {
            let width = [96, 128][round as usize % 2];
            runner.registry_mut().extra_of_mut::<Window>().unwrap().set_size(width, 72);
            begin_round(runner.registry_mut());
            (0..frames_a_round).for_each(|_| runner.next_frame().unwrap());
        }
        GlObjects::of(&mut runner)
    };
    let rounds = length(2, full_rounds);
    let (before, after) = (play(2), play(rounds));
    println!("{rounds} rounds of {frames_a_round} frames: {before:?}, then {after:?}");
    assert_eq!(before, after);
}
