//! The one place that lists the games.

use veilkeep_engine::{Error, Keyword, did_you_mean, keywords};

keywords! {
    /// The value of `rules` in a scene file.
    pub enum Rules { Intrigue = "otherworldly-encounters", War = "spiritual-effects" }
}

impl Rules {
    pub fn typed(name: &str) -> Result<Self, Error> {
        let hint = || did_you_mean(name, Self::ALL.iter().map(|rules| rules.word()));
        Self::named(name).ok_or_else(|| Error::Input(format!("There is no game `{name}`.{}", hint())))
    }

    pub fn of(scene: &veilkeep_campaign::Scene) -> Result<Self, Error> {
        Self::named(&scene.rules).ok_or_else(|| {
            Error::Input(format!("The scene `{}` is for a game that this Veilkeep does not know.", scene.name))
        })
    }
}

/// Evaluates `$body` with `$G` as the type of the game that `$rules` names.
macro_rules! with_game {
    ($rules:expr, $G:ident => $body:expr) => {
        match $rules {
            $crate::games::Rules::Intrigue => {
                type $G = veilkeep_intrigue::Intrigue;
                $body
            }
            $crate::games::Rules::War => {
                type $G = veilkeep_war::War;
                $body
            }
        }
    };
}
pub(crate) use with_game;
