//! The moves that advice weighs, and the changes that balancing tries.

use veilkeep_engine::{Keyword, Lever, Playable, Suggestion, Who, percent};

use super::Aim;
use super::outcomes::Outcomes;
use crate::Intrigue;
use crate::command::{Action, Attempt, Edge, Few};
use crate::objective::Kind;
use crate::sheet::{Attribute, Ring};
use crate::state::Phase;

fn suggest(line: String, reason: impl Into<String>) -> Suggestion {
    Suggestion { lines: vec![line], reason: reason.into() }
}

impl Intrigue {
    pub(super) fn moves_for(&self, who: Who) -> Vec<Suggestion> {
        let id = &self.sheet(who).id;
        let simple = |moves: &[(&str, &str)]| {
            moves.iter().map(|(verb, reason)| suggest(format!("{id} {verb}"), *reason)).collect()
        };
        match (&self.state.rolling, self.state.phase) {
            (Some(rolling), _) if rolling.check.who == who => {
                vec![suggest(self.suggest(rolling).line(), self.suggestion(rolling).replace('`', ""))]
            }
            (Some(_), _) | (_, Phase::Over) => Vec::new(),
            (_, Phase::Commune) => {
                simple(&[("commune", "opens the intrigue"), ("commune void-point", "one more die and keep")])
            }
            (_, Phase::Resist { .. }) => {
                simple(&[("resists", "saves the Void point"), ("resists void-point", "one more die and keep")])
            }
            (_, Phase::Question(_)) => simple(&[
                ("seal talisman", "ends it now, and gives a talisman"),
                ("seal", "ends it now"),
                ("request", "completes the objective, and lets a gift earn momentum"),
                ("wait", "gathers more momentum, and gives rivals another round"),
                ("accede", "stays in the scene, at the price of a demand"),
                ("leave", "owes the spirit nothing"),
                ("flee", "gets away"),
                ("manifest", "stays in the scene"),
            ]),
            (_, Phase::Acting) => {
                let mut moves = self.checks_for(who);
                let allies = self.state.characters[who]
                    .objective
                    .into_iter()
                    .flat_map(|own| self.pursuing(own))
                    .filter(|&ally| ally != who);
                moves.extend(allies.take(8).map(|ally| {
                    suggest(
                        format!("{id} assist {}", self.sheet(ally).id),
                        format!("one more die and keep for {}", self.name(ally)),
                    )
                }));
                let gift = |(item, rarity): (usize, u8)| {
                    suggest(
                        format!("{id} offer {}", self.setup.labels[item].id),
                        format!("{rarity} momentum, at no action"),
                    )
                };
                moves.extend(self.gifts(who).map(gift));
                moves.extend(simple(&[("unmask", "clears all strife, at no action")]));
                moves.extend(self.can_calm_down(who).then(|| suggest(format!("{id} calm"), "sheds 1 strife")));
                moves
            }
        }
    }

    fn checks_for(&self, who: Who) -> Vec<Suggestion> {
        let Some(target) = self.listener(who) else { return Vec::new() };
        let (id, at, character) = (&self.sheet(who).id, &self.sheet(target).id, &self.state.characters[who]);
        let mut gifts: Vec<(usize, u8)> = self.gifts(who).collect();
        gifts.sort_by_key(|gift| gift.1);
        gifts.dedup_by_key(|gift| i32::from(gift.1).min(self.sheet(target).intrigue));
        let mut actions = vec![(Action::Persuade, format!("persuade {at}")), (Action::Compel, format!("compel {at}"))];
        let entice = |&(item, _): &(usize, u8)| {
            (Action::Entice { item: item as u16 }, format!("entice {at} {}", self.setup.labels[item].id))
        };
        actions.extend(gifts.iter().rev().take(3).map(entice));

        let mut moves = Vec::new();
        for (&stance, (action, verb)) in
            Ring::ALL.iter().flat_map(|stance| actions.iter().map(move |action| (stance, action)))
        {
            let (spend, opportunities, gain) = match stance {
                Ring::Earth => ("erode", 1, "wear its momentum down"),
                Ring::Air => ("insight name", 3, "learn its true name"),
                _ => ("focus", 2, "raise focus"),
            };
            let worth_aiming = match stance {
                Ring::Earth => {
                    self.state.characters[target].objective.is_some_and(|rival| self.objective(rival).momentum > 0)
                }
                Ring::Air => self.sheet(who).way_of_names && !character.knows_names.has(target),
                Ring::Fire => self
                    .objectives()
                    .any(|rival| self.objective(rival).is_open() && self.brief(rival).target == Some(who)),
                _ => false,
            };
            for (void_point, aimed) in [(false, false), (true, false), (false, true), (true, true)] {
                let mut attempt = Attempt { ring: Some(stance), ..Attempt::new(who, *action, Few::one(target)) };
                attempt.extras.edges.set(Edge::VoidPoint, void_point);
                let check = self.figure(&attempt);
                if (void_point && character.void_points == 0)
                    || (aimed && !(worth_aiming && self.spirit_aimed_at(&check).is_some()))
                {
                    continue;
                }
                let outcomes = Outcomes::of(
                    check.pool,
                    Aim { opportunities: if aimed { opportunities } else { 0 }, ..Aim::PLAIN },
                );
                let prospect = outcomes.at(check.tn);
                let mut line = format!("{id} {verb}{}", if void_point { " void-point" } else { "" });
                let mut reason = format!(
                    "{} ({}) at TN {}, {} to succeed",
                    check.skill,
                    check.ring,
                    check.tn,
                    percent(prospect.success.into())
                );
                if aimed {
                    line += &format!(" spend {spend}");
                    reason +=
                        &format!(", {} to {gain}", percent(outcomes.opportunities[usize::from(opportunities)].into()));
                } else if *action == Action::Compel {
                    reason += ", and its shortfall is added";
                } else {
                    reason +=
                        &format!(", {:.1} momentum on average", prospect.momentum[usize::from(stance == Ring::Fire)]);
                }
                reason += if stance == Ring::Air { "; harder to sway" } else { "" };
                let take_stance = (stance != character.stance).then(|| format!("{id} stance {}", stance.word()));
                moves.push(Suggestion { lines: take_stance.into_iter().chain([line]).collect(), reason });
            }
        }
        moves
    }

    pub(super) fn small_changes(&self) -> Vec<Lever> {
        let Some(own) = self.party().and_then(|who| self.ambition(who)) else { return Vec::new() };
        let mut levers = Vec::new();
        let rivals = self.objectives().filter(|&id| self.objective(id).is_open() && self.opposes(own, id));
        for id in std::iter::once(own).chain(rivals.take(3)).filter(|&id| self.brief(id).kind != Kind::Discredit) {
            let (key, difficulty, momentum) =
                (&self.brief(id).id, self.difficulty::<i32>(id), self.objective(id).momentum);
            levers.push(Lever::number(
                format!("difficulty of {key}"),
                difficulty,
                1..=(3 * difficulty).clamp(12, 999),
                1,
                |value| format!("set {key} difficulty {value}"),
            ));
            levers.push(Lever::number(format!("head start for {key}"), momentum, 0..=difficulty - 1, 1, |value| {
                format!("set {key} momentum {value}")
            }));
        }
        if let Some(target) = self.brief(own).target {
            let sheet = self.sheet(target);
            let stats = [
                ("focus", self.on_sheet(target, Attribute::Focus)),
                ("vigilance", self.on_sheet(target, Attribute::Vigilance)),
                ("combat", sheet.combat),
                ("intrigue", sheet.intrigue),
            ];
            levers.extend(stats.map(|(stat, now): (&str, i32)| {
                let rank = if matches!(stat, "combat" | "intrigue") { " rank" } else { "" };
                Lever::number(format!("{}'s {stat}{rank}", sheet.name), now, 1..=(now + 8).min(50), 1, |value| {
                    format!("set {} {stat} {value}", sheet.id)
                })
            }));
        }
        let one_each = |complication: &crate::setup::Complication| {
            vec![(complication.sheet.id.clone(), vec![format!("complication {}", complication.sheet.id)])]
        };
        levers.push(Lever {
            label: "a complication".into(),
            now: "none".into(),
            directions: self.setup.complications.iter().take(12).map(one_each).collect(),
        });
        levers
    }
}
