//! Limits, bad input, and clients that are slow or gone.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::Message;

use crate::common::server::{Server, order, request};

/// Sends these bytes, and gives all that comes back before the server hangs up.
fn exchange(server: &Server, bytes: &[u8]) -> String {
    let (mut stream, mut reply) = (server.connect(), Vec::new());
    // It may hang up before it has read everything.
    _ = (stream.write_all(bytes), stream.read_to_end(&mut reply));
    String::from_utf8_lossy(&reply).into()
}

fn head(server: &Server, route: &str, more: &str) -> String {
    let token = &server.gm.token;
    format!(
        "{route} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\ncontent-type: application/json\r\n{more}\r\n\r\n"
    )
}

#[test]
fn sizes_are_limited() {
    let server = Server::start("heron-weir");
    let gm = &server.gm;
    let padded =
        |bytes: usize| order("sayo pass").to_string() + &" ".repeat(bytes - order("sayo pass").to_string().len());
    gm.send("POST", "/api/preview", &padded(64 << 10)).ok();
    gm.send("POST", "/api/preview", &padded((64 << 10) + 1)).fails(413, "limit");
    // The rest of this body never comes.
    let endless = head(&server, "POST /api/moves", "content-length: 1000000000") + &padded((64 << 10) + 1);
    assert!(exchange(&server, endless.as_bytes()).starts_with("HTTP/1.1 413"));
    let with_header =
        |bytes: usize| head(&server, "GET /api/state", &format!("connection: close\r\nx: {}", "x".repeat(bytes)));
    assert!(exchange(&server, with_header(60 << 10).as_bytes()).starts_with("HTTP/1.1 200"));
    assert!(!exchange(&server, with_header(200 << 10).as_bytes()).starts_with("HTTP/1.1 200"));

    gm.play(&["note Hm."; 64].join("\n")).ok();
    gm.play(&["note Hm."; 65].join("\n")).fails(400, "1 to 64");
    gm.post("/api/moves", &request(&gm.revision(), &json!({ "lines": [] }))).fails(400, "1 to 64");
    gm.play(&format!("note {}", "x".repeat(4091))).ok();
    gm.play(&format!("note {}", "x".repeat(4092))).fails(400, "4096 bytes");
    server.seat("player:sayo").play(&format!("sayo persuade {}", "@the-heron ".repeat(400))).fails(400, "4096 bytes");
    let with_id = |bytes: usize| json!({ "id": "x".repeat(bytes), "revision": gm.revision(), "lines": ["note Hm."] });
    gm.post("/api/moves", &with_id(100)).ok();
    [0, 101].iter().for_each(|&bytes| gm.post("/api/moves", &with_id(bytes)).fails(400, "1 to 100 bytes"));
    gm.post("/api/ask", &json!({ "line": "forecast 200001" })).fails(400, "at most 200000");
}

#[test]
fn a_seat_that_asks_too_often_slows_only_itself() {
    let server = Server::start("heron-weir");
    let [sayo, daigo] = ["player:sayo", "player:daigo"].map(|seat| server.seat(seat));
    let mut replies = (0..20_000).map(|_| sayo.send_once("GET", "/api/game", "")).enumerate();
    let (allowed, refusal) = replies.find(|(_, reply)| reply.status == 429).expect("there is no limit");
    assert!(allowed >= 100);
    refusal.fails(429, "too often");
    daigo.send_once("GET", "/api/state", "").ok();
    sayo.play("sayo pass").ok();
}

#[test]
fn sockets_are_limited_in_number_and_in_what_they_may_send() {
    let server = Server::start("heron-weir");
    let mut sockets: Vec<_> = (0..64).map(|_| server.gm.watch().unwrap()).collect();
    assert_eq!(server.gm.watch().err(), Some(429));
    assert!(server.seat("tv").watch().is_ok());
    sockets.iter_mut().for_each(|socket| _ = socket.next().unwrap());
    sockets[0].0.send(Message::text("x".repeat(1025))).unwrap();
    assert_eq!(sockets[0].next(), None);
    // A socket takes no moves.
    sockets[1].0.send(Message::text(request(&server.gm.revision(), &order("say No.")).to_string())).unwrap();
    server.gm.play("say Yes.").ok();
    sockets[1..].iter_mut().for_each(|socket| assert!(socket.next().unwrap().contains("Yes.")));
    assert!(!server.gm.log().contains(&"No.".into()));
}

#[test]
fn a_failure_is_always_json() {
    let server = Server::start("");
    let gm = &server.gm;
    assert!(gm.state()["scene"].is_null());
    gm.play("sayo pass").fails(409, "No scene is open");
    gm.post("/api/open", &json!({ "scene": "heron-weir" })).ok();
    for (method, path, body, status) in [
        ("GET", "/api/nothing", "", 404),
        ("POST", "/", "{}", 405),
        ("GET", "/api/moves", "", 405),
        ("POST", "/api/state", "{}", 405),
        ("GET", "/api/socket", "", 400),
        ("GET", "/join/%ff", "", 400),
        ("GET", "/api/state?seat=x", "", 400),
        ("GET", "/api/log", "", 400),
        ("GET", "/api/log?last=-1", "", 400),
        ("GET", "/api/desk?who=nobody", "", 400),
        ("GET", "/api/balance?chance=NaN", "", 400),
        ("GET", "/api/export?format=pdf", "", 400),
        ("POST", "/api/moves", "", 400),
        ("POST", "/api/moves", "{\"id\":", 400),
        ("POST", "/api/moves", &"[".repeat(60_000), 400),
        ("POST", "/api/preview", "{\"lines\":[1]}", 400),
        ("POST", "/api/preview", "{\"lines\":[\"x\"],\"more\":1}", 400),
        ("POST", "/api/scenes", "{\"action\":\"burn\"}", 400),
        ("POST", "/api/ask", "{\"line\":\"quit\"}", 400),
    ] {
        println!("{method} {path}");
        gm.send(method, path, body).fails(status, "");
    }
    gm.with("content-type", "text/plain").post("/api/preview", &order("sayo pass")).fails(415, "application/json");
    let refusal = gm.play("sayo pass\nsayo pass");
    refusal.fails(422, "Sayo");
    let error = refusal.json()["error"].take();
    assert!(error["rule"].is_string() && error["plain"].is_string() && error["waivable"] == true, "{error}");
}

#[test]
fn odd_text_is_never_a_fault() {
    let (nested, long) = (format!("join x rings = {}", "[".repeat(4000)), "é".repeat(20_000));
    let odd = [
        "", " ", "\0", "\"", "“", "=", "==é", "@", "é", "ǆ", "\u{feff}", "\u{3000}", "1e999", "-", "#", &nested, &long,
    ];
    for (scene, who) in [("heron-weir", "sayo"), ("lamp-bridge", "iriel")] {
        let server = Server::start(scene);
        let player = server.seat(&format!("player:{who}"));
        let starts =
            ["", "why ", "odds ", "log ", &format!("{who} "), &format!("{who} goal "), &format!("{who} move ")];
        for line in starts.iter().flat_map(|start| odd.map(|text| format!("{start}{text}"))) {
            let escaped: String = line.bytes().take(300).map(|byte| format!("%{byte:02x}")).collect();
            let order = json!({ "lines": [line] });
            for reply in [
                player.post("/api/preview", &order),
                server.gm.post("/api/preview", &order),
                server.gm.post("/api/moves", &request(&server.gm.revision(), &order)),
                server.gm.post("/api/ask", &json!({ "line": line })),
                server.gm.get(&format!("/api/complete?line={escaped}")),
                server.gm.get(&format!("/api/desk?who={escaped}")),
            ] {
                assert!(reply.status < 500 && reply.json() != Value::Null, "{line:?}: {}", reply.text);
            }
        }
        assert!(exchange(&server, b"\x16\x03\x01 not HTTP\r\n\r\n").starts_with("HTTP/1.1 400"));
        player.state();
    }
}

#[test]
fn stalled_connections_give_way_to_new_ones() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    let mut socket = sayo.watch().unwrap();
    let starts = [String::new(), "GET /api/sta".into(), head(&server, "POST /api/moves", "content-length: 99") + "{"];
    let stall = |start: &String| {
        let mut stream = server.connect();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let mut stalled: Vec<TcpStream> = starts.iter().cycle().take(128 + 12).map(stall).collect();
    for stream in &mut stalled[..12] {
        let end = stream.read(&mut [0]).map_err(|why| why.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
    }
    sayo.play("sayo pass").ok();
    socket.reach(&sayo.get("/api/state").text);
}

#[test]
fn a_screen_that_reads_nothing_holds_nobody_up() {
    let server = Server::start("heron-weir");
    let tv = server.seat("tv");
    let (_asleep, mut awake) = (tv.watch().unwrap(), tv.watch().unwrap());
    // More in all than the system will buffer.
    for number in 0..100 {
        server.gm.play(&format!("say {number} {}", "x".repeat(4000))).ok();
        awake.reach(&tv.get("/api/state").text);
    }
}
