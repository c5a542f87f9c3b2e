//! The signals that ask this program to stop.

use std::time::Duration;

use anyhow::Result;
use tokio::sync::oneshot;

const ORDERLY_STOP_LIMIT: Duration = Duration::from_secs(5);

/// Listens from now on, and from a thread of its own. If the program then fails to stop, as when it is stuck writing to
/// a pipe that nobody reads, that thread ends it.
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let signal = {
        let _context = runtime.enter();
        next_signal()?
    };
    let (request, requested) = oneshot::channel();
    std::thread::spawn(move || {
        runtime.block_on(signal);
        _ = request.send(());
        std::thread::sleep(ORDERLY_STOP_LIMIT);
        std::process::exit(1);
    });
    Ok(async { _ = requested.await })
}

#[cfg(unix)]
fn next_signal() -> Result<impl Future<Output = ()>> {
    use std::io::IsTerminal;

    use futures_util::future::OptionFuture;
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Listening would undo `nohup`, under which the output is no terminal.
    let mut hangup = std::io::stdout().is_terminal().then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(_) = OptionFuture::from(hangup.as_mut().map(|hangup| hangup.recv())) => {}
        }
    })
}

#[cfg(windows)]
fn next_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
