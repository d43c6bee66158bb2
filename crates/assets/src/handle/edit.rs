//! Edits of an asset whose closure may use any handle, this one included, without deadlock.

use std::{cell::Cell, mem, sync::Arc, time::Duration};

use parking_lot::ReentrantMutexGuard;

use super::Handle;

/// How long a thread waits for another thread's edit. Two edits that each wait for the other end here.
const EDIT_TIMEOUT: Duration = Duration::from_secs(10);

/// Excludes other edits of one asset until it is dropped.
struct EditGuard<'a>(ReentrantMutexGuard<'a, Cell<bool>>);

impl Drop for EditGuard<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

/// A value that was taken out of its handle. Dropping this returns it, also during a panic.
struct TakenValue<'a, T> {
    handle: &'a Handle<T>,
    value: Option<Arc<T>>,
}

impl<T> Drop for TakenValue<'_, T> {
    fn drop(&mut self) {
        let mut current = self.handle.0.value.write();
        if current.is_none() {
            *current = self.value.take();
        }
        drop(current);
        self.handle.announce();
    }
}

impl<T> Handle<T> {
    /// Changes the asset for everything that uses it.
    ///
    /// `change` gets a copy, which replaces the asset when it returns. Until then every reader, such as
    /// a raycast inside `change`, sees the previous value. A [`set`](Self::set) in that time takes
    /// precedence over the edit.
    ///
    /// Returns `None` without calling `change` if the asset is not ready, or if the call is inside
    /// another edit of the same asset.
    pub fn edit<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R>
    where
        T: Clone,
    {
        let _editing = self.begin_edit()?;
        let original = self.get()?;
        let mut copy = T::clone(&original);
        let result = change(&mut copy);

        let mut value = self.0.value.write();
        if let Some(current) = value.as_mut().filter(|value| Arc::ptr_eq(value, &original)) {
            drop(original);
            match Arc::get_mut(current) {
                Some(unshared) => mem::swap(unshared, &mut copy),
                None => *current = Arc::new(copy),
            }
        }
        drop(value);
        self.announce();
        Some(result)
    }

    /// Like [`edit`](Self::edit), but copies the asset only if a result of [`get`](Self::get) is still
    /// held. It is for frequent small changes to a large asset.
    ///
    /// Inside `change`, `get` returns `None` for this asset. On other threads, it waits.
    pub fn edit_in_place<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R>
    where
        T: Clone,
    {
        let _editing = self.begin_edit()?;
        let value = self.0.value.write().take()?;
        let mut taken = TakenValue {
            handle: self,
            value: Some(value),
        };
        taken.value.as_mut().map(Arc::make_mut).map(change)
    }

    /// Returns the value once another thread's [`edit_in_place`](Self::edit_in_place) has returned it.
    pub(super) fn get_after_edit(&self) -> Option<Arc<T>> {
        if !self.is_ready() {
            return None;
        }
        let _editing = self.0.edit_lock.try_lock_for(EDIT_TIMEOUT);
        self.0.value.read().clone()
    }

    fn begin_edit(&self) -> Option<EditGuard<'_>> {
        let lock = self.0.edit_lock.try_lock_for(EDIT_TIMEOUT);
        let guard = (lock.filter(|is_editing| !is_editing.replace(true))).map(EditGuard);
        if guard.is_none() {
            let label = self.label();
            log::error!("{label}: edit refused, since another edit of this asset is in progress");
        }
        guard
    }
}
