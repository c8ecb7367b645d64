//! Random edits to scenes in odd layouts, against a plain list of rocks.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each rock has a size of its own, by which the others know it.
#[derive(Clone, Debug, PartialEq)]
struct Known {
    size: i64,
    parent: Option<i64>,
    friend: Option<i64>,
}

fn survey(bench: &mut Bench) -> Vec<Known> {
    let rows = bench.loaded.rows().to_vec();
    let sizes: Vec<_> =
        (0..rows.len()).map(|it| bench.field(it, "size").as_i64().unwrap()).collect();
    let size_of = |row| rows.iter().position(|&it| Some(it) == row).map(|it| sizes[it]);
    let known = |object: usize| Known {
        size: sizes[object],
        parent: bench.draft.parent(object).map(|parent| sizes[parent]),
        friend: size_of(bench.field(object, "friend").as_handle()),
    };
    (0..rows.len()).map(known).collect()
}

fn is_within(model: &[Known], size: i64, ancestors: &[i64]) -> bool {
    let parent = model.iter().find(|it| it.size == size).and_then(|it| it.parent);
    ancestors.contains(&size) || parent.is_some_and(|parent| is_within(model, parent, ancestors))
}

const GAPS: [&str; 6] = ["", " ", "\n", "\n\t", " // a, (b\n", "/* ] */"];
const TOKENS: &str = r#"( version : 1 , objects : [ Rock ( size : 1 ) , ( name : "b" , object :
    Rock ( size : 2 , friend : "c" , ) , children : [ Rock ( size : 3 ) , ( object : Rock ( size : 4 )
    , name : "c" , children : [ ] ) ] ) , ( children : [ Rock ( size : 6 ) , ] , object : Rock (
    size : 5 ) ) ] )"#;

/// Makes one edit to both.
fn step(
    bench: &mut Bench,
    model: &mut Vec<Known>,
    fresh: i64,
    (kind, picks): (u8, [usize; 3]),
) -> SceneChange {
    let old = model.clone();
    let [a, b, c] = picks.map(|pick| pick % old.len().max(1));
    let parent = Some(c).filter(|_| picks[2] % 4 > 0 && !old.is_empty());
    let parent_size = parent.map(|it| old[it].size);
    if kind == 0 || old.is_empty() {
        model.push(Known { size: fresh, parent: parent_size, friend: None });
        let value = &Value::Struct(vec![("size".into(), fresh.into())]);
        return bench.edit(SceneEdit::Add { type_name: "Rock", value, parent }).unwrap();
    }
    let chosen = [old[a].size, old[b].size];
    let is_taken = |size| is_within(&old, size, &chosen);
    match kind {
        1 => {
            model[a].friend = Some(old[b].size);
            bench.set(a, "friend", bench.loaded.rows()[b]).unwrap()
        }
        2 => {
            model.retain(|it| !is_taken(it.size));
            model.iter_mut().for_each(|it| it.friend = it.friend.filter(|&it| !is_taken(it)));
            bench.edit(SceneEdit::Remove(&[a, b])).unwrap()
        }
        3 if !parent_size.is_some_and(is_taken) => {
            let is_top =
                |it: &&mut Known| chosen.contains(&it.size) && !it.parent.is_some_and(is_taken);
            model.iter_mut().filter(is_top).for_each(|it| it.parent = parent_size);
            bench.edit(SceneEdit::Reparent { objects: &[a, b], parent }).unwrap()
        }
        4 => {
            let change = bench.edit(SceneEdit::Duplicate(&[a, b])).unwrap();
            let copied = |size: i64| if is_taken(size) { size + fresh * 1000 } else { size };
            let copies = (0..bench.draft.len()).filter(|&it| change.old_index(it).is_none());
            for copy in copies.collect::<Vec<_>>() {
                let size = bench.field(copy, "size").as_i64().unwrap();
                bench.set(copy, "size", size + fresh * 1000).unwrap();
            }
            model.extend(old.iter().filter(|it| is_taken(it.size)).map(|it| Known {
                size: copied(it.size),
                parent: it.parent.map(copied),
                friend: it.friend.map(copied),
            }));
            change
        }
        5 if old.iter().all(|it| it.friend != Some(old[a].size)) => {
            bench.edit(SceneEdit::Rename { object: a, name: "" }).unwrap()
        }
        _ => bench.edit(SceneEdit::Rename { object: a, name: &format!("n{fresh}") }).unwrap(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_edits_of_any_layout_mean_what_they_should(
        gaps in prop::collection::vec(0..GAPS.len(), 1..7),
        edits in prop::collection::vec((0..7_u8, [0..60_usize, 0..60_usize, 0..60_usize]), 1..10),
    ) {
        let tokens = TOKENS.split_whitespace().zip(gaps.iter().cycle());
        let text: String = tokens.flat_map(|(token, &gap)| [token, GAPS[gap]]).collect();
        let mut bench = Bench::of_file(text);
        for (number, edit) in edits.into_iter().enumerate() {
            let before = survey(&mut bench);
            let mut model = before.clone();
            let change = step(&mut bench, &mut model, 10 << number, edit);
            let mut after = survey(&mut bench);
            for (old, known) in before.iter().enumerate() {
                let new = after.iter().position(|it| it.size == known.size);
                prop_assert_eq!(change.new_index(old), new);
                prop_assert!(new.is_none_or(|new| change.old_index(new) == Some(old)));
            }
            after.sort_by_key(|it| it.size);
            model.sort_by_key(|it| it.size);
            prop_assert_eq!(&after, &model, "{}", bench.draft.text());
        }
    }
}
