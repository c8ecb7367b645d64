//! Who hears what, in random trees of rows and parts, against a recursive model.

use mangle_core::Error;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

/// Owns in each way, and at uneven depths. Only it hears [`Blue`].
#[derive(Mangle, Clone, Debug)]
pub(super) struct Limb {
    pub(super) id: Id,
    pub(super) tip: Thing,
    pub(super) limbs: Vec<Limb>,
    pub(super) joint: Joint,
}

#[derive(Mangle, Clone, Debug)]
pub(super) enum Joint {
    Bare,
    Ball(Id, Vec<Thing>),
    Hinge(Option<Box<Limb>>),
}

pub(super) fn any_limb() -> impl Strategy<Value = Limb> {
    let build = |(id, tip, limbs, joint)| Limb { id: Id(id), tip: thing(tip), limbs, joint };
    let ball = (0..99_u32, vec(0..99_u32, 0..3));
    let ball = ball.prop_map(|(id, below)| Joint::Ball(Id(id), things(below)));
    let leaf = (0..99_u32, 0..99_u32, Just(vec![]), prop_oneof![Just(Joint::Bare), ball]);
    leaf.prop_map(build).prop_recursive(2, 8, 2, move |limb| {
        let hinge = option::of(limb.clone().prop_map(Box::new)).prop_map(Joint::Hinge);
        (0..99_u32, 0..99_u32, vec(limb, 0..3), hinge).prop_map(build)
    })
}

struct Red(u32);
struct Blue(u32);

#[system]
fn decide(#[event] red: &Red, id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
    log.note(format!("r{}@{id}", red.0));
    match id % 8 {
        0 => cx.stop_event(),
        1 | 2 => cx.replace_event(Red(*id)),
        3 => cx.replace_event(Blue(*id)),
        _ => true,
    };
}

#[system]
fn repaint(
    #[event] blue: &Blue,
    id: &Id,
    _: &Joint,
    #[extra] log: &mut Log,
    mut cx: Context<Game>,
) {
    log.note(format!("b{}@{id}", blue.0));
    if id % 3 == 0 {
        cx.replace_event(Red(id + 1));
    }
}

#[system]
fn echo(#[event] red: &Red, _: &Id, #[extra] log: &mut Log) {
    log.note(format!("e{}", red.0));
}

#[system]
fn send_both_ways(#[event] _: &Ping, mut it: Match<&Id, Game>) -> Result<(), Error> {
    it.emit_up_from_here(Red(100))?;
    it.emit_down_from_here(Red(100))
}

game!(types(Limb), systems(decide, repaint, echo, send_both_ways));

#[derive(Clone, Copy)]
enum Colour {
    Red(u32),
    Blue(u32),
}

/// A structure that has an `Id`.
struct Spot {
    id: u32,
    is_limb: bool,
    parts: Vec<Spot>,
    children: Vec<usize>,
}

impl Spot {
    fn plain(id: Id, parts: &[Thing]) -> Self {
        let parts = parts.iter().map(|thing| Self::plain(thing.id, &[])).collect();
        Self { id: id.0, is_limb: false, parts, children: vec![] }
    }

    fn of(limb: &Limb) -> Self {
        let mut spot = Self::plain(limb.id, std::slice::from_ref(&limb.tip));
        spot.parts.extend(limb.limbs.iter().map(Self::of));
        spot.parts.extend(match &limb.joint {
            Joint::Bare => None,
            Joint::Ball(id, things) => Some(Self::plain(*id, things)),
            Joint::Hinge(limb) => limb.as_deref().map(Self::of),
        });
        Self { is_limb: true, ..spot }
    }

    /// The event as it leaves, unless it was stopped.
    fn hear(&self, mut event: Colour, log: &mut Log) -> Option<Colour> {
        let id = self.id;
        if let Colour::Red(value) = event {
            log.note(format!("r{value}@{id}"));
            event = match id % 8 {
                0 => return None,
                1 | 2 => Colour::Red(id),
                3 => Colour::Blue(id),
                _ => event,
            };
        }
        if let (Colour::Blue(value), true) = (event, self.is_limb) {
            log.note(format!("b{value}@{id}"));
            event = if id.is_multiple_of(3) { Colour::Red(id + 1) } else { event };
        }
        if let Colour::Red(value) = event {
            log.note(format!("e{value}"));
        }
        Some(event)
    }

    fn descend(&self, event: Colour, rows: &[Self], log: &mut Log) {
        let Some(event) = self.hear(event, log) else { return };
        let children = self.children.iter().map(|&child| &rows[child]);
        self.parts.iter().chain(children).for_each(|spot| spot.descend(event, rows, log));
    }

    /// `above` has the nearest first.
    fn send_both_ways(&self, above: &[&Self], rows: &[Self], log: &mut Log) {
        let way = [&[self], above].concat();
        way.iter().try_fold(Colour::Red(100), |event, spot| spot.hear(event, log));
        self.descend(Colour::Red(100), rows, log);
        self.parts.iter().for_each(|part| part.send_both_ways(&way, rows, log));
    }
}

#[test]
fn stops_and_replacements_agree_with_the_model() {
    for_random(12, vec((any_limb(), any::<Index>()), 1..6), |limbs| {
        let mut registry = Registry::<Game>::default();
        let mut rows: Vec<_> = limbs.iter().map(|(limb, _)| Spot::of(limb)).collect();
        let handles: Vec<_> = limbs.iter().map(|(limb, _)| registry.add(limb.clone())).collect();
        let parent = |row: usize| (row > 0).then(|| limbs[row].1.index(row));
        for (row, parent) in (0..rows.len()).filter_map(|row| Some((row, parent(row)?))) {
            rows[parent].children.push(row);
            registry.set_parent(handles[row], handles[parent]).unwrap();
        }
        for (row, &handle) in handles.iter().enumerate() {
            let ancestors = std::iter::successors(parent(row), |&row| parent(row));
            let (above, mut log) = (ancestors.map(|row| &rows[row]), Log::default());
            rows[row].send_both_ways(&above.collect::<Vec<_>>(), &rows, &mut log);
            assert_eq!(log_of(&mut registry, |it| it.emit_to(handle, Ping)), log.take());
        }
    });
}
