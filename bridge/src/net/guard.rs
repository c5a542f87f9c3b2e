//! Keeps foreign websites out. A browser lets any site open a socket to this machine, and a site can
//! point its own DNS name here, but it cannot forge `Origin` or make `Host` an address.

use axum::http::{HeaderMap, header};
use url::{Host, Url};

/// The origin of a page served under this request's `Host`, if no DNS server has a say in that name.
fn own_origin(headers: &HeaderMap) -> Option<String> {
    let url = Url::parse(&format!("http://{}", headers.get(header::HOST)?.to_str().ok()?)).ok()?;
    let fixed = matches!(url.host()?, Host::Domain("localhost") | Host::Ipv4(_) | Host::Ipv6(_));
    fixed.then(|| url.origin().ascii_serialization())
}

fn origin(headers: &HeaderMap) -> Option<String> {
    Some(String::from_utf8_lossy(headers.get(header::ORIGIN)?.as_bytes()).to_ascii_lowercase())
}

pub fn check_page(headers: &HeaderMap, needs_origin: bool) -> Result<(), &'static str> {
    let own = own_origin(headers).ok_or("Open this page by localhost or an IP address, not by a name.\n")?;
    match origin(headers) {
        Some(origin) if origin == own => Ok(()),
        None if !needs_origin => Ok(()),
        _ => Err("Only the bridge's own page may use this address.\n"),
    }
}

pub fn check_bot(headers: &HeaderMap, allowed: &[String]) -> Result<(), String> {
    match origin(headers) {
        Some(origin) if !allowed.contains(&origin) && Some(&origin) != own_origin(headers).as_ref() => {
            let origin: String = origin.chars().take(200).collect();
            Err(format!(
                "A bot from {origin} was refused. To let it in, start botyard with --allow-origin and that address."
            ))
        }
        _ => Ok(()),
    }
}
