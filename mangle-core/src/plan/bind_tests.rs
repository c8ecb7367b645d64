//! Tests the binder on every small shape and signature, too many to declare as real types.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::bind::Binder;
use super::query::{ParamAccess, Role};
use crate::model::identity::Identity;
use crate::model::shape::{Field, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{MASK_BITS, NO_KEY};

/// A name, and whether the field is an `Option` or the entry optional.
type Item = (&'static str, bool);

/// Every list of up to three items with different names. `string` is named like the type.
fn lists() -> Vec<Vec<Item>> {
    let (mut lists, mut next) = (vec![Vec::<Item>::new()], 0);
    while lists[next].len() < 3 {
        let list = lists[next].clone();
        let names = ["a", "b", "c", "string"].into_iter();
        for name in names.filter(|&name| list.iter().all(|item| item.0 != name)) {
            lists.extend([false, true].map(|flag| [&list[..], &[(name, flag)]].concat()));
        }
        next += 1;
    }
    lists.split_off(1)
}

fn shape(items: &[Item], has_collision: bool) -> Shape {
    let (key, option_key) = (String::TYPE_INFO.key, <Option<String>>::TYPE_INFO.key);
    let fields = items.iter().map(|&(name, is_option)| match is_option {
        true => Field { name, key: option_key, payload_key: key, ..Field::BLANK },
        false => Field { name, key, payload_key: NO_KEY, ..Field::BLANK },
    });
    let mut field_of_bit = [UNBOUND; MASK_BITS];
    field_of_bit[(key % MASK_BITS as u64) as usize] =
        if items.len() > 1 || has_collision { SEVERAL } else { 0 };
    // A shape's fields must be `'static`. Keeping them reachable stops valgrind reporting a leak.
    static LEAKED: Mutex<Vec<&[Field]>> = Mutex::new(Vec::new());
    let fields: &[Field] = fields.collect::<Vec<_>>().leak();
    LEAKED.lock().unwrap().push(fields);
    Shape { fields, field_of_bit, ..Shape::NOTHING }
}

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    NoMatch,
    Ambiguous,
    /// Maps each entry's name to its field's name.
    Bound(BTreeMap<&'static str, &'static str>),
}

fn bind(shape: &Shape, entries: &[Item]) -> Outcome {
    let param = ParamAccess::of(Role::Field, String::TYPE_INFO);
    let params: Vec<_> = entries.iter().map(|&(name, _)| param.named(name)).collect();
    let set = |optional| (0..).zip(entries).map(move |(at, it)| u32::from(it.1 == optional) << at);
    let (required, optional) = (set(false).sum(), set(true).sum());
    let mut binder = Binder::new(shape, &params);
    binder.bind(required, optional);
    let bound = entries.iter().zip(binder.binding.fields).filter(|it| it.1 != UNBOUND);
    let bound: BTreeMap<_, _> =
        bound.map(|(entry, field)| (entry.0, shape.fields[usize::from(field)].name)).collect();
    let is_lent_once = |field| bound.values().filter(|&other| other == field).count() == 1;
    assert!(bound.values().all(is_lent_once), "{entries:?} on {shape:?}");
    match (required & !binder.bound, binder.ambiguous) {
        (0, 0) => Outcome::Bound(bound),
        (0, _) => Outcome::Ambiguous,
        _ => Outcome::NoMatch,
    }
}

fn sorted(items: &[Item]) -> Vec<Item> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

#[test]
fn with_names_on_both_sides_neither_order_nor_elimination_decides() {
    let lists = lists();
    for fields in &lists {
        let (declared, reordered) = (shape(fields, false), shape(&sorted(fields), true));
        for entries in &lists {
            let outcome = bind(&declared, entries);
            assert_eq!(outcome, bind(&reordered, &sorted(entries)), "{entries:?} on {fields:?}");
            let required = entries.iter().filter(|entry| !entry.1).count();
            assert_eq!(outcome == Outcome::NoMatch, required > fields.len());
            let Outcome::Bound(bound) = outcome else { continue };
            let exact: Vec<_> = fields.iter().filter(|field| !field.1).collect();
            for (entry, field) in bound {
                let is_only = fields.len() == 1 || matches!(exact[..], [only] if only.0 == field);
                assert!(
                    field == entry || field == "string" || is_only,
                    "{entries:?} on {fields:?}"
                );
            }
        }
    }
}
