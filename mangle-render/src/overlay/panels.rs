//! What each card shows.

use std::collections::VecDeque;
use std::fmt::{self, Display};

use mangle_core::prelude::*;

use super::layout::{Card, LINE, PADDING, Plan, SUMMARY_LINES};
use super::measurements::{Figures, HISTORY, Summary};
use super::messages::Notes;
use super::painter::{Painter, Row};
use super::table::{Entry, Table};
use crate::base::color::Color;
use crate::canvas::Canvas;

const BRIGHT: Color = Color::WHITE;
const PLAIN: Color = Color::hex(0xd5dbe5);
const DIM: Color = Color::hex(0xa0aabb);
const TITLE: Color = Color::hex(0xffe9a8);

/// A frame of a display that shows 60 a second, in milliseconds.
const REFRESH: f64 = 1000.0 / 60.0;

pub(super) fn draw(figures: &Figures, notes: &Notes, canvas: &mut Canvas) {
    let painter = &mut Painter::new(canvas);
    let tables = [&figures.stages, &figures.systems, &figures.rows];
    let plan = Plan::new(painter.size, tables.map(Table::len));
    if let Some(card) = plan.summary {
        draw_summary(painter, card, figures);
    }
    let [stages, systems, rows] = plan.tables;
    if let Some(card) = stages {
        draw_table(painter, card, &figures.stages, |count| figures.stages.largest_in_order(count));
    }
    for (card, table) in [(systems, &figures.systems), (rows, &figures.rows)] {
        if let Some(card) = card {
            draw_table(painter, card, table, |count| table.ranked().take(count));
        }
    }
    if let Some(card) = plan.notes.filter(|_| notes.count() > 0) {
        draw_notes(painter, card, notes);
    }
}

fn draw_summary(painter: &mut Painter<'_>, card: Card, figures: &Figures) {
    let (top, Summary { frame, gpu, stats }) = (painter.card(card), figures.summary);
    let rate = Figure(frame.map(|frame| 1000.0 / frame), 0);
    let time = format_args!("{} ms", Figure(frame, 1));
    painter.pair(top, "", time, [TITLE; 2]);
    painter.paragraph(top, format_args!("{rate} fps"), TITLE);

    let graph_lines = card.lines - SUMMARY_LINES;
    draw_graph(painter, top.down(1), graph_lines as f32 * LINE, &figures.history);
    let (under, colors) = (top.down(1 + graph_lines), [PLAIN, BRIGHT]);
    painter.pair(under, "GPU, ms", Figure(gpu, 2), colors);
    painter.pair(under.down(1), "Draw calls", stats.draw_calls, colors);
    painter.pair(under.down(2), "Quads", Figure(Some(stats.quads as f64), 0), colors);
}

/// A bar for each frame, the newest on the right.
fn draw_graph(painter: &mut Painter<'_>, row: Row, height: f32, history: &VecDeque<f64>) {
    let (corner, size) = (row.corner + vec2(0.0, 2.0), vec2(row.width, height - 5.0));
    painter.fill(corner, size, Color::BLACK.with_alpha(0.45));
    // The scale goes by doublings, so that it seldom moves. One hitch may run off the top.
    let longest = history.iter().copied().fold(0.0, f64::max);
    let mean = history.iter().sum::<f64>() / history.len().max(1) as f64;
    let wanted = longest.min(mean * 4.0).max(REFRESH / 4.0) * 1.1;
    let top = REFRESH * (wanted / REFRESH).log2().ceil().exp2();

    let width = size.x / HISTORY as f32;
    for (age, &time) in history.iter().rev().enumerate() {
        let color = match time / REFRESH {
            ..1.2 => 0x4cd97b,
            ..2.2 => 0xffc53d,
            _ => 0xff5c5c,
        };
        let bar = vec2(width, (size.y * (time / top) as f32).clamp(1.0, size.y));
        painter.fill(corner + size - bar - vec2(width * age as f32, 0.0), bar, Color::hex(color));
    }
    let middle = corner + vec2(0.0, (size.y / 2.0).floor());
    painter.fill(middle, vec2(size.x, 1.0), BRIGHT.with_alpha(0.25));
    let scale = format_args!("{top:.0} ms");
    painter.tag(corner, scale, DIM);
}

fn draw_table<'a, Shown: Iterator<Item = &'a Entry>>(
    painter: &mut Painter<'_>,
    card: Card,
    table: &'a Table,
    choose: impl FnOnce(usize) -> Shown,
) {
    let (top, room) = (painter.card(card), card.lines - 1);
    let count = if table.len() > room { room - 1 } else { table.len() };
    let figure = |value| Figure(Some(value), table.decimals);
    let sum_from = |rank| table.ranked().skip(rank).fold(0.0, |sum, entry| sum + entry.value);
    let total = sum_from(0);
    painter.pair(top, table.title, figure(total), [TITLE; 2]);

    let bar = |painter: &mut Painter<'_>, row: Row, value: f64, color: Color| {
        let share = if total > 0.0 { (value / total) as f32 } else { 0.0 };
        let start = row.corner + vec2(2.0 - PADDING.x, 1.0);
        let width = (row.width + 2.0 * PADDING.x - 4.0) * share;
        painter.fill(start, vec2(width, LINE - 2.0), color.with_alpha(0.3));
        painter.fill(start, vec2(2.0, LINE - 2.0), color);
    };
    for (index, entry) in choose(count).enumerate() {
        let row = top.down(1 + index);
        bar(painter, row, entry.value, entry.color);
        painter.pair(row, &entry.name, figure(entry.value), [PLAIN, BRIGHT]);
    }
    if count < table.len() {
        let (row, rest) = (top.down(room), sum_from(count));
        bar(painter, row, rest, DIM.with_alpha(0.5));
        painter.paragraph(row, format_args!("{} more", table.len() - count), DIM);
        painter.pair(row, "", figure(rest), [DIM; 2]);
    }
}

/// Each note is wrapped if there is room for that, and else cut short.
fn draw_notes(painter: &mut Painter<'_>, card: Card, notes: &Notes) {
    let (count, width) = (notes.count(), card.width - 2.0 * PADDING.x);
    let lines_for = |painter: &Painter<'_>, note, index: usize, used: usize| {
        // Unless it is the last, a line is kept for saying how many more there are.
        let room = card.lines.saturating_sub(used + usize::from(index + 1 < count));
        (room > 0).then(|| Some(painter.lines_of(note, width)).filter(|&lines| lines <= room))
    };
    let (mut shown, mut used) = (0, 0);
    for note in notes.lines() {
        let Some(lines) = lines_for(painter, note, shown, used) else { break };
        (shown, used) = (shown + 1, used + lines.unwrap_or(1));
    }

    let top = painter.card(Card { lines: used + usize::from(shown < count), ..card });
    let mut used = 0;
    for (index, note) in notes.lines().take(shown).enumerate() {
        let lines = lines_for(painter, note, index, used).flatten();
        match lines {
            Some(_) => painter.paragraph(top.down(used), note, BRIGHT),
            None => painter.pair(top.down(used), note, "", [BRIGHT; 2]),
        }
        used += lines.unwrap_or(1);
    }
    if shown < count {
        painter.paragraph(
            top.down(used),
            format_args!("{} more", Figure(Some((count - shown) as f64), 0)),
            DIM,
        );
    }
}

/// A number with this many decimals, or a dash if it isn't known. Whole ones are grouped.
struct Figure(Option<f64>, usize);

impl Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(None, _) => formatter.write_str("–"),
            Self(Some(value), 0) => match value.round() as u64 {
                whole @ ..1000 => write!(formatter, "{whole}"),
                whole => write!(
                    formatter,
                    "{},{:03}",
                    Self(Some((whole / 1000) as f64), 0),
                    whole % 1000
                ),
            },
            Self(Some(value), decimals) => write!(formatter, "{value:.decimals$}"),
        }
    }
}
