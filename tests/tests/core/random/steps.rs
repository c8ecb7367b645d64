//! What can be done to a game, and what can be seen of it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

/// One of all the rows that there have ever been, dead or alive.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pick {
    Any(Index),
    /// Among so many rows, only this makes hives and repeats likely.
    Recent(usize),
}

impl Pick {
    pub(super) fn get<T>(self, rows: &[T]) -> &T {
        match self {
            Self::Any(index) => index.get(rows),
            Self::Recent(age) => &rows[(rows.len() - 1).saturating_sub(age)],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    AddMotes(usize),
    AddHive {
        motes: usize,
    },
    Remove(Pick),
    Queue(Vec<Order>),
    Push(f32),
    PushOne(Pick, f32),
    /// Switches the heat of each mote whose id is a multiple of this.
    Ignite(u32),
    /// Detaches each mote and hive whose id is a multiple of this.
    Prune(u32),
    Clear,
    Frame(f32),
}

#[derive(Clone, Debug)]
pub(super) enum Order {
    Append,
    AppendAndDrop,
    Drop(Pick),
    Post(f32),
    PostTo(Pick, f32),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum News {
    Added(u32),
    Dropped(u32),
    DropAccepted(bool),
}

#[derive(PartialEq)]
pub(super) struct Observation {
    /// The id and the bits of the position, velocity and heat of each match, in order.
    pub(super) matches: Vec<(u32, [u32; 4], Option<u32>)>,
    /// The id that each handle ever given out leads to.
    pub(super) reached: Vec<Option<u32>>,
    /// Since the last observation.
    pub(super) news: Vec<News>,
}

/// Starts with enough rows for several blocks and a ragged end.
pub(super) fn any_game() -> impl Strategy<Value = Vec<Step>> {
    (513..1400_usize, vec(any_step(), 20..50))
        .prop_map(|(motes, steps)| [vec![Step::AddMotes(motes)], steps].concat())
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        2 => (1..9_usize).prop_map(Step::AddMotes),
        1 => (500..700_usize).prop_map(Step::AddMotes),
        8 => (0..20_usize).prop_map(|motes| Step::AddHive { motes }),
        3 => any_pick().prop_map(Step::Remove),
        5 => vec(any_order(), 1..10).prop_map(Step::Queue),
        2 => (-9.0..9.0_f32).prop_map(Step::Push),
        2 => (any_pick(), -9.0..9.0_f32).prop_map(|(row, by)| Step::PushOne(row, by)),
        3 => (1..5_u32).prop_map(Step::Ignite),
        3 => (2..12_u32).prop_map(Step::Prune),
        1 => Just(Step::Clear),
        10 => (0.0..0.1_f32).prop_map(Step::Frame),
    ]
}

fn any_order() -> impl Strategy<Value = Order> {
    prop_oneof![
        2 => Just(Order::Append),
        1 => Just(Order::AppendAndDrop),
        3 => any_pick().prop_map(Order::Drop),
        1 => (-9.0..9.0_f32).prop_map(Order::Post),
        1 => (any_pick(), -9.0..9.0_f32).prop_map(|(row, by)| Order::PostTo(row, by)),
    ]
}

fn any_pick() -> impl Strategy<Value = Pick> {
    prop_oneof![1 => any::<Index>().prop_map(Pick::Any), 2 => (0..6_usize).prop_map(Pick::Recent)]
}
