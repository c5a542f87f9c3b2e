//! The time that limits on bots are measured in. It stands still while this process is suspended, so that a bot is
//! never blamed for an answer that we were not there to read.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use botyard_core::pace::AwakeClock;

/// A busy machine causes shorter gaps. They are left out of the time too, but are not counted.
const SHORTEST_SUSPENSION_MS: f64 = 2000.0;

struct ProcessClock {
    started: Instant,
    clock: AwakeClock,
    suspensions: usize,
}

static CLOCK: LazyLock<Mutex<ProcessClock>> = LazyLock::new(|| {
    // A thread of its own, so that work on another thread is not taken for a suspension.
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(from_ms(AwakeClock::BEAT_MS));
            read();
        }
    });
    Mutex::new(ProcessClock { started: Instant::now(), clock: AwakeClock::new(0.0), suspensions: 0 })
});

/// The clock at one moment.
#[derive(Clone, Copy)]
pub struct Reading {
    pub now: Instant,
    /// All the time that has been left out so far.
    pub asleep: Duration,
    pub suspensions: usize,
}

pub fn read() -> Reading {
    let ProcessClock { started, clock, suspensions } = &mut *CLOCK.lock().expect("no holder panics");
    let asleep_before_ms = clock.asleep_ms();
    let now = *started + from_ms(clock.read(started.elapsed().as_secs_f64() * 1000.0));
    *suspensions += usize::from(clock.asleep_ms() - asleep_before_ms >= SHORTEST_SUSPENSION_MS);
    Reading { now, asleep: from_ms(clock.asleep_ms()), suspensions: *suspensions }
}

/// To be compared only with other values of this function.
pub fn now() -> Instant {
    read().now
}

pub fn ms_since(start: Instant) -> f64 {
    (now() - start).as_secs_f64() * 1000.0
}

pub fn from_ms(ms: f64) -> Duration {
    Duration::from_secs_f64(ms.max(0.0) / 1000.0)
}

pub async fn sleep_until(deadline: Instant) {
    loop {
        tokio::time::sleep(deadline.saturating_duration_since(now())).await;
        if now() >= deadline {
            return;
        }
    }
}

pub async fn sleep(duration: Duration) {
    sleep_until(now() + duration).await;
}

/// `None` if the deadline comes first.
pub async fn timeout_at<T>(deadline: Instant, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = sleep_until(deadline) => None,
    }
}

pub async fn timeout<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    timeout_at(now() + limit, work).await
}
