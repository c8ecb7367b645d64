//! What `World` and `Match` can do.

use crate::support::*;

#[test]
fn a_world_runs_once_and_looks_up_walks_queues_and_uses_extra_data() {
    #[system]
    fn meddle(mut world: World<Game>) {
        let rows: Vec<_> = world.handles::<Thing>().collect();
        world.get_mut(rows[0]).unwrap().id.0 += 10;
        world.with_mut(rows[0], |thing| thing.id.0 += 100);
        *world.find::<&mut Id>(rows[1]).unwrap() += 20;
        let (a, b) = world.find_pair::<&mut Id, &mut Id>(rows[0], rows[1]).unwrap();
        std::mem::swap(a, b);
        world.each::<&mut Id>(|id| *id *= 2);
        world.drop_deferred(rows[2]);
        world.append_deferred(thing(4));
        world.post_to(rows[0], Ping);
        let total: u32 = world.iter::<(&Id, Live)>().map(|(id, _)| id).sum();
        world.extra_mut().note(total);
    }
    game!(types(Thing), systems(meddle, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.extend(things(1..=3));
    assert_eq!(frame(&mut registry), "266 ping44");
    assert_eq!(ids(&registry), [44, 222, 4]);
}

#[test]
fn a_match_lends_its_fields_and_the_rest_of_the_world_in_turn() {
    fn total(world: &World<Game>) -> u32 {
        world.iter::<&Id>().sum()
    }
    #[system]
    fn absorb(mut it: Match<&mut Id, Game>, delta: Delta) {
        let total = total(&it.world());
        *it.fields().unwrap() = total + delta.seconds() as u32;
        let name = it.shape().name();
        assert!(it.contains(it.handle()));
        it.extra_mut().note(name);
    }
    game!(types(Node, Bag), systems(absorb));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, []));
    registry.add(bag([2]));
    assert_eq!(frame(&mut registry), "Node Thing");
    assert_eq!(ids(&registry), [3, 5]);
}

#[test]
fn filters_and_a_handle_may_stand_beside_a_lender() {
    #[system]
    fn note(_: Root, handle: AnyHandle, mut it: Match<&Id, Game>, _: Without<Health>) {
        assert_eq!(handle, it.handle());
        let id = *it.fields().unwrap();
        it.extra_mut().note(id);
    }
    game!(types(Node), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, [node(2, [])]));
    assert_eq!(frame(&mut registry), "1");
}

#[test]
fn fields_does_not_ask_the_filters_again() {
    #[system]
    fn doom(mut it: Match<(&Id, Live), Game>) {
        it.drop_deferred(it.handle());
        let still_there = it.fields().is_some();
        it.extra_mut().note(still_there);
    }
    game!(types(Thing), systems(doom));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "true");
}

#[test]
fn visit_fields_gives_every_field_with_aliases_unwrapped() {
    struct Anonymous(u32);
    #[derive(Mangle)]
    struct Part {
        #[mangle(compose)]
        base: Thing,
        anonymous: Anonymous,
        text: &'static str,
    }
    #[derive(Mangle)]
    struct Rack(Vec<Part>);
    #[system]
    fn inspect(mut it: Match<&Id, Game>) {
        let mut seen = Vec::new();
        it.visit_fields(|field, value| {
            if let Some(id) = value.downcast_mut::<u32>() {
                *id += 10;
            }
            let anonymous = value.downcast_ref::<Anonymous>().map(|value| value.0.to_string());
            seen.push(field.name().to_owned() + &anonymous.unwrap_or_default());
        });
        it.extra_mut().note(seen.join(","));
    }
    game!(types(Part, Rack), systems(inspect));

    let part = |id| Part { base: thing(id), anonymous: Anonymous(id), text: "" };
    let mut registry = Registry::<Game>::default();
    registry.extend([part(1), part(2)]);
    registry.add(Rack(vec![part(3), part(4)]));
    let expected = [1, 2, 3, 4].map(|id| format!("id,anonymous{id},text")).join(" ");
    assert_eq!(frame(&mut registry), expected);
    assert_eq!(ids(&registry), [11, 12, 13, 14]);
}
