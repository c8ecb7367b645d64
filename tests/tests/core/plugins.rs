//! Schemas that join a game.

use crate::support::*;

#[derive(Mangle)]
struct Spark(Id);

#[derive(Mangle)]
struct Budget(Health);

impl Default for Budget {
    fn default() -> Self {
        Self(Health(7))
    }
}

#[system]
fn spend(#[extra] health: &mut Health) {
    *health -= 1;
}

#[derive(Schema)]
#[mangle(types(Spark), systems(spend), extra(Budget))]
struct Sparks;

#[test]
fn types_systems_and_default_built_extra_data_join_the_game() {
    #[system]
    fn report(#[extra] health: &Health, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note(health);
        cx.append_deferred(Spark(Id(2)));
    }
    game!(types(Thing), systems(report, note_id), plugins(Sparks));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(3));
    registry.add(Spark(Id(1)));
    assert_eq!(frame(&mut registry), "6 1 3");
    registry.extra_of_mut::<Budget>().unwrap().0 = Health(50);
    assert_eq!(frame(&mut registry), "49 1 2 3");
    assert!(registry.extra_of::<Thing>().is_none());
}

#[test]
fn a_plugin_joins_once_however_often_it_is_reached_and_before_those_that_list_it() {
    #[system]
    fn scale<const BY: i32>(#[extra] health: &mut Health) {
        *health = *health * BY + 1;
    }
    #[derive(Schema)]
    #[mangle(systems(scale<2>), plugins(Sparks))]
    struct Left;
    #[derive(Schema)]
    #[mangle(systems(scale<10>), plugins(Sparks))]
    struct Right;
    game!(plugins(Left, Right, Sparks));

    let mut registry = Registry::<Game>::default();
    registry.add(Spark(Id(1)));
    frame(&mut registry);
    assert_eq!(registry.extra_of::<Budget>().unwrap().0, Health(131));
    assert_eq!(ids(&registry), [1]);
}

#[test]
fn a_plugin_can_be_a_game_by_itself() {
    let mut registry = Registry::<Sparks>::new(Budget(Health(3)));
    registry.process(0.0).unwrap();
    assert_eq!(registry.extra().0, Health(2));
}

#[test]
fn a_system_typed_by_its_plugin_matches_appends_emits_and_queries_in_the_game() {
    #[system]
    fn survey(mut it: Match<(&Id, Root), Survey>) -> SystemResult {
        let (&id, _) = it.fields().ok_or("gone")?;
        let total: u32 = it.iter::<&Id>().sum();
        assert_eq!(it.peek::<&Id>(it.handle()), Some(&id));
        it.each::<&mut Id>(|id| *id += 1);
        it.extra_mut().id = Id(total);
        it.append_deferred(Node { id: Id(total), children: vec![] });
        Ok(it.emit_to(it.handle(), Ping)?)
    }
    #[derive(Mangle, Default)]
    struct Findings {
        id: Id,
    }
    // `Sparks` goes first, so the plugin's table has another number here than by itself.
    #[derive(Schema)]
    #[mangle(types(Node), systems(survey), extra(Findings))]
    struct Survey;
    game!(types(Thing, Bag), systems(note_ping), plugins(Sparks, Survey));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(10));
    registry.add(bag([20]));
    assert_eq!(frame(&mut registry), "ping11");
    assert_eq!(ids(&registry), [30, 11, 21]);
    assert_eq!((registry.len::<Node>(), registry.extra_of::<Findings>().unwrap().id), (1, Id(30)));
}

#[test]
fn a_generic_system_in_a_plugin_sees_the_types_of_the_game() {
    #[system]
    fn survey<R: Stores<Spark>>(mut world: World<R>) {
        let total = world.iter::<&Id>().sum();
        world.append_deferred(Spark(Id(total)));
    }
    #[derive(Schema)]
    #[mangle(types(Spark), systems(survey))]
    struct Survey;
    game!(types(Bag), plugins(Survey));

    let mut registry = Registry::<Game>::default();
    registry.add(bag([1, 2]));
    frame(&mut registry);
    assert_eq!(ids(&registry), [3, 1, 2]);
}

#[test]
fn a_signature_that_is_ambiguous_only_in_the_game_panics_when_a_plugin_first_uses_it() {
    #[derive(Mangle)]
    struct Line {
        from: Id,
        to: Id,
    }
    #[system]
    fn survey(world: World<Survey>) {
        world.iter::<&Id>().count();
    }
    #[derive(Schema)]
    #[mangle(systems(survey))]
    struct Survey;
    game!(types(Line), plugins(Survey));

    let mut registry = Registry::<Game>::default();
    let message = panic_of(|| registry.process(0.0));
    assert!(message.contains("ambiguous") && message.contains("`from` or `to`"), "{message}");
}

#[test]
fn a_schema_marked_as_a_plugin_may_need_what_only_the_game_has() {
    #[derive(Schema)]
    #[mangle(plugin, types(Budget), systems(note_id))]
    struct Reporter;
    game!(types(Thing), plugins(Reporter));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "1");
}

#[test]
fn a_game_adds_the_types_of_a_plugin_that_it_reaches_twice_and_only_through_others() {
    #[derive(Mangle)]
    struct Ember(u8);
    #[derive(Schema)]
    #[mangle(types(Ember))]
    struct Deepest;
    #[derive(Schema)]
    #[mangle(plugins(Deepest))]
    struct Near;
    #[derive(Schema)]
    #[mangle(plugins(Near, Deepest))]
    struct Far;
    #[derive(Schema)]
    #[mangle(plugins(Far, Near))]
    struct Host;

    let mut registry = Registry::<Host>::default();
    let ember = registry.add(Ember(7));
    assert_eq!(registry.peek::<&u8>(ember), Some(&7));
}

#[test]
fn plugins_with_no_types_do_not_crowd_out_one_that_is_reached_through_others() {
    macro_rules! crowd {
        ($($name:ident)*) => {
            $(#[derive(Schema)] struct $name;)*
            #[derive(Schema)]
            #[mangle(plugins($($name,)* Sparks))]
            struct Crowd;
        };
    }
    crowd!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z);
    #[derive(Schema)]
    #[mangle(plugins(Crowd))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let spark = registry.add(Spark(Id(3)));
    assert_eq!(registry.peek::<&Id>(spark), Some(&3));
}
