//! A frame's lights, as linear colours premultiplied by their intensities.

use std::ops::Range;

use mangle_core::prelude::*;

use super::View3d;
use super::culling::{Aabb, Frustum};
use crate::base::Color;
use crate::d3::lights::{AmbientLight, DirectionalLight, PointLight, Shadows, Sky, SpotLight};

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
}

/// A light's strength in a unit direction is the square of `direction.dot(axis) + offset`, clamped
/// from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub(crate) axis: Vec3,
    pub(crate) offset: f32,
}

impl Cone {
    pub(crate) const EVERYWHERE: Self = Self { axis: Vec3::ZERO, offset: 1.0 };

    /// Fades between two angles from `direction`, as glTF does. `None` if a value isn't usable.
    pub(crate) fn new(direction: Vec3, [inner, outer]: [f32; 2]) -> Option<Self> {
        let [inner, outer] = [inner, outer].map(|it| it.clamp(0.0, std::f32::consts::PI).cos());
        let steepness = (inner - outer).max(1e-4).recip();
        let axis = direction.try_normalize()? * steepness;
        (outer < 1.0).then_some(Self { axis, offset: -outer * steepness })
    }
}

#[derive(Default)]
pub(crate) struct Lighting {
    /// Sorted brightest first.
    pub(crate) directional: Vec<Directional>,
    /// The point lights chosen for each view, concatenated.
    pub(crate) points: Vec<Point>,
    pub(crate) ambient: Vec3,
    /// The zenith, the horizon and the ground.
    pub(crate) sky: Option<[Vec3; 3]>,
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

    pub(crate) fn add_point(&mut self, source: &PointLight, position: Vec3) {
        self.is_lit = true;
        let radiance = radiance_of(source.color, source.intensity);
        self.push_point(radiance, position, source.range, Cone::EVERYWHERE);
    }

    pub(crate) fn add_spot(&mut self, source: &SpotLight, position: Vec3, direction: Vec3) {
        self.is_lit = true;
        if let Some(cone) = Cone::new(direction, [source.inner_angle, source.outer_angle]) {
            let radiance = radiance_of(source.color, source.intensity);
            self.push_point(radiance, position, source.range, cone);
        }
    }

    /// Leaves the default light on, so that a model's lamp doesn't put the world in the dark.
    pub(crate) fn push_point(&mut self, radiance: Vec3, position: Vec3, range: f32, cone: Cone) {
        if radiance != Vec3::ZERO && range > 0.0 && position.is_finite() {
            let (range, radiance) = (range.min(1e9), capped(radiance));
            self.all_points.push(Point { position, range, radiance, cone });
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

    /// Gives a game with no lights at all a default light from behind the camera.
    pub(super) fn add_default_light(&mut self, view: &View3d) {
        if !self.is_lit {
            let direction = view.rotation * vec3(0.3, -0.6, -0.75);
            self.add_directional(&DirectionalLight::new(Color::WHITE, 0.8), direction);
            self.add_ambient(&AmbientLight::new(Color::WHITE, 0.2));
        }
    }

    /// Chooses the brightest point lights, as seen from the camera, among those that reach the
    /// view. Returns their range in `points`.
    pub(super) fn choose_points(&mut self, view: &View3d) -> Range<u32> {
        let (first, frustum) = (self.points.len(), Frustum::of(view.world_to_clip()));
        self.points.extend(self.all_points.iter().filter(|point| {
            frustum
                .intersects(Aabb { center: point.position.into(), half: Vec3A::splat(point.range) })
        }));
        let visible = &mut self.points[first..];
        if visible.len() > MAX_POINT_LIGHTS {
            let weight = |point: &Point| {
                point.radiance.element_sum() / (1.0 + point.position.distance_squared(view.eye))
            };
            visible
                .select_nth_unstable_by(MAX_POINT_LIGHTS, |a, b| weight(b).total_cmp(&weight(a)));
            self.points.truncate(first + MAX_POINT_LIGHTS);
        }
        first as u32..self.points.len() as u32
    }

    pub(super) fn clear(&mut self) {
        self.directional.clear();
        self.all_points.clear();
        (self.ambient, self.sky, self.is_lit) = (Vec3::ZERO, None, false);
    }
}
