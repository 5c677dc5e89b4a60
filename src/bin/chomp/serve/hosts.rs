//! The names that the server answers to. Another site can point a name of its own at this machine, and
//! its page could then read the answers; but the `Host` header would carry that name.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::http::{Uri, uri::Authority};

pub struct Hosts {
    names: Vec<String>,
    is_loopback: bool,
}

impl Hosts {
    /// For a server that was told to listen on `host`, which is at `address`, and has these other `names`.
    pub fn new(host: &str, address: IpAddr, mut names: Vec<String>) -> Self {
        names.extend(["localhost".to_owned(), host.to_owned()]);
        names.extend(sysinfo::System::host_name().filter(|_| !address.is_loopback()));
        Self { names, is_loopback: address.is_loopback() }
    }

    /// The host in a name, a name with a port, or a whole URL.
    pub fn parse_name(text: &str) -> Result<String, &'static str> {
        let url = text.parse::<Uri>().ok();
        let name = url.as_ref().and_then(Uri::host).filter(|name| !name.is_empty() && !name.contains(['*', ',']));
        name.map(str::to_owned).ok_or("write one name, like hub.example.org")
    }

    /// Any port will do, since a tunnel may have another.
    pub fn allow(&self, header: &[u8]) -> bool {
        let Ok(authority) = Authority::try_from(header) else { return false };
        let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.is_loopback)
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(authority.host()))
    }
}

/// Where a browser on this machine finds a server that listens on `address`.
pub fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    format!("http://{address}/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_addresses_and_the_given_name_are_allowed_only_off_loopback() {
        let local = Hosts::new("127.0.0.1", Ipv4Addr::LOCALHOST.into(), Vec::new());
        let open = Hosts::new("lab.example", Ipv4Addr::UNSPECIFIED.into(), Vec::new());
        for (header, allowed) in [
            ("LocalHost:9000", [true, true]),
            ("[::1]:80", [true, true]),
            ("192.0.2.7:8420", [false, true]),
            ("lab.example", [false, true]),
            ("localhost.example", [false, false]),
            ("127.0.0.1.example", [false, false]),
            ("", [false, false]),
        ] {
            assert_eq!([&local, &open].map(|hosts| hosts.allow(header.as_bytes())), allowed, "{header}");
        }
        assert_eq!(url("[::]:80".parse().unwrap()), "http://[::1]:80/");
    }
}
