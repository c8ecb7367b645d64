//! Decodes the primitives that Draco has compressed, and gives them ordinary accessors.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, Value};

use super::buffers::Buffers;
use super::document::DRACO;
use super::{Flaws, ModelError, Result, Within, find, index_of, limits};

pub(super) fn decompress(root: &mut Root, buffers: &mut Buffers<'_>, flaws: &Flaws) -> Result {
    for (mesh_index, mesh) in root.meshes.iter_mut().enumerate() {
        for (index, primitive) in mesh.primitives.iter_mut().enumerate() {
            let Some(json) = primitive.extensions.as_mut().and_then(|it| it.others.remove(DRACO))
            else {
                continue;
            };
            let decoded = replace_accessors(primitive, &json, &mut root.accessors, buffers);
            if flaws.keep(decoded.within("primitive", index).within("mesh", mesh_index))?.is_none()
            {
                primitive.attributes.clear();
            }
        }
    }
    Ok(())
}

fn replace_accessors(
    primitive: &mut Primitive,
    json: &Value,
    accessors: &mut Vec<Accessor>,
    buffers: &mut Buffers<'_>,
) -> Result {
    let mesh = decode(json, buffers)?;
    for (semantic, index) in &mut primitive.attributes {
        let Valid(semantic) = semantic else { continue };
        let Some(id) = index_of::<()>(&json["attributes"][semantic.to_string()]) else { continue };
        let attribute = mesh.attribute_by_unique_id(id.value() as u32);
        let attribute = attribute.ok_or_else(|| damaged(format!("it has no attribute {id}")))?;
        let normalized = find(accessors, *index, "accessor")?.normalized;
        let kind = kind_of(attribute).ok_or(ModelError::UnknownValue("attributes"))?;
        let bytes = values(attribute, mesh.num_points(), buffers.room_to_decode())?;
        *index = Index::push(accessors, Accessor { normalized, ..store(bytes, kind, buffers) });
    }
    let corners = mesh.faces().as_flattened().iter().flat_map(|it| it.0.to_le_bytes()).collect();
    let indices = store(corners, (ComponentType::U32, Type::Scalar), buffers);
    (primitive.indices, primitive.mode) =
        (Some(Index::push(accessors, indices)), Valid(Mode::Triangles));
    Ok(())
}

fn decode(json: &Value, buffers: &Buffers<'_>) -> Result<Mesh> {
    /// About what the decoder takes for each face or point.
    const BYTES_EACH: u64 = 64;
    let view = index_of(&json["bufferView"]).ok_or(ModelError::Missing("bufferView"))?;
    let room = buffers.room_to_decode();
    let most = room / BYTES_EACH;
    let limits = DecodeLimits::default().with_max_decoded_bytes(room);
    let mut source = DecoderBuffer::new(buffers.view(view)?.0)
        .with_limits(limits.with_max_faces(most).with_max_points(most));
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut source, &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(ModelError::OverLimit {
            count: room + 1,
            limit: room,
            what: "or more bytes once decompressed",
        }),
        Err(error) => Err(damaged(error.to_string())),
    }
}

fn damaged(cause: String) -> ModelError {
    ModelError::Damaged { codec: "Draco", cause }
}

fn kind_of(attribute: &PointAttribute) -> Option<(ComponentType, Type)> {
    let component = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Int32 | DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    };
    let shapes = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4];
    Some((component, *shapes.get(usize::from(attribute.num_components()).checked_sub(1)?)?))
}

/// An attribute's value for each point. Draco stores a value that points share only once.
fn values(attribute: &PointAttribute, points: usize, room: u64) -> Result<Vec<u8>> {
    let size = attribute.data_type().byte_length() * usize::from(attribute.num_components());
    limits::check(points as u64 * size as u64, room, "bytes once decompressed")?;
    let (stored, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
        let value = stored.get(start..).and_then(|rest| rest.get(..size));
        bytes.extend(value.ok_or_else(|| damaged(format!("point {point} has no value")))?);
    }
    Ok(bytes)
}

fn store(
    bytes: Vec<u8>,
    (component, shape): (ComponentType, Type),
    buffers: &mut Buffers<'_>,
) -> Accessor {
    let count = (bytes.len() / (component.size() * shape.multiplicity())).into();
    let view = buffers.add_decoded(bytes);
    Accessor {
        buffer_view: Some(Index::push(&mut buffers.views, view)),
        byte_offset: None,
        count,
        component_type: Valid(GenericComponentType(component)),
        extensions: None,
        extras: None,
        type_: Valid(shape),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
    }
}
