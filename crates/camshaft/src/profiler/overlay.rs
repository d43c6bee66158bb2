use std::{
    fmt::{self, Write},
    time::Duration,
};

use camshaft_canvas::{Canvas, Rect, TextStyle};
use camshaft_gpu::GpuInfo;
use camshaft_math::{Color, Vec2, vec2};

use super::FrameTimes;
use crate::FrameStats;

/// Figures that changed in every frame could not be read.
const REFRESH_SECONDS: f32 = 0.25;
const MARGIN: f32 = 10.0;
/// One logical pixel to a frame.
const GRAPH: Vec2 = vec2(240.0, 48.0);
/// The frame time at the top of the graph, in seconds.
const GRAPH_RANGE: f32 = 0.05;
const ROW_HEIGHT: f32 = 15.0;
const NAME: TextStyle = TextStyle::new(12.0).color(Color::hex(0xB8C0CC));
const VALUE: TextStyle = TextStyle::new(12.0).anchor(1.0, 0.0);

#[derive(Default)]
pub(super) struct Overlay {
    /// A line for each row, with a tab between its name and its value.
    rows: String,
    until_refresh: f32,
}

impl Overlay {
    pub fn refresh(
        &mut self,
        seconds: f32,
        times: &FrameTimes,
        stats: &FrameStats,
        gpu: Option<&GpuInfo>,
    ) {
        self.until_refresh -= seconds;
        if self.until_refresh <= 0.0 {
            self.until_refresh = REFRESH_SECONDS;
            self.rows.clear();
            _ = write_rows(&mut self.rows, times, stats, gpu);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, times: &FrameTimes, notes: &str) {
        let rows = self.rows.lines().chain(notes.lines());
        let rows = rows.map(|row| row.split_once('\t').unwrap_or((row, "")));
        let mut size = GRAPH + vec2(0.0, MARGIN);
        for (name, value) in rows.clone() {
            let width = canvas.measure(name, NAME).x + MARGIN + canvas.measure(value, VALUE).x;
            size = vec2(size.x.max(width.ceil()), size.y + ROW_HEIGHT);
        }
        let inside = Rect::at(Vec2::splat(2.0 * MARGIN), size);
        canvas.fill(
            inside.grown(MARGIN).rounded(6.0),
            Color::hex(0x0B0F16).with_alpha(0.98),
        );
        draw_graph(canvas, Rect::at(inside.min, vec2(size.x, GRAPH.y)), times);
        let mut y = inside.min.y + GRAPH.y + MARGIN;
        for (name, value) in rows {
            canvas.text(name, vec2(inside.min.x, y), NAME);
            canvas.text(value, vec2(inside.max.x, y), VALUE);
            y += ROW_HEIGHT;
        }
    }
}

fn write_rows(
    out: &mut String,
    times: &FrameTimes,
    stats: &FrameStats,
    gpu: Option<&GpuInfo>,
) -> fmt::Result {
    let ms = |time: Duration| time.as_secs_f32() * 1000.0;
    let renderer = &stats.renderer;
    writeln!(out, "Frame rate\t{:.0} fps", times.fps())?;
    writeln!(out, "1% low\t{:.0} fps", times.one_percent_low())?;
    writeln!(out, "CPU update\t{:.2} ms", ms(stats.update_time))?;
    writeln!(out, "CPU render\t{:.2} ms", ms(stats.render_time))?;
    writeln!(out, "Vsync and GPU wait\t{:.2} ms", ms(stats.wait_time))?;
    match renderer
        .pass_times
        .iter()
        .map(|&(_, time)| time)
        .reduce(|a, b| a + b)
    {
        Some(total) => writeln!(out, "GPU\t{:.2} ms", ms(total))?,
        None => writeln!(out, "GPU\tnot measured")?,
    }
    for &(pass, time) in &renderer.pass_times {
        writeln!(out, "    {pass}\t{:.2} ms", ms(time))?;
    }
    writeln!(out, "Draw calls\t{}", renderer.draw_calls)?;
    writeln!(out, "Triangles\t{}", renderer.triangles)?;
    writeln!(out, "Visible objects\t{}", renderer.visible_objects)?;
    if let Some(bytes) = stats.gpu_memory {
        writeln!(out, "GPU memory\t{} MiB", bytes >> 20)?;
    }
    if let Some(presents) = &stats.presents {
        writeln!(out, "Frames presented\t{}", presents.presented)?;
        writeln!(out, "Display refreshes\t{}", presents.refreshes)?;
        writeln!(out, "Frames queued\t{}", presents.queued)?;
    }
    if let Some(gpu) = gpu {
        writeln!(out, "Graphics API\t{}\n{}", gpu.api, gpu.adapter)?;
    }
    Ok(())
}

/// A bar for each frame, the newest on the right, over lines at 60 and 30 frames a second.
fn draw_graph(canvas: &mut Canvas, area: Rect, times: &FrameTimes) {
    let top = |seconds: f32| area.max.y - (seconds / GRAPH_RANGE).min(1.0) * area.size().y;
    canvas.fill(area, Color::hex(0x1B2230));
    for (age, time) in times.iter().take(area.size().x as usize).enumerate() {
        let color = match time.as_millis() {
            ..18 => 0x4ADE80,
            18..35 => 0xFACC15,
            _ => 0xF87171,
        };
        let right = area.max.x - age as f32;
        let bar = Rect {
            min: vec2(right - 1.0, top(time.as_secs_f32())),
            max: vec2(right, area.max.y),
        };
        canvas.fill(bar, Color::hex(color));
    }
    for fps in [60.0, 30.0] {
        canvas.fill(
            Rect::new(area.min.x, top(1.0 / fps).round(), area.size().x, 1.0),
            Color::WHITE.with_alpha(0.15),
        );
    }
}
