//! Lists, tuples and maps.

use std::ops::Range;

use egui::{DragValue, Ui};
use mangle_core::{Value, ValueForm};

use super::kinds::{Kind, Role};
use super::labels::labeled;
use super::values::Form;

/// How many items are shown at once.
const PAGE: usize = 24;

impl Form<'_, '_> {
    /// The number of items, and a button that adds one.
    pub(super) fn count(&mut self, ui: &mut Ui, value: &mut Value, kind: &mut Kind) -> bool {
        let count = match value {
            Value::Map(entries) => entries.len(),
            _ => value.as_list().map_or(0, <[_]>::len),
        };
        ui.weak(format!("{count} item{}", if count == 1 { "" } else { "s" }));
        if matches!(kind.form(), ValueForm::Tuple(_)) || !ui.small_button("+").clicked() {
            return false;
        }
        match value {
            // A curve multiplies the size, so a blank 0 would hide the particles.
            Value::List(items) if kind.role == Some(Role::Curve) => {
                items.push(items.last().cloned().unwrap_or(Value::F32(1.0)));
            }
            Value::List(items) => {
                // Where the type doesn't say what it holds, another of the last will do.
                let copy = items.last().filter(|_| kind.item(0).form() == ValueForm::Any).cloned();
                items.extend(copy.or_else(|| self.blank(kind.item(0))));
            }
            Value::Map(entries) => {
                let key = self
                    .blank(kind.key())
                    .and_then(|key| free_key(key, entries, kind.key().form()));
                let copy = entries
                    .last()
                    .filter(|_| kind.item(0).form() == ValueForm::Any)
                    .map(|it| it.1.clone());
                entries.extend(key.zip(copy.or_else(|| self.blank(kind.item(0)))));
            }
            _ => {}
        }
        true
    }

    pub(super) fn list(&mut self, ui: &mut Ui, items: &mut Vec<Value>, kind: &mut Kind) -> bool {
        let (is_fixed, count) = (matches!(kind.form(), ValueForm::Tuple(_)), items.len());
        let (mut is_changed, mut order) = (false, None);
        for index in page(ui, count) {
            let buttons = |ui: &mut Ui| {
                if !is_fixed {
                    ui.menu_button("⋮", |ui| {
                        order = item_menu(ui, index, count).map(|it| (index, it))
                    });
                }
            };
            is_changed |= self.within(&format!("[{index}]"), |form| {
                form.value_with(
                    ui,
                    &index.to_string(),
                    &mut items[index],
                    kind.item(index),
                    buttons,
                )
            });
        }
        match order {
            Some((index, Order::Remove)) => _ = items.remove(index),
            Some((index, Order::Copy)) => items.insert(index, items[index].clone()),
            Some((index, Order::SwapWith(other))) => items.swap(index, other),
            None => return is_changed,
        }
        true
    }

    pub(super) fn map(
        &mut self,
        ui: &mut Ui,
        entries: &mut Vec<(Value, Value)>,
        kind: &mut Kind,
    ) -> bool {
        // A hash map has another order each time that it is written.
        entries.sort_by_cached_key(|(key, _)| (key.as_i64(), key.to_string()));
        let (mut is_changed, mut removed) = (false, None);
        for index in page(ui, entries.len()) {
            let mut key = entries[index].0.clone();
            let is_renamed = self.within(&format!(".keys[{index}]"), |form| {
                let remove = |ui: &mut Ui| {
                    removed = removed.or(ui.small_button("×").clicked().then_some(index))
                };
                form.value_with(ui, "key", &mut key, kind.key(), remove)
            });
            if is_renamed && entries.iter().all(|(other, _)| *other != key) {
                (entries[index].0, is_changed) = (key, true);
            }
            let value = &mut entries[index].1;
            is_changed |= self
                .within(&format!("[{index}]"), |form| form.value(ui, "value", value, kind.item(0)));
        }
        removed.map(|index| entries.remove(index)).is_some() || is_changed
    }
}

enum Order {
    Remove,
    Copy,
    SwapWith(usize),
}

fn item_menu(ui: &mut Ui, index: usize, count: usize) -> Option<Order> {
    let orders = [
        ("Remove", Some(Order::Remove)),
        ("Copy", Some(Order::Copy)),
        ("Move up", index.checked_sub(1).map(Order::SwapWith)),
        ("Move down", (index + 1 < count).then_some(Order::SwapWith(index + 1))),
    ];
    let chosen = |(label, order): (&str, Option<Order>)| {
        ui.add_enabled(order.is_some(), egui::Button::new(label)).clicked().then_some(order)?
    };
    orders.into_iter().filter_map(chosen).last()
}

/// The items to show. A long list gets a line that says where to begin.
fn page(ui: &mut Ui, count: usize) -> Range<usize> {
    if count <= PAGE {
        return 0..count;
    }
    let id = ui.make_persistent_id("page");
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0_usize).min(count - PAGE);
    labeled(ui, "show from", |ui| ui.add(DragValue::new(&mut first).range(0..=count - PAGE)));
    ui.data_mut(|data| data.insert_temp(id, first));
    first..first + PAGE
}

fn free_key(blank: Value, entries: &[(Value, Value)], form: ValueForm) -> Option<Value> {
    let nth = |number: usize| match (&blank, form) {
        (Value::Int(first), _) => Some(Value::Int(first + number as i128)),
        (Value::String(_), _) => Some(format!("key {}", number + 1).into()),
        (_, ValueForm::Enum(variants)) => {
            Some(Value::Variant((*variants.get(number)?).into(), None))
        }
        _ => (number == 0).then(|| blank.clone()),
    };
    (0..).map_while(nth).find(|key| entries.iter().all(|(other, _)| other != key))
}
