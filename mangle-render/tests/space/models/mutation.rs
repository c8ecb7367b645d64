//! Whatever is done to a file, it is shown or refused, and nothing panics.

use serde_json::Value;

use super::*;

fn paths(json: &Value, path: &str, found: &mut Vec<String>) {
    let children: Vec<_> = match json {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        found.push(format!("{path}/{key}"));
        paths(child, &format!("{path}/{key}"), found);
    }
}

fn mutate(original: &Doc, places: &[String], dice: &mut fastrand::Rng) -> Vec<u8> {
    let odd = json!([
        0,
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        8,
        12,
        -1,
        255,
        5121,
        5125,
        65536,
        4294967295u32,
        u64::MAX,
        3e38,
        1e-40,
        null,
        [],
        {},
        "VEC4",
        "STEP"
    ]);
    let mut doc = original.clone();
    let kind = dice.u8(..4);
    for _ in 0..dice.u8(1..3) {
        if kind == 0 {
            let at = dice.usize(..doc.bin.len());
            doc.bin[at] = dice.choice([0, 1, 0x7e, 0x7f, 0x80, 0xff]).unwrap();
        } else if let Some(value) = doc.json.pointer_mut(dice.choice(places).unwrap()) {
            *value = dice.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
    let mut bytes = doc.glb();
    if dice.u8(..16) == 0 {
        let reach = dice.choice([20, bytes.len()]).unwrap();
        bytes[dice.usize(..reach)] = dice.u8(..);
    }
    bytes
}

#[test]
fn no_damaged_file_panics() {
    let mut doc = skins::arm();
    let texture = doc.texture(&Image::from_fn(2, 2, |_, _| [9; 4]));
    doc.set("materials/0/emissiveTexture/index", json!(texture));
    doc.set("scenes", json!([{"nodes": [0, 1]}]));
    doc.clip("Grow", 1, "scale", "CUBICSPLINE", &[0.0, 1.0], &[[1.0; 3]; 6]);
    let lit = lights::lit(json!({"type": "spot", "range": 4, "spot": {"outerConeAngle": 1}}));
    let (mut dice, mut loaded) = (fastrand::Rng::with_seed(7), 0);
    let mut stage = Stage::new(Folder::new(""), Animator::new("Bend"));
    stage.registry.add(Eye(Transform3d::at(Vec3::Z * 5.0), Camera3d::default()));
    let assets = stage.registry.extra_of::<Assets>().unwrap().clone();
    let shape = Asset::<Geometry>::new("model.glb");
    for (doc, rounds) in
        [(doc, 700), (shapes::sparse_square([1, 3]), 300), (morphs::stretchy(), 300), (lit, 200)]
    {
        let mut places = Vec::new();
        paths(&doc.json, "", &mut places);
        for _ in 0..rounds {
            stage.folder.save(FILE.path(), mutate(&doc, &places, &mut dice));
            hush();
            assets.reload(&FILE);
            assets.reload(&shape);
            for error in [assets.error(&FILE), assets.error(&shape)].iter().flatten() {
                assert!(!error.to_string().contains("panicked"), "{error}");
            }
            if assets.error(&FILE).is_none() {
                loaded += 1;
                stage.animator().crossfade(
                    dice.choice(["Bend", "Grow", "Swell"]).unwrap(),
                    LoopMode::Loop,
                    0.5,
                );
                stage.run(0.1);
            }
        }
    }
    assert!((300..1400).contains(&loaded), "{loaded} files loaded");
}

#[test]
fn no_damaged_export_panics_or_takes_much_memory() {
    use exports::{DRACO, FBX, MESHOPT, MESHOPT_KHR};
    let mut dice = fastrand::Rng::with_seed(3);
    let folder = Folder::new("").with("my paints.mtl", "newmtl paint\nKd 1 0 0");
    let glbs = [DRACO, MESHOPT, MESHOPT_KHR].map(|bytes| ("model.glb", bytes));
    for (name, original) in
        glbs.into_iter().chain([("model.fbx", FBX), ("model.obj", obj::SQUARE.as_bytes())])
    {
        let (mut registry, file, mut loaded) = (folder.game(), Asset::<Gltf>::new(name), 0);
        let assets = registry.extra_of::<Assets>().unwrap().clone();
        let clip = if name == "model.fbx" { "model" } else { "Bend" };
        registry.add(Actor { model: Model::new(file.clone()), ..actor(Some(Animator::new(clip))) });
        // In a .glb, most other changes would only break the JSON.
        let chunk = original.windows(4).position(|it| it == b"BIN\0").unwrap_or(0);
        let is_digit = |&at: &usize| original[at].is_ascii_digit();
        let digits: Vec<_> = (0..original.len()).filter(is_digit).collect();
        for _ in 0..150 {
            let mut bytes = original.to_vec();
            match dice.bool() {
                true => bytes[*dice.choice(&digits).unwrap()] = dice.u8(b'0'..=b'9'),
                false => bytes[dice.usize(chunk..original.len())] = dice.u8(..),
            }
            folder.save(name, bytes);
            hush();
            let used = allocation_counter::measure(|| assets.reload(&file)).bytes_max;
            assert!(used < 64 << 20, "{name} took {used} bytes");
            match assets.error(&file) {
                Some(error) => assert!(!error.to_string().contains("panicked"), "{error}"),
                None => loaded += 1,
            }
            registry.process(0.1).unwrap();
        }
        assert!((20..=150).contains(&loaded), "{loaded} copies of {name} loaded");
    }
}
