//! A file that Tiled opens is opened, whatever has gone stale in it.

use super::*;
use crate::tiles::quarters;

fn sound() -> String {
    tmx("", &layer("", "1,2,3,4"))
}

#[test]
fn stored_counts_and_sizes_are_only_hints() {
    for (old, new) in [
        (r#"tilecount="4" columns="2""#, ""),
        (r#"tilecount="4" columns="2""#, "tilecount='4000000000' columns='1'"),
        (r#"width="16" height="16""#, ""),
        (r#"width="16" height="16""#, "width='8' height='99'"),
    ] {
        assert_eq!(quarters(&Folder::new(sound().replace(old, new)).picture()), COLORS, "{new}");
    }
}

#[test]
fn an_image_that_has_grown_is_shown_whole() {
    let stale = r#"<image source="../colors.png" width="4" height="4"/>"#;
    let collection = format!("<tileset firstgid='5'><tile id='0'>{stale}</tile></tileset>");
    for body in [format!("<imagelayer>{stale}</imagelayer>"), collection + &layer("", "0,0,5,0")] {
        assert_eq!(quarters(&Folder::new(tmx("", &body)).picture()), COLORS, "{body}");
    }
    let taller = Image::from_fn(16, 24, |_, y| if y < 16 { RED } else { BLUE });
    let folder = Folder::new(tmx("", &layer("", "1,2,5,6"))).with_image("colors.png", &taller);
    assert_eq!(quarters(&folder.picture()), [RED, RED, BLUE, BLUE]);
}

#[test]
fn a_stale_tile_or_a_missing_tileset_costs_only_its_cells() {
    for tileset in ["", "<tileset firstgid='9' source='gone.tsx'/>"] {
        let shown = Folder::new(tmx("", &format!("{tileset}{}", layer("", "1,2,3,9")))).picture();
        assert_eq!([RED, GREEN, BLUE].map(|color| shown.count(color)), [64; 3]);
        assert_eq!(area_of(&shown, MAGENTA), rect(8.0, -16.0, 16.0, -8.0));
    }
}

#[test]
fn a_flaw_that_tiled_overlooks_is_overlooked() {
    let property = "<properties><property name='n' type='int' value='x'/></properties></tileset>";
    let frame =
        "<tile id='7'><animation><frame tileid='9' duration='1'/></animation></tile></tileset>";
    for (old, new) in [
        ("<layer", "<layer opacity='NaN' tintcolor='reddish' mode='novel'"),
        ("<layer", "<fog><layer/></fog><layer"),
        ("<layer", "<objectgroup><object template='gone.tx'/></objectgroup><layer"),
        ("<layer", "<layer width='2' height='2'/><layer"),
        ("<map", "<map infinite='1'"),
        ("</tileset>", property),
        ("</tileset>", frame),
    ] {
        assert_eq!(quarters(&Folder::new(sound().replace(old, new)).picture()), COLORS, "{new}");
    }
}

#[test]
fn a_colour_key_is_transparent_only_where_it_is_given() {
    let keyed = SHEET.replace("<image", "<image trans='ff0000'");
    let body = format!("<tileset firstgid='5' {keyed}</tileset>");
    let body = body + &layer("", "2,2,1,0") + &layer("", "5,7,5,5");
    assert_eq!(quarters(&Folder::new(tmx("", &body)).picture()), [GREEN, BLUE, RED, BLACK]);
    let image = "<imagelayer><image source='../colors.png' trans='#00ff00'/></imagelayer>";
    assert_eq!(quarters(&Folder::new(tmx("", image)).picture()), [RED, BLACK, BLUE, WHITE]);
}

#[test]
fn a_stretched_tile_may_keep_its_proportions() {
    let object = "<objectgroup><object gid='1' width='20' height='4'/></objectgroup>";
    let text = tmx("", object).replace("firstgid", "fillmode='preserve-aspect-fit' firstgid");
    assert_eq!(area_of(&Folder::new(text).picture(), RED), rect(8.0, 0.0, 12.0, 4.0));
}
