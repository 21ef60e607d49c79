//! What every request must pass: where it comes from, whose it is, and how often they ask.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts, Query, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use cookie::{Cookie, SameSite};
use veilkeep_campaign::Pass;

use super::failure::{Answer, Failure};
use super::seats::{Role, Sitter};
use super::{Server, Shared};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; connect-src 'self'";

fn text_of(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Gives the host that was asked for. A name that we do not know is another site's, pointed here to read the table.
fn admit(shared: bool, hosts: &[String], peer: IpAddr, headers: &HeaderMap) -> Answer<Authority> {
    if !shared && !peer.is_loopback() {
        return Err(Failure::forbidden("The GM is not sharing the table."));
    }
    let is_ours = |host: &Authority| {
        let name = host.host().to_ascii_lowercase();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        let named = name == "localhost" || hosts.contains(&name);
        // It goes into the policy, so nothing but a port may come with the name.
        let is_bare = host.as_str().len() == name.len() || host.port_u16().is_some() && !host.as_str().contains('@');
        is_bare && (named || address.is_ok_and(|address| shared || address.is_loopback()))
    };
    let host = text_of(headers, header::HOST).and_then(|host| host.parse().ok()).filter(is_ours);
    let host: Authority =
        host.ok_or_else(|| Failure::forbidden("The table does not answer to that name. `--host NAME` adds one."))?;
    let is_own_page = |origin: &str| origin.split_once("://").is_some_and(|(_, from)| host == from);
    if !text_of(headers, header::ORIGIN).is_none_or(is_own_page) {
        return Err(Failure::forbidden("Requests from other sites are refused."));
    }
    Ok(host)
}

impl Server {
    /// Cookies are shared by a host's ports and a browser's tabs, so each table's seats have their own.
    pub fn cookie(&self, pass: &Pass) -> String {
        let cookie = Cookie::build((format!("veilkeep-{}-{}", self.port, pass.number), &pass.token));
        cookie.path("/").http_only(true).same_site(SameSite::Strict).permanent().to_string()
    }
}

pub async fn check(
    State(server): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let shared = *server.sharing.borrow();
    let (policy, mut response) = match admit(shared, &server.hosts, peer.ip(), request.headers()) {
        // Older browsers do not count a WebSocket as 'self'.
        Ok(host) => (format!("{POLICY} ws://{host}"), next.run(request).await),
        Err(failure) => (POLICY.into(), failure.into_response()),
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.try_into().unwrap_or(HeaderValue::from_static(POLICY)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

/// Any seat.
pub struct Seated(pub Arc<Sitter>);

/// The GM's seat.
pub struct Gm;

#[derive(serde::Deserialize)]
struct Wanted {
    seat: Option<i64>,
}

impl FromRequestParts<Shared> for Seated {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Answer<Self> {
        let Query(Wanted { seat }) = Query::try_from_uri(&parts.uri)?;
        let bearer = text_of(&parts.headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let sitter = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, token)) => server.seats.holder(token.trim()),
            None => {
                let jars =
                    parts.headers.get_all(header::COOKIE).iter().map(|jar| String::from_utf8_lossy(jar.as_bytes()));
                let held = jars
                    .flat_map(Cookie::split_parse)
                    .flatten()
                    .filter_map(|cookie| server.seats.holder(cookie.value()));
                let fitting = held.filter(|sitter| seat.is_none_or(|seat| seat == sitter.pass.number));
                fitting.min_by_key(|sitter| (sitter.role != Role::Gm, sitter.role == Role::Tv))
            }
        };
        let unknown = "This screen has no seat. Open the link that Veilkeep printed, or ask the GM for a new code.";
        let sitter = sitter.ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, unknown))?;
        if sitter.allowance.check().is_err() {
            return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, "This seat is asking too often. Wait a second."));
        }
        Ok(Self(sitter))
    }
}

impl FromRequestParts<Shared> for Gm {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Answer<Self> {
        match Seated::from_request_parts(parts, server).await?.0.role {
            Role::Gm => Ok(Self),
            _ => Err(Failure::forbidden("That is for the GM.")),
        }
    }
}

#[test]
fn a_connection_left_from_sharing_is_turned_away() {
    let headers = HeaderMap::from_iter([(header::HOST, HeaderValue::from_static("localhost"))]);
    let phone = IpAddr::from([192, 0, 2, 7]);
    assert!(admit(true, &[], phone, &headers).is_ok());
    assert!(admit(false, &[], phone, &headers).is_err());
}
