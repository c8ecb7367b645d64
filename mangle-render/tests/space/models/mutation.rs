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
    let (mut dice, mut loaded) = (fastrand::Rng::with_seed(7), 0);
    let mut stage = Stage::new(Folder::new(""), Animator::new("Bend"));
    stage.registry.add(Eye(Transform3d::at(Vec3::Z * 5.0), Camera3d::default()));
    let assets = stage.registry.extra_of::<Assets>().unwrap().clone();
    let shape = Asset::<Geometry>::new("model.glb");
    for (doc, rounds) in [(doc, 700), (shapes::sparse_square([1, 3]), 300)] {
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
                    dice.choice(["Bend", "Grow"]).unwrap(),
                    LoopMode::Loop,
                    0.5,
                );
                stage.run(0.1);
            }
        }
    }
    assert!((100..900).contains(&loaded), "{loaded} files loaded");
}
