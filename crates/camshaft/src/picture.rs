use std::{fmt, fs, io::Cursor, path::Path};

use anyhow::Context as _;

use crate::Result;

/// A frame as it was drawn, in sRGB.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl Picture {
    pub(crate) fn new([width, height]: [u32; 2], rgba: Vec<u8>) -> Self {
        Self {
            width,
            height,
            rgba,
        }
    }

    /// Reads a picture that was [saved](Self::save).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    // Not generic, or a PNG codec would be compiled again with each edit of a game.
    fn read(path: &Path) -> Result<Self> {
        let image = image::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(
            [image.width(), image.height()],
            image.into_rgba8().into_raw(),
        ))
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and alpha of each pixel, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// Red, green, blue and alpha of the pixel `x` from the left and `y` from the top.
    ///
    /// # Panics
    /// If it lies outside the picture.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(
            x < self.width && y < self.height,
            "({x}, {y}) is outside {self:?}"
        );
        self.pixels()[y as usize * self.width as usize + x as usize]
    }

    /// The root mean square difference in colour: 0 for equal pictures, and 1 for black against
    /// white or for pictures of different sizes.
    pub fn difference(&self, other: &Self) -> f32 {
        if (self.width, self.height) != (other.width, other.height) {
            return 1.0;
        }
        let pairs = self.pixels().iter().zip(other.pixels());
        let squares =
            pairs.flat_map(|(a, b)| (0..3).map(|i| u64::from(a[i].abs_diff(b[i])).pow(2)));
        let mean = squares.sum::<u64>() as f64 / (3 * self.pixels().len()) as f64;
        (mean.sqrt() / 255.0) as f32
    }

    /// The bytes of an opaque PNG file of the picture, shrunk to at most `width` pixels across.
    pub fn thumbnail(&self, width: u32) -> Vec<u8> {
        let width = width.clamp(1, self.width);
        let height = (self.height * width / self.width).max(1);
        let full = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(
            self.width,
            self.height,
            &*self.rgba,
        );
        let small = image::imageops::thumbnail(&full.expect("it has every pixel"), width, height);
        let mut png = Cursor::new(Vec::new());
        (image::DynamicImage::from(small).into_rgb8())
            .write_to(&mut png, image::ImageFormat::Png)
            .expect("memory takes any PNG");
        png.into_inner()
    }

    /// Writes a PNG file. It is opaque, as a window is.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        self.write(path.as_ref())
    }

    fn write(&self, path: &Path) -> Result {
        let rgb: Vec<u8> = self
            .pixels()
            .iter()
            .flat_map(|&[r, g, b, _]| [r, g, b])
            .collect();
        let (color, format) = (image::ColorType::Rgb8, image::ImageFormat::Png);
        // `image::save_buffer` drops its `BufWriter` without a flush, which hides a full disk.
        let mut png = Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut png, &rgb, self.width, self.height, color, format)?;
        fs::write(path, png.get_ref()).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Leaves the pixels out, so that a failed assertion stays readable.
impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}
