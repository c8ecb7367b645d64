//! The shaders that a frame uses, and the values of their parameters.

use std::cell::RefCell;
use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::{Provided, log};
use rustc_hash::FxHashSet;

use super::file::{Mistake, ShaderFile};
use super::gpu::{ShaderPrograms, new_programs};
use super::parameter::Parameter;
use super::{PostProcess, WholeScreen};
use crate::canvas::Canvas;

/// The clock starts again after this many seconds, before an `f32` would make motion stutter.
const CLOCK_PERIOD: f64 = 3600.0;

/// What a derive knows of its struct. The address stands for the struct's type.
#[derive(Debug)]
pub struct ShaderInfo {
    /// The struct's name.
    pub name: &'static str,
    /// Where the shader is.
    pub source: ShaderSource,
    /// The names of the fields that the shader may read.
    pub parameters: &'static [&'static str],
}

/// Where a shader's text comes from.
#[derive(Debug)]
pub enum ShaderSource {
    /// An asset's path.
    File(&'static str),
    /// The text, and the file and the line at which it starts.
    Inline(&'static str, &'static str, usize),
}

/// One use of a shader. The default stands for the engine's own shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Shading {
    /// One more than an index into [`Shaders::kinds`].
    pub(crate) kind: u32,
    /// Where the values start in [`Shaders::values`].
    pub(crate) first_value: u32,
}

/// `None` while the shader or one of its images is loading.
#[derive(Debug)]
pub struct Recorded(pub(crate) Option<Shading>);

/// A camera's range of [`Shaders::passes`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passes(usize, usize);

#[derive(Default)]
pub(crate) struct Shaders {
    /// One for each struct that has been drawn with. These outlast the frame.
    kinds: Vec<Kind>,
    pub(super) values: Vec<[u32; 4]>,
    passes: Vec<Shading>,
    pub(crate) screen_passes: Vec<Shading>,
    /// The `AnyHandle::rank` of the row that has each of `screen_passes`.
    screen_ranks: Vec<u64>,
    pub(super) time: f64,
    /// The ids of the images that have been reported.
    pub(super) oversized_images: FxHashSet<u64>,
    /// Set by the first use of a shader.
    pub(crate) new_programs: Option<fn() -> Box<dyn ShaderPrograms>>,
}

pub(super) struct Kind {
    pub(super) info: &'static ShaderInfo,
    /// The latest version whose parameters agree with the struct's.
    pub(super) file: Option<Arc<ShaderFile>>,
    /// The latest version.
    checked: Option<Arc<ShaderFile>>,
    is_loading: bool,
    /// Whether a version after `file` has been refused.
    is_outdated: bool,
    assets_revision: Option<u64>,
    /// The renderer, which only reads the canvas, may find the error.
    error: RefCell<Option<String>>,
}

/// Adds a struct's values to the frame.
pub fn record(
    canvas: &mut Canvas,
    info: &'static ShaderInfo,
    values: &[&dyn Parameter],
) -> Recorded {
    let Shaders { kinds, new_programs: constructor, .. } = &mut canvas.shaders;
    let index = kinds.iter().position(|kind| std::ptr::eq(kind.info, info)).unwrap_or_else(|| {
        *constructor = Some(new_programs);
        let (file, checked, is_loading, is_outdated, assets_revision, error) = Default::default();
        kinds.push(Kind { info, file, checked, is_loading, is_outdated, assets_revision, error });
        kinds.len() - 1
    });
    let (kind, revision) = (&mut kinds[index], canvas.assets.revision());
    if kind.assets_revision.replace(revision) != Some(revision) {
        kind.refresh(&canvas.assets, values);
    }
    let (mut is_ready, first_value) = (!kind.is_loading, canvas.shaders.values.len() as u32);
    for value in values {
        let texel = value.texel(canvas);
        is_ready &= texel.is_some();
        canvas.shaders.values.extend(texel);
    }
    Recorded(is_ready.then_some(Shading { kind: index as u32 + 1, first_value }))
}

impl Canvas {
    /// Returns a camera's passes. With `whole_screen` it has none, since `read_screen_passes` takes them.
    pub(crate) fn record_passes(
        &mut self,
        passes: Provided<'_, dyn PostProcess>,
        whole_screen: Option<&WholeScreen>,
    ) -> Passes {
        self.images.refresh(&self.assets);
        let start = self.shaders.passes.len();
        for pass in passes.filter(|_| whole_screen.is_none()) {
            let shading = pass.record(self).0;
            self.shaders.passes.extend(shading);
        }
        Passes(start, self.shaders.passes.len())
    }
}

impl Shaders {
    pub(crate) fn begin_frame(&mut self) {
        self.values.clear();
        self.passes.clear();
        self.screen_passes.clear();
        self.screen_ranks.clear();
    }

    /// Orders the passes by rank, which stays the same when another row is dropped.
    pub(super) fn add_screen_pass(&mut self, pass: Shading, rank: u64) {
        let place = self.screen_ranks.partition_point(|&other| other <= rank);
        self.screen_ranks.insert(place, rank);
        self.screen_passes.insert(place, pass);
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        if seconds.is_finite() {
            let time = self.time + f64::from(seconds);
            self.time = time - (time / CLOCK_PERIOD).floor() * CLOCK_PERIOD;
        }
    }

    /// Empty for a camera of an earlier frame, if this frame has ended before reading its own.
    pub(crate) fn passes(&self, Passes(start, end): Passes) -> &[Shading] {
        self.passes.get(start..end).unwrap_or_default()
    }

    pub(super) fn kind(&self, number: u32) -> &Kind {
        &self.kinds[number as usize - 1]
    }

    /// How far a `Shading::kind` may move a vertex, in metres.
    #[cfg(feature = "3d")]
    pub(crate) fn reach(&self, number: u32) -> f32 {
        let file = (number != 0).then(|| self.kind(number).file.as_ref()).flatten();
        file.map_or(0.0, |file| file.reach)
    }

    pub(crate) fn errors(&self) -> Vec<String> {
        self.kinds.iter().filter_map(|kind| kind.error.borrow().clone()).collect()
    }
}

impl Kind {
    #[cold]
    fn refresh(&mut self, assets: &Assets, values: &[&dyn Parameter]) {
        let file = match self.info.source {
            ShaderSource::Inline(..)
                if self.checked.is_some() || self.error.get_mut().is_some() =>
            {
                return;
            }
            ShaderSource::Inline(text, ..) => match ShaderFile::parse(text) {
                Ok(file) => Arc::new(file),
                Err(mistake) => return self.fail(self.locate(mistake)),
            },
            ShaderSource::File(path) => {
                let asset = Asset::new(path);
                let file = assets.get(&asset);
                self.is_loading =
                    file.is_none() && !matches!(assets.state(&asset), AssetState::Failed(_));
                // The assets have logged this error.
                let error = assets.error(&asset).map(|error| error.to_string());
                match file.filter(|_| error.is_none()) {
                    Some(file) => file,
                    None => {
                        (self.is_outdated, self.checked) = (error.is_some(), None);
                        return *self.error.get_mut() = error;
                    }
                }
            }
        };
        // A file that is read again unchanged keeps the driver's error, which only a draw finds.
        if self.checked.replace(file.clone()).is_none_or(|old| old != file) {
            let outcome = self.check(&file, values);
            self.is_outdated = outcome.is_err();
            match outcome {
                Ok(()) => (self.file, self.error) = (Some(file), RefCell::default()),
                Err(mistake) => self.fail(self.locate(mistake)),
            }
        }
    }

    /// Compares the shader's parameters with the struct's.
    fn check(&self, file: &ShaderFile, values: &[&dyn Parameter]) -> Result<(), Mistake> {
        let ShaderInfo { name: owner, parameters, .. } = self.info;
        for uniform in &file.uniforms {
            let (name, (wanted, _)) = (&uniform.name, uniform.ty);
            let cause =
                match parameters.iter().position(|it| it == name).map(|it| values[it].glsl()) {
                    Some(given) if given == wanted => continue,
                    Some(given) => {
                        format!("`{name}` is a `{wanted}` here, but `{owner}` gives a `{given}`")
                    }
                    None => format!("`{owner}` has no field `{name}`"),
                };
            return Err((uniform.line, cause));
        }
        for name in
            parameters.iter().filter(|&name| file.uniforms.iter().all(|it| it.name != *name))
        {
            let cause = format!(
                "no uniform reads the field `{name}` of `{owner}`; declare it, or write `#[shader(skip)]`"
            );
            log::warn!("{}", self.locate((1, cause)));
        }
        Ok(())
    }

    pub(super) fn locate(&self, (line, cause): Mistake) -> String {
        let (file, first_line) = match self.info.source {
            ShaderSource::File(path) => (path, 1),
            ShaderSource::Inline(_, file, line) => (file, line),
        };
        format!("{file}:{}: {cause}", first_line + line - 1)
    }

    /// Reports a mistake in `file`, unless that would hide the mistake of a later version.
    pub(super) fn fail_in_use(&self, message: String) {
        if !self.is_outdated {
            self.fail(message);
        }
    }

    fn fail(&self, message: String) {
        log::error!("{message}");
        self.error.replace(Some(message));
    }
}
