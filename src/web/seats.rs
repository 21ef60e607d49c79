//! Who may sit at the table: tokens, their links, and each seat's allowance of requests.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use qrcode::{Color, QrCode};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use tokio::sync::{Semaphore, watch};
use veilkeep_campaign::{Campaign, Pass};
use veilkeep_engine::{Error, fold};

/// How many of a seat's questions are worked on at once.
const TURNS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Gm,
    /// Sees what every player may, and does nothing.
    Tv,
    /// The player of the character with this id, in whichever scene is open.
    Player(String),
}

impl Role {
    pub fn player(id: &str) -> Self {
        Self::Player(fold(id))
    }

    /// What the campaign file and the routes call it.
    pub fn key(&self) -> String {
        match self {
            Self::Gm => "gm".into(),
            Self::Tv => "tv".into(),
            Self::Player(id) => format!("player:{id}"),
        }
    }

    pub fn of_key(key: &str) -> Option<Self> {
        key.strip_prefix("player:")
            .map(Self::player)
            .or_else(|| [Self::Gm, Self::Tv].into_iter().find(|role| role.key() == key))
    }
}

/// A seat with a token that is good now.
pub struct Sitter {
    pub role: Role,
    pub pass: Pass,
    pub allowance: DefaultDirectRateLimiter,
    /// Each of its sockets subscribes, and closes once this is true.
    pub revoked: watch::Sender<bool>,
    turns: Arc<Semaphore>,
}

impl Sitter {
    fn new(pass: Pass) -> Arc<Self> {
        let role = Role::of_key(&pass.seat).unwrap_or(Role::Tv);
        let each_second =
            const { [NonZeroU32::new(100).unwrap(), NonZeroU32::new(2000).unwrap()] }[usize::from(role == Role::Gm)];
        let allowance = RateLimiter::direct(Quota::per_second(each_second));
        Arc::new(Self {
            role,
            pass,
            allowance,
            revoked: watch::Sender::new(false),
            turns: Arc::new(Semaphore::new(TURNS)),
        })
    }

    /// Waits for one of the seat's turns, which `work` holds to its end. No seat can then take every thread.
    pub async fn in_turn<T, W: FnOnce() -> T>(&self, work: W) -> impl FnOnce() -> T + use<T, W> {
        let turn = self.turns.clone().acquire_owned().await;
        move || (work(), turn).0
    }
}

pub struct Seats {
    campaign: Campaign,
    sitters: Mutex<Vec<Arc<Sitter>>>,
}

impl Seats {
    pub fn load(campaign: Campaign) -> Result<Self, Error> {
        Ok(Self { sitters: Mutex::new(campaign.passes()?.into_iter().map(Sitter::new).collect()), campaign })
    }

    fn sitters(&self) -> MutexGuard<'_, Vec<Arc<Sitter>>> {
        self.sitters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn holder(&self, token: &str) -> Option<Arc<Sitter>> {
        self.sitters().iter().find(|sitter| sitter.pass.token.as_bytes().ct_eq(token.as_bytes()).into()).cloned()
    }

    fn of(&self, role: &Role) -> Option<Arc<Sitter>> {
        self.sitters().iter().find(|sitter| sitter.role == *role).cloned()
    }

    pub fn pass(&self, role: &Role) -> Result<Pass, Error> {
        self.of(role).map_or_else(|| self.reissue(role), |sitter| Ok(sitter.pass.clone()))
    }

    /// How many screens are open at a seat.
    pub fn screens(&self, role: &Role) -> usize {
        self.of(role).map_or(0, |sitter| sitter.revoked.receiver_count())
    }

    /// Gives a seat a new token. The old one stops working, and its screens are sent away.
    pub fn reissue(&self, role: &Role) -> Result<Pass, Error> {
        let mut sitters = self.sitters();
        let pass = self.campaign.clone().issue(&role.key(), &format!("{:032x}", rand::random::<u128>()))?;
        sitters.extract_if(.., |sitter| sitter.role == *role).for_each(|old| _ = old.revoked.send_replace(true));
        sitters.push(Sitter::new(pass.clone()));
        Ok(pass)
    }
}

/// This computer's addresses that a phone might reach, the likeliest first.
pub fn addresses() -> Vec<String> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let mut addresses: Vec<_> = interfaces
        .iter()
        .filter_map(|interface| if let std::net::IpAddr::V4(address) = interface.ip() { Some(address) } else { None })
        .filter(|address| !address.is_loopback() && !address.is_link_local())
        .collect();
    // Home routers hand out 192.168, and containers and VPNs take the other private ranges.
    addresses.sort_by_key(|address| (!address.is_private(), address.octets()[0] != 192, *address));
    addresses.iter().map(ToString::to_string).collect()
}

/// A link's QR code: its width in modules, and an SVG path of the dark ones.
pub fn qr_code(link: &str) -> Option<Value> {
    let code = QrCode::new(link).ok()?;
    let (size, colors) = (code.width(), code.to_colors());
    let dark = colors.iter().enumerate().filter(|(_, color)| **color == Color::Dark);
    let path: String = dark.map(|(place, _)| format!("M{} {}h1v1h-1z", place % size, place / size)).collect();
    Some(json!({ "size": size, "path": path }))
}
