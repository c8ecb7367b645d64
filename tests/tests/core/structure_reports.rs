//! Rows, parts and systems as `inspect` reports them.

use mangle_core::inspect::{Flag, MatchReport, MismatchKind, StructureReport};
use mangle_core::tools::rows_stamp;
use proptest::collection::vec;
use proptest::prelude::any;

use crate::support::*;

#[derive(Mangle)]
struct Stunned;

#[derive(Mangle)]
struct Turret {
    id: Id,
    health: Option<Health>,
    stunned: Option<Stunned>,
}

#[derive(Mangle)]
enum Mode {
    Idle,
    Towing { load: Box<Thing> },
}

#[derive(Mangle)]
struct Hull {
    #[mangle(alias = Health)]
    plates: i32,
}

#[derive(Mangle)]
struct Ship {
    #[mangle(compose)]
    hull: Hull,
    turrets: Vec<Turret>,
    turrets_in_store: [Vec<Thing>; 2],
    mode: Mode,
    #[mangle(leaf)]
    spare: Thing,
    crew: Option<u8>,
}

#[system]
fn fire(id: &Id, health: &mut Health, _: Without<Stunned>, #[extra] log: &mut Log) {
    log.note(format!("fire {id} {health}"));
}

#[system(stage = Render)]
fn man(id: &Id, #[owner] crew: &u8, #[extra] log: &mut Log) {
    log.note(format!("man {id} {crew}"));
}

#[system]
fn hear(#[event] _: &Ping, #[extra] log: &mut Log) {
    log.note("hear");
}

game!(types(Ship, Node), systems(fire, man, hear));

fn turret(id: u32, has_health: bool, is_stunned: bool) -> Turret {
    let (health, stunned) = (has_health.then_some(Health(1)), is_stunned.then_some(Stunned));
    Turret { id: Id(id), health, stunned }
}

fn ship(turrets: Vec<Turret>, crew: Option<u8>) -> Ship {
    let (hull, turrets_in_store) = (Hull { plates: 3 }, [Vec::new(), things([7])]);
    let mode = Mode::Towing { load: Box::new(thing(8)) };
    Ship { hull, turrets, turrets_in_store, mode, spare: thing(9), crew }
}

fn tree(structure: &StructureReport<'_>) -> Vec<String> {
    let below = structure.parts().flat_map(|part| tree(&part));
    [format!("{}: {}", structure.path(), structure.shape())].into_iter().chain(below).collect()
}

fn fit_of(structure: Option<StructureReport<'_>>, name: &str) -> MatchReport {
    structure.unwrap().match_reports().find(|(system, _)| system.name() == name).unwrap().1
}

fn texts<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

#[test]
fn parts_are_listed_and_found_again_by_their_paths() {
    let mut registry = Registry::<Game>::default();
    let ship = registry.add(ship(vec![turret(1, true, true), turret(2, true, false)], None));
    let lines = tree(&registry.inspect(ship).unwrap());
    let expected = [
        ": Ship",
        "turrets[0]: Turret",
        "turrets[1]: Turret",
        "turrets_in_store[1][0]: Thing",
        "mode.Towing: Mode::Towing",
        "mode.Towing.load: Thing",
    ];
    assert_eq!(lines, expected);
    for line in lines {
        let (path, _) = line.split_once(": ").unwrap();
        assert_eq!(tree(&registry.inspect_part(ship, path).unwrap())[0], line);
    }

    *registry.get_mut(ship).unwrap().mode = Mode::Idle;
    let huge = format!("turrets[{}]", usize::MAX);
    for path in ["turrets", "turrets[2]", "turrets[+1]", &huge, "mode.Towing", "spare", ".", "é["]
    {
        assert!(registry.inspect_part(ship, path).is_none(), "{path}");
    }
    registry.remove(ship);
    assert!(registry.inspect(ship).is_none());
}

#[test]
fn fields_tell_their_flags() {
    let mut registry = Registry::<Game>::default();
    let ship = registry.add(ship(vec![turret(1, false, false)], Some(4)));
    let fields: Vec<_> = registry.inspect(ship).unwrap().fields().collect();
    let flags = fields.iter().map(|field| field.flag);
    assert!(flags.eq([Flag::Alias, Flag::Own, Flag::Own, Flag::Own, Flag::Leaf, Flag::Leaf]));
    assert_eq!(
        (fields[0].composed_in, fields[0].matches_as.as_deref()),
        (Some("hull"), Some("Health"))
    );
    assert_eq!((fields[0].is_some, fields[5].is_some), (None, Some(true)));

    let health = registry.inspect_part(ship, "turrets[0]").unwrap().fields().nth(1).unwrap();
    assert_eq!((&*health.path, health.is_some), ("turrets[0].health", Some(false)));
}

#[test]
fn a_fit_names_the_fields_that_are_bound_and_every_reason_for_a_miss() {
    let mut registry = Registry::<Game>::default();
    let manned = registry.add(ship(vec![turret(1, true, false), turret(2, false, true)], Some(4)));
    let empty = registry.add(ship(vec![turret(3, true, false)], None));

    let ready = fit_of(registry.inspect_part(manned, "turrets[0]"), "fire");
    assert!(ready.matches() && ready.bindings[1].writes);
    assert_eq!(
        texts(&ready.bindings),
        ["id = id", "health = health when Some", "while stunned is None"]
    );
    let broken = fit_of(registry.inspect_part(manned, "turrets[1]"), "fire");
    assert_eq!(texts(&broken.mismatches), ["has `None` in `health`", "has `Some` in `stunned`"]);
    let hull = fit_of(registry.inspect(manned), "fire").mismatches[0];
    assert_eq!((hull.kind(), hull.wanted_type()), (MismatchKind::Lacks, Some("Id".into())));

    let crewed = fit_of(registry.inspect_part(manned, "turrets[0]"), "man");
    assert!(crewed.matches() && crewed.bindings[1].shape.is::<Ship>());
    let alone = fit_of(registry.inspect_part(empty, "turrets[0]"), "man");
    assert_eq!(alone.mismatches[0].kind(), MismatchKind::NoOwner);
}

#[test]
fn the_matches_are_those_that_the_systems_run_on() {
    for_random(32, vec((vec(any::<(bool, bool)>(), 0..4), any::<Option<u8>>()), 0..4), |ships| {
        let mut registry = Registry::<Game>::default();
        for (turrets, crew) in ships {
            let turrets = turrets.into_iter().map(|(health, stunned)| turret(0, health, stunned));
            registry.add(ship(turrets.collect(), crew));
        }
        registry.process(0.0).unwrap();
        let log = registry.extra_mut().take();
        for system in registry.systems() {
            let runs = log.split(' ').filter(|word| *word == system.name()).count();
            assert_eq!((system.count_matches(), system.matches().count()), (runs, runs));
        }
    });
}

#[test]
fn a_system_tells_when_it_runs_and_what_it_costs() {
    #[derive(Mangle, Default)]
    struct Awake(bool);
    #[system]
    fn nap<T: 'static>(_: Delta) {
        _ = std::any::TypeId::of::<T>();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    #[system(optional)]
    fn idle(_: &f64) {}
    fn is_awake(awake: &Awake) -> bool {
        awake.0
    }
    #[derive(Schema)]
    #[mangle(extra(Awake), systems(idle, nap<Vec<Thing>>, when(is_awake => nap<u8>)))]
    struct Sleeper;

    let mut registry = Registry::<Sleeper>::default();
    assert!(registry.systems().all(|system| system.time().is_none()));
    registry.set_timed(true);
    registry.process(0.0).unwrap();
    let [idle, long, held] = registry.systems().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((long.name(), long.schema()), ("nap<Vec<Thing>>".into(), "Sleeper".into()));
    assert!(idle.time().is_none() && long.time().unwrap().as_millis() >= 1);
    assert!(held.is_held_back() && !long.is_held_back() && long.runs_once());

    let game = Registry::<Game>::default();
    let receiver = game.systems().last().unwrap();
    assert_eq!((receiver.stage(), receiver.event()), (None, Some("Ping".into())));
}

#[test]
fn the_stamp_changes_with_rows_and_parents_and_not_with_fields() {
    let mut registry = Registry::<Game>::default();
    let [first, second] = [1, 2].map(|id| registry.add(node(id, [])));
    let mut stamps = vec![rows_stamp(&registry)];
    registry.get_mut(first).unwrap().id.0 = 5;
    assert_eq!(rows_stamp(&registry), stamps[0]);

    registry.set_parent(second, first).unwrap();
    stamps.push(rows_stamp(&registry));
    registry.remove(second);
    let third = registry.add(node(3, []));
    assert!(!stamps.contains(&rows_stamp(&registry)) && stamps[0] != stamps[1]);
    assert!(registry.rows().eq([first, third].map(AnyHandle::from)));
}
