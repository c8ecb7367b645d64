//! Finds words in a picture, by comparing it with how they look alone.

use std::sync::LazyLock;

use crate::support::*;

/// The built-in font with its kerning and ligatures hidden, since the overlay has neither.
static PLAIN_FONT: LazyLock<[(&str, &[u8]); 1]> = LazyLock::new(|| {
    let mut bytes = dejavu::sans::regular().to_vec();
    for table in [b"GPOS", b"GSUB", b"kern"] {
        let place = bytes.windows(4).position(|it| it == table).unwrap();
        bytes[place + 3] += 1;
    }
    [("plain.ttf", &*bytes.leak())]
});

pub(crate) fn open<R: Schema>(
    registry: &mut Registry<R>,
    width: u32,
    height: u32,
) -> Runner<'_, R> {
    registry.extra_of_mut::<Overlay>().unwrap().visible = true;
    App::new("Test").size(width, height).headless().start(registry).unwrap()
}

pub(crate) fn overlay<'a, R: Schema>(runner: &'a mut Runner<'_, R>) -> &'a mut Overlay {
    runner.registry_mut().extra_of_mut().unwrap()
}

/// The picture after some frames.
pub(crate) fn after<R: Schema>(runner: &mut Runner<'_, R>, frames: usize) -> Image {
    (1..frames).for_each(|_| runner.step(STEP).unwrap());
    frame(runner)
}

pub(crate) trait Reading {
    /// Where a label or a value starts, in pixels from the top left, for each time that it shows.
    fn find_at_size(&self, words: &str, size: f32) -> Vec<UVec2>;

    fn find(&self, words: &str) -> Vec<UVec2> {
        self.find_at_size(words, 12.0)
    }

    fn shows(&self, words: &str) -> bool {
        !self.find(words).is_empty()
    }

    /// How far down it first shows.
    #[track_caller]
    fn line_of(&self, words: &str) -> u32 {
        self.find(words).first().unwrap_or_else(|| panic!("{words:?} is not shown")).y
    }

    /// Whether a value is on a label's line, to its right.
    fn pairs(&self, label: &str, value: &str) -> bool {
        let (labels, values) = (self.find(label), self.find(value));
        labels.iter().any(|label| values.iter().any(|it| it.y == label.y && it.x > label.x))
    }
}

impl Reading for Image {
    fn find_at_size(&self, words: &str, size: f32) -> Vec<UVec2> {
        let text = Text::new(words.to_owned()).with_size(size).with_anchor(Anchor::TOP_LEFT);
        let text = text.with_font("plain.ttf");
        let advance = |it| Canvas::default().measure(&Text::formatted(it).with_size(size));
        let line = words.chars().map(advance).fold(Vec2::ZERO, |sum, it| vec2(sum.x + it.x, it.y));
        let area = line.ceil().as_uvec2();
        let mut registry = Registry::default();
        assets(&registry).set_source(mangle_render::assets::Source::embedded(&*PLAIN_FONT));
        let mut runner =
            App::new("Words").size(area.x, area.y).headless().start(&mut registry).unwrap();
        let alone = sketch(&mut runner, move |canvas| {
            canvas.draw(&text, canvas.screen().point(Anchor::TOP_LEFT));
        });

        let places =
            |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)));
        let cover = |at: UVec2| alone.pixel(at.x, at.y)[0];
        let ink: Vec<_> = places(area).filter(|&at| cover(at) > 180).collect();
        let paper: Vec<_> = places(area).filter(|&at| cover(at) < 10).collect();
        let is_lit = |at: UVec2| self.pixel(at.x, at.y)[..3].iter().all(|&part| part > 105);
        let is_here = |&start: &UVec2| {
            ink.iter().all(|&at| is_lit(start + at)) && !paper.iter().any(|&at| is_lit(start + at))
        };
        places((self.size() + 1).saturating_sub(area)).filter(is_here).collect()
    }
}
