//! A pool of threads that starts when it is needed, so that it outlives a fork, a copy and `close`.

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The threads of one vector environment.
pub struct Workers {
    threads: usize,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    /// None where the caller's own thread is enough.
    pub fn pool(&mut self) -> PyResult<Option<&ThreadPool>> {
        self.forget_inherited();
        if self.threads > 1 && self.pool.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
            let pool = pool.map_err(|error| PyOSError::new_err(format!("threads: {error}")))?;
            self.pool = Some((std::process::id(), pool));
        }
        Ok(self.pool.as_ref().map(|(_, pool)| pool))
    }

    pub fn end(&mut self) {
        self.forget_inherited();
        self.pool = None;
    }

    /// A forked process has the pool but not its threads, and would wait for them for ever.
    fn forget_inherited(&mut self) {
        std::mem::forget(self.pool.take_if(|(process, _)| *process != std::process::id()));
    }
}

impl Clone for Workers {
    fn clone(&self) -> Self {
        Self::new(self.threads)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.end();
    }
}
