//! The checks that depend on other elements or other files.

use std::rc::Rc;

use super::{Element, Walk};
use crate::d2::tilemap::tmx::error::{Result, TmxError};
use crate::d2::tilemap::tmx::validate::cells::Block;
use crate::d2::tilemap::tmx::validate::ids::TileIds;
use crate::d2::tilemap::tmx::validate::relative_to_map;
use crate::d2::tilemap::tmx::validate::rules::{MAX_ID, is_layer};
use crate::d2::tilemap::tmx::validate::tag::{Tag, excerpt};

impl Walk<'_, '_> {
    /// Checks a start tag against its ancestors, and rewrites its paths for the sanitized copy.
    pub(super) fn enter(&mut self, element: &mut Element) -> Result {
        let tag = &mut element.tag;
        if is_layer(self.parent(), &tag.name) {
            // Each layer stores a copy of its groups' names, so those count against the budget.
            let names = self.open.iter().filter_map(|group| group.tag.get("name"));
            self.validator.budget.bytes.spend(names.map(|name| name.len() as u64).sum())?;
            return self.validator.budget.layers.spend(1);
        }
        match tag.name.as_str() {
            "tileset" => self.enter_tileset(element),
            "image" => self.image(tag),
            "object" => self.object(tag),
            "data" | "chunk" => self.reserve_cells(element),
            "property" | "item" if tag.get("type") == Some("file") => self.resolve(tag, "value"),
            "frame" => {
                let frame = (self.line, tag.integer("tileid", 0..=MAX_ID)?);
                self.tileset.iter_mut().for_each(|(_, frames)| frames.push(frame));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Replaces the path in attribute `key` with an asset path.
    fn resolve(&mut self, tag: &mut Tag, key: &str) -> Result {
        let Some(path) = tag.get(key).filter(|path| !path.is_empty()) else { return Ok(()) };
        let asset = self.validator.loader.resolve(&relative_to_map(self.path, path)?);
        tag.set(key, &asset);
        self.validator.budget.bytes.spend(asset.len() as u64)
    }

    /// Replaces a map's or template's `<tileset>`, whether inline or external, with a link to the
    /// tileset's own sanitized copy.
    fn enter_tileset(&mut self, element: &mut Element) -> Result {
        let tag = &mut element.tag;
        if !self.open.is_empty() {
            let first = tag.integer("firstgid", 1..=if self.root == "map" { MAX_ID } else { 1 })?;
            let mut link = Tag::default();
            link.name = tag.name.clone();
            link.set("firstgid", first);
            if let Some(source) = tag.get("source") {
                let included =
                    self.validator.include(&relative_to_map(self.path, source)?, "tileset")?;
                link.set("source", included.copy);
                (element.tag, element.is_skipped) = (link, true);
                return self.gids.add(first, included.ids);
            }
            let copy = self.validator.new_copy(self.file.clone())?;
            link.set("source", copy);
            self.write(link.to_xml("/"));
            self.copy = copy;
        } else if tag.get("source").is_some() {
            return Err(TmxError::TilesetRedirect);
        }
        self.validator.budget.tiles.spend(tag.integer("tilecount", 0..=u32::MAX.into())? as u64)?;
        if tag.get("columns").is_none() {
            // Without the attribute, the `tiled` crate computes the columns, which can overflow.
            tag.set("columns", 0);
        }
        let name = excerpt(tag.get("name").unwrap_or_default());
        self.tileset = Some((TileIds { name, ..TileIds::default() }, Vec::new()));
        Ok(())
    }

    pub(super) fn leave_tileset(&mut self, tag: &Tag) -> Result {
        let (ids, frames) = self.tileset.take().unwrap_or_default();
        for (line, id) in frames {
            ids.check(id).inspect_err(|_| self.line = line)?;
        }
        self.copy = self.result.copy;
        if self.open.is_empty() {
            self.result.ids = Rc::new(ids);
            return Ok(());
        }
        self.gids.add(tag.integer("firstgid", 1..=MAX_ID)?, Rc::new(ids))
    }

    /// Records which tile ids a tileset's image provides, and resolves the image's path.
    fn image(&mut self, tag: &mut Tag) -> Result {
        if let (Some((ids, _)), Some(owner)) = (&mut self.tileset, self.open.last()) {
            let number = |key, least| owner.tag.integer(key, least..=MAX_ID);
            let counted = if owner.tag.name == "tile" {
                number("id", 0).map(|id| _ = ids.with_image.insert(id))
            } else {
                let sized = number("tilewidth", 1).and(number("tileheight", 1));
                sized.and(number("tilecount", 0)).map(|count| ids.sheet_count = count)
            };
            counted.inspect_err(|_| self.line = owner.line)?;
        }
        self.resolve(tag, "source")
    }

    fn object(&mut self, tag: &mut Tag) -> Result {
        if tag.get("gid").is_some() && self.tileset.is_none() {
            self.gids.check(tag.integer("gid", 0..=u32::MAX.into())? as u32)?;
        }
        if let Some(template) = tag.get("template") {
            let included =
                self.validator.include(&relative_to_map(self.path, template)?, "template")?;
            if self.parent() == "template" {
                return Err(TmxError::NestedTemplate);
            }
            tag.set("template", included.copy);
        }
        Ok(())
    }

    /// Charges the budget for the cells of a `<data>` or a `<chunk>`, before decompressing them.
    fn reserve_cells(&mut self, element: &mut Element) -> Result {
        let is_infinite = self.open[0].tag.get("infinite") == Some("1");
        let (owner, line) = match (is_infinite, element.tag.name == "chunk", self.open.last()) {
            (true, true, _) => (&element.tag, element.line),
            (false, false, Some(layer)) => (&layer.tag, layer.line),
            (false, true, _) => return Err(TmxError::ChunksForbidden),
            _ => return Ok(()),
        };
        let cells = &mut self.validator.budget.cells;
        let block = Block::of(owner).and_then(|it| cells.spend(it.cost()).map(|()| it));
        element.block = Some(block.inspect_err(|_| self.line = line)?);
        Ok(())
    }

    /// Validates and returns the text of a `<data>` or a `<chunk>` that has just ended.
    pub(super) fn cells(&mut self, block: Block, element: &Element) -> Result<String> {
        let data = self.open.last().filter(|it| it.tag.name == "data").unwrap_or(element);
        let checked = block.check(&element.text, &data.tag, &self.gids);
        checked.inspect_err(|(lines, _)| self.line += lines).map_err(|(_, cause)| cause)
    }
}
