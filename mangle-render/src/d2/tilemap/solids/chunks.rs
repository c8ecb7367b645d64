//! Builds a map's tree of pieces, and rebuilds only the chunks that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use mangle_core::log;
use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, Surface};
use rustc_hash::FxHashMap;

use super::convex::{Merger, clip};
use crate::base::Rect;
use crate::d2::tilemap::{CellShape, Map, MapLayer, Properties, Tile, TileGrid, Tileset};

/// The tree of the map that was last asked for. The result never depends on what is cached.
#[derive(Default)]
pub(in crate::d2::tilemap) struct GroundCache(Mutex<Option<Arc<Built>>>);

struct Built {
    /// `Arc::make_mut` moves a map that has a weak pointer, so the same address is the same map.
    map: Weak<Map>,
    tilesets: Arc<[Tileset]>,
    layers: Vec<Arc<BuiltLayer>>,
    whole: Option<Arc<Ground>>,
}

struct BuiltLayer {
    settings: LayerSettings,
    tiles: TileGrid,
    /// By the y of their chunks.
    bands: BTreeMap<i32, Arc<Band>>,
    whole: Option<Arc<Ground>>,
}

/// All of a layer that its pieces depend on, besides its tiles.
#[derive(PartialEq)]
struct LayerSettings {
    name: String,
    properties: Properties,
    grid: (CellShape, Vec2),
    offset: Vec2,
    clip: Option<Rect>,
}

/// A row of chunks.
#[derive(Clone, Default)]
struct Band {
    chunks: BTreeMap<i32, Arc<Ground>>,
    whole: Option<Arc<Ground>>,
}

impl GroundCache {
    /// `file` names the map in warnings.
    pub(super) fn of(&self, map: &Arc<Map>, file: &dyn fmt::Display) -> Option<Arc<Ground>> {
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if built.as_ref().is_none_or(|it| it.map.as_ptr() != Arc::as_ptr(map)) {
            *built = Some(Arc::new(Built::new(map, built.as_deref(), file)));
        }
        built.as_ref()?.whole.clone()
    }
}

impl Clone for GroundCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}

impl fmt::Debug for GroundCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Built {
    fn new(map: &Arc<Map>, old: Option<&Self>, file: &dyn fmt::Display) -> Self {
        const MOST_WARNINGS: usize = 32;
        let old = old.filter(|old| *old.tilesets == *map.tilesets);
        let (mut layers, mut warnings) = (Vec::new(), BTreeSet::new());
        for layer in map.layers.iter().filter(|layer| layer.collides()) {
            let settings = LayerSettings {
                name: layer.name.clone(),
                properties: layer.properties.clone(),
                grid: map.grid(layer),
                offset: layer.offset,
                clip: layer.clip,
            };
            let old = old.and_then(|it| it.layers.get(layers.len()));
            let old = old.filter(|it| it.settings == settings);
            let mut builder =
                Builder { map, layer, known: FxHashMap::default(), warnings: Vec::new() };
            layers.push(builder.layer(settings, old));
            // Painting doesn't repeat them.
            warnings.extend(builder.warnings.into_iter().filter(|_| old.is_none()));
        }
        warnings.iter().take(MOST_WARNINGS).for_each(|it| log::warn!("in {file}, {it}"));
        Self {
            map: Arc::downgrade(map),
            tilesets: old.map_or_else(|| map.tilesets[..].into(), |it| it.tilesets.clone()),
            whole: join(layers.iter().flat_map(|it| &it.whole)),
            layers,
        }
    }
}

fn join<'a>(nodes: impl Iterator<Item = &'a Arc<Ground>>) -> Option<Arc<Ground>> {
    Ground::join(&Vec::from_iter(nodes.cloned()))
}

struct Builder<'a> {
    map: &'a Map,
    layer: &'a MapLayer,
    /// Each tile's convex pieces, relative to its cell.
    known: FxHashMap<Tile, Vec<(Vec<Vec2>, Surface)>>,
    warnings: Vec<String>,
}

impl Builder<'_> {
    fn layer(&mut self, settings: LayerSettings, old: Option<&Arc<BuiltLayer>>) -> Arc<BuiltLayer> {
        let (tiles, none) = (&self.layer.tiles, TileGrid::default());
        let changed = tiles.changed_chunks(old.map_or(&none, |it| &it.tiles));
        if let Some(old) = old.filter(|_| changed.is_empty()) {
            return old.clone();
        }
        let mut bands = old.map(|it| it.bands.clone()).unwrap_or_default();
        for chunks in changed.chunk_by(|a, b| a.y == b.y) {
            let mut band = bands.remove(&chunks[0].y).map(Arc::unwrap_or_clone).unwrap_or_default();
            for &coords in chunks {
                band.chunks.remove(&coords.x);
                band.chunks.extend(self.chunk(coords).map(|chunk| (coords.x, chunk)));
            }
            band.whole = join(band.chunks.values());
            bands.extend(band.whole.is_some().then(|| (chunks[0].y, Arc::new(band))));
        }
        let whole = join(bands.values().flat_map(|it| &it.whole));
        Arc::new(BuiltLayer { settings, tiles: tiles.clone(), bands, whole })
    }

    fn chunk(&mut self, coords: IVec2) -> Option<Arc<Ground>> {
        let (Self { map, layer, known, warnings }, mut merger) = (self, Merger::default());
        let ((cells, size), mut points) = (map.grid(layer), Vec::new());
        if !size.is_finite() || size.min_element() <= 0.0 || !layer.offset.is_finite() {
            return None;
        }
        layer.tiles.each_in_chunk(coords, |cell, tile, offset| {
            let pieces = known.entry(tile).or_insert_with(|| pieces(map, layer, tile, warnings));
            let Rect { min, max } = cells.cell_rect(cell, size);
            for (piece, surface) in pieces {
                // The far sides come from `max`, so that neighbours share their edges bit for bit.
                let place = |&it: &Vec2| Vec2::select(it.cmpeq(size), max, min + it);
                points.clear();
                points.extend(piece.iter().map(place).map(|it| it + offset.as_vec2()));
                layer.clip.inspect(|&area| clip(&mut points, area));
                points.iter_mut().for_each(|point| *point += layer.offset);
                merger.add(&points, *surface);
            }
        });
        Ground::leaf(merger.finish())
    }
}

fn pieces(
    map: &Map,
    layer: &MapLayer,
    tile: Tile,
    warnings: &mut Vec<String>,
) -> Vec<(Vec<Vec2>, Surface)> {
    let mut complain = |name: &str, rule: &str| {
        let tileset = map.tilesets.get(usize::from(tile.tileset)).map_or("", |it| &it.name);
        let place = format!("layer `{}`, tile {} of tileset `{tileset}`", layer.name, tile.id);
        warnings.push(format!("{place}: `{name}` must be {rule}, so it is ignored"));
    };
    let mut all = Vec::new();
    for part in map.parts(layer, tile) {
        part.bad_switches().for_each(|name| complain(name, "a bool"));
        if part.collides() {
            let (path, surface) = (map.path(layer, tile, part.shape), part.surface(&mut complain));
            all.extend(path.pieces().into_iter().map(|piece| (piece, surface)));
        }
    }
    all
}
