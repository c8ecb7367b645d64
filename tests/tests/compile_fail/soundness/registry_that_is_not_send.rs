use mangle_core::prelude::*;

#[derive(Mangle, Default)]
struct Shared(std::rc::Rc<u8>);

#[derive(Schema)]
#[mangle(types(Shared))]
struct InARow;

#[derive(Schema)]
#[mangle(extra(Shared))]
struct InTheExtraData;

#[derive(Schema)]
#[mangle(plugins(InTheExtraData))]
struct InAPlugin;

trait MustBeSend: Send {}

impl MustBeSend for Registry<InARow> {}

impl MustBeSend for Registry<InAPlugin> {}

fn main() {}
