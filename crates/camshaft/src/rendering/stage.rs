//! The render stage: draws jobs, and replaces a lost device.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::SyncSender,
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Context as _;
use camshaft_gpu::{Gpu, GpuError, GpuInfo, GpuSettings, WindowTarget};
use camshaft_render::Packet;

use super::graphics::Graphics;
use crate::{FrameStats, Picture, Result, stats::Stopwatch};

/// A hidden window may refuse frames at once, and nothing else would then slow the loop.
const REST: Duration = Duration::from_millis(15);

/// One frame's work on its way to the renderer, and the renderer's report on the way back.
#[derive(Default)]
pub(crate) struct Job {
    pub packet: Packet,
    pub size: [u32; 2],
    pub vsync: bool,
    /// If not, the renderer only takes the packet in.
    pub visible: bool,
    pub stats: FrameStats,
    /// Set on the first job back from each device.
    pub new_gpu: Option<GpuInfo>,
}

impl Job {
    /// Leaves a packet that changes nothing in the renderer's copy of the scene.
    pub fn drop_scene_changes(&mut self) {
        let scene = &mut self.packet.scene;
        scene.reset = false;
        scene.removed.clear();
        scene.shown.clear();
        scene.moved.clear();
        scene.poses.clear();
    }
}

pub(crate) struct Stage {
    /// `None` once recovery has failed.
    graphics: Option<Graphics>,
    device_replaced: Arc<AtomicBool>,
    hand_back: SyncSender<Box<Job>>,
    last: Box<Job>,
    pub stopwatch: Option<Stopwatch>,
}

impl Stage {
    pub fn open(
        settings: GpuSettings,
        window: Option<WindowTarget>,
        hand_back: SyncSender<Box<Job>>,
        device_replaced: Arc<AtomicBool>,
    ) -> Result<Self> {
        let graphics = Graphics::open(settings, window)?;
        let new_gpu = Some(graphics.gpu.info().clone());
        _ = hand_back.send(Box::new(Job {
            new_gpu,
            ..Job::default()
        }));
        Ok(Self {
            graphics: Some(graphics),
            device_replaced,
            hand_back,
            last: Box::default(),
            stopwatch: None,
        })
    }

    pub fn gpu(&self) -> Result<&Gpu> {
        Ok(&self.graphics.as_ref().context(GpuError::DeviceLost)?.gpu)
    }

    pub fn last_stats(&self) -> &FrameStats {
        &self.last.stats
    }

    pub fn draw(&mut self, mut job: Box<Job>) -> Result {
        profiling::scope!("render");
        self.replace_lost_device()?;
        let graphics = self.graphics.as_mut().context(GpuError::DeviceLost)?;
        graphics.has_scene |= job.packet.scene.reset;
        if !graphics.has_scene {
            job.drop_scene_changes();
            job.visible = false;
        }

        let start = Instant::now();
        graphics.gpu.set_vsync(job.vsync);
        let frame = if job.visible {
            graphics.gpu.begin_frame(job.size)?
        } else {
            None
        };
        if job.visible && frame.is_none() {
            job.visible = false;
            thread::sleep(REST);
        }
        let ready = Instant::now();
        _ = self.hand_back.send(mem::replace(&mut self.last, job));
        let Job { packet, stats, .. } = &mut *self.last;

        let rendering = Instant::now();
        graphics.render(packet, frame.as_ref());
        let presenting = Instant::now();
        if let Some(frame) = frame {
            graphics.gpu.present(frame);
        }
        let waiting = Instant::now();
        graphics.gpu.wait_for_turn();
        let end = Instant::now();

        stats.render_time = presenting - rendering;
        stats.wait_time = (ready - start) + (end - presenting);
        let measured = packet.settings.measure.then_some(&graphics.gpu);
        stats.gpu_memory = measured.and_then(Gpu::memory_used);
        stats.presents = measured.and_then(Gpu::present_statistics);
        profiling::finish_frame!();
        stats.renderer.clone_from(graphics.renderer.stats());
        stats.renderer.draw_calls += packet.drawing.draw_calls() as u32;
        stats.renderer.triangles += packet.drawing.triangles() as u64;
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.frame(waiting, end);
        }
        Ok(())
    }

    /// The last frame, or `None` if a lost device took it. It is drawn again if it was not kept.
    pub fn picture(&mut self) -> Result<Option<Picture>> {
        self.replace_lost_device()?;
        let graphics = self.graphics.as_mut().context(GpuError::DeviceLost)?;
        let job = &mut self.last;
        if !graphics.has_scene {
            return Ok(None);
        }
        let pixels = if job.visible
            && let Some(frame) = graphics.gpu.last_frame()
        {
            graphics.gpu.read_pixels(frame)
        } else {
            let frame = graphics
                .gpu
                .begin_offscreen_frame(job.size)?
                .context("the window is hidden")?;
            job.drop_scene_changes();
            graphics.render(&mut job.packet, Some(&frame));
            let pixels = graphics.gpu.read_pixels(&frame);
            graphics.gpu.present(frame);
            job.visible = true;
            pixels
        };
        Ok(Some(Picture::new(job.size, pixels?)))
    }

    fn replace_lost_device(&mut self) -> Result {
        if let Some(lost) = self.graphics.take_if(|graphics| graphics.gpu.is_lost()) {
            let graphics = self.graphics.insert(lost.reopen()?);
            self.last.new_gpu = Some(graphics.gpu.info().clone());
            self.device_replaced.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
