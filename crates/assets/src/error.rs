use std::sync::Arc;

/// What a loader gives: the asset, or any error. The store adds the file's name.
pub type LoadResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Why a file did not load.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct AssetError {
    /// The file, from the asset root.
    pub path: Arc<str>,
    /// What is wrong with it.
    pub cause: String,
}

/// What is inconsistent in a mesh or an image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DataError(pub(crate) String);

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::DataError(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// The message of a panic that was caught.
pub fn panic_message(payload: &(dyn std::any::Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref().copied())
        .unwrap_or("no message")
}
