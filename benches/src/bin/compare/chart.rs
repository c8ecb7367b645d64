//! The ratios as a bar chart, in SVG.

use crate::speed::Row;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 150.0;
const ROW_HEIGHT: f64 = 26.0;
const TOP: f64 = 56.0;
/// The axis is logarithmic, and runs between these powers of two.
const POWERS: std::ops::RangeInclusive<i32> = -2..=5;

fn x(ratio: f64) -> f64 {
    let (low, high) = (f64::from(*POWERS.start()), f64::from(*POWERS.end()));
    LABELS + (ratio.log2().clamp(low, high) - low) / (high - low) * (WIDTH - LABELS - 110.0)
}

pub(crate) fn draw(rows: &[Row]) -> String {
    let bars: Vec<_> = rows.iter().filter_map(|row| Some((row, row.rival()?))).collect();
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="13">"#,
            bottom + 30.0
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        r#"<text x="12" y="24" font-size="16" font-weight="bold">How many times as fast as the best peer Mangle is</text>"#.to_owned(),
        r#"<text x="12" y="43" fill="dimgray">Further right is better. Black mark: Mangle with AVX2 alone. White dot: against peers built for this processor.</text>"#.to_owned(),
    ];
    for ratio in POWERS.map(|power| 2_f64.powi(power)) {
        let (x, colour) = (x(ratio), if ratio == 1.0 { "gray" } else { "gainsboro" });
        lines.push(format!(r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{colour}"/>"#));
        lines.push(format!(
            r#"<text x="{x:.1}" y="{}" text-anchor="middle" fill="dimgray">{ratio}×</text>"#,
            bottom + 18.0
        ));
    }
    for (index, (row, (rival, time))) in bars.into_iter().enumerate() {
        let (name, ratio, top) = (&row.name, time / row.mangle(), TOP + ROW_HEIGHT * index as f64);
        let (left, right, text) = (x(ratio.min(1.0)), x(ratio.max(1.0)), top + 17.0);
        let (narrow, native) = (
            x(time / row.mangle_avx2()),
            row.native_rival().map(|(_, time)| x(time / row.mangle())),
        );
        let colour = if ratio >= 1.0 { "steelblue" } else { "darkorange" };
        lines.extend([
            format!(r#"<text x="{}" y="{text}" text-anchor="end">{name}</text>"#, LABELS - 10.0),
            format!(
                r#"<rect x="{left:.1}" y="{}" width="{:.1}" height="16" fill="{colour}"/>"#,
                top + 5.0,
                right - left
            ),
            format!(r#"<path d="M{narrow:.1} {}v22" stroke="black" stroke-width="2"/>"#, top + 2.0),
            format!(
                r#"<text x="{:.1}" y="{text}">{ratio:.1}× {}</text>"#,
                right.max(narrow).max(native.unwrap_or(0.0)) + 10.0,
                rival.name()
            ),
        ]);
        lines.extend(native.map(|x| {
            format!(
                r#"<circle cx="{x:.1}" cy="{}" r="4" fill="white" stroke="black"/>"#,
                top + 13.0
            )
        }));
    }
    lines.join("\n") + "\n</svg>\n"
}
