//! Typed lists inside buffers. Each is checked once, and then read in place.

use gltf::json::accessor::{ComponentType, Type, sparse};
use gltf::json::{self, Index, buffer};

use super::buffers::Buffers;
use super::{Outcome, valid};

pub(super) struct Accessor<'a> {
    index: usize,
    pub(super) count: usize,
    shape: Type,
    is_normalized: bool,
    component: ComponentType,
    /// With none, every element is zero.
    dense: Option<Elements<'a>>,
    sparse: Option<Sparse<'a>>,
}

/// Elements that are known to lie inside their bytes.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

/// Elements that take the place of some of the dense ones.
struct Sparse<'a> {
    count: usize,
    places: Elements<'a>,
    place_type: ComponentType,
    values: Elements<'a>,
}

impl<'a> Elements<'a> {
    fn new(
        buffers: &'a Buffers<'_>,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Outcome<Self> {
        let (bytes, stride) = buffers.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("its elements have {size} bytes, and are only {stride} apart"));
        }
        let last = u128::from(count.saturating_sub(1)) * stride as u128;
        let end = u128::from(offset) + last + if count == 0 { 0 } else { size as u128 };
        let length = bytes.len();
        if end > length as u128 {
            return Err(format!(
                "its {count} elements need {end} bytes, and buffer view {view} has {length}"
            ));
        }
        Ok(Self { bytes: &bytes[offset as usize..], stride })
    }

    fn get(&self, element: usize) -> &'a [u8] {
        &self.bytes[element * self.stride..]
    }
}

impl<'a> Sparse<'a> {
    fn new(json: &sparse::Sparse, size: usize, buffers: &'a Buffers<'_>) -> Outcome<Self> {
        let (count, places, values) = (json.count.0, &json.indices, &json.values);
        let place_type = valid(&places.component_type, "componentType")?.0;
        let elements = |view, offset, size| Elements::new(buffers, view, offset, count, size);
        Ok(Self {
            places: elements(places.buffer_view, places.byte_offset.0, place_type.size())?,
            values: elements(values.buffer_view, values.byte_offset.0, size)?,
            count: count as usize,
            place_type,
        })
    }

    fn place(&self, entry: usize) -> usize {
        number(self.places.get(entry), self.place_type) as usize
    }

    fn get(&self, element: usize) -> Option<&'a [u8]> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.place(middle).cmp(&element) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(self.values.get(middle)),
            }
        }
        None
    }
}

impl<'a> Accessor<'a> {
    pub(super) fn new(
        index: usize,
        json: &json::Accessor,
        buffers: &'a Buffers<'_>,
    ) -> Outcome<Self> {
        let component = valid(&json.component_type, "componentType")?.0;
        let shape = valid(&json.type_, "type")?;
        let (size, offset) =
            (component.size() * shape.multiplicity(), json.byte_offset.unwrap_or_default());
        let dense =
            json.buffer_view.map(|view| Elements::new(buffers, view, offset.0, json.count.0, size));
        let dense = dense.transpose()?;
        let count = u32::try_from(json.count.0).map_err(|_| "it has over 2^32 elements")? as usize;
        let sparse = json.sparse.as_ref().map(|json| Sparse::new(json, size, buffers)).transpose();
        let sparse = sparse.map_err(|cause| format!("sparse: {cause}"))?;
        Ok(Self { index, count, shape, is_normalized: json.normalized, component, dense, sparse })
    }

    /// Apart from `new`, since it takes time that must be within the limits.
    pub(super) fn check_sparse(&self) -> Outcome<()> {
        let Some(sparse) = &self.sparse else { return Ok(()) };
        let (mut least, count) = (0, self.count);
        for place in (0..sparse.count).map(|entry| sparse.place(entry)) {
            if place >= count {
                return Err(format!(
                    "sparse index {place} is out of range: it has {count} elements"
                ));
            } else if place < least {
                return Err("its sparse indices don't rise".into());
            }
            least = place + 1;
        }
        Ok(())
    }

    pub(super) fn shaped(&self, shapes: &[Type]) -> Outcome<&Self> {
        if shapes.contains(&self.shape) {
            return Ok(self);
        }
        let name = |shape| format!("{shape:?}").to_uppercase();
        let (found, wanted) = (name(self.shape), name(shapes[0]));
        Err(format!("accessor {} is {found}, where {wanted} is needed", self.index))
    }

    pub(super) fn unsigned(&self) -> Outcome<&Self> {
        match self.component {
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Ok(self),
            _ => Err(format!("accessor {} must hold unsigned integers", self.index)),
        }
    }

    /// An element below `count`, as it is stored.
    fn components(&self, element: usize) -> impl Iterator<Item = f64> {
        let replaced = self.sparse.as_ref().and_then(|sparse| sparse.get(element));
        let bytes = replaced.or_else(|| Some(self.dense.as_ref()?.get(element)));
        let (kind, size) = (self.component, self.component.size());
        let component =
            move |at| bytes.map_or(0.0, |bytes: &[u8]| number(&bytes[at * size..], kind));
        (0..self.shape.multiplicity()).map(component)
    }

    pub(super) fn integers<const N: usize>(&self, element: usize) -> [u32; N] {
        let mut components = self.components(element);
        std::array::from_fn(|_| components.next().unwrap_or(0.0) as u32)
    }

    /// Components that it lacks, such as a colour's alpha, are 1.
    pub(super) fn floats<const N: usize>(&self, element: usize) -> Outcome<[f32; N]> {
        let scale = |value: f64| match self.component {
            _ if !self.is_normalized => value,
            ComponentType::I8 => (value / 127.0).max(-1.0),
            ComponentType::U8 => value / 255.0,
            ComponentType::I16 => (value / 32767.0).max(-1.0),
            ComponentType::U16 => value / 65535.0,
            ComponentType::U32 | ComponentType::F32 => value,
        };
        let mut components = self.components(element);
        let floats = std::array::from_fn(|_| components.next().map_or(1.0, scale) as f32);
        if floats.iter().all(|it: &f32| it.is_finite()) {
            return Ok(floats);
        }
        Err(format!("element {element} of accessor {} is not a finite number", self.index))
    }
}

/// The number at the start of `bytes`.
fn number(bytes: &[u8], kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
