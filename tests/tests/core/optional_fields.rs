//! A field `Option<T>` as a stand-in for `T`.

use crate::support::*;

#[derive(Alias, Debug, PartialEq)]
struct Burning(u8);

#[derive(Mangle)]
struct Tree {
    id: Id,
    burning: Option<Burning>,
}

#[derive(Mangle)]
struct Forest(Vec<Tree>);

fn tree(id: u32, burning: Option<u8>) -> Tree {
    Tree { id: Id(id), burning: burning.map(Burning) }
}

#[test]
fn required_optional_and_without_are_decided_for_each_row_and_part() {
    #[system]
    fn required(id: &Id, burning: &mut Burning, #[extra] log: &mut Log) {
        *burning += 1;
        log.note(format!("burns{id}"));
    }
    #[system]
    fn optional(_: &Id, burning: Option<&Burning>, #[extra] log: &mut Log) {
        log.note(format!("{burning:?}"));
    }
    #[system]
    fn without(id: &Id, _: Without<Burning>, #[extra] log: &mut Log) {
        log.note(format!("safe{id}"));
    }
    game!(types(Tree, Forest), systems(required, optional, without));

    let mut registry = Registry::<Game>::default();
    registry.extend([tree(1, None), tree(2, Some(0))]);
    registry.add(Forest(vec![tree(3, Some(5)), tree(4, None)]));
    assert_eq!(frame(&mut registry), "burns2 burns3 None Some(1) Some(6) None safe1 safe4");
}

#[test]
fn asking_for_the_option_switches_it_in_place_with_the_alias_still_wrapped() {
    #[system]
    fn toggle(burning: &mut Option<Burning>) {
        *burning = burning.take().xor(Some(Burning(9)));
    }
    #[system]
    fn note(id: &Id, _: &Burning, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Tree), systems(toggle, note));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(tree(1, None));
    registry.add(tree(2, Some(0)));
    let place = std::ptr::from_ref(registry.get(first).unwrap().id);
    assert_eq!(frame(&mut registry), "1");
    assert_eq!(frame(&mut registry), "2");
    assert!(std::ptr::eq(registry.get(first).unwrap().id, place));
}

#[test]
fn look_ups_see_a_stand_in_only_while_it_is_some() {
    game!(types(Tree));

    let mut registry = Registry::<Game>::default();
    let [safe, lit] = [tree(1, None), tree(2, Some(3))].map(|tree| registry.add(tree));
    assert_eq!(registry.peek::<&Burning>(safe), None);
    assert_eq!(registry.peek::<&Burning>(lit), Some(&3));
    assert_eq!(registry.find::<Option<&mut Burning>>(safe), Some(None));
    assert!(registry.peek::<Without<Burning>>(safe).is_some());
    assert!(registry.peek::<Without<Burning>>(lit).is_none());
}

#[test]
fn an_option_and_its_payload_are_never_lent_together() {
    game!(types(Tree));

    let mut registry = Registry::<Game>::default();
    let lit = registry.add(tree(1, Some(3)));
    assert!(registry.find::<(&mut Option<Burning>, &mut Burning)>(lit).is_none());
    let (whole, payload) = registry.find::<(&mut Option<Burning>, Option<&Burning>)>(lit).unwrap();
    assert_eq!((&*whole, payload), (&Some(Burning(3)), None));
}

#[test]
fn without_needs_every_option_of_the_type_to_be_none() {
    #[derive(Mangle)]
    struct Twin(Id, Option<Burning>, Option<Burning>);
    game!(types(Twin));

    let mut registry = Registry::<Game>::default();
    let lit = |on: bool| on.then_some(Burning(0));
    registry.extend((0..4).map(|bits| Twin(Id(bits), lit(bits & 1 != 0), lit(bits & 2 != 0))));
    assert!(registry.iter::<(&Id, Without<Burning>)>().map(|(id, _)| *id).eq([0]));
}

#[test]
fn payloads_with_and_without_a_niche_are_found() {
    #[derive(Mangle)]
    struct Mixed(Option<u128>, Option<String>, Option<bool>, Option<Option<char>>);
    game!(types(Mixed));

    let mut registry = Registry::<Game>::default();
    registry.add(Mixed(None, None, None, None));
    registry.add(Mixed(Some(7), Some("text".into()), Some(false), Some(None)));
    assert_eq!(all::<u128>(&registry), [7]);
    assert_eq!(all::<String>(&registry), ["text"]);
    assert_eq!(all::<bool>(&registry), [false]);
    assert_eq!(all::<Option<char>>(&registry), [None]);
}
