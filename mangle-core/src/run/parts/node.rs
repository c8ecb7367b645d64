//! A row, or any value on the way to its parts, for reading.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::any::Any;
use std::marker::PhantomData;

use super::place::Place;
use crate::api::any_registry::AnyRegistry;
use crate::model::shape::{Kind, Shape};

/// A value of one of the model's shapes. The registry is borrowed, so it stays as it is.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    shapes: &'static [Shape],
    index: usize,
    /// The value, or for a row its columns.
    at: *mut u8,
    row: usize,
    registry: PhantomData<&'a AnyRegistry>,
}

impl<'a> Node<'a> {
    pub(crate) fn of_row(registry: &'a AnyRegistry, table: usize, row: usize) -> Self {
        let (shapes, stored) = (registry.state.model.shapes, &registry.state.tables[table]);
        assert!(row < stored.len());
        let at = stored.columns().cast_mut().cast();
        Self { shapes, index: table, at, row, registry: PhantomData }
    }

    /// The place of its shape in the model.
    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn shape(self) -> &'static Shape {
        &self.shapes[self.index]
    }

    /// How many ways lead on from it: a container's elements, or else its edges.
    pub(crate) fn ways(self) -> usize {
        match &self.shape().kind {
            // SAFETY: it is such a container, and may be read.
            Kind::Container { access, .. } => unsafe { (access.open)(self.at, false).len },
            _ => self.shape().edges.len(),
        }
    }

    /// What lies that way, unless it is a variant that isn't the active one.
    pub(crate) fn child(self, way: usize) -> Option<Self> {
        let edges = self.shape().edges;
        let (edge, at) = match &self.shape().kind {
            // SAFETY: it is such a container, and the element is one of its own.
            Kind::Container { access, .. } => unsafe {
                let elements = (access.open)(self.at, false);
                (edges[0], (way < elements.len).then(|| elements.first.add(way * access.stride))?)
            },
            Kind::Enum(access) => {
                let edge = *edges.get(way)?;
                // SAFETY: it is such an enum, and may be read.
                unsafe { access.find(self.at, edge.through.into()) }?;
                (edge, self.at)
            }
            _ => (*edges.get(way)?, self.field(edges[way].through.into())),
        };
        Some(Self { index: edge.to.into(), at, ..self })
    }

    /// Whether a field that is an `Option` holds a value.
    pub(crate) fn is_some(self, index: usize) -> Option<bool> {
        let field = &self.shape().fields[index];
        // SAFETY: the pointer is to that field, which may be read.
        field.open_option.map(|_| unsafe { field.payload_in(self.field(index)) }.is_some())
    }

    /// A field as a system gets it.
    pub(crate) fn value(self, index: usize) -> &'a dyn Any {
        // SAFETY: the pointer is to that field, which may be read for `'a`.
        unsafe { &*(self.shape().fields[index].as_any)(self.field(index)) }
    }

    fn field(self, index: usize) -> *mut u8 {
        let shape = self.shape();
        let place = match shape.kind {
            Kind::Row => Place::Columns(self.at.cast_const().cast()),
            _ => Place::owned(shape, self.at, 0),
        };
        // SAFETY: the place holds this structure, and only a row's, which exists, has a stride.
        unsafe {
            let (first, stride) = place.field(&shape.fields[index], index);
            first.add(self.row * stride)
        }
    }
}
