//! Who is let in, and to what.

use serde_json::json;

use crate::common::server::{Client, Server, order};

fn share(server: &Server, sharing: bool) {
    server.gm.post("/api/seats", &json!({ "sharing": sharing })).ok();
    assert_eq!(server.gm.get("/api/seats").ok()["sharing"], sharing);
}

/// Linux lets another loopback address have the same port, unless that is taken on every address.
#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_until_shared() {
    let is_open_to_all = |server: &Server| std::net::TcpListener::bind(("127.0.0.2", server.port)).is_err();
    let server = Server::start("heron-weir");
    let mut socket = server.gm.watch().unwrap();
    assert!(!is_open_to_all(&server));
    for sharing in [true, true, false, true] {
        share(&server, sharing);
        assert_eq!(is_open_to_all(&server), sharing);
        Client::new(server.port, &server.gm.token).play("say Still here.").ok();
        socket.reach(&server.gm.get("/api/state").text);
    }
    let server = server.restart();
    assert!(!is_open_to_all(&server), "sharing outlasted a restart");
    assert!(is_open_to_all(&Server::start_in(server.stop(), "--lan")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_gm_is_told_if_sharing_fails() {
    let server = Server::start("heron-weir");
    let _in_the_way = std::net::TcpListener::bind(("127.0.0.2", server.port)).unwrap();
    server.gm.post("/api/seats", &json!({ "sharing": true })).fails(400, "Cannot listen on port");
    assert_eq!(Client::new(server.port, &server.gm.token).get("/api/seats").ok()["sharing"], false);
}

#[test]
fn a_link_is_traded_for_a_cookie() {
    let server = Server::start("heron-weir");
    let nobody = Client::new(server.port, "");
    let join = |seat: &str| {
        let token = server.seat(seat).token;
        assert!(token.len() == 32 && token.chars().all(|c| c.is_ascii_hexdigit()));
        let reply = nobody.get(&format!("/join/{token}"));
        let (cookie, page) = (reply.header("set-cookie"), reply.header("location"));
        assert!(reply.status == 303 && !page.contains(&token));
        for flag in ["; HttpOnly", "; SameSite=Strict", "; Path=/", "; Max-Age="] {
            assert!(cookie.contains(flag), "{cookie}");
        }
        (cookie.split(';').next().unwrap().to_owned(), page.strip_prefix('/').unwrap().to_owned())
    };
    let ((sayo, sayos_page), (gm, gms_page)) = (join("player:sayo"), join("gm"));
    let state = |jar: &str, page: &str| nobody.with("cookie", jar).get(&format!("/api/state{page}"));
    assert_eq!(state(&sayo, "").ok()["seat"], "player:sayo");
    state(&sayo, &gms_page).fails(401, "no seat");
    // One browser can hold several seats, a tab each.
    let both = format!("other; a=b; {sayo}; {gm}");
    assert_eq!(state(&both, &sayos_page).ok()["seat"], "player:sayo");
    assert_eq!(state(&both, &gms_page).ok()["seat"], "gm");
    assert!(nobody.with("cookie", &sayo).watch().is_ok());
    assert_eq!(nobody.get("/join/wrong").header("set-cookie"), "");
}

const FOR_ANY_SEAT: [&str; 7] =
    ["GET state", "GET socket", "GET log?last=1", "GET desk", "GET advice", "POST preview", "POST moves"];
const FOR_THE_GM: [&str; 11] = [
    "GET game",
    "POST ask",
    "GET complete?line=",
    "GET forecast",
    "GET balance?chance=0.5",
    "GET home",
    "POST open",
    "POST scenes",
    "GET export?format=json",
    "GET seats",
    "POST seats",
];

#[test]
fn each_route_is_documented_and_wants_its_seat() {
    let server = Server::start("heron-weir");
    let call = |client: &Client, route: &str| {
        let (method, path) = route.split_once(' ').unwrap();
        client.send(method, &format!("/api/{path}"), "{}")
    };
    let routes = || FOR_ANY_SEAT.iter().chain(&FOR_THE_GM);
    for token in ["", "wrong", &server.gm.token[1..]] {
        routes().for_each(|route| call(&Client::new(server.port, token), route).fails(401, "no seat"));
    }
    for seat in ["player:sayo", "tv"].map(|seat| server.seat(seat)) {
        FOR_THE_GM.iter().for_each(|route| call(&seat, route).fails(403, "for the GM"));
    }
    let listed: Vec<String> = routes().map(|route| route.split('?').next().unwrap().replace(' ', " /api/")).collect();
    listed.iter().for_each(|route| assert!(include_str!("../../docs/api.md").contains(route), "{route} has no docs"));
    for path in include_str!("../../src/web/workshop/mod.rs").split('"').filter(|text| text.starts_with("/api/")) {
        assert!(include_str!("../../docs/api.md").contains(&format!(" {path}`")), "{path} has no docs");
    }
    for path in include_str!("../../src/web/routes.rs").split('"').filter(|text| text.starts_with("/api/")) {
        assert!(listed.iter().any(|route| route.ends_with(path)), "{path} is not tested here");
    }
}

#[test]
fn a_revoked_token_stops_at_once_and_for_good_and_the_others_survive_a_restart() {
    let server = Server::start("heron-weir");
    let (old, daigo, gm) = (server.seat("player:sayo"), server.seat("player:daigo"), server.gm.token.clone());
    let [mut sent_away, mut staying] = [&old, &daigo].map(|seat| seat.watch().unwrap());
    sent_away.next().unwrap();
    let path = server.gm.post("/api/seats", &json!({ "revoke": "player:sayo" })).ok()["path"].take();
    server.gm.play("say Only for those still seated.").ok();
    assert_eq!(sent_away.next(), None);
    staying.reach(&daigo.get("/api/state").text);
    old.get("/api/state").fails(401, "no seat");
    assert_eq!(old.watch().err(), Some(401));
    server.gm.post("/api/seats", &json!({ "revoke": "nobody" })).fails(400, "no such seat");
    assert!(!server.gm.get("/api/export?format=json").text.contains(&daigo.token));

    let server = server.restart();
    let again = |token: &str| Client::new(server.port, token).get("/api/state");
    assert_eq!(server.gm.token, gm);
    assert_eq!(again(&daigo.token).ok()["seat"], "player:daigo");
    assert_eq!(again(&path.as_str().unwrap()["/join/".len()..]).ok()["seat"], "player:sayo");
    again(&old.token).fails(401, "no seat");
    server.gm.post("/api/seats", &json!({ "revoke": "gm" })).ok();
    again(&gm).fails(401, "no seat");
}

/// Only the headers name other hosts. Every request goes to loopback.
#[test]
fn host_and_origin_are_checked_shared_or_not() {
    let server = Server::start("heron-weir --host Study.test");
    let port = server.port;
    let check = |client: Client, admitted: bool, what: &str| {
        let statuses = ["/", "/api/state"].map(|path| client.get(path).status);
        assert_eq!(statuses, [if admitted { 200 } else { 403 }; 2], "{what}");
        assert_eq!(client.watch().err(), (!admitted).then_some(403), "{what}");
        if !admitted {
            client.post("/api/preview", &order("sayo pass")).fails(403, "");
            client.get(&format!("/join/{}", client.token)).fails(403, "");
        }
    };
    for shared in [false, true] {
        share(&server, shared);
        let ours = ["localhost", "127.0.0.1", "[::1]", "STUDY.test"].map(|host| (host, true));
        let others = ["other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost"];
        for (host, admitted) in ours.into_iter().chain(others.map(|host| (host, false))).chain([("192.0.2.7", shared)])
        {
            check(server.gm.with("host", &format!("{host}:{port}")), admitted, host);
        }
        check(server.gm.with("host", "localhost:1;img-src"), false, "more than a port");
        check(server.gm.with("origin", &format!("http://127.0.0.1:{port}")), true, "its own page");
        for origin in [
            "null",
            "http://127.0.0.1",
            &format!("http://other.test:{port}"),
            &format!("http://127.0.0.1:{}", port ^ 1),
        ] {
            check(server.gm.with("origin", origin), false, origin);
        }
    }
}

#[test]
fn every_reply_has_a_strict_policy() {
    let server = Server::start("heron-weir");
    let refused = server.gm.with("origin", "null");
    let pages = ["/", "/js/main.js", "/icon.svg", "/api/state", "/api/export?format=html", "/join/wrong", "/nothing"];
    for reply in pages.map(|path| server.gm.get(path)).into_iter().chain([refused.get("/")]) {
        let policy = reply.header("content-security-policy");
        for part in ["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "base-uri 'none'"] {
            assert!(policy.contains(part), "{policy}");
        }
        assert!(!policy.contains("unsafe") && !policy.contains('*'), "{policy}");
        assert_eq!([reply.header("x-content-type-options"), reply.header("cache-control")], ["nosniff", "no-store"]);
        assert_eq!(reply.header("access-control-allow-origin"), "");
    }
}

#[test]
fn only_the_pages_and_the_campaigns_scenes_can_be_read() {
    let server = Server::start("heron-weir");
    server.home.write("beside.toml", crate::common::BRIDGE);
    for path in ["/../types.d.ts", "/js/../../types.d.ts", "/%2e%2e/types.d.ts", "/story.veilkeep"] {
        server.gm.get(path).fails(404, "no such page");
    }
    server.gm.post("/api/open", &json!({ "scene": "beside.toml" })).fails(400, "no scene");
}
