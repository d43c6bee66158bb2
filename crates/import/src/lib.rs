//! Reads model and image files into Camshaft's data types.
//!
//! Models: glTF, GLB, OBJ and, with the feature `fbx`, FBX. Images: PNG, JPEG, TGA, BMP, HDR, DDS
//! and KTX2.

/// Ends a load with a formatted cause.
macro_rules! bail {
    ($($message:tt)+) => {
        return Err(format!($($message)+).into())
    };
}

/// Ends a load with a formatted cause, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            bail!($($message)+);
        }
    };
}

mod code_page;
#[cfg(feature = "fbx")]
mod fbx;
mod geometry;
mod gltf;
mod limits;
mod memo;
mod obj;
mod picture;
mod polygon;
mod surface;
mod textures;

use std::{borrow::Cow, io::Read};

use camshaft_assets::{Assets, LoadResult, Model, Source};
use encoding_rs_io::DecodeReaderBytesBuilder;
#[doc(hidden)]
pub use gltf::pack_glb;

/// The extensions of the files that load as a [`Model`].
pub const MODEL_EXTENSIONS: &[&str] = &["gltf", "glb", "fbx", "obj"];

/// The extensions of the files that load as an [`Image`](camshaft_assets::Image).
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "hdr", "dds", "ktx2"];

/// Teaches a store to load models and images.
pub fn register(assets: &mut Assets) {
    assets.register(load_model);
    assets.register(picture::load);
}

fn load_model(source: &Source) -> LoadResult<Model> {
    let bytes = source.bytes()?;
    check_present(&bytes)?;
    match extension(source.path()).as_str() {
        "gltf" | "glb" => gltf::load(source, &bytes),
        "obj" => obj::load(source, bytes),
        #[cfg(feature = "fbx")]
        "fbx" => fbx::load(source, bytes),
        #[cfg(not(feature = "fbx"))]
        "fbx" => bail!("FBX files need the cargo feature `fbx`"),
        _ => bail!(
            "a model's name must end in one of {}",
            MODEL_EXTENSIONS.join(", ")
        ),
    }
}

/// Refuses the two kinds of file that hold nothing of what their name promises.
fn check_present(bytes: &[u8]) -> LoadResult<()> {
    ensure!(!bytes.is_empty(), "it is empty");
    ensure!(
        !bytes.starts_with(b"version https://git-lfs"),
        "it is a Git LFS pointer; fetch the real file with `git lfs pull`"
    );
    Ok(())
}

fn extension(path: &str) -> String {
    path.rsplit('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// Applies and removes a byte order mark. Unmarked bytes pass through unchanged, so that binary FBX
/// and file names in a code page stay intact.
fn transcode_text(bytes: Cow<'_, [u8]>) -> LoadResult<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    (DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true))
    .build(&*bytes)
    .read_to_end(&mut text)?;
    Ok(text)
}
