//! The targets that a camera's picture passes through.

use mangle_core::prelude::*;

use crate::base::error::Error;
use crate::gpu::{Format, Multisampled, Target};
use crate::renderer::Gl;

pub(super) struct Stage {
    /// Linear light, premultiplied by how much of each pixel is covered.
    pub(super) scene: Target,
    pub(super) format: Format,
    /// If there are any, the scene is drawn here first.
    samples: Option<Multisampled>,
    /// Each half the size of the one before. They are made when bloom first needs them.
    pub(super) halves: Vec<Target>,
    /// The developed picture, if its edges must be smoothed without multisampling.
    pub(super) jagged: Option<Target>,
    pub(super) water: super::water::Copies,
    is_antialiased: bool,
    is_used: bool,
}

impl Stage {
    fn new(gl: Gl<'_>, size: UVec2, is_antialiased: bool) -> Result<Self, Error> {
        let format = if gl.draws_floats() { Format::HalfFloats } else { Format::Srgb };
        let samples = if is_antialiased { Multisampled::new(gl, size, format)? } else { None };
        let is_jagged = is_antialiased && samples.is_none();
        Ok(Self {
            scene: Target::new(gl, size, format, samples.is_none())?,
            format,
            samples,
            halves: Vec::new(),
            water: Default::default(),
            jagged: is_jagged.then(|| Target::new(gl, size, Format::Bytes, false)).transpose()?,
            is_antialiased,
            is_used: true,
        })
    }

    pub(super) fn is_multisampled(&self) -> bool {
        self.samples.is_some()
    }

    /// Draws the scene from now on.
    pub(super) fn enter(&self, gl: Gl<'_>) {
        match &self.samples {
            Some(samples) => samples.enter(gl),
            None => self.scene.enter(gl),
        }
    }

    /// Brings what has been drawn into `scene`.
    pub(super) fn resolve(&self, gl: Gl<'_>) {
        if let Some(samples) = &self.samples {
            samples.copy_to(gl, &self.scene);
        }
    }

    /// Copies what has been drawn to a target of its size and format, and enters that.
    pub(super) fn copy_to(&self, gl: Gl<'_>, target: &Target) {
        match &self.samples {
            Some(samples) => samples.copy_to(gl, target),
            None => self.scene.copy_to(gl, target),
        }
    }

    fn delete(self, gl: Gl<'_>) {
        self.samples.into_iter().for_each(|samples| samples.delete(gl));
        let targets = self
            .halves
            .into_iter()
            .chain(self.jagged)
            .chain([self.scene])
            .chain(self.water.into_targets());
        targets.for_each(|target| target.delete(gl));
    }
}

/// Cameras of one size share a stage.
#[derive(Default)]
pub(super) struct Stages(Vec<Stage>);

impl Stages {
    pub(super) fn get(
        &mut self,
        gl: Gl<'_>,
        size: UVec2,
        is_antialiased: bool,
    ) -> Result<&mut Stage, Error> {
        let fits =
            |stage: &Stage| (stage.scene.size(), stage.is_antialiased) == (size, is_antialiased);
        let stage = match self.0.iter().position(fits) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut(Stage::new(gl, size, is_antialiased)?),
        };
        stage.is_used = true;
        Ok(stage)
    }

    /// Frees those that haven't been asked for since the last time.
    pub(super) fn free_unused(&mut self, gl: Gl<'_>) {
        let unused = self.0.extract_if(.., |stage| !std::mem::take(&mut stage.is_used));
        unused.for_each(|stage| stage.delete(gl));
    }
}
