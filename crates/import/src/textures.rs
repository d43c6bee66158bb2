//! Where a model's images are, and how they become assets.

use std::borrow::Cow;

use camshaft_assets::{Handle, Image, LoadResult, Source};

use crate::picture;

/// Where an image is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Picture<'a> {
    /// At this path from the asset root.
    File(String),
    Embedded {
        name: String,
        bytes: Cow<'a, [u8]>,
    },
    /// Nowhere, for this reason.
    Missing(String),
}

impl Picture<'_> {
    pub fn found(search: LoadResult<String>) -> Self {
        search.map_or_else(|cause| Self::Missing(cause.to_string()), Self::File)
    }

    /// The image as an asset. A file is shared with all else that loads it, and reloads alone.
    pub fn load(&self, source: &Source) -> Handle<Image> {
        match self {
            Self::File(path) => source.load(path),
            _ => self
                .decode(source)
                .map_or_else(|cause| source.failed(cause), Handle::new),
        }
    }

    /// The pixels, at once. An error names the image.
    pub fn decode(&self, source: &Source) -> Result<Image, String> {
        let (name, image) = match self {
            Self::File(path) => (
                path,
                source
                    .read(path)
                    .and_then(|bytes| picture::decode(&bytes, path)),
            ),
            Self::Embedded { name, bytes } => (name, picture::decode(bytes, name)),
            Self::Missing(cause) => return Err(format!("the texture {cause}")),
        };
        image.map_err(|cause| format!("the texture {name}: {cause}"))
    }
}
