use std::{fmt, sync::Arc};

use crate::{
    binding::GroupLayout,
    fault::{Fault, Result},
    shared::Shared,
};

/// A kind of thing that a device makes.
pub(crate) trait Kind: Send + Sync + 'static {
    const NAME: &str;

    /// The descriptor values that a handle reports, even if creation failed.
    type Attributes: Send + Sync;

    /// Runs when the user's last handle is dropped.
    fn abandon(&self, _shared: &Shared) {}
}

/// What a wgpu handle holds. Creation cannot fail in wgpu's API: it reports an error and gives an
/// invalid object, whose every use is another error.
pub(crate) struct Object<T: Kind> {
    pub shared: Arc<Shared>,
    pub attributes: T::Attributes,
    inner: Option<Arc<T>>,
}

impl<T: Kind<Attributes = ()>> Object<T> {
    pub fn new(
        shared: &Arc<Shared>,
        label: wgpu::Label<'_>,
        made: Result<impl Into<Arc<T>>>,
    ) -> Self {
        Self::with_attributes(shared, label, (), made)
    }
}

impl<T: Kind> Object<T> {
    pub fn with_attributes(
        shared: &Arc<Shared>,
        label: wgpu::Label<'_>,
        attributes: T::Attributes,
        made: Result<impl Into<Arc<T>>>,
    ) -> Self {
        let report = |fault| {
            let name = label.map(|label| format!(" '{label}'")).unwrap_or_default();
            shared.report(&format!("the creation of {}{name}", T::NAME), fault);
        };
        Self {
            shared: shared.clone(),
            attributes,
            inner: made.map(Into::into).map_err(report).ok(),
        }
    }

    pub fn get(&self) -> Result<&Arc<T>> {
        self.inner
            .as_ref()
            .ok_or_else(|| invalid!("the {} is invalid", T::NAME))
    }
}

impl<T: Kind> Drop for Object<T> {
    fn drop(&mut self) {
        if let Some(inner) = &self.inner {
            inner.abandon(&self.shared);
        }
    }
}

impl<T: Kind> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::NAME)
    }
}

/// Declares a [`Kind`] whose wgpu interface has no methods.
macro_rules! plain_kind {
    ($kind:ty, $name:literal, $interface:ident) => {
        impl $crate::object::Kind for $kind {
            const NAME: &str = $name;
            type Attributes = ();
        }

        impl wgpu::custom::$interface for $crate::object::Object<$kind> {}
    };
}
pub(crate) use plain_kind;

/// Stands in for the objects that Direct3D 11 cannot make. It is always invalid.
pub(crate) enum Missing {}

plain_kind!(Missing, "object", TlasInterface);

impl wgpu::custom::BlasInterface for Object<Missing> {
    fn prepare_compact_async(&self, callback: wgpu::custom::BlasCompactCallback) {
        callback(Err(wgpu::BlasAsyncError));
    }

    fn ready_for_compaction(&self) -> bool {
        false
    }
}

impl wgpu::custom::ExternalTextureInterface for Object<Missing> {
    fn destroy(&self) {}
}

impl wgpu::custom::RayTracingPipelineInterface for Object<Missing> {
    fn get_bind_group_layout(&self, _: u32) -> wgpu::custom::DispatchBindGroupLayout {
        let refusal = Err::<GroupLayout, _>(Fault::Unsupported("ray tracing"));
        wgpu::custom::DispatchBindGroupLayout::custom(Object::<GroupLayout>::new(
            &self.shared,
            None,
            refusal,
        ))
    }
}

impl wgpu::custom::PipelineCacheInterface for Object<Missing> {
    fn get_data(&self) -> Option<Vec<u8>> {
        None
    }
}
