//! Water, which reads what has been drawn behind it, and a view of the scene from below.

use mangle_core::prelude::*;

use super::draw_context::{Painter, Pass};
use super::programs::{Features, Shader};
use super::targets::Stage;
use crate::base::error::Error;
use crate::d3::frame::{Frame3d, Shading, View3d};
use crate::gpu::{Target, Unit};
use crate::renderer::Gl;

/// Copies of a stage, each made when water first needs it.
#[derive(Default)]
pub(super) struct Copies {
    behind: Option<Target>,
    mirror: Option<Target>,
}

impl Copies {
    pub(super) fn into_targets(self) -> impl Iterator<Item = Target> {
        self.behind.into_iter().chain(self.mirror)
    }
}

/// Keeps what is on the stage as the next view's reflection.
pub(super) fn keep_mirror(gl: Gl<'_>, stage: &mut Stage) -> Result<(), Error> {
    let copy = stage.water.mirror.take();
    let copy = copy.map_or_else(|| Target::new(gl, stage.scene.size(), stage.format, false), Ok)?;
    stage.copy_to(gl, &copy);
    stage.water.mirror.insert(copy).color.bind(gl, Unit::MirrorMap);
    Ok(())
}

/// Draws a view's transparent runs, of which [`Painter::runs`] would leave out the water. A
/// reflection shows none.
pub(super) fn draw_transparent(
    gl: Gl<'_>,
    painter: &mut Painter,
    stage: &mut Stage,
    (frame, view): (&Frame3d, &View3d),
    pass: Pass,
) -> Result<(), Error> {
    for index in view.transparent.clone() {
        let run = &frame.draw_calls[index as usize];
        let batch = &frame.mesh_list.batches[run.batch as usize];
        let (Shading::Water(water), Pass::Shaded(lights)) = (&batch.surface.shading, pass) else {
            painter.runs(gl, frame, index..index + 1, pass)?;
            continue;
        };
        if view.is_reflection {
            continue;
        }
        bind_behind(gl, stage)?;
        let plane = view.reflection.map(|mirror| frame.reflections[mirror].plane);
        let features = lights | Features::NORMALS | Features::BLENDED;
        painter.run(gl, (run, batch), (Shader::Water, features), |program| {
            program.set(gl, "waves[0]", water.waves(frame.time).as_slice());
            program.set(gl, "lengths", vec3(water.clarity, water.shore, water.wavelength));
            program.set(gl, "mirror_plane", plane.map_or(Vec4::W, |plane| plane.equation));
            program.set(gl, "mirror_slack", plane.map_or(0.0, |plane| plane.tolerance));
        })?;
    }
    Ok(())
}

fn bind_behind(gl: Gl<'_>, stage: &mut Stage) -> Result<(), Error> {
    let copy = stage.water.behind.take();
    let copy = copy.map_or_else(|| Target::new(gl, stage.scene.size(), stage.format, true), Ok)?;
    stage.copy_to(gl, &copy);
    copy.color.bind(gl, Unit::Source);
    copy.depth.iter().for_each(|depth| depth.bind(gl, Unit::SourceDepth));
    stage.water.behind = Some(copy);
    stage.enter(gl);
    Ok(())
}
