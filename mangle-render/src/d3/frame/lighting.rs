//! A frame's lights, in linear amounts that their intensities have been multiplied into.

use std::ops::Range;

use mangle_core::prelude::*;

use super::View3d;
use super::culling::{Extent, Frustum};
use crate::base::color::Color;
use crate::d3::lights::{AmbientLight, DirectionalLight, PointLight, Shadows, Sky};

pub(crate) const MAX_DIRECTIONAL_LIGHTS: usize = 8;
/// For each view.
pub(crate) const MAX_POINT_LIGHTS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Directional {
    /// Where it shines to, one unit long.
    pub(crate) direction: Vec3,
    pub(crate) radiance: Vec3,
    /// Within their limits.
    pub(crate) shadows: Option<Shadows>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub(crate) position: Vec3,
    /// Finite and above zero.
    pub(crate) range: f32,
    /// A metre away.
    pub(crate) radiance: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SkyLight {
    pub(crate) zenith: Vec3,
    pub(crate) horizon: Vec3,
    pub(crate) ground: Vec3,
}

#[derive(Default)]
pub(crate) struct Lighting {
    pub(crate) directional: Vec<Directional>,
    /// Those that each view chose, one view after another.
    pub(crate) points: Vec<Point>,
    pub(crate) ambient: Vec3,
    pub(crate) sky: Option<SkyLight>,
    all_points: Vec<Point>,
    /// Whether the game has any light, even one that is dark or hidden.
    pub(crate) is_lit: bool,
}

/// The most light of any one source. Half floats end at 65,504.
const BRIGHTEST: f32 = 60_000.0;

/// So much of a colour, as light. A NaN is none.
pub(crate) fn light_of(color: Color, intensity: f32) -> Vec3 {
    if intensity > 0.0 { color.to_linear().xyz() * intensity.min(BRIGHTEST) } else { Vec3::ZERO }
}

impl Lighting {
    pub(crate) fn add_directional(&mut self, source: &DirectionalLight, direction: Vec3) {
        self.is_lit = true;
        let radiance = light_of(source.color, source.intensity);
        if let Some(direction) = direction.try_normalize().filter(|_| radiance != Vec3::ZERO) {
            let shadows = source.shadows.and_then(super::shadows::within_limits);
            let place = self
                .directional
                .partition_point(|it| it.radiance.element_sum() >= radiance.element_sum());
            self.directional.insert(place, Directional { direction, radiance, shadows });
            self.directional.truncate(MAX_DIRECTIONAL_LIGHTS);
        }
    }

    pub(crate) fn add_point(&mut self, source: &PointLight, position: Vec3) {
        self.is_lit = true;
        let radiance = light_of(source.color, source.intensity);
        if radiance != Vec3::ZERO && source.range > 0.0 && position.is_finite() {
            self.all_points.push(Point { position, range: source.range.min(1e9), radiance });
        }
    }

    pub(crate) fn add_ambient(&mut self, source: &AmbientLight) {
        self.is_lit = true;
        self.ambient += light_of(source.color, source.intensity);
    }

    pub(crate) fn set_sky(&mut self, sky: &Sky) {
        self.is_lit = true;
        let [zenith, horizon, ground] =
            [sky.zenith, sky.horizon, sky.ground].map(|color| light_of(color, sky.intensity));
        self.sky = Some(SkyLight { zenith, horizon, ground });
    }

    /// A game with no light at all gets one from over the camera's shoulder.
    pub(super) fn light_if_unlit(&mut self, view: &View3d) {
        if !self.is_lit {
            let direction = view.rotation * vec3(0.3, -0.6, -0.75);
            self.add_directional(&DirectionalLight::new(Color::WHITE, 0.8), direction);
            self.add_ambient(&AmbientLight::new(Color::WHITE, 0.2));
        }
    }

    /// Of the lights that reach into a view, picks those that look brightest from its eye.
    pub(super) fn choose_points(&mut self, view: &View3d) -> Range<u32> {
        let (first, frustum) = (self.points.len(), Frustum::of(view.world_to_clip()));
        self.points.extend(self.all_points.iter().filter(|point| {
            frustum
                .touches(Extent { center: point.position.into(), half: Vec3A::splat(point.range) })
        }));
        let seen = &mut self.points[first..];
        if seen.len() > MAX_POINT_LIGHTS {
            let weight = |point: &Point| {
                point.radiance.element_sum() / (1.0 + point.position.distance_squared(view.eye))
            };
            seen.select_nth_unstable_by(MAX_POINT_LIGHTS, |a, b| weight(b).total_cmp(&weight(a)));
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
