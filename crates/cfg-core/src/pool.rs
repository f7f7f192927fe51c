//! Scratch space for an immutable engine, as in `regex-automata`: each call takes a value out of a
//! pool and puts it back, so threads can share the engine and allocations are reused.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The values that no call is using. There are as many as calls have ever overlapped.
#[derive(Debug)]
pub(crate) struct Pool<T>(Mutex<Vec<Box<T>>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// An idle value, or else a new one. It returns to the pool when dropped.
    pub(crate) fn get(&self, create: impl FnOnce() -> T) -> PoolGuard<'_, T> {
        let idle = self.idle().pop();
        PoolGuard { pool: self, value: Some(idle.unwrap_or_else(|| Box::new(create()))) }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A value that is out of its pool.
#[derive(Debug)]
pub(crate) struct PoolGuard<'a, T> {
    pool: &'a Pool<T>,
    value: Option<Box<T>>,
}

impl<T> Deref for PoolGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("only dropping takes the value")
    }
}

impl<T> DerefMut for PoolGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("only dropping takes the value")
    }
}

impl<T> Drop for PoolGuard<'_, T> {
    fn drop(&mut self) {
        // A panic may have left the value half changed.
        if !std::thread::panicking() {
            self.pool.idle().extend(self.value.take());
        }
    }
}
