//! The plain parameters of a system.

use crate::support::*;

#[derive(Mangle)]
struct Beast(Id, Health);

#[test]
fn a_system_stays_callable_as_a_function() {
    #[system]
    fn hit(
        #[event] damage: &i32,
        health: &mut Health,
        armour: Option<&Id>,
        #[extra] hits: &mut u8,
        _: Without<Bag>,
        delta: Delta,
    ) -> Result<(), String> {
        *health -= damage * delta.seconds() as i32;
        *hits += 1;
        armour.map(drop).ok_or("unarmoured".to_owned())
    }

    let (mut health, mut hits) = (10, 0);
    let result =
        hit(&3, &mut health, None, &mut hits, Without::default(), Delta::from_seconds(2.0));
    assert_eq!((result, health, hits), (Err("unarmoured".to_owned()), 4, 1));
}

#[test]
fn an_optional_entry_is_some_where_the_field_exists() {
    #[system]
    fn absorb(id: &mut Id, health: Option<&mut Health>) {
        *id += health.map_or(100, |health| std::mem::take(health) as u32);
    }
    game!(types(Thing, Beast), systems(absorb));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(Beast(Id(2), Health(10)));
    frame(&mut registry);
    assert_eq!((ids(&registry), all::<Health>(&registry)), (vec![101, 12], vec![0]));
}

#[test]
fn without_skips_structures_that_have_the_field_but_not_their_parts() {
    #[derive(Mangle)]
    struct Mule(Id, Health, Thing);
    #[system]
    fn note(id: &Id, _: Without<Health>, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Thing, Mule), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(Mule(Id(2), Health(0), thing(3)));
    assert_eq!(frame(&mut registry), "1 3");
}

#[test]
fn root_skips_owned_parts_even_of_a_registered_type() {
    #[system]
    fn note(id: &Id, _: Root, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Node), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.extend([node(1, [node(2, [])]), node(3, [])]);
    assert_eq!(frame(&mut registry), "1 3");
}

#[test]
fn live_skips_dropping_rows_and_their_parts_from_the_moment_they_are_queued() {
    #[system]
    fn doom(id: &Id, _: Live, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note(id);
        if *id == 2 {
            cx.drop_deferred(cx.handle());
        }
    }
    #[system]
    fn grow(id: &mut Id, _: Live) {
        *id += 10;
    }
    game!(types(Node), systems(doom, grow, note_id));

    let mut registry = Registry::<Game>::default();
    registry.extend([node(1, [node(2, []), node(3, [])]), node(4, [])]);
    assert_eq!(frame(&mut registry), "1 4 2 1 14 2 3");
}

#[test]
fn the_handle_of_a_part_is_that_of_its_row() {
    #[derive(Mangle, Default)]
    struct Seen(Vec<AnyHandle>);
    #[system]
    fn see(_: &Id, handle: AnyHandle, #[extra] seen: &mut Seen, cx: Context<Game>) {
        assert_eq!(handle, cx.handle());
        seen.0.push(handle);
    }
    #[derive(Schema)]
    #[mangle(types(Node), systems(see), extra(Seen))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let lone = registry.add(node(1, []));
    let deep = registry.add(node(2, [node(3, [node(4, [])])]));
    registry.process(0.0).unwrap();
    assert_eq!(registry.extra().0, [lone, deep, deep, deep]);
}

#[test]
fn extra_data_is_matched_by_the_same_rules_as_fields() {
    #[derive(Mangle)]
    struct Session {
        best: Id,
        #[mangle(compose)]
        inner: Thing,
        #[mangle(alias = Health)]
        lives: i32,
    }
    #[system]
    fn update(
        #[extra] id: &Id,
        #[extra] best: &mut Id,
        #[extra] health: Option<&mut Health>,
        #[extra] absent: Option<&i32>,
    ) {
        *best += id;
        *health.unwrap() -= 1;
        assert_eq!(absent, None);
    }
    #[derive(Schema)]
    #[mangle(systems(update), extra(Session))]
    struct Game;

    let mut registry = Registry::<Game>::new(Session { best: Id(10), inner: thing(1), lives: 3 });
    registry.process(0.0).unwrap();
    assert_eq!((registry.extra().best, registry.extra().lives), (Id(11), 2));
    assert_eq!(ids(&registry), [], "extra data is not a row");
}

#[test]
fn an_option_in_the_extra_data_stands_in_while_it_is_some() {
    #[derive(Mangle, Default)]
    struct Session(Option<Id>, u8);
    #[system]
    fn count(#[extra] _: &Id, #[extra] runs: &mut u8) {
        *runs += 1;
    }
    #[derive(Schema)]
    #[mangle(systems(count), extra(Session))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    for (id, runs) in [(None, 0), (Some(Id(1)), 1), (None, 1)] {
        registry.extra_mut().0 = id;
        registry.process(0.0).unwrap();
        assert_eq!(registry.extra().1, runs);
    }
}

#[test]
fn a_system_with_no_field_entries_runs_once_however_many_rows_there_are() {
    #[system]
    fn once(#[extra] log: &mut Log, delta: Delta, cx: Context<Game>) {
        log.note(delta.seconds());
        assert_eq!(cx.handle(), AnyHandle::default());
    }
    game!(types(Thing), systems(once));

    let mut registry = Registry::<Game>::default();
    registry.process(0.25).unwrap();
    registry.extend(things(0..3));
    assert_eq!(frame(&mut registry), "0.25 0");
}

#[test]
fn an_optional_system_may_match_nothing() {
    #[system(optional)]
    fn idle(_: &Health, #[extra] log: &mut Log) {
        log.note("ran");
    }
    game!(types(Thing), systems(idle, note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "1");
}

#[test]
fn a_generic_system_gets_its_arguments_where_it_is_listed() {
    #[system]
    fn note<T: mangle_core::Identity<Value: std::fmt::Display>>(value: &T, #[extra] log: &mut Log) {
        log.note(value);
    }
    game!(types(Beast), systems(note<Health>, note<Id>));

    let mut registry = Registry::<Game>::default();
    registry.add(Beast(Id(1), Health(2)));
    assert_eq!(frame(&mut registry), "2 1");
}

#[test]
fn shape_describes_the_matched_structure() {
    #[derive(Mangle)]
    enum Gun {
        Laser { id: Id },
    }
    #[derive(Mangle)]
    struct Ship {
        #[mangle(compose)]
        base: Thing,
        gun: Gun,
    }
    #[system]
    fn describe(_: &Id, #[extra] log: &mut Log, cx: Context<Game>) {
        let shape = cx.shape();
        let fields: Vec<_> = shape.fields().iter().map(|field| field.name()).collect();
        log.note(format!(
            "{} {:?} {fields:?} {};",
            shape.name(),
            shape.variant(),
            shape.is::<Gun>()
        ));
    }
    game!(types(Ship), systems(describe));

    let mut registry = Registry::<Game>::default();
    registry.add(Ship { base: thing(1), gun: Gun::Laser { id: Id(2) } });
    let expected = r#"Ship None ["id", "gun"] false; Gun Some("Laser") ["id"] true;"#;
    assert_eq!(frame(&mut registry), expected);
}

#[test]
fn arena_scratch_survives_other_calls_and_nested_events() {
    #[system]
    fn scribble(#[event] _: &Ping, mut cx: Context<Game>) {
        cx.arena().alloc_slice_fill_copy(5000, 0xff_u8);
        cx.post([0xee_u8; 64]);
    }
    #[system]
    fn keep(mut world: World<Game>) -> SystemResult {
        let scratch = world.arena().alloc_str("kept");
        world.emit(Ping)?;
        world.emit(Ping)?;
        world.extra_mut().note(scratch);
        Ok(())
    }
    game!(systems(keep, scribble));

    let mut registry = Registry::<Game>::default();
    assert_eq!([(); 2].map(|()| frame(&mut registry)), ["kept"; 2]);
}

#[test]
fn a_parameter_may_have_a_cfg() {
    #[system]
    fn heal(
        #[cfg(true)] health: &mut Health,
        #[cfg(false)] health: &mut NoSuchType,
        #[cfg(false)]
        #[extra]
        audio: &NoSuchType,
    ) {
        *health += 1;
    }
    #[derive(Schema)]
    #[mangle(types(Beast), systems(heal))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(Beast(Id(1), Health(4)));
    registry.process(0.1).unwrap();
    assert!(registry.iter::<&Health>().copied().eq([5]));
}
