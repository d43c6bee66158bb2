/// How many more bytes this frame may upload, so that streaming causes no long frame.
#[derive(Clone, Copy, Default)]
pub struct Budget(usize);

impl Budget {
    pub const UNLIMITED: Self = Self(usize::MAX);
    pub const FRAME: Self = Self(2 << 20);

    pub fn is_unlimited(self) -> bool {
        self.0 == usize::MAX
    }

    pub fn left(self) -> usize {
        self.0
    }

    pub fn spend(&mut self, bytes: usize) {
        self.0 = self.0.saturating_sub(bytes);
    }
}
