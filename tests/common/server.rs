//! A running `veilkeep serve`, and screens that talk to it over loopback.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{HandshakeError, Message, WebSocket};
use ureq::http::{HeaderMap, HeaderName, Request, Response};

use super::{Home, binary};

/// Only so that a test which would hang fails instead.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(120));

/// The seed of every served scene's dice.
pub const SEED: u64 = 7;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Server {
    process: Process,
    pub home: Home,
    pub port: u16,
    pub gm: Client,
}

impl Server {
    pub fn start(args: &str) -> Self {
        Self::start_in(Home::new(), args)
    }

    /// Serves a scene file with this text.
    pub fn of(scene: &str) -> Self {
        let home = Home::new();
        home.write("scene.toml", scene);
        Self::start_in(home, "scene.toml")
    }

    pub fn start_in(home: Home, args: &str) -> Self {
        let args = format!("serve --no-open --json --port 0 --seed {SEED} --campaign story.veilkeep {args}");
        let mut command = binary(home.0.path());
        let errors = std::fs::File::create(home.path("errors")).unwrap();
        let mut process =
            Process(command.args(args.split_whitespace()).stdout(Stdio::piped()).stderr(errors).spawn().unwrap());
        let printed = BufReader::new(process.0.stdout.take().unwrap());
        let lines = printed.lines().map(Result::unwrap).scan(String::new(), |text, line| {
            *text += &line;
            Some(serde_json::from_str::<Value>(text).ok())
        });
        let hello = lines.flatten().next().expect("the server printed no link");
        let port = hello["port"].as_u64().unwrap_or_else(|| panic!("{hello}")) as u16;
        Self { process, home, port, gm: Client::new(port, hello["token"].as_str().unwrap()) }
    }

    /// Kills it, and gives its folder.
    pub fn stop(self) -> Home {
        drop(self.process);
        self.home
    }

    pub fn restart(self) -> Self {
        Self::start_in(self.stop(), "")
    }

    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// Each seat's key, with a screen for it.
    pub fn seats(&self) -> Vec<(String, Client)> {
        let seat = |seat: &Value| {
            let token = seat["path"].as_str().unwrap().strip_prefix("/join/").unwrap();
            (seat["seat"].as_str().unwrap().into(), Client::new(self.port, token))
        };
        self.gm.get("/api/seats").ok()["seats"].as_array().unwrap().iter().map(seat).collect()
    }

    pub fn seat(&self, key: &str) -> Client {
        self.seats().into_iter().find(|(other, _)| other == key).unwrap().1
    }

    pub fn connect(&self) -> TcpStream {
        connect(self.port)
    }
}

fn connect(port: u16) -> TcpStream {
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(PATIENCE).unwrap();
    stream
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    fn of(response: Response<Vec<u8>>) -> Self {
        let (parts, body) = response.into_parts();
        Self { status: parts.status.as_u16(), headers: parts.headers, text: String::from_utf8(body).unwrap() }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), "application/json", "{self:?}");
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json()
    }

    /// Every failure is JSON with a message.
    #[track_caller]
    pub fn fails(&self, status: u16, message: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        let said = self.json()["error"]["message"].take();
        assert!(said.as_str().is_some_and(|said| !said.is_empty() && said.contains(message)), "{}", self.text);
    }
}

/// A move's request, with an id that no other has.
pub fn request(revision: &str, order: &Value) -> Value {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let mut request = order.clone();
    (request["id"], request["revision"]) = (NEXT.fetch_add(1, Ordering::Relaxed).to_string().into(), revision.into());
    request
}

pub fn order(line: &str) -> Value {
    json!({ "lines": line.split('\n').collect::<Value>() })
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    port: u16,
    pub token: String,
    headers: HeaderMap,
}

impl Client {
    /// With an empty `token` it has no seat.
    pub fn new(port: u16, token: &str) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
        let agent = config.timeout_recv_response(PATIENCE).build().into();
        let client = Self { agent, port, token: token.into(), headers: HeaderMap::new() };
        if token.is_empty() { client } else { client.with("authorization", &format!("Bearer {token}")) }
    }

    /// The same screen, sending this header too.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(HeaderName::from_static(name), value.parse().unwrap());
        client
    }

    pub fn send_once(&self, method: &str, path: &str, body: &str) -> Reply {
        let mut request = Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        request = request.header("content-type", "application/json");
        request.headers_mut().unwrap().extend(self.headers.clone());
        let response = match method {
            "GET" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        Reply::of(response.unwrap().map(|mut body| body.with_config().limit(u64::MAX).read_to_vec().unwrap()))
    }

    /// Waits whenever the seat has asked too often.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Reply {
        loop {
            match self.send_once(method, path, body) {
                Reply { status: 429, .. } => std::thread::sleep(Duration::from_millis(20)),
                reply => return reply,
            }
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, &body.to_string())
    }

    pub fn state(&self) -> Value {
        self.get("/api/state").ok()
    }

    pub fn revision(&self) -> String {
        self.state()["revision"].as_str().unwrap().into()
    }

    /// Plays these lines as one move, on the table as it stands.
    pub fn play(&self, lines: &str) -> Reply {
        self.post("/api/moves", &request(&self.revision(), &order(lines)))
    }

    /// The sentences of the whole log.
    pub fn log(&self) -> Vec<String> {
        let log = self.get("/api/log?last=1000000").ok();
        log["events"].as_array().unwrap().iter().map(|event| event["text"].as_str().unwrap().into()).collect()
    }

    /// Opens a socket, or gives the status that it was refused with.
    pub fn watch(&self) -> Result<Socket, u16> {
        let mut request = format!("ws://127.0.0.1:{}/api/socket", self.port).into_client_request().unwrap();
        request.headers_mut().extend(self.headers.clone());
        match tungstenite::client(request, connect(self.port)) {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(refusal))) => Err(refusal.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }
}

pub struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    /// The next state, unless the server has hung up.
    pub fn next(&mut self) -> Option<tungstenite::Utf8Bytes> {
        // Heartbeats would keep a test waiting for ever.
        for _ in 0..24 {
            match self.0.read() {
                Ok(Message::Text(text)) if text == "null" => {}
                Ok(Message::Text(text)) => return Some(text),
                _ => return None,
            }
        }
        panic!("the socket is open, and nothing comes")
    }

    /// Reads up to this state.
    #[track_caller]
    pub fn reach(&mut self, state: &str) {
        while self.next().expect("the server hung up") != state {}
    }
}
