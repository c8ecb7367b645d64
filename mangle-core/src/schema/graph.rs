//! Turns the descriptions of a schema's types into one graph of shapes.
//!
//! A constant can't allocate, so the builder runs twice: once with no room, only to count, and then
//! into arrays of exactly that size.

use super::declaration::{Declaration, ExtraSource, Joined, Model, ModelFault, ModelFaultKind};
use crate::handle::MAX_TABLES;
use crate::model::access::MemberAccess;
use crate::model::description::{Description, Form, Member, Mode};
use crate::model::shape::{Edge, Field, Kind, MAX_FIELDS, Shape};
use crate::model::shape::{SEVERAL, UNBOUND};
use crate::model::type_info::{Key, Label, MASK_BITS, NO_KEY, bit};
use crate::storage::table::TableType;

const MAX_SHAPES: usize = 8192;

/// The lengths of the arrays that a schema compiles to.
#[derive(Clone, Copy)]
pub struct Counts {
    /// Tables.
    pub tables: usize,
    /// Shapes.
    pub shapes: usize,
    /// Fields of all shapes.
    pub fields: usize,
    /// Edges of all shapes.
    pub edges: usize,
    /// Room for each system to be in a stage and a receiver too.
    pub steps: usize,
}

impl Counts {
    /// Counts for this schema and its plugins.
    pub const fn of(host: &'static Declaration) -> Self {
        Builder::run(host, &mut [], &mut [], &mut []).0
    }
}

/// A shape whose fields and edges are still ranges of the graph's arrays.
#[derive(Clone, Copy)]
struct Draft {
    shape: Shape,
    fields_end: usize,
    edges_end: usize,
}

/// The arrays that a [`Model`] borrows. They are kept in a static, because every shape points into
/// them: an incremental build would hash a constant again for each pointer.
pub struct Graph<const SHAPES: usize, const FIELDS: usize, const EDGES: usize> {
    drafts: [Draft; SHAPES],
    fields: [Field; FIELDS],
    edges: [Edge; EDGES],
    tables: [&'static TableType; SHAPES],
    table_count: usize,
    extras: [ExtraSource; SHAPES],
    extra_count: usize,
    fault: Option<ModelFault>,
}

impl<const SHAPES: usize, const FIELDS: usize, const EDGES: usize> Graph<SHAPES, FIELDS, EDGES> {
    /// The graph of this schema and its plugins, whose [`Counts`] are the lengths.
    pub const fn of(host: &'static Declaration) -> Self {
        let mut graph = Self {
            drafts: [Draft { shape: Shape::NOTHING, fields_end: 0, edges_end: 0 }; SHAPES],
            fields: [Field::BLANK; FIELDS],
            edges: [Edge { through: 0, to: 0 }; EDGES],
            tables: [TableType::BLANK; SHAPES],
            table_count: 0,
            extras: [ExtraSource { schema: NO_KEY, default: None }; SHAPES],
            extra_count: 0,
            fault: None,
        };
        graph.fault = Builder::run(host, &mut graph.drafts, &mut graph.fields, &mut graph.edges).1;
        let joined = Joined::of(host);
        count!(index in 0, joined.as_slice().len() => {
            let schema = joined.as_slice()[index];
            count!(table in 0, schema.tables.len() => {
                graph.tables[graph.table_count] = &schema.tables[table];
                graph.table_count += 1;
            });
            if let Some(extra) = &schema.extra {
                let source = ExtraSource { schema: schema.label.key, default: extra.default };
                graph.extras[graph.extra_count] = source;
                graph.extra_count += 1;
            }
        });
        graph
    }

    /// The finished shapes.
    pub const fn shapes(&'static self) -> [Shape; SHAPES] {
        let mut shapes = [Shape::NOTHING; SHAPES];
        let (mut fields_start, mut edges_start) = (0, 0);
        count!(index in 0, SHAPES => {
            let Draft { shape, fields_end, edges_end } = self.drafts[index];
            let fields = self.fields.split_at(fields_end).0.split_at(fields_start).1;
            let edges = self.edges.split_at(edges_end).0.split_at(edges_start).1;
            shapes[index] = Shape { fields, edges, ..shape };
            (fields_start, edges_start) = (fields_end, edges_end);
        });
        shapes
    }

    /// The model, given those shapes.
    pub const fn model(
        &'static self,
        host: &'static Declaration,
        shapes: &'static [Shape],
    ) -> Model {
        let tables = self.tables.split_at(self.table_count).0;
        let extras = self.extras.split_at(self.extra_count).0;
        Model { host, shapes, tables, extras, fault: self.fault }
    }
}

/// A shape that has its index, and waits for its fields and edges.
#[derive(Clone, Copy)]
struct Waiting {
    label: &'static Label,
    source: Source,
    table: Option<usize>,
}

#[derive(Clone, Copy)]
enum Source {
    Row(&'static [Member]),
    Extra(&'static Description),
    Owned(&'static Description),
    Variant(&'static str, &'static [Member], MemberAccess),
}

/// Goes breadth first, so a type that owns itself is taken from its shallowest description.
struct Builder<'a> {
    waiting: [Option<Waiting>; MAX_SHAPES],
    first_owned: usize,
    counts: Counts,
    only_counts: bool,
    fields: &'a mut [Field],
    edges: &'a mut [Edge],
    fault: Option<ModelFault>,
    /// Of the shape being built.
    table: Option<usize>,
    first_field: usize,
    composed_in: &'static str,
    mask: u128,
    element_mask: u128,
    field_of_bit: [u8; MASK_BITS],
}

impl Builder<'_> {
    const fn run(
        host: &'static Declaration,
        drafts: &mut [Draft],
        fields: &mut [Field],
        edges: &mut [Edge],
    ) -> (Counts, Option<ModelFault>) {
        let mut builder = Builder {
            waiting: [None; MAX_SHAPES],
            first_owned: 0,
            counts: Counts { tables: 0, shapes: 0, fields: 0, edges: 0, steps: 0 },
            only_counts: drafts.is_empty(),
            fields,
            edges,
            fault: None,
            table: None,
            first_field: 0,
            composed_in: "",
            mask: 0,
            element_mask: 0,
            field_of_bit: [UNBOUND; MASK_BITS],
        };
        builder.list(Joined::of(host).as_slice());
        let mut index = 0;
        while index < builder.counts.shapes {
            let shape = builder.build(builder.waiting[index].unwrap());
            if !builder.only_counts {
                let Counts { fields, edges, .. } = builder.counts;
                drafts[index] = Draft { shape, fields_end: fields, edges_end: edges };
            }
            index += 1;
        }
        (builder.counts, builder.fault)
    }

    /// Gives the first indices to the tables and the extra data.
    const fn list(&mut self, schemas: &[&'static Declaration]) {
        count!(index in 0, schemas.len() => {
            self.counts.steps += 2 * schemas[index].systems;
            count!(table in 0, schemas[index].tables.len() => {
                let table = &schemas[index].tables[table];
                assert!(self.counts.shapes < MAX_TABLES, "a registry may store at most 2048 types");
                self.table = Some(self.counts.shapes);
                let label = table.description.get().label;
                if self.find(0, label).is_some() {
                    self.report(ModelFaultKind::ListedTwice, label);
                }
                let members = match table.whole {
                    Some(whole) => std::slice::from_ref(whole),
                    None => self.members_to_split(table.description.get()),
                };
                self.enqueue(label, Source::Row(members));
            });
        });
        self.table = None;
        let first_extra = self.counts.shapes;
        self.counts.tables = first_extra;
        count!(index in 0, schemas.len() => {
            let Some(extra) = &schemas[index].extra else { continue };
            let label = extra.description.get().label;
            if self.find(first_extra, label).is_some() {
                self.report(ModelFaultKind::ListedTwice, label);
            }
            if extra.default.is_none() && index + 1 < schemas.len() {
                self.report(ModelFaultKind::NoDefault, label);
            }
            self.enqueue(label, Source::Extra(extra.description.get()));
        });
        self.first_owned = self.counts.shapes;
    }

    const fn build(&mut self, Waiting { label, source, table }: Waiting) -> Shape {
        (self.table, self.first_field, self.mask) = (table, self.counts.fields, 0);
        (self.element_mask, self.field_of_bit) = (0, [UNBOUND; MASK_BITS]);
        let mut variant = None;
        let kind = match source {
            Source::Row(members) => {
                self.flatten(members, 0, 0, true);
                Kind::Row
            }
            Source::Extra(description) => {
                if let Form::Struct { members, .. } = description.form {
                    self.flatten(members, 0, 0, false);
                }
                Kind::Extra
            }
            Source::Variant(name, members, access) => {
                count!(index in 0, members.len() => {
                    self.add_member(&members[index], members[index].position, 0, true);
                });
                variant = Some(name);
                Kind::Variant(access)
            }
            Source::Owned(description) => self.build_owned(description),
        };
        if self.counts.fields - self.first_field > MAX_FIELDS {
            self.report(ModelFaultKind::TooManyFields, label);
        }
        Shape {
            label,
            variant,
            kind,
            fields: &[],
            edges: &[],
            mask: self.mask,
            element_mask: self.element_mask,
            field_of_bit: self.field_of_bit,
        }
    }

    const fn build_owned(&mut self, description: &'static Description) -> Kind {
        match description.form {
            Form::Struct { members, .. } => {
                self.flatten(members, 0, 0, true);
                Kind::Struct
            }
            Form::Enum { variants, access } => {
                count!(index in 0, variants.len() => {
                    let (name, members) = (variants[index].name, variants[index].members);
                    let to = self.enqueue(description.label, Source::Variant(name, members, access));
                    self.add_edge(members[0].position, to);
                });
                Kind::Enum(access)
            }
            Form::Container { element, access } => {
                self.enter(0, element.get());
                Kind::Container { access, element: element.get().label }
            }
            Form::Opaque | Form::Cut => {
                self.report(ModelFaultKind::TooDeep, description.label);
                Kind::Struct
            }
        }
    }

    const fn flatten(
        &mut self,
        members: &'static [Member],
        member: usize,
        base: usize,
        enter: bool,
    ) {
        count!(index in 0, members.len() => {
            self.add_member(&members[index], member, base + members[index].position, enter);
        });
    }

    const fn add_member(
        &mut self,
        declared: &'static Member,
        member: usize,
        offset: usize,
        enter: bool,
    ) {
        let description = match declared.description {
            Some(link) => Some(link.get()),
            None => None,
        };
        match (declared.mode, description) {
            (Mode::Compose, Some(description)) => {
                let members = self.members_to_split(description);
                let outer = std::mem::replace(&mut self.composed_in, declared.name);
                self.flatten(members, member, offset, enter);
                self.composed_in = outer;
                return;
            }
            (_, Some(Description { form: Form::Opaque, .. }) | None) => {}
            (mode, Some(description)) => {
                if let Form::Cut = description.form {
                    self.report(ModelFaultKind::TooDeep, description.label);
                }
                if enter && matches!(mode, Mode::Own) && holds_structure(description) {
                    self.enter(self.counts.fields - self.first_field, description);
                }
            }
        }
        if !self.only_counts {
            let field = Field {
                composed_in: self.composed_in,
                member,
                offset,
                ..as_field(declared, description)
            };
            self.offer(field.key);
            self.offer(field.payload_key);
            if field.element_key != NO_KEY {
                self.element_mask |= bit(field.element_key);
            }
            self.fields[self.counts.fields] = field;
        }
        self.counts.fields += 1;
    }

    /// Notes that the field being added matches as, or stands in for, a key.
    const fn offer(&mut self, key: Key) {
        if key != NO_KEY {
            self.mask |= bit(key);
            let field = &mut self.field_of_bit[(key % MASK_BITS as Key) as usize];
            *field = if *field == UNBOUND {
                (self.counts.fields - self.first_field) as u8
            } else {
                SEVERAL
            };
        }
    }

    const fn members_to_split(&mut self, description: &'static Description) -> &'static [Member] {
        let Form::Struct { members, implements_drop } = description.form else {
            self.report(ModelFaultKind::TooDeep, description.label);
            return &[];
        };
        if implements_drop {
            self.report(ModelFaultKind::SplitsDrop, description.label);
        }
        members
    }

    const fn enter(&mut self, through: usize, description: &'static Description) {
        // An enum comes before its variants, which share its label, so this finds the enum.
        let to = match self.find(self.first_owned, description.label) {
            Some(known) => known,
            None => self.enqueue(description.label, Source::Owned(description)),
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

    const fn find(&self, first: usize, label: &Label) -> Option<usize> {
        count!(index in first, self.counts.shapes => {
            if let Some(waiting) = &self.waiting[index] && waiting.label.key == label.key {
                return Some(index);
            }
        });
        None
    }

    const fn enqueue(&mut self, label: &'static Label, source: Source) -> usize {
        let index = self.counts.shapes;
        assert!(index < MAX_SHAPES, "a registry's types may own at most 8192 different types");
        self.waiting[index] = Some(Waiting { label, source, table: self.table });
        self.counts.shapes += 1;
        index
    }

    const fn report(&mut self, kind: ModelFaultKind, culprit: &'static Label) {
        if self.fault.is_none() {
            self.fault = Some(ModelFault { kind, culprit, table: self.table });
        }
    }
}

const fn as_field(member: &Member, description: Option<&Description>) -> Field {
    let Member { name, layout, as_any, type_name, .. } = *member;
    let mut field = Field { name, layout, as_any, type_name, ..Field::BLANK };
    let Some(&Description { label, ref form, .. }) = description else { return field };
    (field.key, field.label, field.as_any) = (label.key, Some(label), label.as_any);
    if let Form::Container { element, access } = form
        && access.is_option
    {
        let payload = element.get().label;
        (field.payload_key, field.payload, field.open_option) =
            (payload.key, Some(payload), Some(access.open));
    }
    let mut form = form;
    while let (Form::Container { element, .. }, Mode::Own) = (form, member.mode) {
        let element = element.get();
        (field.element_key, form) = (element.label.key, &element.form);
    }
    field
}

/// Whether there may be anything to match inside; a `Vec<f32>` needs no shape.
const fn holds_structure(mut description: &Description) -> bool {
    loop {
        match description.form {
            Form::Container { element, .. } => description = element.get(),
            Form::Opaque => return false,
            Form::Struct { .. } | Form::Enum { .. } | Form::Cut => return true,
        }
    }
}
