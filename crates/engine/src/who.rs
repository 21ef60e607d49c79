//! Characters as indexes, and sets of them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::same;

/// The most characters in one scene.
pub const MAX_CHARACTERS: usize = u128::BITS as usize;

/// A character's place in the scene's cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Who(pub u8);

impl TryFrom<u8> for Who {
    type Error = &'static str;

    fn try_from(place: u8) -> Result<Self, Self::Error> {
        if usize::from(place) < MAX_CHARACTERS { Ok(Self(place)) } else { Err("no cast is that large") }
    }
}

impl Who {
    /// Everyone in a cast of `size`.
    pub fn all(size: usize) -> impl Iterator<Item = Self> + Clone {
        (0..size).map(|place| Self(place as u8))
    }
}

impl<T> Index<Who> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, who: Who) -> &T {
        &self[usize::from(who.0)]
    }
}

impl<T> IndexMut<Who> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, who: Who) -> &mut T {
        &mut self[usize::from(who.0)]
    }
}

/// Whether a scene's character is one from an `earlier` scene, given as its id, its name and whether a player runs it.
/// The id decides, except that an NPC under another name is someone else: many scenes have a `spirit`.
pub fn is_same_character(earlier: (&str, &str, bool), id: &str, name: Option<&str>) -> bool {
    same(earlier.0, id) && (earlier.2 || name.is_none_or(|name| same(name, earlier.1)))
}

/// Whose eyes a scene is seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// Sees everything.
    Gm,
    /// Sees what this character may know.
    Player(Who),
}

/// A set of characters. It iterates in the cast's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Who>", into = "Vec<Who>")]
pub struct Group(u128);

impl Group {
    /// A group of one.
    #[inline]
    pub fn of(who: Who) -> Self {
        Self(1 << who.0)
    }

    /// Whether `who` is in it.
    #[inline]
    pub fn has(self, who: Who) -> bool {
        self.0 >> who.0 & 1 == 1
    }

    /// Adds `who`.
    #[inline]
    pub fn add(&mut self, who: Who) {
        self.0 |= Self::of(who).0;
    }

    /// Takes `who` out.
    #[inline]
    pub fn remove(&mut self, who: Who) {
        self.0 &= !Self::of(who).0;
    }

    /// Whether nobody is in it.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many are in it.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its members.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Who> + Clone {
        std::iter::from_fn(move || {
            let who = (!self.is_empty()).then(|| Who(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(who)
        })
    }
}

impl FromIterator<Who> for Group {
    fn from_iter<I: IntoIterator<Item = Who>>(members: I) -> Self {
        Self(members.into_iter().fold(0, |bits, who| bits | Self::of(who).0))
    }
}

impl From<Vec<Who>> for Group {
    fn from(members: Vec<Who>) -> Self {
        members.into_iter().collect()
    }
}

impl From<Group> for Vec<Who> {
    fn from(group: Group) -> Self {
        group.iter().collect()
    }
}
