//! [`Emitter`], the field that describes a particle effect.

use std::f32::consts::PI;
use std::ops::Range;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::progress::Progress;
use super::settings::{Between, Burst, SpawnShape, Trail};
use super::space::Space;
use super::systems::Preview;
use crate::base::{Blend, Color, Filter, Image};
use crate::d2::sprite_sheet::SpriteSheet;

/// An [`Emitter`] that is drawn beside a [`Transform2d`](crate::Transform2d).
pub type Emitter2d = Emitter<Vec2>;

/// An [`Emitter`] that is drawn beside a [`Transform3d`](crate::Transform3d). Its particles are
/// unlit, and face the first camera.
#[cfg(feature = "3d")]
pub type Emitter3d = Emitter<Vec3>;

/// A source of particles. A field has the type [`Emitter2d`] or `Emitter3d`.
///
/// Particles are computed from the settings in each frame, so a change also affects the particles
/// that are already in flight.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Fountain(Transform2d, Emitter2d);
///
/// let spray = Emitter2d::stream(100.0)
///     .with_spread(0.2)
///     .with_speed(250.0..300.0)
///     .with_gravity(vec2(0.0, -500.0))
///     .with_color_over_life([Color::WHITE, Color::BLUE.with_alpha(0.0)]);
/// # #[derive(Schema)] #[mangle(types(Fountain), plugins(RenderPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Fountain(Transform2d::IDENTITY, spray));
/// registry.process(0.5)?;
/// assert_eq!(registry.extra_of::<Canvas>().unwrap().quad_count(), 50);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Emitter<V: Space> {
    /// Particles a second; 0 by default.
    pub rate: f32,
    /// The bursts that come at set times. For a burst now, call [`burst`](Self::burst).
    pub bursts: Vec<Burst>,
    /// The seconds after which `rate` and repeating bursts end, or `None` for never.
    pub duration: Option<f32>,
    /// While this is false, `rate` and `bursts` give nothing, and live particles fly on.
    pub emitting: bool,
    /// The emitter starts as if it had already run for this many seconds, as suits snow.
    pub warm_up: f32,
    /// Equal seeds give equal particles. With `None`, the seed comes from the emitter's row, and
    /// from the place and the game time at which the emitter starts.
    pub seed: Option<u32>,
    /// Where particles are born.
    pub shape: SpawnShape<V>,
    /// Whether particles move with the emitter. By default they stay behind in the world.
    pub local: bool,

    /// How many seconds a particle lives; 1 by default.
    pub life: Between,
    /// The middle of the directions that particles set off in; +y by default.
    pub direction: V,
    /// The greatest angle from `direction`, in radians. The default of π is all around.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub spread: f32,
    /// The speed at birth; by default 64 to 128 in 2D, and 1 to 2 in 3D.
    pub speed: Between,
    /// A further speed, away from the centre of `shape`. A negative speed is towards the centre.
    pub outward_speed: Between,
    /// The share of the emitter's own velocity that a particle is born with. Ignored if `local`.
    pub inherit_velocity: f32,
    /// A constant acceleration, along the world's axes.
    pub gravity: V,
    /// Slows particles down: each `1 / drag` seconds leave about 37% of a speed.
    pub drag: f32,

    /// A particle's height; by default 8 in 2D, and 0.125 in 3D.
    pub size: Between,
    /// Factors for the size, evenly spaced from birth to death and joined by straight lines.
    pub size_over_life: Vec<f32>,
    /// Multiplies the width, which otherwise keeps the image's proportions.
    pub aspect: f32,
    /// The angle at birth, in radians anticlockwise.
    pub rotation: Between,
    /// Radians a second.
    pub spin: Between,
    /// If set, the image's right side points the way that the particle moves, in place of `rotation`
    /// and `spin`. The width grows by the distance covered in this many seconds, which may be 0.
    pub streak: Option<f32>,
    /// The tail behind each particle.
    pub trail: Option<Trail>,

    /// The tint of all particles; white by default.
    pub color: Color,
    /// Further tints, of which each particle picks one.
    pub palette: Vec<Color>,
    /// Further tints, evenly spaced from birth to death and mixed in between.
    pub color_over_life: Vec<Color>,
    /// Multiplies the light in 3D, where values above 1 make bloom. At most 16, and ignored in 2D.
    pub brightness: f32,
    /// The blend mode. In 3D, any mode but `Additive` is drawn as `Alpha`.
    pub blend: Blend,
    /// The image, or `None` for a disc.
    pub image: Option<Asset<Image>>,
    /// How the image is sampled.
    pub filter: Filter,
    /// If set, a particle shows one cell of the image.
    pub sheet: Option<SpriteSheet>,
    /// The cells that a particle plays once over its life. An empty range shows its start.
    pub cells: Range<u32>,
    /// Whether each particle instead keeps one of `cells`, picked at random.
    pub random_cell: bool,

    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    pub(super) progress: Progress,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) preview: Preview,
}

/// Emits nothing until it is given a rate or a burst.
impl<V: Space> Default for Emitter<V> {
    fn default() -> Self {
        Self {
            rate: 0.0,
            bursts: Vec::new(),
            duration: None,
            emitting: true,
            warm_up: 0.0,
            seed: None,
            shape: SpawnShape::Point,
            local: false,
            life: 1.0.into(),
            direction: V::UP,
            spread: PI,
            speed: Between(8.0 * V::PARTICLE_SIZE, 16.0 * V::PARTICLE_SIZE),
            outward_speed: 0.0.into(),
            inherit_velocity: 0.0,
            gravity: V::ZERO,
            drag: 0.0,
            size: V::PARTICLE_SIZE.into(),
            size_over_life: Vec::new(),
            aspect: 1.0,
            rotation: 0.0.into(),
            spin: 0.0.into(),
            streak: None,
            trail: None,
            color: Color::WHITE,
            palette: Vec::new(),
            color_over_life: Vec::new(),
            brightness: 1.0,
            blend: Blend::Alpha,
            image: None,
            filter: Filter::Linear,
            sheet: None,
            cells: 0..0,
            random_cell: false,
            progress: Progress::default(),
            preview: Preview::default(),
        }
    }
}

/// Like `setters`, for the fields whose values are converted.
macro_rules! converting_setters {
    ($($method:ident => $field:ident: $type:ty $(as $wrap:path)?),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(self, $field: impl Into<$type>) -> Self {
            let $field = $field.into();
            $(let $field = $wrap($field);)?
            Self { $field, ..self }
        }
    )*};
}

impl<V: Space> Emitter<V> {
    /// Emits this many particles a second, without end.
    pub fn stream(rate: f32) -> Self {
        Self { rate, ..Self::default() }
    }

    /// Emits this many particles at its start, and then [finishes](crate::EmitterFinished).
    pub fn one_shot(count: u32) -> Self {
        Self { bursts: vec![Burst::new(count)], ..Self::default() }
    }

    setters! {
        with_duration => duration: f32 as Some,
        with_emitting => emitting: bool,
        with_warm_up => warm_up: f32,
        with_seed => seed: u32 as Some,
        with_shape => shape: SpawnShape<V>,
        with_local => local: bool,
        with_direction => direction: V,
        with_rate => rate: f32,
        with_spread => spread: f32,
        with_inherit_velocity => inherit_velocity: f32,
        with_gravity => gravity: V,
        with_drag => drag: f32,
        with_aspect => aspect: f32,
        with_streak => streak: f32 as Some,
        with_trail => trail: Trail as Some,
        with_color => color: Color,
        with_brightness => brightness: f32,
        with_blend => blend: Blend,
        with_filter => filter: Filter,
        with_random_cell => random_cell: bool,
    }

    converting_setters! {
        with_bursts => bursts: Vec<Burst>,
        with_life => life: Between,
        with_speed => speed: Between,
        with_outward_speed => outward_speed: Between,
        with_size => size: Between,
        with_size_over_life => size_over_life: Vec<f32>,
        with_rotation => rotation: Between,
        with_spin => spin: Between,
        with_palette => palette: Vec<Color>,
        with_color_over_life => color_over_life: Vec<Color>,
        with_image => image: Asset<Image> as Some,
    }

    /// Sets [`sheet`](Self::sheet) and [`cells`](Self::cells).
    #[must_use]
    pub fn with_cells(self, sheet: SpriteSheet, cells: Range<u32>) -> Self {
        Self { sheet: Some(sheet), cells, ..self }
    }

    /// Emits this many particles in the next `Render` stage, even while not
    /// [`emitting`](Self::emitting).
    pub fn burst(&mut self, count: u32) {
        self.progress.request(count);
    }

    /// Goes on with the preview that another emitter plays in a frozen game. A tool that replaces an
    /// emitter with an edited copy calls this, since serde leaves the preview out.
    pub fn continue_preview(&mut self, replaced: Self) {
        self.preview = replaced.preview;
    }

    /// Removes all particles, and starts again from time 0.
    pub fn restart(&mut self) {
        self.progress.reset();
    }

    /// Whether the emitter has posted [`EmitterFinished`](crate::EmitterFinished), and has had
    /// nothing to emit since.
    pub fn is_finished(&self) -> bool {
        self.progress.is_finished
    }
}
