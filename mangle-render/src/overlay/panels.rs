//! Draws the contents of the overlay's panels.

use std::collections::VecDeque;
use std::fmt::{self, Display};

use mangle_core::prelude::*;

use super::layout::{LINE_HEIGHT, Layout, PADDING, Panel, SUMMARY_LINES};
use super::measurements::{HISTORY, Measurements, Summary};
use super::messages::Messages;
use super::painter::{LineBox, Painter};
use super::table::Table;
use crate::base::Color;
use crate::canvas::Canvas;

const BRIGHT: Color = Color::WHITE;
const PLAIN: Color = Color::hex(0xd5dbe5);
const DIM: Color = Color::hex(0xa0aabb);
const TITLE: Color = Color::hex(0xffe9a8);

/// The frame time at 60 Hz, in milliseconds.
const FRAME_BUDGET: f64 = 1000.0 / 60.0;

pub(super) fn draw(measurements: &Measurements, messages: &Messages, canvas: &mut Canvas) {
    let painter = &mut Painter::new(canvas);
    let tables = [&measurements.stages, &measurements.systems, &measurements.rows];
    let layout = Layout::new(painter.size, tables.map(Table::len));
    if let Some(panel) = layout.summary {
        draw_summary(painter, panel, measurements);
    }
    for (panel, table) in layout.tables.into_iter().zip(tables) {
        if let Some(panel) = panel {
            draw_table(painter, panel, table);
        }
    }
    if let Some(panel) = layout.messages.filter(|_| messages.count() > 0) {
        draw_messages(painter, panel, messages);
    }
}

fn draw_summary(painter: &mut Painter<'_>, panel: Panel, measurements: &Measurements) {
    let (top, Summary { frame, gpu, stats }) = (painter.panel(panel), measurements.summary);
    let rate = Number(frame.map(|frame| 1000.0 / frame), 0);
    let time = format_args!("{} ms", Number(frame, 1));
    painter.labeled(top, "", time, [TITLE; 2]);
    painter.paragraph(top, format_args!("{rate} fps"), TITLE);

    let graph_lines = panel.lines - SUMMARY_LINES;
    draw_graph(painter, top.down(1), graph_lines as f32 * LINE_HEIGHT, &measurements.history);
    let (under, colors) = (top.down(1 + graph_lines), [PLAIN, BRIGHT]);
    painter.labeled(under, "GPU, ms", Number(gpu, 2), colors);
    painter.labeled(under.down(1), "Draw calls", stats.draw_calls, colors);
    painter.labeled(under.down(2), "Quads", Number(Some(stats.quads as f64), 0), colors);
}

/// A bar for each frame, the newest on the right.
fn draw_graph(painter: &mut Painter<'_>, line: LineBox, height: f32, history: &VecDeque<f64>) {
    let (corner, size) = (line.corner + vec2(0.0, 2.0), vec2(line.width, height - 5.0));
    painter.fill(corner, size, Color::BLACK.with_alpha(0.45));
    // The scale is a power of two times the 60 Hz frame time, so that it seldom changes. A single
    // slow frame may be clipped.
    let longest = history.iter().copied().fold(0.0, f64::max);
    let mean = history.iter().sum::<f64>() / history.len().max(1) as f64;
    let wanted = longest.min(mean * 4.0).max(FRAME_BUDGET / 4.0) * 1.1;
    let top = FRAME_BUDGET * (wanted / FRAME_BUDGET).log2().ceil().exp2();

    let width = size.x / HISTORY as f32;
    for (age, &time) in history.iter().rev().enumerate() {
        let color = match time / FRAME_BUDGET {
            ..1.2 => 0x4cd97b,
            ..2.2 => 0xffc53d,
            _ => 0xff5c5c,
        };
        let bar = vec2(width, (size.y * (time / top) as f32).clamp(1.0, size.y));
        painter.fill(corner + size - bar - vec2(width * age as f32, 0.0), bar, Color::hex(color));
    }
    let middle = corner + vec2(0.0, (size.y / 2.0).floor());
    painter.fill(middle, vec2(size.x, 1.0), BRIGHT.with_alpha(0.25));
    painter.tag(corner, format_args!("{top:.0} ms"), DIM);
}

fn draw_table(painter: &mut Painter<'_>, panel: Panel, table: &Table) {
    let (top, room) = (painter.panel(panel), panel.lines - 1);
    let count = if table.len() > room { room - 1 } else { table.len() };
    let number = |value| Number(Some(value), table.decimals);
    let sum_from = |rank| table.ranked().skip(rank).fold(0.0, |sum, entry| sum + entry.value);
    let total = sum_from(0);
    painter.labeled(top, table.title, number(total), [TITLE; 2]);

    let bar = |painter: &mut Painter<'_>, line: LineBox, value: f64, color: Color| {
        let share = if total > 0.0 { (value / total) as f32 } else { 0.0 };
        let start = line.corner + vec2(2.0 - PADDING.x, 1.0);
        let width = (line.width + 2.0 * PADDING.x - 4.0) * share;
        painter.fill(start, vec2(width, LINE_HEIGHT - 2.0), color.with_alpha(0.3));
        painter.fill(start, vec2(2.0, LINE_HEIGHT - 2.0), color);
    };
    for (index, entry) in table.largest(count).enumerate() {
        let line = top.down(1 + index);
        bar(painter, line, entry.value, entry.color);
        painter.labeled(line, &entry.label, number(entry.value), [PLAIN, BRIGHT]);
    }
    if count < table.len() {
        let (line, rest) = (top.down(room), sum_from(count));
        bar(painter, line, rest, DIM.with_alpha(0.5));
        painter.paragraph(line, format_args!("{} more", table.len() - count), DIM);
        painter.labeled(line, "", number(rest), [DIM; 2]);
    }
}

/// Each message is wrapped if there is room, and truncated otherwise.
fn draw_messages(painter: &mut Painter<'_>, panel: Panel, messages: &Messages) {
    let (count, width) = (messages.count(), panel.width - 2.0 * PADDING.x);
    let lines_for = |painter: &mut Painter<'_>, message, index: usize, used: usize| {
        // Unless this is the last message, reserve a line for "N more".
        let room = panel.lines.saturating_sub(used + usize::from(index + 1 < count));
        (room > 0).then(|| Some(painter.lines_of(message, width)).filter(|&lines| lines <= room))
    };
    let (mut shown, mut used) = (0, 0);
    for message in messages.lines() {
        let Some(lines) = lines_for(painter, message, shown, used) else { break };
        (shown, used) = (shown + 1, used + lines.unwrap_or(1));
    }

    let top = painter.panel(Panel { lines: used + usize::from(shown < count), ..panel });
    let mut used = 0;
    for (index, message) in messages.lines().take(shown).enumerate() {
        let lines = lines_for(painter, message, index, used).flatten();
        match lines {
            Some(_) => painter.paragraph(top.down(used), message, BRIGHT),
            None => painter.labeled(top.down(used), message, "", [BRIGHT; 2]),
        }
        used += lines.unwrap_or(1);
    }
    if shown < count {
        let rest = Number(Some((count - shown) as f64), 0);
        painter.paragraph(top.down(used), format_args!("{rest} more"), DIM);
    }
}

/// Formats `(value, decimals)`, or a dash for `None`. Whole numbers get thousands separators.
struct Number(Option<f64>, usize);

impl Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(None, _) => formatter.write_str("–"),
            Self(Some(value), 0) => match value.round() as u64 {
                whole @ ..1000 => write!(formatter, "{whole}"),
                whole => {
                    let thousands = Self(Some((whole / 1000) as f64), 0);
                    write!(formatter, "{thousands},{:03}", whole % 1000)
                }
            },
            Self(Some(value), decimals) => write!(formatter, "{value:.decimals$}"),
        }
    }
}
