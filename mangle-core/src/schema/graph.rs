//! Turns the descriptions of a schema's types into one graph of shapes.
//!
//! A constant can't allocate, so the builder runs twice: with empty arrays to count, and then with
//! arrays of exactly the counted sizes.

use super::declaration::{Declaration, MAX_EXTRAS, Model, ModelError, ModelErrorKind, SchemaList};
use super::index::{BLOCK_LEN, IndexArrays};
use crate::handle::MAX_TABLES;
use crate::model::access::MemberAccess;
use crate::model::description::{Description, Form, Member, Mode};
use crate::model::shape::{Edge, Field, Kind, MAX_FIELDS, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{Key, MASK_BITS, NO_KEY, TypeInfo, bit};
use crate::storage::table::{NO_TABLE, TableType};

pub(crate) const MAX_SHAPES: usize = 8192;

/// The size of the hash table that keeps the search for a shape from being quadratic.
const BUCKETS: usize = 256;

/// The lengths of the arrays that a schema compiles to.
#[derive(Clone, Copy)]
pub struct Counts {
    /// The number of tables.
    pub tables: usize,
    /// The number of shapes.
    pub shapes: usize,
    /// The number of fields in all shapes.
    pub fields: usize,
    /// The number of edges from all shapes.
    pub edges: usize,
}

impl Counts {
    /// Counts for this schema and its plugins.
    pub const fn of(host: &'static Declaration) -> Self {
        Builder::run(host, &mut [], &mut [], &mut []).0
    }

    /// The number of blocks in the index of shapes.
    pub const fn blocks(&self) -> usize {
        self.shapes.div_ceil(BLOCK_LEN)
    }
}

/// A shape whose fields and edges are still given as end indices into the graph's arrays.
#[derive(Clone, Copy)]
struct RawShape {
    shape: Shape,
    fields_end: usize,
    edges_end: usize,
}

/// The arrays that a [`Model`] borrows. The derive stores them in a static: every shape points into
/// them, and an incremental build would hash a constant again for each pointer.
pub struct Graph<const SHAPES: usize, const FIELDS: usize, const EDGES: usize, const BLOCKS: usize>
{
    shapes: [RawShape; SHAPES],
    fields: [Field; FIELDS],
    edges: [Edge; EDGES],
    tables: [&'static TableType; SHAPES],
    table_count: usize,
    extras: [Key; SHAPES],
    extra_count: usize,
    index: IndexArrays<SHAPES, EDGES, BLOCKS>,
    error: Option<ModelError>,
}

impl<const SHAPES: usize, const FIELDS: usize, const EDGES: usize, const BLOCKS: usize>
    Graph<SHAPES, FIELDS, EDGES, BLOCKS>
{
    /// Builds the graph of a schema and its plugins. The const parameters come from [`Counts::of`].
    pub const fn of(host: &'static Declaration) -> Self {
        let mut graph = Self {
            shapes: [RawShape { shape: Shape::NOTHING, fields_end: 0, edges_end: 0 }; SHAPES],
            fields: [Field::BLANK; FIELDS],
            edges: [Edge { through: 0, to: 0 }; EDGES],
            tables: [&NO_TABLE; SHAPES],
            table_count: 0,
            extras: [NO_KEY; SHAPES],
            extra_count: 0,
            index: IndexArrays::EMPTY,
            error: None,
        };
        graph.error = Builder::run(host, &mut graph.shapes, &mut graph.fields, &mut graph.edges).1;
        count!(shape in 0, SHAPES => {
            let (fields, edges) = members_of(shape, &graph.shapes, &graph.fields, &graph.edges);
            graph.index.add(shape, fields, edges);
        });
        let joined = SchemaList::of(host);
        count!(index in 0, joined.as_slice().len() => {
            let schema = joined.as_slice()[index];
            count!(table in 0, schema.tables.len() => {
                graph.tables[graph.table_count] = &schema.tables[table];
                graph.table_count += 1;
            });
            count!(_extra in 0, schema.extras.len() => {
                graph.extras[graph.extra_count] = schema.ty.key;
                graph.extra_count += 1;
            });
        });
        graph
    }

    /// The shapes, with their slices of fields and edges filled in.
    pub const fn shapes(&'static self) -> [Shape; SHAPES] {
        let mut shapes = [Shape::NOTHING; SHAPES];
        count!(index in 0, SHAPES => {
            let (fields, edges) = members_of(index, &self.shapes, &self.fields, &self.edges);
            shapes[index] = Shape { fields, edges, ..self.shapes[index].shape };
        });
        shapes
    }

    /// Builds the model from the result of [`shapes`](Self::shapes).
    pub const fn model(
        &'static self,
        host: &'static Declaration,
        shapes: &'static [Shape],
    ) -> Model {
        let tables = self.tables.split_at(self.table_count).0;
        let extras = self.extras.split_at(self.extra_count).0;
        Model { host, shapes, tables, extras, index: self.index.borrow(), error: self.error }
    }
}

/// One shape's share of all the fields and edges.
const fn members_of<'a>(
    index: usize,
    shapes: &[RawShape],
    fields: &'a [Field],
    edges: &'a [Edge],
) -> (&'a [Field], &'a [Edge]) {
    let RawShape { fields_end, edges_end, .. } = shapes[index];
    let (fields_start, edges_start) = match index {
        0 => (0, 0),
        _ => (shapes[index - 1].fields_end, shapes[index - 1].edges_end),
    };
    let fields = fields.split_at(fields_end).0.split_at(fields_start).1;
    (fields, edges.split_at(edges_end).0.split_at(edges_start).1)
}

/// A shape that has an index, but no fields or edges yet.
#[derive(Clone, Copy)]
struct Pending {
    ty: &'static TypeInfo,
    source: Source,
    /// The table from which the type was first reached, which an error is reported on.
    table: Option<usize>,
    /// The shape before this one in its bucket.
    previous: Option<u16>,
}

#[derive(Clone, Copy)]
enum Source {
    Row(&'static [Member]),
    Extra(&'static Description),
    Owned(&'static Description),
    Variant(&'static str, &'static [Member], MemberAccess),
}

/// Builds shapes breadth first, so that a recursive type uses its least truncated description.
struct Builder<'a> {
    pending: [Option<Pending>; MAX_SHAPES],
    /// The newest shape for each hash of a key.
    buckets: [Option<u16>; BUCKETS],
    /// The index of the first shape that is neither a table nor extra data.
    first_owned: usize,
    counts: Counts,
    only_counts: bool,
    fields: &'a mut [Field],
    edges: &'a mut [Edge],
    error: Option<ModelError>,
    /// The shape being built. The fields below are also about this shape.
    shape: Shape,
    table: Option<usize>,
    first_field: usize,
    composed_in: &'static str,
    /// False for extra data, which has no parts.
    has_parts: bool,
}

impl Builder<'_> {
    const fn run(
        host: &'static Declaration,
        shapes: &mut [RawShape],
        fields: &mut [Field],
        edges: &mut [Edge],
    ) -> (Counts, Option<ModelError>) {
        let mut builder = Builder {
            pending: [None; MAX_SHAPES],
            buckets: [None; BUCKETS],
            first_owned: 0,
            counts: Counts { tables: 0, shapes: 0, fields: 0, edges: 0 },
            only_counts: shapes.is_empty(),
            fields,
            edges,
            error: None,
            shape: Shape::NOTHING,
            table: None,
            first_field: 0,
            composed_in: "",
            has_parts: true,
        };
        builder.enqueue_roots(SchemaList::of(host).as_slice());
        let mut index = 0;
        while index < builder.counts.shapes {
            builder.build(builder.pending[index].unwrap());
            if !builder.only_counts {
                let Counts { fields, edges, .. } = builder.counts;
                shapes[index] =
                    RawShape { shape: builder.shape, fields_end: fields, edges_end: edges };
            }
            index += 1;
        }
        (builder.counts, builder.error)
    }

    /// Enqueues the tables and then the extra data, which get the lowest shape indices.
    const fn enqueue_roots(&mut self, schemas: &[&'static Declaration]) {
        count!(index in 0, schemas.len() => {
            count!(table in 0, schemas[index].tables.len() => {
                let table = &schemas[index].tables[table];
                assert!(self.counts.shapes < MAX_TABLES, "a registry may store at most 2048 types");
                self.table = Some(self.counts.shapes);
                let ty = table.description.get().ty;
                if self.find(0, ty).is_some() {
                    self.report(ModelErrorKind::ListedTwice, ty);
                }
                let members = match table.whole {
                    Some(whole) => std::slice::from_ref(whole),
                    None => self.members_to_split(table.description.get()),
                };
                self.enqueue(ty, Source::Row(members));
            });
        });
        self.table = None;
        let first_extra = self.counts.shapes;
        self.counts.tables = first_extra;
        count!(index in 0, schemas.len() => {
            count!(place in 0, schemas[index].extras.len() => {
                let extra = &schemas[index].extras[place];
                let ty = extra.description.get().ty;
                if self.find(first_extra, ty).is_some() {
                    self.report(ModelErrorKind::ListedTwice, ty);
                }
                if extra.default.is_none() && index + 1 < schemas.len() {
                    self.report(ModelErrorKind::NoDefault, ty);
                } else if extra.default.is_none() && place > 0 {
                    self.report(ModelErrorKind::LaterWithoutDefault, ty);
                }
                self.enqueue(ty, Source::Extra(extra.description.get()));
            });
        });
        assert!(
            self.counts.shapes - first_extra <= MAX_EXTRAS,
            "a registry may have at most 250 structs of extra data"
        );
        self.first_owned = self.counts.shapes;
    }

    const fn build(&mut self, Pending { ty, source, table, .. }: Pending) {
        (self.table, self.first_field) = (table, self.counts.fields);
        self.shape = Shape { ty, ..Shape::NOTHING };
        self.has_parts = !matches!(source, Source::Extra(_));
        self.shape.kind = match source {
            Source::Row(members) => {
                self.flatten(members, 0, 0);
                Kind::Row
            }
            Source::Extra(description) => {
                if let Form::Struct { members, .. } = description.form {
                    self.flatten(members, 0, 0);
                }
                Kind::Extra
            }
            Source::Variant(name, members, access) => {
                count!(index in 0, members.len() => {
                    self.add_member(&members[index], members[index].position, 0);
                });
                self.shape.variant = Some(name);
                Kind::Variant(access)
            }
            Source::Owned(description) => self.build_owned(description),
        };
        if self.counts.fields - self.first_field > MAX_FIELDS {
            self.report(ModelErrorKind::TooManyFields, ty);
        }
    }

    const fn build_owned(&mut self, description: &'static Description) -> Kind {
        match description.form {
            Form::Struct { members, .. } => {
                self.flatten(members, 0, 0);
                Kind::Struct
            }
            Form::Enum { variants, access } => {
                count!(index in 0, variants.len() => {
                    let (name, members) = (variants[index].name, variants[index].members);
                    let to = self.enqueue(description.ty, Source::Variant(name, members, access));
                    self.add_edge(members[0].position, to);
                });
                Kind::Enum(access)
            }
            Form::Container { element, access } => {
                self.enter(0, element.get());
                Kind::Container { access, element: element.get().ty }
            }
            Form::Opaque | Form::Truncated => {
                self.report(ModelErrorKind::TooDeep, description.ty);
                Kind::Struct
            }
        }
    }

    /// Adds a struct's members. `member` becomes each `Field::member`, and `base` offsets them.
    const fn flatten(&mut self, members: &'static [Member], member: usize, base: usize) {
        count!(index in 0, members.len() => {
            self.add_member(&members[index], member, base + members[index].position);
        });
    }

    const fn add_member(&mut self, declared: &'static Member, member: usize, offset: usize) {
        let description = match declared.description {
            Some(link) => Some(link.get()),
            None => None,
        };
        match (declared.mode, description) {
            (Mode::Compose, Some(description)) => {
                let members = self.members_to_split(description);
                let outer = std::mem::replace(&mut self.composed_in, declared.name);
                self.flatten(members, member, offset);
                self.composed_in = outer;
                return;
            }
            (_, Some(Description { form: Form::Opaque, .. }) | None) => {}
            (mode, Some(description)) => {
                if let Form::Truncated = description.form {
                    self.report(ModelErrorKind::TooDeep, description.ty);
                }
                if self.has_parts && matches!(mode, Mode::Own) && holds_structure(description) {
                    self.enter(self.counts.fields - self.first_field, description);
                }
            }
        }
        if !self.only_counts {
            let composed_in = self.composed_in;
            let field = Field { composed_in, member, offset, ..as_field(declared, description) };
            self.add_key(field.key);
            self.add_key(field.payload_key);
            if field.element_key != NO_KEY {
                self.shape.element_mask |= bit(field.element_key);
            }
            if let (UNBOUND, Some(_)) = (self.shape.first_provider, field.provider()) {
                self.shape.first_provider = (self.counts.fields - self.first_field) as u8;
            }
            self.fields[self.counts.fields] = field;
        }
        self.counts.fields += 1;
    }

    /// Records in the shape's masks that the field being added can match as `key`.
    const fn add_key(&mut self, key: Key) {
        if key != NO_KEY {
            self.shape.mask |= bit(key);
            let index = (self.counts.fields - self.first_field) as u8;
            let field = &mut self.shape.field_of_bit[(key % MASK_BITS as Key) as usize];
            *field = if *field == UNBOUND { index } else { SEVERAL };
        }
    }

    const fn members_to_split(&mut self, description: &'static Description) -> &'static [Member] {
        let Form::Struct { members, implements_drop } = description.form else {
            self.report(ModelErrorKind::TooDeep, description.ty);
            return &[];
        };
        if implements_drop {
            self.report(ModelErrorKind::SplitsDrop, description.ty);
        }
        members
    }

    /// Adds an edge to the shape of an owned type, and enqueues that shape if it is new.
    const fn enter(&mut self, through: usize, description: &'static Description) {
        // An enum is enqueued before its variants, which share its key, so this finds the enum.
        let to = match self.find(self.first_owned, description.ty) {
            Some(known) => known,
            None => self.enqueue(description.ty, Source::Owned(description)),
        };
        self.add_edge(through, to);
    }

    const fn add_edge(&mut self, through: usize, to: usize) {
        assert!(through <= u16::MAX as usize, "an enum may have at most 65535 fields in all");
        if !self.only_counts {
            self.edges[self.counts.edges] = Edge { through: through as u16, to: to as u16 };
        }
        self.counts.edges += 1;
    }

    /// The first shape of a type, among the shapes from `first` on.
    const fn find(&self, first: usize, ty: &TypeInfo) -> Option<usize> {
        let (mut next, mut found) = (self.buckets[ty.key as usize % BUCKETS], None);
        while let Some(index) = next
            && index as usize >= first
            && let Some(pending) = &self.pending[index as usize]
        {
            if pending.ty.key == ty.key {
                found = Some(index as usize);
            }
            next = pending.previous;
        }
        found
    }

    const fn enqueue(&mut self, ty: &'static TypeInfo, source: Source) -> usize {
        let index = self.counts.shapes;
        assert!(index < MAX_SHAPES, "a registry's types may own at most 8192 different types");
        let previous = self.buckets[ty.key as usize % BUCKETS].replace(index as u16);
        self.pending[index] = Some(Pending { ty, source, table: self.table, previous });
        self.counts.shapes += 1;
        index
    }

    const fn report(&mut self, kind: ModelErrorKind, ty: &'static TypeInfo) {
        if self.error.is_none() {
            self.error = Some(ModelError { kind, ty, table: self.table });
        }
    }
}

const fn as_field(member: &Member, description: Option<&Description>) -> Field {
    let Member { name, layout, as_any, type_name, .. } = *member;
    let mut field = Field { name, layout, as_any, type_name, ..Field::BLANK };
    let Some(&Description { ty, ref form, .. }) = description else { return field };
    (field.key, field.ty, field.as_any) = (ty.key, Some(ty), ty.as_any);
    if let Form::Container { element, access } = form
        && access.is_option
    {
        let payload = element.get().ty;
        (field.payload_key, field.payload, field.open_option) =
            (payload.key, Some(payload), Some(access.open));
    }
    let mut form = form;
    while let (Form::Container { element, .. }, Mode::Own) = (form, member.mode) {
        let element = element.get();
        (field.element_key, form) = (element.ty.key, &element.form);
    }
    field
}

/// Whether the type may contain a part. A `Vec<f32>` doesn't, and so needs no shape.
const fn holds_structure(mut description: &Description) -> bool {
    loop {
        match description.form {
            Form::Container { element, .. } => description = element.get(),
            Form::Opaque => return false,
            Form::Struct { .. } | Form::Enum { .. } | Form::Truncated => return true,
        }
    }
}
