//! A tile object's row looks as the object did.

use crate::game::*;

const CRATES: &str = r#"<object type="Crate" gid="1" x="-16" y="0"/>
<object type="Crate" gid="2147483651" x="0" y="0" width="16" height="8" opacity="0.5"/>
<object type="Crate" gid="1073741828" x="-8" y="4" rotation="90"/>
<object type="Crate" gid="1" x="8" y="20" visible="0"/>
<object gid="2" x="16" y="16"/>"#;

fn picture(game: &mut Registry<Game>) -> Image {
    frame(&mut start(game))
}

#[test]
fn a_sprite_replaces_its_tile_object() {
    let folder = Folder::new(CRATES);
    let plain = picture(&mut folder.game_of(Tilemap::from_asset(MAP)).0);
    let (mut game, _) = folder.game();
    assert_eq!(game.len::<Crate>(), 4);
    assert!(picture(&mut game) == plain);

    // The coin has no sprite, so the map still draws it, also after a load.
    Vec::from_iter(game.handles::<Crate>()).into_iter().for_each(|row| _ = game.remove(row));
    let mut loaded = folder.empty_game();
    loaded.load(&game.save().unwrap()).unwrap();
    let coin = picture(
        &mut Folder::new(CRATES.lines().last().unwrap()).game_of(Tilemap::from_asset(MAP)).0,
    );
    assert!(coin != plain && picture(&mut game) == coin && picture(&mut loaded) == coin);
}
