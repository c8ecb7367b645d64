//! Finding, appending, dropping and linking rows, and sending them events.

use std::sync::Arc;

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{Array, Dynamic, Engine, Map};

use crate::sandbox::{Host, OrRaise, Outcome};
use crate::state::heap_bytes;
use crate::{Script, ScriptPlugin, Scripts};

type Row = AnyHandle;

pub(super) fn install(engine: &mut Engine, host: &Arc<Host>) {
    engine
        .register_type_with_name::<Row>("row")
        .register_fn("==", |a: Row, b: Row| a == b)
        .register_fn("!=", |a: Row, b: Row| a != b)
        .register_fn("==", |_: Row, (): ()| false)
        .register_fn("!=", |_: Row, (): ()| true)
        .register_fn("exists", |(): ()| false);

    macro_rules! in_world {
        ($($name:literal: |$world:ident, $host:pat_param $(, $parameter:ident: $type:ty)*| $body:expr;)*) => {$(
            hosted!(engine.register_fn($name; host, move |$($parameter: $type),*| {
                let $host = &*host;
                host.world(|$world| Ok($body))
            }));
        )*};
    }
    in_world! {
        "time": |world, _| world.game_time();
        "row": |world, _, id: &str| world.reflect().handle(id).or_raise()?;
        "to_string": |world, _, row: Row| world.reflect().id(row);
        "to_debug": |world, _, row: Row| world.reflect().id(row);
        "rows": |world, host, name: &str| {
            let rows: Vec<_> = world.reflect().rows(name).or_raise()?.collect();
            living(host, world, rows)?
        };
        "count": |world, host, name: &str| {
            let count = world.reflect().living_rows(name).or_raise()?.count();
            host.spend(count / 256).map(|()| count as i64)?
        };
        "first": |world, _, name: &str| optional(world.reflect().living_rows(name).or_raise()?.next());
        "exists": |world, _, row: Row| world.contains(row) && !world.is_dropping(row);
        "type_name": |world, _, row: Row| {
            let id = world.reflect().id(row);
            id.rsplit_once(':').map_or("", |(name, _)| name).to_owned()
        };
        "has": |world, _, row: Row, name: &str| {
            world.shape_of(row).is_some_and(|it| it.fields().iter().any(|it| it.name() == name))
        };

        "append": |world, host, name: &str| append(host, world, name, &Value::Unit, 0)?;
        "append": |world, host, name: &str, fields: Map| {
            append_with(host, world, name, fields.into())?
        };
        "append": |world, host, name: &str, fields: Array| {
            append_with(host, world, name, fields.into())?
        };
        "drop": |world, _, row: Row| world.drop_deferred(row);

        "parent": |world, _, row: Row| optional(world.parent(row));
        "children": |world, host, row: Row| living(host, world, world.children(row).collect())?;
        "set_parent": |world, _, row: Row, parent: Row| world.set_parent(row, parent).or_raise()?;
        "remove_parent": |world, _, row: Row| optional(world.remove_parent(row));

        "emit": |world, _, name: &str| world.reflect().emit(None, name, &Value::Unit).or_raise()?;
        "emit": |world, host, name: &str, event: Dynamic| {
            world.reflect().emit(None, name, &host.export(&event, None)?).or_raise()?
        };
        "emit_to": |world, _, row: Row, name: &str| {
            world.reflect().emit(Some(row), name, &Value::Unit).or_raise()?
        };
        "emit_to": |world, host, row: Row, name: &str, event: Dynamic| {
            world.reflect().emit(Some(row), name, &host.export(&event, None)?).or_raise()?
        };
    }
}

fn optional(row: Option<Row>) -> Dynamic {
    row.map_or(Dynamic::UNIT, Dynamic::from)
}

/// Without those that are queued for dropping.
fn living(host: &Host, world: &World<ScriptPlugin>, rows: Vec<Row>) -> Outcome<Array> {
    host.spend(rows.len() / 2)?;
    Ok(rows.into_iter().filter(|&row| !world.is_dropping(row)).map(Dynamic::from).collect())
}

fn append_with(
    host: &Host,
    world: &mut World<ScriptPlugin>,
    name: &str,
    mut fields: Dynamic,
) -> Outcome<Row> {
    let row = host.export(&fields, None)?;
    let has_script = world.reflect().types().any(|it| it.0 == name && Script::is_in(it.1));
    append(host, world, name, &row, if has_script { heap_bytes(&mut fields) } else { 0 })
}

/// `state_bytes` is the most that the new row's script may have been given.
fn append(
    host: &Host,
    world: &mut World<ScriptPlugin>,
    name: &str,
    row: &Value,
    state_bytes: usize,
) -> Outcome<Row> {
    let (appends, rows) = (host.limits.appends, host.limits.rows);
    if host.frame(|frame| frame.appended) >= appends {
        return Err(format!("it appends more than {appends} rows at once").into());
    }
    let there = world.reflect().rows(name).or_raise()?.len();
    if there + Scripts::of(world).appended >= rows {
        return Err(format!("there would be more than {rows} rows of `{name}`").into());
    }
    Scripts::of(world).admit_state(0, state_bytes).or_raise()?;
    let row = world.reflect().append_deferred(name, row).or_raise()?;
    host.frame(|frame| frame.appended += 1);
    Scripts::of(world).appended += 1;
    host.spend(32).map(|()| row)
}
