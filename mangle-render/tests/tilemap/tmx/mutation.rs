//! A damaged map either loads and can be drawn, or is refused with a line.

use super::*;

const NUMBERS: [&str; 12] =
    ["", "0", "-1", "1", "3", "0.5", "NaN", "1e9", "16384", "65536", "2147483647", "4294967295"];

fn sound_maps() -> [String; 4] {
    let rest = r##"<tileset firstgid="5" tilewidth="8" tileheight="8" tilecount="2" margin="0" spacing="0">
        <tileoffset x="1" y="1"/>
        <tile id="0" x="0" width="8"><image source="../colors.png" width="16" height="16"/>
        <animation><frame tileid="0" duration="10"/></animation></tile>
        </tileset>
        <group offsetx="1" parallaxx="2" opacity="1" tintcolor="#ff00ff">
        <imagelayer repeatx="1"><image source="../colors.png" width="16" height="16"/></imagelayer>
        <objectgroup>
        <object gid="5" x="1" y="2" width="3" height="4" rotation="5"/>
        <object><polygon points="0,0 1,2"/></object>
        <object template="t.tx"><properties><property name="n" type="int" value="1"/></properties></object>
        </objectgroup>
        </group>"##;
    let zlib = packed_layer("zlib", &packed("zlib", &[1, 2, 3, 5]));
    let chunks = r#"<layer width="2" height="2"><data encoding="csv">
        <chunk x="-1" y="0" width="2" height="1">1,5</chunk>
        </data></layer>"#;
    [
        tmx("", &format!("{rest}\n{zlib}\n{}", layer("", "1,0,5,4"))),
        tmx(r#"infinite="1""#, &format!("{rest}\n{chunks}")),
        tmx(r#"hexsidelength="2" staggeraxis="x""#, &format!("{rest}\n{zlib}"))
            .replace("orthogonal", "hexagonal"),
        super::json::WHOLE.replace("orthogonal", "isometric"),
    ]
}

fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let (separator, kind) =
        [("\"", 0), (" ", 0), ("\n", 1), ("\n", 2), (" ", 1), ("", 2)][random.usize(..6)];
    let mut parts: Vec<_> = text.split(separator).collect();
    let (one, other) = (random.usize(..parts.len()), random.usize(..parts.len()));
    match kind {
        0 => parts.iter_mut().skip(one | 1).take(1).for_each(|it| *it = NUMBERS[other % 12]),
        1 => _ = parts.remove(one),
        _ => parts.insert(other, parts[one]),
    }
    parts.join(separator)
}

#[test]
fn no_damage_causes_a_panic() {
    let (sound, mut random) = (sound_maps(), fastrand::Rng::with_seed(4));
    sound.iter().for_each(|text| _ = folder(text).load().unwrap());
    let folder = folder(&sound[0]);
    let (mut registry, _) = folder.game(false);
    let assets = assets(&registry);
    assets.set_blocking(true);
    let mut refused = 0;
    for round in 0..2000 {
        let once = damage(&sound[round % sound.len()], &mut random);
        let text = if random.bool() { damage(&once, &mut random) } else { once };
        folder.save(MAP.path(), &text);
        assets.reload(&MAP);
        if let Some(error) = assets.error(&MAP) {
            assert!(error.get_ref().to_string().contains("line "), "{error}\n{text}");
            assert!(!error.to_string().contains("panicked"), "{error}\n{text}");
            refused += 1;
        }
        registry.process(STEP).unwrap();
    }
    assert!((400..1800).contains(&refused), "{refused} were refused");
}

fn folder(map: &str) -> Folder {
    Folder::new(map).with("maps/t.tx", "<template><object width='2'/></template>")
}
