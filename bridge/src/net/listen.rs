//! Binds one port number on each address that the bridge listens on.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Result, bail};
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;

const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

/// A port number, with a listener for each address.
pub struct Port {
    pub number: u16,
    pub listeners: Vec<TcpListener>,
}

impl Port {
    pub fn of(listener: std::net::TcpListener) -> Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { number: listener.local_addr()?.port(), listeners: vec![TcpListener::from_std(listener)?] })
    }

    /// Listens on loopback and on `extra`. `flag` is the option that picks the number.
    pub fn bind(mut number: u16, extra: Option<IpAddr>, flag: &str) -> Result<Self> {
        let covers = |ip: &IpAddr| {
            extra.is_some_and(|it| it == *ip || it.is_unspecified() && it.is_ipv4() == ip.is_ipv4())
        };
        let mut listeners = Vec::new();
        for ip in LOOPBACK.into_iter().filter(|ip| !covers(ip)).chain(extra) {
            match listen(SocketAddr::new(ip, number)) {
                Ok(listener) => {
                    number = listener.local_addr()?.port();
                    listeners.push(listener);
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    bail!(
                        "port {number} is in use: stop the program that has it, or choose another with {flag}"
                    );
                }
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    bail!("this user may not listen on port {number}: choose one above 1023 with {flag}");
                }
                Err(error) if Some(ip) == extra => {
                    bail!(
                        "cannot listen on {ip}: {error}; give --bind an address of this machine, or 0.0.0.0"
                    );
                }
                // Some machines have no IPv6.
                Err(_) if ip.is_ipv6() => {}
                Err(error) => {
                    bail!("cannot listen on {ip}: {error}; check this machine's loopback interface")
                }
            }
        }
        Ok(Self { number, listeners })
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    // On Windows this option would let two bridges share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(1024)?;
    TcpListener::from_std(socket.into())
}

/// Where other machines reach a bridge that is bound to `bound`.
pub fn addresses_to_hand_out(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let reachable = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    reachable.map(|interface| interface.ip()).filter(|ip| ip.is_ipv4() == bound.is_ipv4()).collect()
}
