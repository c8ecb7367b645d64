//! Writes glTF files.

use base64::Engine;
use mangle_render::Image;
use serde_json::{Value, json};

#[derive(Clone)]
pub(super) struct Doc {
    pub(super) json: Value,
    pub(super) bin: Vec<u8>,
}

impl Doc {
    pub(super) fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), bin: Vec::new() }
    }

    /// Adds to one of the file's lists, and gives the index.
    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Sets the value at a path such as `nodes/0/mesh`.
    pub(super) fn set(&mut self, path: &str, value: Value) {
        *path.split('/').fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        }) = value;
    }

    pub(super) fn with(mut self, path: &str, value: Value) -> Self {
        self.set(path, value);
        self
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.bin.len()}]);
        self.push("bufferViews", view)
    }

    pub(super) fn accessor<T: Component, const N: usize>(&mut self, items: &[[T; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let (view, count) = (self.view(bytemuck::cast_slice(items.as_flattened())), items.len());
        self.push(
            "accessors",
            json!({"bufferView": view, "count": count, "componentType": T::CODE, "type": shape}),
        )
    }

    /// Adds a mesh of one primitive on a node of its own, and gives the node.
    pub(super) fn show(&mut self, primitive: Value) -> usize {
        let mesh = self.push("meshes", json!({"primitives": [primitive]}));
        self.push("nodes", json!({"mesh": mesh}))
    }

    /// Adds a clip of one channel.
    pub(super) fn clip<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        curve: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.accessor(times.as_chunks::<1>().0), self.accessor(values));
        let sampler = json!({"input": input, "output": output, "interpolation": curve});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push(
            "animations",
            json!({"name": name, "samplers": [sampler], "channels": [channel]}),
        );
    }

    /// Adds an image, and gives a texture that shows its pixels as squares.
    pub(super) fn texture(&mut self, image: &Image) -> usize {
        let view = self.view(&png(image));
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let sampler = self.push("samplers", json!({"magFilter": 9728}));
        self.push("textures", json!({"source": image, "sampler": sampler}))
    }

    pub(super) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [*b"glTF", length(2), length(28 + text.len() + self.bin.len())];
        let (json, bin) = ([length(text.len()), *b"JSON"], [length(self.bin.len()), *b"BIN\0"]);
        [header.as_flattened(), json.as_flattened(), &text, bin.as_flattened(), &self.bin].concat()
    }

    /// The JSON alone, which names its buffer by `uri`.
    pub(super) fn gltf(&self, uri: &str) -> String {
        format!("{:#}", self.clone().with("buffers/0/uri", json!(uri)).json)
    }

    pub(super) fn data_uri(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.bin);
        format!("data:application/octet-stream;base64,{data}")
    }
}

pub(super) trait Component: bytemuck::Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty => $code:literal),*) => {$(impl Component for $type { const CODE: u32 = $code; })*};
}
components!(i8 => 5120, u8 => 5121, i16 => 5122, u16 => 5123, u32 => 5125, f32 => 5126);

pub(super) fn png(image: &Image) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    image.save(folder.path().join("a.png")).unwrap();
    std::fs::read(folder.path().join("a.png")).unwrap()
}

/// A white, unlit square from -1 to 1 that faces +z. Its accessors are positions, indices and uvs.
pub(super) fn square() -> Doc {
    let mut doc = Doc::new();
    let corners = [[-1.0f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let positions = doc.accessor(&corners.map(|[x, y]| [x, y, 0.0]));
    let indices = doc.accessor(&[0u16, 1, 2, 0, 2, 3].map(|index| [index]));
    let uvs = doc.accessor(&corners.map(|[x, y]| [(1.0 + x) / 2.0, (1.0 - y) / 2.0]));
    let material = doc.push("materials", json!({"extensions": {"KHR_materials_unlit": {}}}));
    let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
    doc.show(json!({"attributes": attributes, "indices": indices, "material": material}));
    doc
}
