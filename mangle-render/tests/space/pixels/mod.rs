//! Facts about the pictures that OpenGL draws.

mod camera_images;
mod camera_layers;
mod drivers;
mod fog;
mod lamp_shadows;
mod layers;
mod lights;
mod maps;
mod panoramas;
mod post_process;
mod shaders;
mod shadows;
mod surfaces;
mod uploads;

use crate::stage::*;

const GREY: Pixel = [128, 128, 128, 255];

/// A rectangle that faces the [`front_eye`].
fn card(center: Vec3, size: Vec2, material: Material) -> Thing {
    let upright = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    Thing(Transform3d::at(center).with_rotation(upright), Mesh::plane(size), material)
}

/// A card that fills the picture, at a z of 0.
fn wall(material: Material) -> Thing {
    card(Vec3::ZERO, Vec2::splat(SIDE as f32), material)
}

/// One of eight upright strips that fill the picture.
fn strip(index: usize, material: Material) -> Thing {
    card(Vec3::X * (index as f32 * 8.0 - 28.0), vec2(8.0, SIDE as f32), material)
}

fn in_strip(picture: &Image, index: usize) -> Pixel {
    picture.at(index as f32 * 8.0 - 28.0, 0.0)
}

fn matt(pixel: Pixel) -> Material {
    Material::new(color(pixel)).with_roughness(1.0)
}

fn sun(from: Vec3, light: DirectionalLight) -> Sun {
    Sun(Transform3d::at(from).looking_at(Vec3::ZERO, from.any_orthogonal_vector()), light)
}

/// A game that has only a camera, which is placed as the [`front_eye`] is.
fn seen_by(camera: Camera3d) -> Registry<Space> {
    let mut registry = Registry::<Space>::default();
    registry.add(Eye(front_eye().0, camera));
    registry
}

fn front_camera() -> Camera3d {
    front_eye().1
}

/// The pixel that shows these amounts of light, by the sRGB standard.
fn shown(light: Vec3) -> Pixel {
    let [r, g, b] = light.min(Vec3::ONE).to_array().map(|part| match part {
        ..0.0031308 => part * 12.92,
        _ => 1.055 * part.powf(1.0 / 2.4) - 0.055,
    });
    [r, g, b, 1.0].map(|part| (part * 255.0).round() as u8)
}

fn grey(light: f32) -> Pixel {
    shown(Vec3::splat(light))
}

/// What glTF's appendix B has a surface that faces +z send along +z, in this engine's units.
fn by_gltf(color: Vec3, metallic: f32, roughness: f32, to_light: Vec3) -> Vec3 {
    let to_light = to_light.normalize();
    let (cosine, half) = (to_light.z, (to_light + Vec3::Z).normalize().z);
    let square = roughness.powi(4);
    let distribution = square / (half * half * (square - 1.0) + 1.0).powi(2);
    let visibility = 0.5 / (cosine + (square + (1.0 - square) * cosine * cosine).sqrt());
    let specular = Vec3::splat(distribution * visibility);
    let fresnel = |head_on: Vec3| head_on + (1.0 - head_on) * (1.0 - half).powi(5);
    let dielectric = color.lerp(specular, fresnel(Vec3::splat(0.04)).x);
    dielectric.lerp(specular * fresnel(color), metallic) * cosine.max(0.0)
}

/// The same, for [`matt`] white.
fn on_matt_white(to_light: Vec3) -> f32 {
    by_gltf(Vec3::ONE, 0.0, 1.0, to_light).x
}
