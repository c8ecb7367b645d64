//! Owners and detaching at every depth of a long chain. The engine changes its way of descending
//! partway down, and with many `#[owner]`s, and no result may show that.

use crate::support::*;

const DEPTH: u32 = 100;

#[derive(Mangle)]
enum Joint {
    End,
    To(Box<Link>),
}

/// Holds the next link in one of three ways, between two things.
#[derive(Mangle)]
struct Link {
    id: Id,
    health: Option<Health>,
    before: Vec<Thing>,
    listed: Vec<Link>,
    optional: Option<Box<Link>>,
    boxed: Joint,
    after: Option<Thing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Listed,
    Optional,
    Boxed,
}

const PATTERNS: [&[Hold]; 4] = [
    &[Hold::Listed],
    &[Hold::Optional],
    &[Hold::Boxed],
    &[Hold::Listed, Hold::Boxed, Hold::Optional, Hold::Boxed, Hold::Boxed],
];

fn hold_of(pattern: &[Hold], link: u32) -> Hold {
    pattern[link as usize % pattern.len()]
}

/// Link `n` has the things `1000 + n` and `2000 + n`, and health `n` if `n` is a multiple of 40.
fn chain(pattern: &[Hold]) -> Link {
    let link = |below: Option<Link>, id| {
        let mut link = Link {
            id: Id(id),
            health: (id % 40 == 0).then_some(Health(id as i32)),
            before: things([1000 + id]),
            listed: vec![],
            optional: None,
            boxed: Joint::End,
            after: Some(thing(2000 + id)),
        };
        match hold_of(pattern, id + 1) {
            Hold::Listed => link.listed.extend(below),
            Hold::Optional => link.optional = below.map(Box::new),
            Hold::Boxed => link.boxed = below.map(Box::new).map_or(Joint::End, Joint::To),
        }
        Some(link)
    };
    (0..DEPTH).rev().fold(None, link).unwrap()
}

/// The ids in a chain of this many links, depth first.
fn order(links: u32) -> Vec<u32> {
    (0..links).flat_map(|id| [id, 1000 + id]).chain((2000..2000 + links).rev()).collect()
}

/// The link that directly owns the link or thing with this id.
fn parent_of(id: u32) -> Option<u32> {
    if id < 1000 { id.checked_sub(1) } else { Some(id % 1000) }
}

#[system]
fn note_owners(id: &Id, #[owner] parent: &Id, #[owner] health: &Health, #[extra] log: &mut Log) {
    log.note(format!("{id}:{parent}:{health}"));
}

fn check_owners<R: Schema<Extra = Log> + Stores<Link>>() {
    let line = |id| parent_of(id).map(|parent| format!("{id}:{parent}:{}", parent / 40 * 40));
    let expected: Vec<_> = order(DEPTH).into_iter().filter_map(line).collect();
    for pattern in PATTERNS {
        let mut registry = Registry::<R>::default();
        registry.add(chain(pattern));
        assert_eq!(frame(&mut registry), expected.join(" "), "{pattern:?}");
    }
}

#[test]
fn near_and_far_owners_are_found_at_every_depth() {
    game!(types(Link), systems(note_owners));
    check_owners::<Game>();
}

#[test]
fn a_system_may_read_many_owners() {
    #[system]
    fn note_many(
        id: &Id,
        #[owner] absent: Option<&u8>,
        // Nine owners in all are more than the compiled walk holds.
        #[owner] _: Option<&i8>,
        #[owner] _: Option<&i16>,
        #[owner] _: Option<&i64>,
        #[owner] _: Option<&i128>,
        #[owner] parent: &Id,
        #[owner] joint: Option<&Joint>,
        #[owner] before: Option<&Vec<Thing>>,
        #[owner] health: &Health,
        #[extra] log: &mut Log,
    ) {
        // What holds the match is passed over, so its owner's owner gives the field.
        let holder = if (1000..2000).contains(id) { parent.checked_sub(1) } else { Some(*parent) };
        assert_eq!(before.map(|things| *things[0].id - 1000), holder);
        assert!(absent.is_none() && (*id < 1000 || joint.is_some()));
        note_owners(id, parent, health, log);
    }
    game!(types(Link), systems(note_many));
    check_owners::<Game>();
}

struct Doomed(Vec<u32>);

#[system]
fn detach_these(#[event] doomed: &Doomed, id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
    log.note(id);
    if doomed.0.contains(id) {
        cx.detach();
    }
}

game!(types(Link), systems(detach_these));

/// Gives the ids that are left.
fn detach_from(pattern: &[Hold], doomed: Vec<u32>) -> Vec<u32> {
    let mut registry = Registry::<Game>::default();
    registry.add(chain(pattern));
    let visited = heard(&mut registry, Doomed(doomed));
    assert!(visited.split(' ').map(|id| id.parse::<u32>().unwrap()).eq(order(DEPTH)));
    ids(&registry)
}

#[test]
fn detaching_a_link_cuts_at_the_nearest_vec_or_option_above_it() {
    for pattern in PATTERNS {
        for link in (0..36).chain([50, DEPTH - 1]) {
            let cut = (1..=link).rfind(|&at| hold_of(pattern, at) != Hold::Boxed).unwrap_or(0);
            assert_eq!(detach_from(pattern, vec![link]), order(cut), "{pattern:?} at {link}");
        }
    }
}

#[test]
fn parts_beside_the_chain_are_detached_at_every_depth_in_one_pass() {
    for pattern in PATTERNS {
        let (doomed, kept) = order(DEPTH).into_iter().partition(|id| *id >= 1000 && id % 3 == 0);
        assert_eq!(detach_from(pattern, doomed), kept, "{pattern:?}");
    }
}
