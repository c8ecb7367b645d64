//! A bad object is reported with its place, and costs what it would in a scene.

use crate::game::*;
use crate::logs::logged;

#[track_caller]
fn error(objects: &str) -> String {
    let ((mut game, level), lines) = logged(|| Folder::new(&(coins([1]) + objects)).game());
    let error = tilemap(&mut game, level).spawn_error().expect("it fails").to_owned();
    assert_eq!((lines, worths(&game)), (vec![error.clone()], vec![]));
    assert_eq!(logged(|| step(&mut game)).1, [""; 0]);
    error
}

#[test]
fn an_error_names_the_file_the_line_the_object_the_field_and_the_cause() {
    let cases = [
        ("lgs=3", "there is no field `lgs`; did you mean `legs`?"),
        ("mas=3", "there is no field `mas`; did you mean `mass`?"),
        ("body.velocty=3", "`body`: there is no field `velocty`; did you mean `velocity`?"),
        ("body=(mas: 3)", "`body`: there is no field `mas`; did you mean `mass`?"),
        ("mood=Angyr", "`mood`: there is no variant `Angyr`; did you mean `Angry`?"),
        ("mood:int=9", "`mood`: there is no variant number 9"),
        ("legs:int=300", "`legs`: `300` is out of range"),
        (
            "legs:float=1.5",
            "`legs`: `1.5` is not a value of the type that belongs here, which takes a whole number",
        ),
        ("legs=1), name: (2", "`legs`: in `1), name: (2`: expected nothing more, but found `)`"),
        ("home=(1, 2", "`home`: in `(1, 2`: the text ends before this `(` is closed"),
        ("guards:object=77", "`guards`: there is no object 77"),
        ("guards=nobody", "`guards`: there is no object named `nobody`"),
        (
            "guards:object=2",
            "`guards`: this must refer to a `Coin`, but the object that it refers to is a `Crab`",
        ),
    ];
    for (property, cause) in cases {
        assert_eq!(
            error(&object(2, "Crab", &[property])),
            format!("maps/1.tmx:5: `Crab` 2: {cause}")
        );
    }
}

#[test]
fn a_type_or_a_field_that_nothing_can_fill_is_an_error() {
    let missing = "`sprite.image`: no value is given, and its type has no `Default` that is known";
    assert_eq!(
        error(r#"<object id="3" name="big" type="Crate"/>"#),
        format!("maps/1.tmx:5: `Crate` 3 \"big\": {missing}")
    );
    assert_eq!(
        error(&object(2, "Secret", &[])),
        "maps/1.tmx:5: `Secret` 2: the type doesn't implement `Deserialize`"
    );
}

#[test]
fn a_class_that_nearly_names_a_type_warns_once() {
    let objects = ["coin", "Trigger", "coin", "Crba"].map(|class| object(1, class, &[])).concat();
    let (game, lines) = logged(|| spawned(&(objects + &coins([5]))));
    let advice = "no type has this name, so it isn't spawned; did you mean";
    let expected = [
        format!("maps/1.tmx:4: `coin` 1: {advice} `Coin`?"),
        format!("maps/1.tmx:7: `Crba` 1: {advice} `Crab`?"),
    ];
    assert_eq!((lines, worths(&game)), (expected.to_vec(), vec![5]));
}

#[test]
fn a_tiles_property_that_nearly_names_a_field_warns_once() {
    let folder = Folder::new("");
    folder.write(MAP, &tmx(&r#"<object gid="2"/>"#.repeat(2)).replace("worth", "Worth"));
    let ((game, _), lines) = logged(|| folder.game());
    let cause = "its tile's property is ignored: there is no field `Worth`; did you mean `worth`?";
    assert_eq!(
        (lines, worths(&game)),
        (vec![format!("maps/1.tmx:4: `Coin` 0: {cause}")], vec![0, 0])
    );
}

#[test]
fn a_bad_reload_keeps_the_last_good_rows() {
    let folder = Folder::new(&coins([1, 2]));
    let (mut game, level) = folder.game();
    collect(&mut game, 1);
    logged(|| folder.edit(&mut game, &(coins([3]) + &object(4, "Coin", &["worth=lots"]))));
    assert!(worths(&game) == [2] && tilemap(&mut game, level).spawn_error().is_some());
    folder.edit(&mut game, &coins([3]));
    assert!(worths(&game) == [3] && tilemap(&mut game, level).spawn_error().is_none());
}

#[test]
fn a_map_that_spawns_itself_stops() {
    let inner = object(1, "Level", &["tilemap=(asset: \"maps/1.tmx\", spawns_objects: true)"]);
    let folder = Folder::new(&inner.repeat(2));
    let (mut game, _) = folder.game();
    let (_, lines) = logged(|| (0..4).for_each(|_| step(&mut game)));
    assert_eq!(game.len::<Level>(), 3);
    assert_eq!(lines, ["maps/1.tmx: one of the map's objects spawns the same map again"; 2]);
}

#[test]
fn no_property_panics() {
    let names =
        ["body", "mass", "place", "mood", "Guarding", "moods", "loot", "x", "0", "", "tint", "r"];
    let parts = [
        "(", ")", "[", "]", "{", "}", ",", ":", "\"", "1", "-", "é", "Some", "None", "mass",
        "Calm", "/*", "//", " ", "r#",
    ];
    let (folder, mut random) = (Folder::new(""), fastrand::Rng::with_seed(1));
    let (mut game, level) = folder.game();
    for round in 0..400 {
        let mut some = |of: &[&'static str], most| {
            Vec::from_iter((0..random.usize(1..most)).map(|_| of[random.usize(..of.len())]))
        };
        let property = format!("{}={}", some(&names, 3).join("."), some(&parts, 6).concat());
        logged(|| folder.edit(&mut game, &(coins([round]) + &object(0, "Crab", &[&property]))));
        let has_failed = tilemap(&mut game, level).spawn_error().is_some();
        assert_eq!(worths(&game) != [round], has_failed, "{property}");
    }
}
