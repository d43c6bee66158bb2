//! Handles report the values of their descriptors, even if creation failed.

use wgpu::*;

use crate::rig::*;

conformance!(
    valid_handles_report_their_descriptors,
    invalid_handles_report_their_descriptors
);

fn valid_handles_report_their_descriptors(rig: &Rig) {
    let buffer = rig.readable(48);
    assert_eq!(buffer.size(), 48);
    assert!(buffer.usage().contains(BufferUsages::MAP_READ));

    let texture = rig.texture(TextureFormat::Rg8Unorm, 6, 4);
    assert_eq!(texture.size(), extent(6, 4, 1));
    assert_eq!(texture.format(), TextureFormat::Rg8Unorm);
    assert_eq!((texture.mip_level_count(), texture.sample_count()), (1, 1));

    let query_set = rig.device.create_query_set(&QuerySetDescriptor {
        label: None,
        ty: QueryType::Occlusion,
        count: 3,
    });
    assert_eq!(query_set.count(), 3);
    assert!(matches!(query_set.ty(), QueryType::Occlusion));

    let destination = rig.buffer(&[0u8; 4], BufferUsages::empty());
    (rig.device.queue()).write_buffer(&destination, 0, &[7; 4]);
    assert_eq!(rig.read::<u8>(&destination), [7; 4]);
}

fn invalid_handles_report_their_descriptors(rig: &Rig) {
    let error = rig.error_from(|| assert_eq!(rig.readable(1 << 40).size(), 1 << 40));
    assert!(error.is_some());
    let error = rig.error_from(|| {
        let texture = rig.texture(TextureFormat::R8Unorm, 1 << 20, 1);
        assert_eq!(texture.width(), 1 << 20);
    });
    assert!(error.is_some());
}
