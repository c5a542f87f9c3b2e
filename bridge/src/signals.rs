//! The signals that ask this program to stop.

use anyhow::Result;

/// Listens from now on, so that no signal is missed before the first poll.
#[cfg(unix)]
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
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
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
