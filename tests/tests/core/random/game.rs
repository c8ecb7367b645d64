//! The game as the engine runs it.

use super::steps::{News, Observation, Order, Step};
use crate::support::*;

#[derive(Alias)]
pub(super) struct Position(Vec2);

#[derive(Alias)]
pub(super) struct Velocity(Vec2);

#[derive(Alias)]
pub(super) struct Heat(pub(super) f32);

#[derive(Mangle)]
pub(super) struct Body {
    pub(super) id: Id,
    pub(super) position: Position,
    pub(super) velocity: Velocity,
}

#[derive(Mangle)]
pub(super) struct Mote {
    #[mangle(compose)]
    pub(super) body: Body,
    pub(super) heat: Option<Heat>,
}

#[derive(Mangle)]
pub(super) struct Hive {
    #[mangle(compose)]
    pub(super) body: Body,
    pub(super) motes: Vec<Mote>,
}

/// Makes values with ids that count up, and with floats that round.
#[derive(Default)]
pub(super) struct Factory(u32);

impl Factory {
    fn body(&mut self) -> Body {
        self.0 += 1;
        let seed = self.0 as f32;
        let (position, velocity) = (vec2(seed / 7.0, 3.0 / seed), vec2(1.0 / seed, seed % 1.3));
        Body { id: Id(self.0), position: Position(position), velocity: Velocity(velocity) }
    }

    pub(super) fn mote(&mut self) -> Mote {
        Mote { body: self.body(), heat: None }
    }

    pub(super) fn hive(&mut self, motes: usize) -> Hive {
        Hive { body: self.body(), motes: (0..motes).map(|_| self.mote()).collect() }
    }
}

#[derive(Mangle, Default)]
pub(super) struct Records {
    factory: Factory,
    handles: Vec<AnyHandle>,
    news: Vec<News>,
}

pub(super) struct Push(pub(super) f32);

// The model calls the systems that take only fields as plain functions.

#[system]
pub(super) fn integrate(position: &mut Position, velocity: &Velocity, delta: Delta) {
    *position += *velocity * delta.seconds();
}

#[system]
pub(super) fn attract(velocity: &mut Velocity, position: &Position, delta: Delta) {
    *velocity = *velocity * 0.99 - *position / (position.length() + 0.3) * delta.seconds();
}

#[system]
pub(super) fn cool(heat: &mut Heat, velocity: &mut Velocity) {
    *heat *= 0.7;
    velocity.y += *heat;
}

#[system]
pub(super) fn follow(position: &mut Position, #[owner] leader: &Position) {
    *position += (*leader - *position) * 0.1;
}

#[system]
pub(super) fn sink(position: &mut Position, _: Without<Heat>) {
    position.y -= 0.1;
}

#[system]
pub(super) fn push(#[event] push: &Push, velocity: &mut Velocity) {
    *velocity = *velocity * 0.9 + push.0;
}

#[system]
pub(super) fn ignite(#[event] step: &Step, id: &Id, heat: &mut Option<Heat>) {
    if matches!(step, Step::Ignite(every) if id % every == 0) {
        *heat = heat.take().xor(Some(Heat((id % 11) as f32 / 9.0)));
    }
}

pub(super) const COLD: f32 = 0.05;

#[system]
fn burn_out(heat: &Heat, #[extra] records: &mut Records, mut cx: Context<Game>) {
    if *heat < COLD {
        cx.detach();
        cx.post_to(cx.handle(), Push(*heat));
        cx.append_deferred(records.factory.mote());
    }
}

#[system]
fn prune(#[event] step: &Step, id: &Id, mut cx: Context<Game>) {
    if matches!(step, Step::Prune(every) if id % every == 0) {
        cx.detach();
    }
}

#[system]
fn obey(#[event] orders: &Vec<Order>, #[extra] records: &mut Records, mut cx: Context<Game>) {
    let Records { factory, handles, news } = records;
    for order in orders {
        match *order {
            Order::Append => _ = cx.append_deferred(factory.mote()),
            Order::AppendAndDrop => {
                let pending = cx.append_deferred(factory.hive(2));
                news.push(News::DropAccepted(cx.drop_deferred(pending)));
            }
            Order::Drop(row) => news.push(News::DropAccepted(cx.drop_deferred(*row.get(handles)))),
            Order::Post(by) => cx.post(Push(by)),
            Order::PostTo(row, by) => cx.post_to(*row.get(handles), Push(by)),
        }
    }
}

#[system]
fn arrive(#[event] _: &Added, id: &Id, _: Root, row: AnyHandle, #[extra] records: &mut Records) {
    records.handles.push(row);
    records.news.push(News::Added(*id));
}

#[system]
fn leave(#[event] _: &Dropped, id: &Id, _: Root, #[extra] records: &mut Records) {
    records.news.push(News::Dropped(*id));
}

#[derive(Schema)]
#[mangle(types(Mote, Hive), extra(Records))]
#[mangle(systems(integrate, attract, cool, sink, follow, burn_out))]
#[mangle(systems(push, ignite, prune, obey, arrive, leave))]
pub(super) struct Game;

pub(super) fn take(registry: &mut Registry<Game>, step: &Step) {
    let Records { factory, handles, .. } = registry.extra_mut();
    match *step {
        Step::AddMotes(count) => {
            let motes: Vec<_> = (0..count).map(|_| factory.mote()).collect();
            registry.extend(motes);
        }
        Step::AddHive { motes } => {
            let hive = factory.hive(motes);
            registry.add(hive);
        }
        Step::Remove(row) => {
            let row = *row.get(handles);
            registry.remove(row.downcast::<Mote>().unwrap_or_default());
            registry.remove(row.downcast::<Hive>().unwrap_or_default());
        }
        Step::Queue(ref orders) => registry.emit(orders.clone()).unwrap(),
        Step::Push(by) => registry.emit(Push(by)).unwrap(),
        Step::PushOne(row, by) => {
            let row = *row.get(handles);
            registry.emit_to(row, Push(by)).unwrap();
        }
        Step::Ignite(_) | Step::Prune(_) => registry.emit(step.clone()).unwrap(),
        Step::Clear => registry.clear(),
        Step::Frame(seconds) => registry.process(seconds).unwrap(),
    }
}

pub(super) fn bits(
    (id, position, velocity, heat): (&u32, &Vec2, &Vec2, Option<&f32>),
) -> (u32, [u32; 4], Option<u32>) {
    let motion = [position.x, position.y, velocity.x, velocity.y].map(f32::to_bits);
    (*id, motion, heat.map(|heat| heat.to_bits()))
}

pub(super) fn observe(registry: &mut Registry<Game>) -> Observation {
    let reach = |&handle: &AnyHandle| registry.peek::<&Id>(handle).copied();
    Observation {
        matches: registry.iter::<(&Id, &Position, &Velocity, Option<&Heat>)>().map(bits).collect(),
        reached: registry.extra().handles.iter().map(reach).collect(),
        news: std::mem::take(&mut registry.extra_mut().news),
    }
}
