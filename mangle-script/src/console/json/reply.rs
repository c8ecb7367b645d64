//! Answers, errors and notices as JSON.

use mangle_core::{AnyHandle, Reflect, Value};

use super::Asker;
use super::value::Encoded;
use crate::console::failure::{Failure, Place};
use crate::console::message::{Answer, Notice, Relatives, Type};
use crate::console::{Console, text};

macro_rules! object {
    ($($key:literal: $value:expr),*) => {
        Value::Struct(vec![$(($key.into(), Value::from($value))),*])
    };
}

pub(in crate::console) fn answer(asker: &Asker, answer: Answer, world: &Reflect<'_>) -> String {
    let result = match asker.wants_text {
        true => object! { "text": text::answer(answer, world) },
        false => result(answer, world),
    };
    reply(asker, "result", &line(&result, Some(world)))
}

pub(in crate::console) fn failure(asker: &Asker, failure: &Failure) -> String {
    let error = object! { "kind": failure.kind.name(), "message": &*failure.message };
    reply(asker, "error", &line(&placed(error, &failure.place), None))
}

pub(in crate::console) fn notice(notice: &Notice) -> String {
    let (mut object, row) = match notice {
        Notice::Print { text, row } => (object! { "notice": "print", "text": &**text }, row),
        Notice::ScriptError { message, place, row } => {
            (placed(object! { "notice": "script_error", "message": &**message }, place), row)
        }
        Notice::Missed(count) => (object! { "notice": "missed", "count": *count as u64 }, &None),
        Notice::Exit => (object! { "notice": "exit" }, &None),
    };
    row.as_deref().map(|row| object.insert("row", row));
    line(&object, None)
}

fn result(answer: Answer, world: &Reflect<'_>) -> Value {
    let id = |row: AnyHandle| Value::from(world.id(row));
    match answer {
        Answer::Done => object! {},
        Answer::Hello => {
            object! { "protocol": Console::PROTOCOL, "engine": env!("CARGO_PKG_VERSION") }
        }
        Answer::Text(text) => object! { "text": text },
        Answer::Status { is_paused, time } => object! { "paused": is_paused, "time": time },
        Answer::Types { rows, extras, events } => object! {
            "types": list(rows, |(of, count)| {
                object! { "name": &*of.name, "count": count as u64, "fields": fields(&of) }
            }),
            "extras": list(extras, |of| object! { "name": &*of.name, "fields": fields(&of) }),
            "events": list(events, Value::from)
        },
        Answer::Rows { total, rows, .. } => object! {
            "total": total as u64,
            "rows": list(rows, |(row, values)| object! { "row": id(row), "values": values })
        },
        Answer::Shown { relatives, of, values } => {
            let mut fields = fields(&of);
            for (field, value) in fields.iter_mut().zip(values) {
                match value {
                    Ok(value) => field.insert("value", value),
                    Err(error) => field.insert("error", error.to_string()),
                };
            }
            let mut shown = object! { "type": of.name, "fields": fields };
            if let Some(Relatives { row, parent, children }) = relatives {
                shown.insert("row", id(row));
                shown.insert("parent", parent.map_or(Value::Option(None), id));
                shown.insert("children", list(children, id));
            }
            shown
        }
        Answer::Value(value) => object! { "value": value },
        Answer::Row(row) => object! { "row": id(row) },
    }
}

fn fields(of: &Type) -> Vec<Value> {
    list(&of.fields, |(name, type_name)| object! { "name": &**name, "type": *type_name })
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Value) -> Vec<Value> {
    items.into_iter().map(each).collect()
}

fn placed(mut object: Value, place: &Place) -> Value {
    place.file.as_deref().map(|file| object.insert("file", file));
    place.line.map(|line| object.insert("line", line as u64));
    place.column.map(|column| object.insert("column", column as u64));
    object
}

fn reply(asker: &Asker, key: &str, body: &str) -> String {
    // However large, it goes back as it came.
    let id = if let Value::Int(id) = asker.id { id.to_string() } else { line(&asker.id, None) };
    format!(r#"{{"id":{id},"{key}":{body}}}"#)
}

fn line(value: &Value, world: Option<&Reflect<'_>>) -> String {
    serde_json::to_string(&Encoded(value, world)).expect("every key is a string")
}
