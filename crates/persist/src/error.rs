use camshaft_assets::AssetError;
use camshaft_save::ErrorKind;
use camshaft_scene::SceneError;

/// Why a scene could not be captured or restored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PersistError {
    /// The scene holds a type of component that saving would drop.
    #[error("the component `{0}` would be lost: register it with the scene format, or skip it")]
    Unregistered(&'static str),
    /// The save holds components under a name that is not registered.
    #[error("the saved scene has `{0}` components: register them, or remove them in a migration")]
    Unknown(String),
    /// A part of the saved scene does not fit its type.
    #[error("in the saved scene's `{part}`: {cause}")]
    Mismatch {
        /// The name of the component or value.
        part: String,
        /// The field at fault and why.
        cause: ErrorKind,
    },
    /// A component or value cannot be saved, such as one that holds an asset without a name.
    #[error("in the scene's `{part}`: {cause}")]
    Unsupported {
        /// The name of the component or value.
        part: String,
        /// The field at fault and why.
        cause: ErrorKind,
    },
    /// A model of the saved scene does not load.
    #[error("a model of the saved scene does not load: {0}")]
    Model(#[from] AssetError),
    /// The saved scene contradicts itself.
    #[error("the saved scene is inconsistent: {0}")]
    Inconsistent(#[from] SceneError),
}

pub type Result<T = ()> = std::result::Result<T, PersistError>;
