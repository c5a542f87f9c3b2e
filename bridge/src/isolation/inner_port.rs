//! The one way out of an isolated program's network: a port that is opened inside it, and handed to the bridge.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use anyhow::{Context, Result};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};

/// The bridge's end of the socket that the port comes through.
pub struct InnerPort(UnixStream);

impl InnerPort {
    /// Also gives the other end, which is to be the supervisor's standard input.
    pub fn new() -> io::Result<(Self, Stdio)> {
        UnixStream::pair().map(|(own, other)| (Self(own), OwnedFd::from(other).into()))
    }

    /// Fails if the other end is closed first.
    pub fn receive(self) -> Result<TcpListener> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        rustix::io::retry_on_intr(|| {
            recvmsg(&self.0, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::CMSG_CLOEXEC)
        })?;
        let port = attached
            .drain()
            .find_map(|it| if let RecvAncillaryMessage::ScmRights(mut all) = it { all.next() } else { None });
        port.map(TcpListener::from).context("its isolation did not start")
    }
}

/// For the supervisor, before it starts the program.
pub fn open_and_hand_out(port: u16) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let (mut space, descriptors) =
        ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(io::stdin(), &[IoSlice::new(&[0])], &mut attached, SendFlags::empty())?;
    Ok(())
}
