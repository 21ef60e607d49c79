//! What the scene waits for, in words.

use veilkeep_engine::{Keyword, Waiting, count};

use crate::Intrigue;
use crate::check::Rolling;
use crate::objective::Kind;
use crate::state::Phase;

impl Intrigue {
    pub(crate) fn dice_hint(&self, rolling: &Rolling) -> String {
        let pool = rolling.check.pool;
        let ask = match (rolling.hand, rolling.bonus, rolling.forced_rerolls()) {
            (_, Some(die), _) => format!("`keep` or `drop` the bonus `{}`", die.face.word()),
            (Some(hand), ..) => {
                let kinds: Vec<&str> = hand.owed_kinds().map(Keyword::word).collect();
                let face = if rolling.by_hand { " = FACE" } else { "" };
                format!("Roll a bonus die: `bonus {}{face}`", kinds.join("|"))
            }
            (.., forced @ 1..) => format!("`reroll` {} showing `s` or `e`", count(forced, "die")),
            _ if pool.may_reroll > 0 => format!("`reroll` up to {}, or `keep` up to {}", pool.may_reroll, pool.keep),
            _ => format!("`keep` up to {}, by number or face", pool.keep),
        };
        format!("{ask}. Suggested: {}; `keep best` follows the suggestions.", self.suggestion(rolling))
    }

    fn spend_hint(&self) -> Option<String> {
        let last = self.state.last_check.as_ref().filter(|last| last.unspent > 0)?;
        let offers = self.affordable(last).filter(|offer| !matches!(offer.word, "inflict" | "note"));
        let mut options: Vec<String> =
            offers.map(|offer| format!("`{}{}` ({})", offer.word, offer.takes, offer.does)).collect();
        if let crate::command::Action::Technique(id) = last.check.action {
            let own = self.technique(id).effects.iter().filter_map(|effect| effect.option.as_ref());
            options.extend(own.filter(|option| option.1 <= last.unspent).map(|option| format!("`{}`", option.0)));
        }
        options.push("`note N TEXT`".into());
        Some(format!("{} can still `spend` {}o: {}.", self.name(last.check.who), last.unspent, options.join(", ")))
    }

    pub(crate) fn waiting(&self) -> Waiting {
        let ask = |prompt: String, hint: String| Waiting { prompt, hint, question: true };
        let id = self.owing().map_or("WHO", |who| &self.sheet(who).id);
        if let Some(rolling) = &self.state.rolling {
            let step = if rolling.hand.is_some() {
                "bonus die"
            } else if rolling.forced_rerolls() > 0 {
                "rerolls"
            } else {
                "keeps"
            };
            return ask(format!("{id} {step}"), self.dice_hint(rolling));
        }
        let spends = self.spend_hint().map_or(String::new(), |hint| hint + "\n");
        match self.state.phase {
            Phase::Commune => ask("ritual".into(), format!("Begin with the ritual: `{id} commune`.")),
            Phase::Resist { .. } => ask(
                format!("{id} resists"),
                format!("{spends}Roll with `{id} resists`, or give the result: `{id} resists = 2s`."),
            ),
            Phase::Question(objective) => {
                let answers: &[&str] = match self.brief(objective).kind {
                    Kind::Seal => &["seal", "seal talisman", "wait"],
                    Kind::Offering => &["request", "wait"],
                    Kind::Dispel if self.state.barrier => &["manifest"],
                    Kind::Dispel => &["flee", "manifest"],
                    _ => &["leave", "accede"],
                };
                let answers: Vec<String> = answers.iter().map(|answer| format!("`{id} {answer}`")).collect();
                ask(format!("{id} chooses"), format!("{}: {}.", self.label(objective), answers.join(" or ")))
            }
            Phase::Over => Waiting {
                prompt: "scene over".into(),
                hint: "The scene has ended. Pacts and curses can still be settled; `quit` leaves.".into(),
                question: false,
            },
            Phase::Acting => {
                let (next, hint) = match self.next_up() {
                    _ if !self.objectives().any(|id| self.objective(id).is_open()) => {
                        ("end scene?".into(), "No objective is open: `end scene`, or carry on.".into())
                    }
                    None => ("end round?".into(), "Everyone has acted: `end round`.".into()),
                    Some(who) => {
                        let id = &self.sheet(who).id;
                        let persuade = self.listener(who).map_or(format!("`{id} pass`"), |target| {
                            format!("`{id} persuade {}`", self.sheet(target).id)
                        });
                        let auto = if self.sheet(who).player { "" } else { " or `auto`" };
                        (
                            format!("{id} next"),
                            format!(
                                "Anyone who has not acted may; initiative suggests {}. Try {persuade}{auto}.",
                                self.name(who)
                            ),
                        )
                    }
                };
                let question = !spends.is_empty();
                Waiting {
                    prompt: format!("round {} · {next}", self.state.round),
                    hint: if question { spends.trim_end().into() } else { hint },
                    question,
                }
            }
        }
    }
}
