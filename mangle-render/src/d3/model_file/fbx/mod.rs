//! Reads FBX and OBJ files, which ufbx parses into one kind of scene.

mod clips;
mod images;
#[cfg(target_family = "wasm")]
mod libc;
mod materials;
mod meshes;
mod obj;
mod vertices;

use mangle_assets::{Loader, decode_text};
use mangle_core::prelude::*;
use ufbx::{
    AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, LoadOpts, Scene, SceneRoot, WarningType,
};

use self::materials::Materials;
use super::builder::{Builder, Flaws};
use super::error::{ModelError, Result};
use super::nodes::{Node, NodeTree};
use super::{Gltf, Pose, ReadMode, limits};
use crate::base::file_format::{Kind, explain};
use crate::d3::camera::Camera3d;

/// The file's format, if that is FBX or OBJ and its feature is on.
pub(super) fn format_of(bytes: &[u8], path: &str) -> Option<FileFormat> {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    let is_fbx = bytes.starts_with(b"Kaydara FBX") || bytes.starts_with(b"; FBX");
    match extension.as_deref() {
        _ if is_fbx => cfg!(feature = "fbx").then_some(FileFormat::Fbx),
        // The content counts for more than the name.
        _ if bytes.starts_with(b"glTF") || explain(bytes, "", Kind::Model).is_some() => None,
        Some("fbx") if cfg!(feature = "fbx") => Some(FileFormat::Fbx),
        Some("obj") if cfg!(feature = "obj") => Some(FileFormat::Obj),
        _ => None,
    }
}

pub(super) fn read(
    bytes: &[u8],
    format: FileFormat,
    loader: &mut Loader,
    mode: ReadMode,
) -> Result<Gltf> {
    let flaws = Flaws::default();
    let memory = limits::expansion(bytes.len() as u64) as usize;
    // Text in a legacy encoding is passed on as it is, and loses only the odd letters of its names.
    let text = decode_text(bytes).ok();
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    let reads_materials = format == FileFormat::Obj && mode == ReadMode::Everything;
    let library = if reads_materials { obj::material_libraries(bytes, loader) } else { Vec::new() };
    let load = |bytes: &[u8], library: &[u8]| {
        ufbx::load_memory(bytes, options(format, library, memory, mode))
            .map_err(|error| describe(&error, format, memory))
    };
    let mut scene = load(bytes, &library);
    let is_clamped = |it: &SceneRoot| it.metadata.has_warning[WarningType::IndexClamped as usize];
    if format == FileFormat::Obj && scene.as_ref().map_or(true, is_clamped) {
        scene = load(&obj::mended(bytes, &flaws), &obj::mended(&library, &flaws));
    }
    let scene = scene?;
    if format == FileFormat::Obj && scene.meshes.iter().all(|mesh| mesh.num_faces == 0) {
        return Err(ModelError::Missing("faces, so it is no OBJ model"));
    }
    note_warnings(&scene, &flaws);

    let mut builder = Builder::new(read_nodes(&scene));
    let mut materials = Materials::new((mode == ReadMode::Everything).then_some(&mut *loader));
    let channels = meshes::read(&scene, &mut materials, &mut builder, &flaws)?;
    if mode == ReadMode::Everything {
        builder.file.clips = clips::read(&scene, &channels, stem(loader.path()), memory, &flaws)?;
        read_cameras(&scene, &mut builder);
    }
    builder.finish(flaws, loader)
}

/// Asks for metres, y up, and nodes that inherit their parents' transforms in the usual way.
fn options(format: FileFormat, library: &[u8], memory: usize, mode: ReadMode) -> LoadOpts<'_> {
    /// ufbx takes time with the square of a hierarchy's depth.
    const DEPTH: u32 = 1000;
    LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: format,
        obj_mtl_data: library.into(),
        ignore_animation: mode == ReadMode::GeometryOnly,
        ignore_embedded: mode == ReadMode::GeometryOnly,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        // With `NoIndex`, ufbx reads out of bounds when it triangulates.
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        node_depth_limit: DEPTH,
        ..LoadOpts::default()
    }
}

fn allocator(memory_limit: usize) -> AllocatorOpts {
    AllocatorOpts { memory_limit, ..AllocatorOpts::default() }
}

fn describe(error: &ufbx::Error, format: FileFormat, memory: usize) -> ModelError {
    let name = if format == FileFormat::Obj { "OBJ" } else { "FBX" };
    let cause = format!("{} {}", error.description, error.info()).trim().to_lowercase();
    match error.type_ {
        ErrorType::MemoryLimit => {
            let limit = memory as u64;
            ModelError::OverLimit { count: limit + 1, limit, what: "or more bytes once unpacked" }
        }
        ErrorType::TruncatedFile => ModelError::Ufbx(format!("it is an {name} that is cut short")),
        ErrorType::UnsupportedVersion | ErrorType::NodeDepthLimit => {
            ModelError::Ufbx(format!("it is an {name} that can't be read: {cause}"))
        }
        _ => ModelError::Ufbx(format!("it is an {name} that is damaged or cut short: {cause}")),
    }
}

fn note_warnings(scene: &Scene, flaws: &Flaws) {
    // In an OBJ, a clamped index is now only a corner that has no normal or no uv.
    let is_flaw = |kind| {
        kind == WarningType::TruncatedArray
            || kind == WarningType::IndexClamped && scene.metadata.file_format == FileFormat::Fbx
    };
    for warning in scene.metadata.warnings.iter().filter(|it| is_flaw(it.type_)) {
        flaws.add(ModelError::Ufbx(warning.description.to_lowercase()));
    }
    if !scene.nurbs_surfaces.is_empty() {
        flaws.add(ModelError::Ufbx("it has NURBS surfaces: convert those to polygons".into()));
    }
}

/// A file's name, without its folder and extension.
fn stem(path: &str) -> &str {
    let name = images::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// ufbx lists parents before their children.
fn read_nodes(scene: &Scene) -> NodeTree {
    let mut nodes = Vec::<Node>::new();
    for source in &scene.nodes {
        let ufbx::Transform { translation, rotation, scale } = source.local_transform;
        let rotation = Pose::normalized_rotation(quaternion(rotation));
        let pose = Pose { position: vector(translation), rotation, scale: vector(scale) };
        let mut node = Node::new(&source.element.name, pose);
        node.parent = source.parent.as_deref().map(index_of).filter(|&parent| parent < nodes.len());
        if let Some(parent) = node.parent {
            node.rest_transform = nodes[parent].rest_transform * node.local;
        }
        // ufbx misreads the visibility in the oldest files.
        let is_visible = source.visible || scene.metadata.version < 6000;
        // A helper holds a mesh or a scale for its parent.
        let is_helper = source.is_geometry_transform_helper || source.is_scale_helper;
        node.is_shown =
            node.parent.filter(|_| is_helper).map_or(is_visible, |it| nodes[it].is_shown);
        nodes.push(node);
    }
    NodeTree::new(nodes, (0..scene.nodes.len()).collect())
}

fn read_cameras(scene: &Scene, builder: &mut Builder) {
    for node in &scene.nodes {
        let Some(source) = &node.camera else { continue };
        let camera = match source.projection_mode {
            ufbx::ProjectionMode::Perspective => {
                Camera3d::perspective(source.field_of_view_deg.y.to_radians() as f32)
            }
            ufbx::ProjectionMode::Orthographic => {
                Camera3d::orthographic(source.orthographic_size.y as f32)
            }
        };
        let camera = camera.with_near(source.near_plane as f32).with_far(source.far_plane as f32);
        builder.add_camera(index_of(node), camera);
    }
}

fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    vec3(x as f32, y as f32, z as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Vec4 {
    [x, y, z, w].map(|it| it as f32).into()
}

fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns =
        [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|it| it as f32))
}
