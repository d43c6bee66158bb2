//! wgpu's API is the contract. Each case states its results outright, and must give them on
//! Direct3D 11 and Direct3D 12 on Windows, and on Vulkan elsewhere.

/// Runs each case on each back end, as a test of its own.
macro_rules! conformance {
    ($($case:ident),+ $(,)?) => {
        conformance!(@on d3d11, windows: $($case)+);
        conformance!(@on d3d12, windows: $($case)+);
        conformance!(@on vulkan, not(windows): $($case)+);
    };
    (@on $api:ident, $platform:meta: $($case:ident)+) => {
        #[cfg($platform)]
        mod $api {$(
            #[test]
            fn $case() {
                super::$case(&crate::rig::Rig::$api());
            }
        )+}
    };
}

/// For cases that Wine's Direct3D 11 or 12 gets wrong. `scripts/test-windows` runs them on DXVK, and
/// the workflow on Windows itself, with `--include-ignored`.
macro_rules! conformance_beyond_wine {
    ($($case:ident),+ $(,)?) => {$(
        mod $case {
            #[cfg(windows)]
            #[test]
            #[ignore = "Wine's own Direct3D gets this wrong"]
            fn d3d11() {
                super::$case(&crate::rig::Rig::d3d11());
            }

            #[cfg(not(windows))]
            #[test]
            fn vulkan() {
                super::$case(&crate::rig::Rig::vulkan());
            }
        }
    )+};
}

mod attributes;
mod bindings;
mod buffers;
mod draws;
#[cfg(windows)]
mod own;
mod queries;
mod refusals;
mod rig;
mod targets;
mod textures;
