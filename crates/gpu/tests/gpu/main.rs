//! The behaviour of the device, on the API that `CAMSHAFT_BACKEND` names.

#[cfg(windows)]
mod window;

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use camshaft_gpu::{Api, Frame, Gpu, GpuError, GpuSettings};

fn open() -> Gpu {
    camshaft_gpu::watch_validation_layers();
    Gpu::new(&GpuSettings::default(), None).unwrap()
}

fn clear(gpu: &Gpu, view: &wgpu::TextureView) {
    let color = wgpu::Color {
        r: 0.2158,
        g: 0.0,
        b: 1.0,
        a: 1.0,
    };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(color),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });
    gpu.queue().submit([encoder.finish()]);
}

fn begin(gpu: &mut Gpu, size: [u32; 2]) -> Frame {
    gpu.begin_frame(size).unwrap().unwrap()
}

#[test]
fn both_views_reach_the_same_pixels_at_any_size() {
    let mut gpu = open();
    for size in [[3, 2], [3, 2], [70, 5], [1, 1]] {
        let frame = begin(&mut gpu, size);
        let count = (size[0] * size[1]) as usize;
        clear(&gpu, &frame.view);
        assert_eq!(
            gpu.read_pixels(&frame).unwrap(),
            [128, 0, 255, 255].repeat(count)
        );
        clear(&gpu, &frame.gamma_view);
        assert_eq!(
            gpu.read_pixels(&frame).unwrap(),
            [55, 0, 255, 255].repeat(count)
        );
        gpu.present(frame);
    }
    assert!(gpu.memory_used().is_some());
    assert!(gpu.supports_samples(gpu.format(), 4));
    assert!(!gpu.supports_samples(gpu.format(), 3));
    assert_eq!(gpu.take_errors(), [""; 0]);
}

#[test]
fn an_empty_frame_is_skipped_and_a_huge_one_refused() {
    let mut gpu = open();
    assert!(gpu.begin_frame([0, 10]).unwrap().is_none());
    assert!(matches!(
        gpu.begin_frame([1 << 20, 1]),
        Err(GpuError::TooLarge { .. })
    ));
}

#[test]
fn a_mistake_is_kept_for_the_caller() {
    let gpu = open();
    let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("four bytes"),
        size: 4,
        usage: wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    gpu.queue().write_buffer(&buffer, 0, &[0; 8]);
    assert_eq!(gpu.take_errors().len(), 1);
    assert_eq!(gpu.take_errors().len(), 0);
}

#[test]
fn a_device_lost_in_mid_frame_is_reported_and_replaced() {
    let mut gpu = open();
    let frame = begin(&mut gpu, [4, 4]);
    gpu.lose_device();
    clear(&gpu, &frame.view);
    assert!(matches!(gpu.read_pixels(&frame), Err(GpuError::DeviceLost)));
    gpu.present(frame);
    assert!(gpu.is_lost());
    assert!(gpu.begin_frame([4, 4]).unwrap().is_none());
    assert_eq!(gpu.take_errors(), [""; 0]);
    drop(gpu);

    let mut gpu = open();
    let frame = begin(&mut gpu, [1, 1]);
    clear(&gpu, &frame.view);
    assert_eq!(gpu.read_pixels(&frame).unwrap(), [128, 0, 255, 255]);
}

#[test]
fn api_names_are_parsed_or_refused() {
    assert_eq!(" D3D11 ".parse::<Api>().unwrap(), Api::Direct3D11);
    let error = "opengl".parse::<Api>().unwrap_err().to_string();
    assert!(
        error.contains("opengl") && error.contains("d3d12, d3d11 or vulkan"),
        "{error}"
    );
}

#[test]
fn frames_that_are_never_presented_do_not_pile_up() {
    let mut gpu = open();
    let target = begin(&mut gpu, [2048, 2048]);
    let finished = Arc::new(AtomicU32::new(0));
    for submitted in 1..=20 {
        clear(&gpu, &target.view);
        gpu.submit_frame([]);
        let count = finished.clone();
        (gpu.queue()).on_submitted_work_done(move || _ = count.fetch_add(1, Relaxed));
        gpu.wait_for_turn();
        assert!(submitted - finished.load(Relaxed) <= 2);
    }
}
