//! A damaged project either loads and can be drawn, or is refused with a line, in little memory.

use super::*;

const VALUES: [&str; 14] = [
    "0",
    "-1",
    "1",
    "3",
    "0.5",
    "1e9",
    "1e39",
    "16384",
    "65535",
    "-2147483648",
    "4294967295",
    "null",
    "[]",
    "\"\"",
];

fn sound_project() -> String {
    let icon = json!({"__tile": {"tilesetUid": 1, "x": 1, "y": 1, "w": 12, "h": 12}, "height": 20});
    let auto = json!({"autoLayerTiles": [tile(3, 0, 1)], "__cWid": 3, "pxOffsetX": 1});
    let layers = [
        things([with(entities::door(), "", icon)]),
        with(walls(&[5, 0, 0, 2]), "", auto),
        tiles([tile(0, 0, 0), tile(0, 0, 3), json!({"coordId": 4, "tileId": 1})]),
    ];
    let level = json!({"bgRelPath": "../colors.png", "bgPos": "Repeat", "bgPivotX": 0, "worldX": 1, "worldDepth": 1});
    let look = json!({"tileRenderMode": "NineSlice", "nineSliceBorders": [4, 4, 4, 4]});
    let project = with(with(one_level(layers), "/levels/0", level), "/defs/entities/0", look);
    format!(
        "{:#}",
        with(project, "/defs/layers/1", json!({"tilesetDefUid": 1, "parallaxFactorX": 0.5}))
    )
}

fn damage(lines: &mut Vec<String>, random: &mut fastrand::Rng) {
    let (one, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u8(..12) {
        0 => _ = lines.remove(one),
        1 => lines.insert(other, lines[one].clone()),
        _ if lines[one].contains(['[', ']', '{', '}']) => {}
        _ => {
            let key =
                lines[one].split_once(": ").map_or(String::new(), |(key, _)| format!("{key}: "));
            let comma = if lines[one].ends_with(',') { "," } else { "" };
            lines[one] = format!("{key}{}{comma}", VALUES[other % VALUES.len()]);
        }
    }
}

#[test]
fn no_damage_causes_a_panic_or_takes_much_memory() {
    let (sound, mut random) = (sound_project(), fastrand::Rng::with_seed(6));
    let (folder, asset) = (Folder::named(PROJECT, &sound), Asset::<Map>::new(PROJECT));
    assert_eq!(folder.load().unwrap().layers.len(), 5);
    let (mut registry, _) = folder.game(false);
    let assets = assets(&registry);
    assets.set_blocking(true);
    registry.process(STEP).unwrap();
    let mut refused = 0;
    for _ in 0..1000 {
        let mut lines = Vec::from_iter(sound.lines().map(str::to_owned));
        (0..random.u8(1..8)).for_each(|_| damage(&mut lines, &mut random));
        let text = lines.join("\n");
        folder.save(PROJECT, &text);
        let memory = allocation_counter::measure(|| assets.reload(&asset));
        assert!(memory.bytes_max < 1 << 20, "{memory:?}\n{text}");
        if let Some(error) = assets.error(&asset).map(|error| error.to_string()) {
            assert!(error.contains("line ") && !error.contains("panicked"), "{error}\n{text}");
            refused += 1;
        }
        registry.process(STEP).unwrap();
    }
    assert!((50..700).contains(&refused), "{refused} were refused");
}
