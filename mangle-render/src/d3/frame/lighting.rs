//! A frame's lights, as linear colours premultiplied by their intensities.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::View3d;
use super::culling::{Aabb, Frustum};
use crate::base::Color;
use crate::d3::fog::Fog;
use crate::d3::lights::{AmbientLight, DirectionalLight, PointLight, Shadows, Sky, SpotLight};
use crate::d3::panorama::{Environment, Panorama};

pub(crate) const MAX_DIRECTIONAL_LIGHTS: usize = 8;
/// The limit per view, which counts spot lights too.
pub(crate) const MAX_POINT_LIGHTS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Directional {
    /// The unit direction in which the light travels.
    pub(crate) direction: Vec3,
    pub(crate) radiance: Vec3,
    /// Clamped to their valid ranges.
    pub(crate) shadows: Option<Shadows>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub(crate) position: Vec3,
    /// Finite and above zero.
    pub(crate) range: f32,
    /// The radiance at one metre.
    pub(crate) radiance: Vec3,
    pub(crate) cone: Cone,
    pub(crate) shadows: Option<Shadows>,
    /// The row that the light belongs to, whose bulb casts no shadow.
    pub(crate) row: Option<AnyHandle>,
}

/// A light's strength in a unit direction is the square of `direction.dot(axis) + offset`, clamped
/// from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub(crate) axis: Vec3,
    pub(crate) offset: f32,
    pub(crate) outer_angle: f32,
}

impl Cone {
    pub(crate) const EVERYWHERE: Self = Self { axis: Vec3::ZERO, offset: 1.0, outer_angle: PI };

    /// Fades between two angles from `direction`, as glTF does. `None` if a value isn't usable.
    pub(crate) fn new(direction: Vec3, [inner, outer]: [f32; 2]) -> Option<Self> {
        let outer_angle = outer.clamp(0.0, PI);
        let [inner, outer] = [inner.clamp(0.0, PI), outer_angle].map(f32::cos);
        let steepness = (inner - outer).max(1e-4).recip();
        let axis = direction.try_normalize()? * steepness;
        (outer < 1.0).then_some(Self { axis, offset: -outer * steepness, outer_angle })
    }
}

/// An `Environment` whose panorama has loaded.
pub(crate) struct Surroundings {
    pub(crate) panorama: Arc<Panorama>,
    /// The radiance of a stored 1.
    pub(crate) scale: f32,
    pub(crate) rotation: f32,
    pub(crate) is_background: bool,
}

#[derive(Default)]
pub(crate) struct Lighting {
    /// Sorted brightest first.
    pub(crate) directional: Vec<Directional>,
    /// The point lights chosen for each view, concatenated. A view's most important light is first.
    pub(crate) points: Vec<Point>,
    pub(crate) ambient: Vec3,
    /// The zenith, the horizon and the ground.
    pub(crate) sky: Option<[Vec3; 3]>,
    pub(crate) environment: Option<Surroundings>,
    /// Clamped to its valid ranges.
    pub(crate) fog: Option<Fog>,
    /// Every point light of the frame, from which `choose_points` picks.
    all_points: Vec<Point>,
    /// Whether the game has any light, even a dark or hidden one.
    pub(crate) is_lit: bool,
}

/// The intensity limit for one source, below the largest half float (65,504).
const MAX_INTENSITY: f32 = 60_000.0;

/// A colour in linear space, scaled by an intensity. A negative or NaN intensity gives black.
pub(crate) fn radiance_of(color: Color, intensity: f32) -> Vec3 {
    if intensity > 0.0 {
        color.to_linear().xyz() * intensity.min(MAX_INTENSITY)
    } else {
        Vec3::ZERO
    }
}

fn capped(radiance: Vec3) -> Vec3 {
    radiance.map(|channel| channel.min(MAX_INTENSITY))
}

impl Lighting {
    pub(crate) fn add_directional(&mut self, source: &DirectionalLight, direction: Vec3) {
        let radiance = radiance_of(source.color, source.intensity);
        self.push_directional(radiance, direction, source.shadows);
    }

    pub(crate) fn push_directional(
        &mut self,
        radiance: Vec3,
        direction: Vec3,
        shadows: Option<Shadows>,
    ) {
        self.is_lit = true;
        if let Some(direction) = direction.try_normalize().filter(|_| radiance != Vec3::ZERO) {
            let (radiance, shadows) = (capped(radiance), shadows.and_then(super::shadows::clamped));
            let index = self
                .directional
                .partition_point(|it| it.radiance.element_sum() >= radiance.element_sum());
            self.directional.insert(index, Directional { direction, radiance, shadows });
            self.directional.truncate(MAX_DIRECTIONAL_LIGHTS);
        }
    }

    pub(crate) fn add_point(
        &mut self,
        source: &PointLight,
        position: Vec3,
        row: Option<AnyHandle>,
    ) {
        self.is_lit = true;
        let PointLight { color, intensity, range, shadows } = *source;
        let (radiance, cone) = (radiance_of(color, intensity), Cone::EVERYWHERE);
        self.push_point(Point { position, range, radiance, cone, shadows, row });
    }

    pub(crate) fn add_spot(&mut self, source: &SpotLight, at: Placement3d, row: Option<AnyHandle>) {
        self.is_lit = true;
        let SpotLight { color, intensity, range, inner_angle, outer_angle, shadows } = *source;
        if let Some(cone) = Cone::new(-at.z_axis, [inner_angle, outer_angle]) {
            let (position, radiance) = (at.position, radiance_of(color, intensity));
            self.push_point(Point { position, range, radiance, cone, shadows, row });
        }
    }

    /// Clamps the light's values to their valid ranges. Leaves the default light on, so that a
    /// model's lamp doesn't put the world in the dark.
    pub(crate) fn push_point(&mut self, point: Point) {
        if point.radiance != Vec3::ZERO && point.range > 0.0 && point.position.is_finite() {
            self.all_points.push(Point {
                range: point.range.min(1e9),
                radiance: capped(point.radiance),
                shadows: point.shadows.and_then(super::shadows::clamped),
                ..point
            });
        }
    }

    pub(crate) fn add_ambient(&mut self, source: &AmbientLight) {
        self.is_lit = true;
        self.ambient += radiance_of(source.color, source.intensity);
    }

    pub(crate) fn set_sky(&mut self, sky: &Sky) {
        self.is_lit = true;
        let colors = [sky.zenith, sky.horizon, sky.ground];
        self.sky = Some(colors.map(|color| radiance_of(color, sky.intensity)));
    }

    pub(crate) fn set_environment(&mut self, source: &Environment, panorama: Arc<Panorama>) {
        let Environment { intensity, rotation, background: is_background, .. } = *source;
        let scale =
            if intensity > 0.0 { (intensity * panorama.unit).min(MAX_INTENSITY) } else { 0.0 };
        let rotation = if rotation.is_finite() { rotation % TAU } else { 0.0 };
        self.environment = Some(Surroundings { panorama, scale, rotation, is_background });
    }

    /// Whether the panorama is drawn behind the scene.
    pub(crate) fn shows_panorama(&self) -> bool {
        self.environment.as_ref().is_some_and(|it| it.is_background)
    }

    /// Gives a game with no lights at all a default light from behind the camera.
    pub(super) fn add_default_light(&mut self, view: &View3d) {
        if !self.is_lit {
            let direction = view.rotation * vec3(0.3, -0.6, -0.75);
            self.add_directional(&DirectionalLight::new(Color::WHITE, 0.8), direction);
            self.add_ambient(&AmbientLight::new(Color::WHITE, 0.2));
        }
    }

    /// Chooses the brightest point lights, as seen from `eye`, among the lights that reach one of
    /// the frustums. Returns their range in `points`.
    pub(super) fn choose_points(&mut self, eye: Vec3, seen: &[Frustum]) -> Range<u32> {
        let first = self.points.len();
        self.points.extend(self.all_points.iter().filter(|point| {
            let reach = Aabb { center: point.position.into(), half: Vec3A::splat(point.range) };
            seen.iter().any(|frustum| frustum.intersects(reach))
        }));
        let weight = |point: &Point| {
            point.radiance.element_sum() / (1.0 + point.position.distance_squared(eye))
        };
        let heaviest_first = |a: &Point, b: &Point| weight(b).total_cmp(&weight(a));
        if self.points.len() - first > MAX_POINT_LIGHTS {
            self.points[first..].select_nth_unstable_by(MAX_POINT_LIGHTS, heaviest_first);
            self.points.truncate(first + MAX_POINT_LIGHTS);
        }
        self.points[first..].sort_unstable_by(heaviest_first);
        first as u32..self.points.len() as u32
    }

    pub(super) fn clear(&mut self) {
        self.directional.clear();
        self.all_points.clear();
        (self.environment, self.fog) = (None, None);
        (self.ambient, self.sky, self.is_lit) = (Vec3::ZERO, None, false);
    }
}
