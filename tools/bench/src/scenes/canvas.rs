//! Shapes and labels, which are compared with femtovg.

use std::fmt::Write;

use camshaft::prelude::*;
use camshaft_scenes::{
    Animation,
    circling::{Circling, in_view},
    formulas::Frame,
    stage,
};

pub fn shapes(_: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let shapes = Circling::all(count, false);
    Ok(move |cx: &mut Context, frame| {
        in_view(cx, |canvas| {
            for (index, shape) in shapes.iter().enumerate() {
                let (at, turn) = shape.at(frame);
                let radius = 8.0 + 8.0 * shape.bulk + 2.0 * turn.y;
                let (color, pen, arm) =
                    (stage::color(index), Stroke::new(2.0).round(), turn * radius);
                let side = arm.perp() / 2.0;
                match index % 6 {
                    0 => canvas.fill(Rect::centered(at, vec2(2.0 * radius, radius)), color),
                    1 => canvas.fill(
                        Rect::centered(at, Vec2::splat(2.0 * radius)).rounded(radius / 2.0),
                        color,
                    ),
                    2 => canvas.fill(Figure::circle(at, radius), color),
                    3 => canvas.stroke(Figure::circle(at, radius), color, pen),
                    4 => canvas.stroke(Figure::line(at - arm, at + arm), color, pen),
                    _ => canvas.fill(
                        Figure::polygon(&[at + arm, at - arm + side, at - arm - side]),
                        color,
                    ),
                }
            }
        })
    })
}

pub fn labels(_: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    Ok(labels_with(":", count))
}

/// The dash is not ASCII, so each label goes through the full shaper.
pub fn shaped_labels(_: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    Ok(labels_with(" –", count))
}

fn labels_with(separator: &'static str, count: u32) -> impl Animation {
    let (labels, mut text) = (Circling::all(count, false), String::new());
    move |cx: &mut Context, frame: Frame| {
        in_view(cx, |canvas| {
            for (index, label) in labels.iter().enumerate() {
                text.clear();
                let number = (7 * frame.0 as usize + 13 * index) % 10_000;
                _ = write!(text, "Unit {index}{separator} {number}");
                canvas.text(
                    &text,
                    label.at(frame).0,
                    TextStyle::new(14.0).color(stage::color(index)),
                );
            }
        })
    }
}
