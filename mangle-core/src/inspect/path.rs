//! The way from a row to one of its parts, and what a system finds at its end.

use smallvec::{SmallVec, smallvec};

use super::matching::{Binding, Mismatch, MismatchKind};
use super::planned::Planned;
use crate::model::shape::Kind;
use crate::model::shape::UNBOUND;
use crate::plan::planner::owner_fields;
use crate::plan::query::{ParamAccess, Query, Role};
use crate::run::parts::node::Node;

/// Each value on the way, with how many of the ways from it have been taken. Never empty.
#[derive(Clone)]
pub(super) struct Trail<'a>(SmallVec<[(Node<'a>, usize); 4]>);

impl<'a> Trail<'a> {
    pub(super) fn new(row: Node<'a>) -> Self {
        Self(smallvec![(row, 0)])
    }

    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(super) fn end(&self) -> Node<'a> {
        self.0[self.depth() - 1].0
    }

    /// Goes on, depth first, to the next structure below the depth `floor`, through the shapes
    /// that `enters` allows. Returns whether there is one.
    pub(super) fn advance(&mut self, floor: usize, enters: impl Fn(usize) -> bool) -> bool {
        loop {
            let depth = self.depth();
            let (node, taken) = self.0[depth - 1];
            if taken < node.ways() {
                if self.take(taken, &enters) && self.end().shape().can_match() {
                    return true;
                }
            } else if depth > floor {
                self.0.pop();
            } else {
                return false;
            }
        }
    }

    /// Steps back from the end, so that [`advance`](Self::advance) passes over what that owns.
    pub(super) fn retreat(&mut self) {
        self.0.pop();
    }

    fn take(&mut self, way: usize, enters: impl Fn(usize) -> bool) -> bool {
        let depth = self.depth();
        self.0[depth - 1].1 = way + 1;
        let child = self.end().child(way).filter(|child| enters(child.index()));
        child.map(|child| self.0.push((child, 0))).is_some()
    }

    pub(super) fn path(&self) -> String {
        let owners = &self.0[..self.depth() - 1];
        let path: String = owners.iter().map(|&(node, taken)| step(node, taken - 1)).collect();
        path.trim_start_matches('.').to_owned()
    }

    /// From a row, goes to the structure that has this path.
    pub(super) fn follow(&mut self, path: &str) -> Option<()> {
        let whole = format!(".{path}");
        let mut rest = if path.is_empty() { "" } else { &whole[..] };
        while !rest.is_empty() || !self.end().shape().can_match() {
            let node = self.end();
            let mut ways = match rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                Some((number, _)) if is_list(node) => {
                    number.parse().map(|way: usize| way..way.saturating_add(1)).ok()?
                }
                _ if is_list(node) => return None,
                _ => 0..node.ways(),
            };
            let (way, after) = ways.find_map(|way| {
                let after = rest.strip_prefix(&step(node, way))?;
                (after.is_empty() || after.starts_with(['.', '['])).then_some((way, after))
            })?;
            rest = self.take(way, |_| true).then_some(after)?;
        }
        Some(())
    }

    /// What an `#[owner]` entry gets: the nearest owner with a value for it, the field, and whether
    /// that is a stand-in.
    fn owner(&self, system: Planned, entry: usize) -> Option<(Node<'a>, u8, bool)> {
        self.0.iter().rev().skip(1).find_map(|&(node, taken)| {
            let mut binding = system.record.plan.bindings[node.index()];
            if binding.owner_varies {
                let through = node.shape().edges[taken - 1].through.into();
                let query = Query::new(system.record.info.parameters);
                binding = owner_fields(node.shape(), &query, Some(through)).binding;
            }
            let (field, is_stand_in) = (binding.fields[entry], binding.is_stand_in(entry));
            (field != UNBOUND && (!is_stand_in || node.is_some(field.into()) == Some(true)))
                .then_some((node, field, is_stand_in))
        })
    }

    /// What the `#[owner]` entries get, for a system that matches the type at the end.
    pub(super) fn owners(&self, system: Planned) -> impl Iterator<Item = Binding> {
        let owners = system.entries().filter(|(_, want)| matches!(want.role, Role::Owner));
        owners.filter_map(move |(entry, want)| match self.owner(system, entry) {
            Some((node, field, is_stand_in)) => {
                Some(Binding::new(want, node.shape(), field, is_stand_in))
            }
            None => want.optional.then(|| Binding::new(want, self.end().shape(), UNBOUND, false)),
        })
    }

    /// Why a system that matches the type at the end passes over this value of it.
    pub(super) fn mismatches(&self, system: Planned) -> impl Iterator<Item = Mismatch> {
        system.entries().filter_map(move |(entry, want)| self.mismatch(system, entry, want))
    }

    fn mismatch(
        &self,
        system: Planned,
        entry: usize,
        want: &'static ParamAccess,
    ) -> Option<Mismatch> {
        let (node, shape) = (self.end(), self.end().shape());
        let binding = &system.record.plan.bindings[node.index()];
        let (cause, field) = match want.role {
            Role::Owner if !want.optional && self.owner(system, entry).is_none() => {
                return Some(Mismatch::of_type(want, shape));
            }
            Role::Field if !want.optional && binding.is_stand_in(entry) => {
                let field = usize::from(binding.fields[entry]);
                (MismatchKind::IsNone, (node.is_some(field) == Some(false)).then_some(field)?)
            }
            Role::Without if binding.is_stand_in(entry) => {
                let is_there = |&field: &usize| {
                    shape.fields[field].payload_key == want.key && node.is_some(field) == Some(true)
                };
                (MismatchKind::IsSome, (0..shape.fields.len()).find(is_there)?)
            }
            _ => return None,
        };
        Some(Mismatch { cause, want, shape, field: Some(&shape.fields[field]) })
    }
}

fn is_list(node: Node<'_>) -> bool {
    let shape = node.shape();
    matches!(shape.kind, Kind::Container { access, .. } if !access.is_option && shape.name() != "Box")
}

/// What one way from a value adds to a path.
fn step(node: Node<'_>, way: usize) -> String {
    let shape = node.shape();
    match shape.kind {
        Kind::Container { .. } if is_list(node) => format!("[{way}]"),
        Kind::Container { .. } => String::new(),
        Kind::Enum(_) => {
            format!(".{}", node.child(way).and_then(|it| it.shape().variant).unwrap_or("?"))
        }
        _ => format!(".{}", shape.field_name(shape.edges[way].through.into())),
    }
}
