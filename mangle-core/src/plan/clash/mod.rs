//! Finds two parameters of a system that could reach the same memory while one of them writes it.
//!
//! A query's references and the system's own are alive together, so soundness rests on these rules.
//!
//! 1. A field that one side writes is used by no other side.
//! 2. A reference to a field covers the parts inside it. No other side visits those parts if the
//!    field is written, or writes them if it is read.
//! 3. To enter an enum or an `Option`, a walk reads its tag, which the compiler may keep in any
//!    field stored inline. So no other side writes such a field. Only a query's walk counts, because
//!    the system's own walk moves between calls, when nothing is borrowed. For the same reason,
//!    parts that the system detaches are removed when no query exists.

mod message;
mod side;

use self::side::Access;
pub(crate) use self::side::Side;
use crate::model::shape::Kind;
use crate::schema::declaration::Model;

/// Two parameters that can't be used together.
#[derive(Clone, Copy)]
pub(crate) struct Clash {
    access: Access,
    other: Other,
}

/// What the other parameter of a [`Clash`] does.
#[derive(Clone, Copy)]
enum Other {
    /// Uses the same field.
    SameField(Access),
    /// Writes a part inside the field.
    WritesPart(Access),
    /// Visits parts of this shape inside the field. No parameter is given for a system that binds
    /// no field of those parts.
    VisitsParts { parameter: Option<usize>, shape: usize },
    /// Reads the tag of the enum or `Option` around the field.
    ReadsTag { parameter: usize, shape: usize },
}

impl Clash {
    pub(crate) const fn find(model: &Model, a: &Side, b: &Side) -> Option<Self> {
        if !a.writes() && !b.writes() {
            return None;
        }
        let mut on_tag = None;
        count!(shape in 0, model.shapes.len() => {
            // Most shapes end here, and in const evaluation a call is costly.
            let (in_a, in_b) = (&a.bindings[shape], &b.bindings[shape]);
            if !((in_a.matches || in_a.descends) && (in_b.matches || in_b.descends)) {
                continue;
            }
            if let clash @ Some(_) = Self::in_fields(model, shape, a, b) {
                return clash;
            }
            if on_tag.is_none() {
                on_tag = Self::on_tag(model, shape, a, b);
            }
            if on_tag.is_none() {
                on_tag = Self::on_tag(model, shape, b, a);
            }
        });
        // A clash on a tag comes last, since a clash on a field is easier to understand.
        on_tag
    }

    /// Rules 1 and 2, for the fields of one shape.
    const fn in_fields(model: &Model, shape: usize, a: &Side, b: &Side) -> Option<Self> {
        count!(field in 0, model.shapes[shape].fields.len() => {
            let (first, second) = (a.access(model, shape, field), b.access(model, shape, field));
            if let (Some(access), Some(other)) = (first, second)
                && (access.writes || other.writes)
            {
                return Some(Self { access, other: Other::SameField(other) });
            }
            if let Some(access) = first && let clash @ Some(_) = Self::inside(model, access, b) {
                return clash;
            }
            if let Some(access) = second && let clash @ Some(_) = Self::inside(model, access, a) {
                return clash;
            }
        });
        None
    }

    /// Rule 2: what `side` does inside the field of `access`.
    const fn inside(model: &Model, access: Access, side: &Side) -> Option<Self> {
        let edges = model.shapes[access.shape].edges;
        count!(edge in 0, edges.len() => {
            let to = edges[edge].to as usize;
            if edges[edge].through as usize != access.field || !side.bindings[to].leads_to_match() {
                continue;
            }
            // A `Without` reads only the tag of an `Option`.
            if let Some(write) = side.write_within(model, to, !access.is_borrowed) {
                return Some(Self { access, other: Other::WritesPart(write) });
            }
            if access.writes {
                let shape = side.match_within(model, to);
                let other = Other::VisitsParts { parameter: side.visitor_of(shape), shape };
                return Some(Self { access, other });
            }
        });
        None
    }

    /// Rule 3, for one shape that `walker` enters.
    const fn on_tag(model: &Model, shape: usize, writer: &Side, walker: &Side) -> Option<Self> {
        let has_tag = match model.shapes[shape].kind {
            Kind::Enum(_) => true,
            Kind::Container { access, .. } => access.is_option,
            _ => false,
        };
        if let (true, Some(parameter)) = (has_tag, walker.query)
            && let Some(access) = writer.write_within(model, shape, true)
        {
            return Some(Self { access, other: Other::ReadsTag { parameter, shape } });
        }
        None
    }
}

/// Why the matches of one query can only be borrowed one at a time: the query breaks rule 2 or 3
/// against itself.
#[derive(Clone, Copy)]
pub(crate) struct Nesting(Clash);

impl Nesting {
    pub(crate) const fn find(model: &Model, query: &Side) -> Option<Self> {
        let (Some(parameter), true) = (query.query, query.writes()) else { return None };
        count!(shape in 0, model.shapes.len() => {
            let (binding, edges) = (&query.bindings[shape], model.shapes[shape].edges);
            if !binding.descends {
                continue;
            }
            let mut visits = binding.matches as usize;
            count!(edge in 0, edges.len() => {
                visits += query.bindings[edges[edge].to as usize].leads_to_match() as usize;
                if binding.matches
                    && let Some(access @ Access { is_borrowed: true, .. }) =
                        query.access(model, shape, edges[edge].through as usize)
                    && let Some(clash) = Clash::inside(model, access, query)
                {
                    return Some(Self(clash));
                }
            });
            // A walk reads the tag again for each field of a variant that it visits.
            if let (Kind::Variant(_), 2..) = (model.shapes[shape].kind, visits)
                && let Some(access) = query.write_within(model, shape, true)
            {
                return Some(Self(Clash { access, other: Other::ReadsTag { parameter, shape } }));
            }
        });
        None
    }
}
