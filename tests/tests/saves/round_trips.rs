//! What was saved loads as it was. A value that wouldn't is refused when it is saved.

use std::collections::{BTreeMap, HashSet};

use crate::support::*;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Tagged {
    Small { id: u64, inner: Box<Data> },
    Wide { id: u128 },
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(untagged)]
enum Untagged {
    Float(f64),
    Text(String),
    Short {
        a: u8,
    },
    /// Each of the rest is taken for an earlier variant.
    Integer(i64),
    Letter(char),
    Long {
        a: u8,
        b: u8,
    },
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Flat {
    own: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, u8>,
}

fn is_zero(number: &u8) -> bool {
    *number == 0
}

fn nine() -> u8 {
    9
}

fn small<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let number = u8::deserialize(from)?;
    if number < 200 { Ok(number) } else { Err(serde::de::Error::custom("too large")) }
}

/// A float that compares by its bits.
#[derive(Serialize, Deserialize, Clone, Debug)]
struct Float(f32, f64);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        (self.0.to_bits(), self.1.to_bits()) == (other.0.to_bits(), other.1.to_bits())
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Data {
    Unit,
    Integer(i128),
    Float(Float),
    Text(String),
    Bytes(std::ffi::CString),
    Numbers(Vec<u16>),
    Set(HashSet<(u8, Option<bool>)>),
    Handle(AnyHandle),
    List(Vec<Option<Data>>),
    Map(BTreeMap<(i8, String), Data>),
    Tagged(Tagged),
    Untagged(Untagged),
    Flat(Flat),
    Skipped {
        #[serde(skip_serializing_if = "is_zero")]
        harmless: u8,
        #[serde(default = "nine", skip_serializing_if = "is_zero")]
        lossy: u8,
    },
    Checked(#[serde(deserialize_with = "small")] u8),
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Row {
    data: Data,
}

#[derive(Schema)]
#[mangle(types(Row))]
struct Game;

struct Maker {
    seed: u64,
    handle: AnyHandle,
    /// Whether serde buffers what is being made, and so can't read every form.
    is_buffered: bool,
    /// The model: whether something was made that wouldn't come back.
    is_lossy: bool,
}

impl Maker {
    fn roll(&mut self, sides: usize) -> usize {
        roll(&mut self.seed, sides)
    }

    fn is_lossy_this_time(&mut self) -> bool {
        let is_lossy = self.roll(4) == 0;
        self.is_lossy |= is_lossy;
        is_lossy
    }

    /// Mostly short, and now and then around the sizes at which a save stores things differently.
    fn length(&mut self) -> usize {
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 124, 253, 16_380][self.roll(12)] + self.roll(7)
    }

    fn text(&mut self) -> String {
        let start = ["", "#", "@", ":", "#u8 ", "#text ", "\0\"\\\r\n", "é🦀"][self.roll(8)];
        start.to_owned() + &"x".repeat(self.length())
    }

    fn data(&mut self, depth: usize) -> Data {
        let bits = self.roll(usize::MAX) as u64;
        match self.roll(if depth == 0 { 11 } else { 20 }) {
            0 if !self.is_buffered => Data::Integer(i128::from(bits as i64) << self.roll(65)),
            0 => Data::Unit,
            1 => {
                Data::Float(Float(f32::from_bits(bits as u32), f64::from_bits(bits | 0x7ff << 52)))
            }
            2 => Data::Text(self.text()),
            3 => Data::Bytes(std::ffi::CString::new(vec![bits as u8 | 1; self.length()]).unwrap()),
            4 => {
                let (length, most) = (self.length(), [128, 256, 257][self.roll(3)]);
                Data::Numbers((0..length).map(|_| self.roll(most) as u16).collect())
            }
            5 => Data::Set((0..9).map(|it| (it, (it % 2 == 0).then_some(true))).collect()),
            6 => Data::Handle(self.handle),
            7 => Data::Untagged(match (self.is_lossy_this_time(), self.roll(3)) {
                (false, 0) => Untagged::Float(0.1),
                (false, 1) => Untagged::Text(self.text()),
                (false, _) => Untagged::Short { a: 1 },
                (true, 0) => Untagged::Integer(5),
                (true, 1) => Untagged::Letter('x'),
                (true, _) => Untagged::Long { a: 1, b: 2 },
            }),
            8 => {
                let key = if self.is_lossy_this_time() { "own".into() } else { self.text() };
                Data::Flat(Flat { own: 1, rest: [(key, 2)].into() })
            }
            9 => Data::Skipped {
                harmless: if self.is_buffered { 1 } else { self.roll(2) as u8 },
                lossy: (!self.is_lossy_this_time()).into(),
            },
            10 => Data::Checked(if self.is_lossy_this_time() { 200 } else { 199 }),
            11 if self.is_lossy_this_time() => Data::Tagged(Tagged::Wide { id: 7 }),
            11 | 12 => {
                let was_buffered = std::mem::replace(&mut self.is_buffered, true);
                let inner = Box::new(self.data(depth - 1));
                self.is_buffered = was_buffered;
                Data::Tagged(Tagged::Small { id: bits, inner })
            }
            13..16 => {
                let keys = 0..self.roll(4) as i8;
                Data::Map(keys.map(|key| ((-key, self.text()), self.data(depth - 1))).collect())
            }
            _ => {
                let items = 0..self.roll(6);
                Data::List(items.map(|at| (at != 2).then(|| self.data(depth - 1))).collect())
            }
        }
    }
}

#[test]
fn a_random_value_comes_back_or_is_refused_when_it_is_saved() {
    let mut refused = 0;
    for seed in 0..400 {
        let mut game = Registry::<Game>::default();
        let handle = game.add(Row { data: Data::Unit });
        let mut maker = Maker { seed, handle: handle.into(), is_buffered: false, is_lossy: false };
        let original = Row { data: maker.data(3) };
        let row = game.add(original.clone());
        let save = match game.save() {
            Ok(save) => save,
            Err(error) => {
                let is_named = error.message().starts_with("Row[1]");
                assert!(maker.is_lossy && is_named, "seed {seed}: {error}");
                refused += 1;
                continue;
            }
        };
        let carried = Format::ALL[seed as usize % 5].carry(&save);
        assert!(carried == save, "seed {seed}");
        assert!(loaded::<Game>(&carried).remove(row).as_ref() == Some(&original), "seed {seed}");
        // Once a migration has unpacked the rows, they are the same rows.
        let tree = Value::of(&game.remove(row).unwrap()).unwrap();
        assert!(save.rows("Row").last() == Some(&tree), "seed {seed}");
        assert!(loaded::<Game>(&save).remove(row) == Some(original), "seed {seed}");
    }
    assert!((50..200).contains(&refused), "{refused} were refused");
}

#[test]
fn a_refusal_names_the_value_and_the_cause() {
    let cases = [
        (Data::Tagged(Tagged::Wide { id: 7 }), "Row[0].data.Tagged: ", "u128 is not supported"),
        (Data::Checked(200), "Row[0].data.Checked: ", "too large"),
        (Data::Skipped { harmless: 0, lossy: 0 }, "Row[0]: ", "`lossy` is left out by `skip_"),
        (Data::Untagged(Untagged::Integer(5)), "Row[0]: ", "`data` comes back as another kind"),
    ];
    for (data, path, cause) in cases {
        let mut game = Registry::<Game>::default();
        game.add(Row { data });
        let error = game.save().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{path}this wouldn't load again: {cause}")), "{error}");
    }
}

#[test]
fn vacant_slots_come_back_in_any_order() {
    for mut seed in 0..20 {
        let (mut game, mut rows) = (Registry::<Game>::default(), Vec::new());
        for _ in 0..12 {
            let count = [1, 3, 40, 1100][roll(&mut seed, 4)];
            match roll(&mut seed, 4) {
                0 => rows.extend((0..count).map(|_| game.add(Row { data: Data::Unit }))),
                1 => rows.reverse(),
                2 => rows.drain(..count.min(rows.len())).for_each(|row| _ = game.remove(row)),
                _ => rows.retain(|&row| roll(&mut seed, 3) > 0 || game.remove(row).is_none()),
            }
        }
        let mut other = loaded::<Game>(&Format::Postcard.carry(&game.save().unwrap()));
        for _ in 0..2500 {
            assert_eq!(other.add(Row { data: Data::Unit }), game.add(Row { data: Data::Unit }));
        }
    }
}

#[test]
fn a_delay_of_any_length_comes_back() {
    #[derive(Serialize, Deserialize)]
    struct Ring;
    #[system]
    fn hear(#[event] _: &Ring) {}
    #[derive(Schema)]
    #[mangle(systems(hear))]
    struct Bells;

    let mut game = Registry::<Bells>::default();
    for seconds in [0.0, -0.0, -1.0, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        game.post_after(seconds, Ring);
    }
    let save = game.save().unwrap();
    assert_eq!(loaded::<Bells>(&Format::File.carry(&save)).save(), Ok(save));
}
