/// What DXGI says of the frames that reached the display. Only the change in a count between two
/// readings means anything: with vsync, `refreshes` rising faster than `presented` is stutter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PresentStatistics {
    /// The number of the last frame to be shown.
    pub presented: u32,
    /// The number of the display's refresh at which it was shown.
    pub refreshes: u32,
    /// The frames handed over since that one.
    pub queued: u32,
}

impl PresentStatistics {
    #[cfg(not(windows))]
    pub(crate) fn of(_: &wgpu::Surface<'_>) -> Option<Self> {
        None
    }

    #[cfg(windows)]
    #[allow(unsafe_code, reason = "wgpu does not pass these figures on")]
    pub(crate) fn of(surface: &wgpu::Surface<'_>) -> Option<Self> {
        use windows::Win32::Graphics::Dxgi::DXGI_FRAME_STATISTICS;

        let mut shown = DXGI_FRAME_STATISTICS::default();
        // SAFETY: the swap chain is only read, and is released before the surface can change, which
        // takes the `Gpu` exclusively.
        let handed_over = unsafe {
            let direct3d_12 = || {
                Some(
                    surface
                        .as_hal::<wgpu::hal::api::Dx12>()?
                        .swap_chain()?
                        .into(),
                )
            };
            let chain = camshaft_d3d11::swap_chain(surface).or_else(direct3d_12)?;
            chain.GetFrameStatistics(&mut shown).ok()?;
            chain.GetLastPresentCount().ok()?
        };
        Some(Self {
            presented: shown.PresentCount,
            refreshes: shown.PresentRefreshCount,
            queued: handed_over.saturating_sub(shown.PresentCount),
        })
    }
}
