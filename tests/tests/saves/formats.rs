//! A save is the same after any format, and no data can make its reader run out of room.

use crate::everything::{Everything, Floats, everything};
use crate::support::*;

#[derive(Mangle, Serialize, Deserialize)]
struct Coin;

#[derive(Serialize, Deserialize)]
enum Nest {
    End,
    In(Box<Nest>),
}

#[derive(Serialize, Deserialize)]
struct Fold {
    inner: Vec<Fold>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Deep {
    nest: Nest,
    fold: Fold,
}

#[derive(Schema)]
#[mangle(types(Everything, Coin, Deep))]
struct Game;

fn comes_back(original: impl Fn(AnyHandle) -> Everything) {
    let mut game = Registry::<Game>::default();
    let coin = game.add(Coin).into();
    let row = game.add(original(coin));
    let save = game.save().unwrap();
    for format in Format::ALL {
        let carried = format.carry(&save);
        assert_eq!(carried, save, "{format:?}");
        assert_eq!(loaded::<Game>(&carried).remove(row), Some(original(coin)), "{format:?}");
    }
}

#[test]
fn all_that_serde_expresses_comes_back() {
    comes_back(everything);
}

#[test]
fn floats_with_any_bits_come_back() {
    comes_back(|coin| {
        let mut seed = 1;
        let bits: Vec<_> = (0..4000).map(|_| roll(&mut seed, usize::MAX) as u64).collect();
        let narrow = bits.iter().map(|&bits| f32::from_bits(bits as u32)).collect();
        let mut original = everything(coin);
        original.floats = Floats(narrow, bits.into_iter().map(f64::from_bits).collect());
        original
    });
}

fn on_a_small_stack(run: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

fn deep(levels: usize) -> Result<Save, FileError> {
    let nest = (1..levels).fold(Nest::End, |nest, _| Nest::In(Box::new(nest)));
    let fold = (2..levels / 2).fold(Fold { inner: vec![] }, |fold, _| Fold { inner: vec![fold] });
    let mut game = Registry::<Game>::default();
    game.add(Deep { nest, fold });
    game.save()
}

#[test]
fn what_can_be_saved_can_be_read_however_deep() {
    on_a_small_stack(|| {
        let save = deep(Value::MAX_DEPTH).unwrap();
        // ron's own default limit is lower.
        for format in [Format::File, Format::Json, Format::Postcard] {
            assert_eq!(loaded::<Game>(&format.carry(&save)).save().unwrap(), save);
        }
        let error = deep(Value::MAX_DEPTH + 1).unwrap_err();
        assert_eq!(error.to_string(), "Deep[0]: this nests deeper than the limit of 120");
    });
}

#[test]
fn a_long_list_of_bytes_can_be_at_the_deepest_level() {
    on_a_small_stack(|| {
        let bytes = Value::of(&vec![7_u8; 5000]).unwrap();
        let mut save = deep(1).unwrap();
        let nested = (1..Value::MAX_DEPTH).fold(bytes, |inner, _| vec![inner].into());
        save.rows_mut("Deep").for_each(|row| *row = nested.clone());
        for format in [Format::File, Format::Json, Format::Postcard] {
            assert_eq!(format.carry(&save), save);
        }
    });
}

#[test]
fn what_a_migration_made_too_deep_is_not_written() {
    let mut save = deep(Value::MAX_DEPTH).unwrap();
    save.rows_mut("Deep").for_each(|row| *row = vec![row.clone()].into());
    let folder = tempfile::tempdir().unwrap();
    let error = save.write(folder.path().join("deep.ron")).unwrap_err();
    assert_eq!(error.message(), "this nests deeper than the limit of 120");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn ten_thousand_brackets_are_refused() {
    on_a_small_stack(|| {
        for open in ["[", "(", "(a:", "{\"a\":", "Some(", "{\"#some\":", "{"] {
            for head in ["(format: 1, game_version: 0, contents: ", "(other: "] {
                let error = read_file(head.to_owned() + &open.repeat(10_000)).unwrap_err();
                assert!(error.line() == Some(1) && error.column() < Some(2000), "{open} {error}");
            }
        }
        let json = r#"{"format": 1, "game_version": 0, "contents": "#.to_owned();
        let error = Format::Json.read((json + &"[".repeat(10_000)).as_bytes()).unwrap_err();
        assert!(error.contains("the limit of 120"), "{error}");
        // The two versions, and then lists of one item.
        assert!(Format::Postcard.read(&[vec![1, 0], [6, 1].repeat(10_000)].concat()).is_err());
    });
}

#[test]
fn a_length_that_lies_gets_no_memory() {
    let huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x0f];
    // A word, bytes, a list and fields.
    for tag in 4..8 {
        let bytes = [&[1, 0, tag][..], &huge, &[0, 0]].concat();
        let used = allocation_counter::measure(|| assert!(Format::Postcard.read(&bytes).is_err()));
        assert!(used.bytes_max <= 2 << 20, "{used:?}");
    }
}

#[test]
fn a_newer_format_is_refused_whatever_its_layout() {
    let cause = "this save is in format 3, from a newer version; this one reads up to format 2";
    for text in ["(format: 3, <unheard of>", "Save(world: Some([1]), format: 3)"] {
        assert_eq!(read_file(text).unwrap_err().message(), cause);
    }
    assert!(Format::Json.read(br#"{"format": 3, "world": []}"#).unwrap_err().starts_with(cause));
    let mut bytes = Format::Postcard.write(&deep(1).unwrap());
    bytes[0] = 3;
    assert!(Format::Postcard.read(&bytes).is_err());
}

#[test]
fn the_save_in_the_manual_is_one() {
    let (_, rest) = include_str!("../../../docs/saves.md").split_once("```ron").unwrap();
    let save = read_file(rest.split_once("```").unwrap().0).unwrap();
    let order = save.rows("Ship").last().and_then(|ship| ship.get("order"));
    assert_eq!(order.unwrap().to_string(), "Guard(post: 4)");
}
