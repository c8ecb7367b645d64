//! Typed arrays inside buffers. Each is bounds-checked once, and then read in place.

use gltf::json::accessor::{ComponentType, Type, sparse};
use gltf::json::{self, Index, buffer};

use super::buffers::Buffers;
use super::{ModelError, Result, Within, valid};

pub(super) struct Accessor<'a> {
    pub(super) index: usize,
    pub(super) count: usize,
    element_type: Type,
    is_normalized: bool,
    component: ComponentType,
    /// If `None`, every element that isn't in `sparse` is zero.
    dense: Option<Elements<'a>>,
    sparse: Option<Sparse<'a>>,
}

/// A strided array whose elements have been checked to lie inside `bytes`.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

/// Values that override some of the dense elements, sorted by element index.
struct Sparse<'a> {
    count: usize,
    indices: Elements<'a>,
    index_type: ComponentType,
    values: Elements<'a>,
}

impl<'a> Elements<'a> {
    fn new(
        buffers: &'a Buffers<'_>,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Result<Self> {
        let (bytes, stride) = buffers.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(ModelError::StrideTooSmall { size, stride });
        }
        let last = u128::from(count.saturating_sub(1)) * stride as u128;
        let end = u128::from(offset) + last + if count == 0 { 0 } else { size as u128 };
        let length = bytes.len();
        if end > length as u128 {
            return Err(ModelError::AccessorOverrun { count, end, view: view.value(), length });
        }
        Ok(Self { bytes: &bytes[offset as usize..], stride })
    }

    fn get(&self, element: usize) -> &'a [u8] {
        &self.bytes[element * self.stride..]
    }
}

impl<'a> Sparse<'a> {
    fn new(json: &sparse::Sparse, size: usize, buffers: &'a Buffers<'_>) -> Result<Self> {
        let (count, indices, values) = (json.count.0, &json.indices, &json.values);
        let index_type = valid(&indices.component_type, "componentType")?.0;
        let elements = |view, offset, size| Elements::new(buffers, view, offset, count, size);
        Ok(Self {
            indices: elements(indices.buffer_view, indices.byte_offset.0, index_type.size())?,
            values: elements(values.buffer_view, values.byte_offset.0, size)?,
            count: count as usize,
            index_type,
        })
    }

    fn index_at(&self, entry: usize) -> usize {
        number(self.indices.get(entry), self.index_type) as usize
    }

    fn get(&self, element: usize) -> Option<&'a [u8]> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.index_at(middle).cmp(&element) {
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
    ) -> Result<Self> {
        let component = valid(&json.component_type, "componentType")?.0;
        let element_type = valid(&json.type_, "type")?;
        let (size, offset) =
            (component.size() * element_type.multiplicity(), json.byte_offset.unwrap_or_default());
        let dense =
            json.buffer_view.map(|view| Elements::new(buffers, view, offset.0, json.count.0, size));
        let dense = dense.transpose()?;
        let count = u32::try_from(json.count.0).map_err(|_| ModelError::TooManyElements)? as usize;
        let sparse = json.sparse.as_ref().map(|json| Sparse::new(json, size, buffers)).transpose();
        let sparse = sparse.within_named(|| "sparse".into())?;
        let is_normalized = json.normalized;
        Ok(Self { index, count, element_type, is_normalized, component, dense, sparse })
    }

    /// Separate from `new`, because this scan must not run before the element limit is checked.
    pub(super) fn check_sparse(&self) -> Result {
        let Some(sparse) = &self.sparse else { return Ok(()) };
        let (mut least, count) = (0, self.count);
        for index in (0..sparse.count).map(|entry| sparse.index_at(entry)) {
            if index >= count {
                return Err(ModelError::OutOfRange { kind: "sparse index", index, count });
            } else if index < least {
                return Err(ModelError::SparseUnsorted);
            }
            least = index + 1;
        }
        Ok(())
    }

    /// The indices of the elements that may not be zero, unless that is all of them.
    pub(super) fn sparse_elements(&self) -> Option<impl ExactSizeIterator<Item = usize>> {
        let count = self.sparse.as_ref().map_or(0, |sparse| sparse.count);
        let index = |entry| self.sparse.as_ref().map_or(0, |sparse| sparse.index_at(entry));
        self.dense.is_none().then(|| (0..count).map(index))
    }

    pub(super) fn expect_type(&self, types: &[Type]) -> Result<&Self> {
        if types.contains(&self.element_type) {
            return Ok(self);
        }
        let name = |element_type| format!("{element_type:?}").to_uppercase();
        let (found, expected) = (name(self.element_type), name(types[0]));
        Err(ModelError::WrongType { accessor: self.index, found, expected })
    }

    pub(super) fn expect_unsigned(&self) -> Result<&Self> {
        match self.component {
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Ok(self),
            _ => Err(ModelError::NotUnsigned(self.index)),
        }
    }

    /// The raw components of an element, whose index must be less than `count`.
    fn components(&self, element: usize) -> impl Iterator<Item = f64> {
        let replaced = self.sparse.as_ref().and_then(|sparse| sparse.get(element));
        let bytes = replaced.or_else(|| Some(self.dense.as_ref()?.get(element)));
        let (kind, size) = (self.component, self.component.size());
        let component =
            move |at| bytes.map_or(0.0, |bytes: &[u8]| number(&bytes[at * size..], kind));
        (0..self.element_type.multiplicity()).map(component)
    }

    pub(super) fn integers<const N: usize>(&self, element: usize) -> [u32; N] {
        let mut components = self.components(element);
        std::array::from_fn(|_| components.next().unwrap_or(0.0) as u32)
    }

    /// Reads an element, scaling normalized integers. Missing components, such as alpha, are 1.
    pub(super) fn floats<const N: usize>(&self, element: usize) -> Result<[f32; N]> {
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
        Err(ModelError::ElementNotFinite { accessor: self.index, element })
    }
}

/// Decodes the little-endian component at the start of `bytes`.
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
