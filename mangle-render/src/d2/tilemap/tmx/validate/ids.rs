//! Which numbers stand for tiles.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::limits::MAX_TILESETS;
use super::rules::MAX_ID;

/// The tiles of one tileset.
#[derive(Default)]
pub(super) struct TileIds {
    pub(super) name: String,
    /// How many its sheet has, if it has one.
    pub(super) in_sheet: i64,
    /// Those with an image of their own.
    pub(super) pictured: BTreeSet<i64>,
}

impl TileIds {
    pub(super) fn check(&self, id: i64) -> Result<(), String> {
        let exists = id < self.in_sheet || self.pictured.contains(&id);
        if exists { Ok(()) } else { Err(format!("tileset `{}` has no tile {id}", self.name)) }
    }
}

/// A file's tilesets so far, each with the number of its first tile.
#[derive(Default)]
pub(super) struct Numbering(Vec<(i64, Rc<TileIds>)>);

impl Numbering {
    pub(super) fn add(&mut self, first: i64, ids: Rc<TileIds>) -> Result<(), String> {
        if self.0.len() == MAX_TILESETS {
            return Err(format!("a map may have at most {MAX_TILESETS} tilesets"));
        }
        if self.0.last().is_some_and(|(before, _)| first < *before) {
            return Err("tilesets must come in the order of their `firstgid`".into());
        }
        self.0.push((first, ids));
        Ok(())
    }

    /// Checks a number as a cell or an object holds it, flips and all.
    pub(super) fn check(&self, bits: u32) -> Result<(), String> {
        let number = i64::from(bits) & MAX_ID;
        match self.0[..self.0.partition_point(|(first, _)| *first <= number)].last() {
            _ if number == 0 => Ok(()),
            Some((first, ids)) => ids.check(number - first),
            None => Err(format!("no tileset has the tile numbered {number}")),
        }
    }
}
