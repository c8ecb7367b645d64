//! The checks that need more than one element, or another file.

use std::rc::Rc;

use super::{Element, Walk};
use crate::d2::tilemap::tmx::validate::cells::Block;
use crate::d2::tilemap::tmx::validate::from_map;
use crate::d2::tilemap::tmx::validate::ids::TileIds;
use crate::d2::tilemap::tmx::validate::rules::{MAX_ID, is_layer};
use crate::d2::tilemap::tmx::validate::tag::{Tag, excerpt};

impl Walk<'_, '_> {
    /// Checks an element whose parents are open, and changes it as its copy needs.
    pub(super) fn enter(&mut self, element: &mut Element) -> Result<(), String> {
        let tag = &mut element.tag;
        if is_layer(self.parent(), &tag.name) {
            // Each layer keeps the names of its groups.
            let names = self.open.iter().filter_map(|group| group.tag.get("name"));
            self.guard.budget.bytes.spend(names.map(|name| name.len() as u64).sum())?;
            return self.guard.budget.layers.spend(1);
        }
        match tag.name.as_str() {
            "tileset" => self.enter_tileset(element),
            "image" => self.image(tag),
            "object" => self.object(tag),
            "data" | "chunk" => self.claim_cells(element),
            "property" | "item" if tag.get("type") == Some("file") => self.resolve(tag, "value"),
            "frame" => {
                let frame = (self.line, tag.whole("tileid", 0..=MAX_ID)?);
                self.tileset.iter_mut().for_each(|(_, frames)| frames.push(frame));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Turns a path into an asset's.
    fn resolve(&mut self, tag: &mut Tag, key: &str) -> Result<(), String> {
        let Some(path) = tag.get(key).filter(|path| !path.is_empty()) else { return Ok(()) };
        let asset = self.guard.loader.resolve(&from_map(self.path, path)?);
        tag.set(key, &asset);
        self.guard.budget.bytes.spend(asset.len() as u64)
    }

    fn enter_tileset(&mut self, element: &mut Element) -> Result<(), String> {
        let tag = &mut element.tag;
        if !self.open.is_empty() {
            let first = tag.whole("firstgid", 1..=if self.root == "map" { MAX_ID } else { 1 })?;
            let mut link = Tag::default();
            link.name = tag.name.clone();
            link.set("firstgid", first);
            if let Some(source) = tag.get("source") {
                let known = self.guard.follow(&from_map(self.path, source)?, "tileset")?;
                link.set("source", known.copy);
                (element.tag, element.is_skipped) = (link, true);
                return self.numbering.add(first, known.ids);
            }
            let copy = self.guard.new_copy(self.file.clone())?;
            link.set("source", copy);
            self.write(link.write("/"));
            self.copy = copy;
        } else if tag.get("source").is_some() {
            return Err("a tileset's file can't name another in its place".into());
        }
        self.guard.budget.tiles.spend(tag.whole("tilecount", 0..=u32::MAX.into())? as u64)?;
        if tag.get("columns").is_none() {
            // The crate's own sum for this can overflow.
            tag.set("columns", 0);
        }
        let name = excerpt(tag.get("name").unwrap_or_default()).to_owned();
        self.tileset = Some((TileIds { name, ..TileIds::default() }, Vec::new()));
        Ok(())
    }

    pub(super) fn leave_tileset(&mut self, tag: &Tag) -> Result<(), String> {
        let (ids, frames) = self.tileset.take().unwrap_or_default();
        for (line, id) in frames {
            ids.check(id).inspect_err(|_| self.line = line)?;
        }
        self.copy = self.known.copy;
        if self.open.is_empty() {
            self.known.ids = Rc::new(ids);
            return Ok(());
        }
        self.numbering.add(tag.whole("firstgid", 1..=MAX_ID)?, Rc::new(ids))
    }

    fn image(&mut self, tag: &mut Tag) -> Result<(), String> {
        if let (Some((ids, _)), Some(owner)) = (&mut self.tileset, self.open.last()) {
            let number = |key, least| owner.tag.whole(key, least..=MAX_ID);
            let counted = if owner.tag.name == "tile" {
                number("id", 0).map(|id| _ = ids.pictured.insert(id))
            } else {
                let sized = number("tilewidth", 1).and(number("tileheight", 1));
                sized.and(number("tilecount", 0)).map(|count| ids.in_sheet = count)
            };
            counted.inspect_err(|_| self.line = owner.line)?;
        }
        self.resolve(tag, "source")
    }

    fn object(&mut self, tag: &mut Tag) -> Result<(), String> {
        if tag.get("gid").is_some() && self.tileset.is_none() {
            self.numbering.check(tag.whole("gid", 0..=u32::MAX.into())? as u32)?;
        }
        if let Some(template) = tag.get("template") {
            let known = self.guard.follow(&from_map(self.path, template)?, "template")?;
            if self.parent() == "template" {
                return Err("a template that uses another is not supported".into());
            }
            tag.set("template", known.copy);
        }
        Ok(())
    }

    /// Charges for the cells of a `<data>` or a `<chunk>`, before any is unpacked.
    fn claim_cells(&mut self, element: &mut Element) -> Result<(), String> {
        let is_infinite = self.open[0].tag.get("infinite") == Some("1");
        let (owner, line) = match (is_infinite, element.tag.name == "chunk", self.open.last()) {
            (true, true, _) => (&element.tag, element.line),
            (false, false, Some(layer)) => (&layer.tag, layer.line),
            (false, true, _) => return Err("only an infinite map may have chunks".into()),
            _ => return Ok(()),
        };
        let cells = &mut self.guard.budget.cells;
        let block = Block::of(owner).and_then(|it| cells.spend(it.cost()).map(|()| it));
        element.block = Some(block.inspect_err(|_| self.line = line)?);
        Ok(())
    }

    /// The checked text of a `<data>` or a `<chunk>` that has just ended.
    pub(super) fn cells(&mut self, block: Block, element: &Element) -> Result<String, String> {
        let data = self.open.last().filter(|it| it.tag.name == "data").unwrap_or(element);
        block.check(&element.text, &data.tag, &self.numbering).map_err(|(lines, cause)| {
            self.line += lines;
            cause
        })
    }
}
