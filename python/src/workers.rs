//! A pool of threads that starts when it is needed, so that it outlives a fork, a copy and `close`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arguments::whole;

const MAX_THREADS: u32 = 1024;
/// How often the caller looks whether its helpers have finished, before it goes to sleep until they have.
const LOOKS_BEFORE_SLEEP: u32 = 4000;

/// The threads of one vector environment. The caller's own is one of them.
pub struct Workers {
    threads: usize,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    /// From the `threads` of `sizes`. Without that, it takes a thread for each core, up to as many as are `useful`.
    pub fn read(sizes: &Bound<PyAny>, useful: usize) -> PyResult<Self> {
        Ok(Self::new(match sizes.getattr("threads")?.is_none() {
            true => std::thread::available_parallelism()?.get().min(useful).max(1),
            false => whole(sizes, "threads", 1..=MAX_THREADS)? as usize,
        }))
    }

    fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on each task. Each thread gives it scratch space of its own.
    pub fn share<Task: Send, Scratch: Default>(
        &mut self,
        tasks: Vec<Task>,
        work: impl Fn(Task, &mut Scratch) + Sync,
    ) -> PyResult<()> {
        let (tasks, busy) = (Mutex::new(tasks.into_iter()), AtomicUsize::new(self.threads - 1));
        // The caller takes from the front and its helpers from the back, so most races stay in one core's cache.
        let work_from = |next: fn(&mut std::vec::IntoIter<Task>) -> Option<Task>| {
            let (take, mut scratch) =
                (|| next(&mut tasks.lock().unwrap_or_else(PoisonError::into_inner)), Scratch::default());
            std::iter::from_fn(take).for_each(|task| work(task, &mut scratch));
        };
        let Some(pool) = self.pool()? else {
            work_from(Iterator::next);
            return Ok(());
        };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                work_from(DoubleEndedIterator::next_back);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
            work_from(Iterator::next);
            // To sleep and be woken takes longer than a helper's last task.
            (0..LOOKS_BEFORE_SLEEP)
                .take_while(|_| busy.load(Ordering::Relaxed) > 0)
                .for_each(|_| std::hint::spin_loop());
        });
        Ok(())
    }

    /// None where the caller's own thread is enough.
    fn pool(&mut self) -> PyResult<Option<&ThreadPool>> {
        self.forget_inherited();
        if self.threads > 1 && self.pool.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads - 1).build();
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
