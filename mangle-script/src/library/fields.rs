//! The fields of rows and of extra data, as properties.
//!
//! For `this.transform.position.x += 1`, rhai reads `transform`, changes the copy and writes it back.

use std::collections::BTreeSet;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{Reflect, Value, ValueError};
use rhai::{Dynamic, Engine};

use crate::convert::{to_array, to_looser_values};
use crate::sandbox::{Host, OrRaise, Outcome};
use crate::{Script, ScriptPlugin, Scripts};

/// What a script has as `extra`.
#[derive(Clone, Copy)]
pub(crate) struct Extra;

trait Owner: Copy + Send + Sync + 'static {
    fn read(self, game: &Reflect, name: &str) -> Result<Value, ValueError>;
    fn write(self, game: &mut Reflect, name: &str, value: &Value) -> Result<(), ValueError>;

    /// Whether the field is declared as a `Vec`, whose few floats mustn't be taken for a vector.
    fn is_list(self, _: &World<ScriptPlugin>, _name: &str) -> bool {
        false
    }

    /// The memory of its script's state, which a write to a field can change.
    fn state_bytes(self, _: &World<ScriptPlugin>) -> usize {
        0
    }
}

impl Owner for AnyHandle {
    fn read(self, game: &Reflect, name: &str) -> Result<Value, ValueError> {
        game.field(self, name)
    }

    fn write(self, game: &mut Reflect, name: &str, value: &Value) -> Result<(), ValueError> {
        game.set_field(self, name, value)
    }

    fn is_list(self, world: &World<ScriptPlugin>, name: &str) -> bool {
        let mut fields = world.shape_of(self).into_iter().flat_map(|shape| shape.fields());
        fields.any(|field| field.name() == name && field.type_name().contains("vec::Vec<"))
    }

    fn state_bytes(self, world: &World<ScriptPlugin>) -> usize {
        world.peek::<&Script>(self).map_or(0, |script| script.state.bytes())
    }
}

impl Owner for Extra {
    fn read(self, game: &Reflect, name: &str) -> Result<Value, ValueError> {
        game.extra(name)
    }

    fn write(self, game: &mut Reflect, name: &str, value: &Value) -> Result<(), ValueError> {
        game.set_extra(name, value)
    }
}

pub(super) fn install(engine: &mut Engine, host: &Arc<Host>, game: &Reflect) {
    engine.register_type_with_name::<Extra>("extra");
    properties::<AnyHandle>(engine, host, game.types().map(|(_, shape)| shape));
    properties::<Extra>(engine, host, game.extra_types().map(|(_, shape)| shape));
}

fn properties<T: Owner>(
    engine: &mut Engine,
    host: &Arc<Host>,
    shapes: impl Iterator<Item = &'static mangle_core::Shape>,
) {
    hosted!(engine.register_indexer_get(; host, move |it: &mut T, name: &str| get(&host, *it, name)));
    hosted!(engine.register_indexer_set(; host, move |it: &mut T, name: &str, value: Dynamic| {
        set(&host, *it, name, &value)
    }));
    // rhai falls back on the indexer for any name, but only after it has worded an error.
    let names: BTreeSet<_> = shapes.flat_map(|it| it.fields()).map(|field| field.name()).collect();
    for name in names {
        hosted!(engine.register_get(name; host, move |it: &mut T| get(&host, *it, name)));
        hosted!(engine.register_set(name; host, move |it: &mut T, value: Dynamic| {
            set(&host, *it, name, &value)
        }));
    }
}

fn get(host: &Host, owner: impl Owner, name: &str) -> Outcome<Dynamic> {
    host.world(|world| match owner.read(&world.reflect(), name).or_raise()? {
        Value::List(items) if items.len() <= 4 && owner.is_list(world, name) => {
            let array = to_array(&items);
            host.handle(&array).map(|()| array)
        }
        value => {
            host.frame(|frame| frame.keys.note(&value));
            host.import(value)
        }
    })
}

fn set(host: &Host, owner: impl Owner, name: &str, value: &Dynamic) -> Outcome<()> {
    host.world(|world| {
        let old = owner.read(&world.reflect(), name).ok();
        let new = host.export(value, old.as_ref())?;
        // rhai also writes back after a method that only looks.
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        let state_bytes = owner.state_bytes(world);
        let mut written = owner.write(&mut world.reflect(), name, &new);
        if written.is_err() {
            let looser = host.frame(|frame| to_looser_values(value, old.as_ref(), &frame.keys));
            for other in looser.or_raise()? {
                if written.is_err() && other != new {
                    written = owner.write(&mut world.reflect(), name, &other);
                }
            }
        }
        written.or_raise()?;
        let grown = owner.state_bytes(world);
        let admitted = Scripts::of(world).admit_state(state_bytes, grown);
        if let (Err(_), Some(old)) = (&admitted, &old) {
            owner.write(&mut world.reflect(), name, old).or_raise()?;
        }
        admitted.or_raise()
    })
}
