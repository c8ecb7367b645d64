//! A local flaw costs only its own piece, and a file past a limit is refused.

use super::*;

#[test]
fn a_flaw_costs_only_its_own_piece() {
    let flawed_field = json!({"__identifier": "n", "__type": "Int", "__value": "many"});
    let icon = json!({"tilesetUid": 77, "x": 0, "y": 0, "w": 8, "h": 8});
    let layers = [
        json!({"layerDefUid": 99, "__identifier": "Deleted"}),
        things([
            json!({"defUid": 99}),
            json!({"defUid": 20, "__tile": icon, "fieldInstances": [flawed_field]}),
        ]),
        walls(&[0, 0, 7]),
        tiles([json!({"px": "here"}), json!(4), tile(0, 0, 0), tile(8, 0, 9)]),
    ];
    let folder = folder(&with(one_level(layers), "/levels/0", json!({"bgColor": "mauve"})));
    let (map, shown) = (folder.load().unwrap(), folder.picture());
    assert_eq!((map.layers.len(), map.objects().count()), (3, 1));
    assert_eq!((shown.count(RED), shown.count(MAGENTA), cell(&shown, 2, 0)), (64, 32, BLACK));
    assert_eq!(map.value_in("Walls", ivec2(2, 0)), Some((7, "")));
}

#[test]
fn a_file_that_is_cut_short_or_past_a_limit_is_refused_with_its_line() {
    let whole = format!("{:#}", one_level([walls(&[5])]));
    let far = one_level([tiles([tile(9_000_000, 0, 0)])]);
    let many = with(
        project([]),
        "/defs",
        json!({"tilesets": vec![&project([])["defs"]["tilesets"][0]; 4097]}),
    );
    for (text, cause) in [
        (whole[..whole.len() / 2].to_owned(), "the JSON is malformed: EOF"),
        (format!("{far:#}"), "at most 1000000 columns and rows"),
        (many.to_string(), "at most 4096 tilesets"),
    ] {
        let error = Folder::named(PROJECT, text).load().unwrap_err();
        assert!(error.contains(cause) && error.contains(": line "), "{error}");
    }
    assert!(Folder::named(PROJECT, "{}").load().unwrap_err().contains("not an LDtk project"));
}
