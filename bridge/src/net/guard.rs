//! Keeps foreign websites out. A browser lets any site open a socket to this machine, and a site can
//! point its own DNS name here, but it cannot forge `Origin` or make `Host` an address.

use axum::http::{HeaderMap, header};
use url::{Host, Url};

/// The address that this request's `Host` names.
fn own_address(headers: &HeaderMap) -> Option<Url> {
    Url::parse(&format!("http://{}", headers.get(header::HOST)?.to_str().ok()?)).ok()
}

/// Whether no DNS server has a say in where it leads.
fn is_fixed(address: &Url) -> bool {
    matches!(address.host(), Some(Host::Domain("localhost") | Host::Ipv4(_) | Host::Ipv6(_)))
}

/// `machine` may have a domain. A class types it with that, without it, or with `.local`.
fn names_machine(address: &Url, machine: &str) -> bool {
    let machine = machine.to_lowercase();
    let short = machine.split('.').next().unwrap_or_default();
    address.domain().is_some_and(|name| [&machine, short, &format!("{short}.local")].contains(&name))
}

fn origin(headers: &HeaderMap) -> Option<String> {
    Some(String::from_utf8_lossy(headers.get(header::ORIGIN)?.as_bytes()).to_ascii_lowercase())
}

pub fn check_page(headers: &HeaderMap, needs_origin: bool) -> Result<(), &'static str> {
    let own = own_address(headers).filter(is_fixed);
    let own = own.ok_or("Open this page by localhost or an IP address, not by a name.\n")?;
    match origin(headers) {
        Some(origin) if origin == own.origin().ascii_serialization() => Ok(()),
        None if !needs_origin => Ok(()),
        _ => Err("Only the bridge's own page may use this address.\n"),
    }
}

pub fn check_bot(headers: &HeaderMap, allowed: &[String]) -> Result<(), String> {
    let Some(origin) = origin(headers) else { return Ok(()) };
    let passes = match Url::parse(&origin) {
        Ok(site) if matches!(site.scheme(), "http" | "https") => {
            let is_this_machine =
                || is_fixed(&site) || names_machine(&site, &gethostname::gethostname().to_string_lossy());
            allowed.contains(&site.origin().ascii_serialization())
                || own_address(headers).is_some_and(|own| own.origin() == site.origin()) && is_this_machine()
        }
        // No website has any other kind of origin, but libraries make them up, such as `ws://host:port`.
        _ => origin != "null" || allowed.contains(&origin),
    };
    let origin: String = origin.chars().take(200).collect();
    passes.then_some(()).ok_or(format!(
        "A bot from {origin} was refused. To let it in, start botyard with --allow-origin and that address."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_has_three_names_and_no_website_has_one_of_them() {
        let names = |host| {
            names_machine(&Url::parse(&format!("http://{host}:7350")).unwrap(), "Lab-7.school.example")
        };
        assert_eq!(["lab-7", "LAB-7.local", "lab-7.school.example"].map(names), [true; 3]);
        assert_eq!(["lab-7.site.example", "school.example", "lab-70"].map(names), [false; 3]);
    }
}
