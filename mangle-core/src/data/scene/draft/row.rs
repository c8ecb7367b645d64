//! Assembles a row's scene notation from its fields, since the row type need not have `Serialize`.

use super::notation::{UNKNOWN, variant};
use crate::data::catalogue::NamedType;
use crate::value::{Value, ValueForm, ValueType};

/// How a row type's fields are nested in its text.
pub(super) enum Layout {
    /// The field at this index in the row's shape.
    Field(usize),
    Named(Vec<(&'static str, Layout)>),
    Positional(Vec<Layout>),
}

impl Layout {
    pub(super) fn of(ty: &NamedType) -> Self {
        let fields: Vec<_> = ty.paths.iter().map(Vec::as_slice).zip(0..).collect();
        Self::new(&fields, ty.vtable.codec.make.map(ValueType::new))
    }

    fn new(fields: &[(&[&'static str], usize)], ty: Option<ValueType>) -> Self {
        if let [([], field)] = fields {
            return Self::Field(*field);
        }
        let members: Vec<_> = fields.chunk_by(|a, b| a.0[0] == b.0[0]).collect();
        let names: Vec<_> = members.iter().map(|member| member[0].0[0]).collect();
        let inner = |member: &[(&[&'static str], usize)], ty| {
            Self::new(&Vec::from_iter(member.iter().map(|&(path, field)| (&path[1..], field))), ty)
        };
        if names.first() == Some(&"0") {
            let item = |(index, member)| inner(member, ty.as_ref().map(|it| it.item(index)));
            return match members[..] {
                [only] => inner(only, ty),
                _ => Self::Positional(members.into_iter().enumerate().map(item).collect()),
            };
        }
        let form = ty.as_ref().map(ValueType::form);
        let mut named = Vec::new();
        for (member, key) in members.into_iter().zip(keys(&names, form)) {
            let ty = ty.as_ref().map(|it| it.field(key));
            let is_any = |form| form == Some(ValueForm::Any);
            let is_flattened = is_any(form) && is_any(ty.as_ref().map(ValueType::form));
            match inner(member, ty) {
                Self::Named(inner) if is_flattened => named.extend(inner),
                layout => named.push((key, layout)),
            }
        }
        Self::Named(named)
    }

    /// Builds the row's notation from each field's notation, which is `None` if the field's type
    /// has no `Serialize`. Such a field is left out of a struct, and is [`UNKNOWN`] in a tuple.
    pub(super) fn assemble(&self, fields: &[Option<Value>]) -> Option<Value> {
        Some(match self {
            Self::Field(field) => fields[*field].clone()?,
            Self::Named(named) => {
                let field = |(name, inner): &(&'static str, Self)| {
                    Some(((*name).into(), inner.assemble(fields)?))
                };
                Value::Struct(named.iter().filter_map(field).collect())
            }
            Self::Positional(all) => {
                let items = all.iter().map(|inner| inner.assemble(fields).unwrap_or(UNKNOWN));
                variant("", Value::List(items.collect()))
            }
        })
    }
}

/// The serde name of each of these Rust field names. Names are first matched ignoring case, `_` and
/// `-`. serde lists its names in declaration order, so the remaining fields take the rest in order.
fn keys(names: &[&'static str], form: Option<ValueForm>) -> Vec<&'static str> {
    let Some(ValueForm::Struct(known)) = form else { return names.to_vec() };
    let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let alike = |name: &str| {
        let exact = known.iter().find(|&&key| key == name);
        exact.or_else(|| known.iter().find(|key| letters(key) == letters(name))).copied()
    };
    let found: Vec<_> = names.iter().map(|name| alike(name)).collect();
    let mut renamed = known.iter().copied().filter(|key| !found.contains(&Some(key)));
    let keys = found.iter().map(|key| key.or_else(|| renamed.next()));
    keys.zip(names).map(|(key, name)| key.unwrap_or(name)).collect()
}
