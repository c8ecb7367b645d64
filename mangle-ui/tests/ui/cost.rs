//! What a frame costs.

use crate::stage::*;

#[test]
fn a_frame_in_which_no_size_changes_allocates_nothing() {
    let mut player = play(|ui, model| {
        model.number = (model.number + 1) % 2;
        ui.label("Score").anchor(Anchor::TOP).offset(Vec2::X * model.number as f32);
        ui.image(Sprite::new(Asset::new("none.png")).with_size(Vec2::ONE)).opacity(0.0);
        form(ui, &mut Model::default());
    });
    player.get::<Assets>().insert("none.png", Image::from_fn(1, 1, |_, _| [255; 4]));
    player.tap(&[Key::Down; 7]);
    assert_eq!(allocation_counter::measure(|| player.tap(&[Key::Down; 3])).count_total, 0);
}

#[test]
fn a_list_builds_and_draws_only_what_is_in_sight() {
    let costs = [10, 10_000, 100_000_000].map(|count| {
        let mut game = game_of(|ui, model| {
            model.level = 0.0;
            let row = |ui: &mut Ui, index| model.level += f32::from(!ui.label(index).changed());
            ui.list(model.number, 25.0, row).width(200.0).height(100.0);
        });
        game.extra_mut().number = count;
        let mut player = Player::of(game);
        player.frame();
        (player.model().level, player.get::<Canvas>().quad_count())
    });
    assert_eq!(costs, [(6.0, 5); 3]);
}
