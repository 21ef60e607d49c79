//! The moves that advice weighs, and the changes that balancing tries.

use veilkeep_engine::{Keyword, Lever, Playable, Suggestion, Who, count, percent};

use super::prospect::Prospect;
use crate::War;
use crate::command::{Cast, Deed};
use crate::odds::Nets;
use crate::sheet::{Attribute, TIER};

/// Advice weighs only so many Strikes and effects, the most promising for their points.
const MAX_PROSPECTS: usize = 12;

impl War {
    /// The command for a deed that the program has thought of.
    fn line(&self, who: Who, deed: &Deed) -> String {
        let id = |who: Who| self.sheet(who).id.as_str();
        let with = |word: &str, value: Option<String>| value.map_or(String::new(), |value| format!(" {word} {value}"));
        let targets = |word, targets: veilkeep_engine::Group| {
            with(word, (!targets.is_empty()).then(|| targets.iter().map(id).collect::<Vec<_>>().join(" ")))
        };
        let point = |word, point: Option<crate::state::Point>| with(word, point.map(|point| point.typed()));
        let effect = |effect: u16| &self.effect(effect).id;
        let words = match *deed {
            Deed::Initiate(ref cast @ Cast { tier, allot, moving, spot, .. }) => {
                let tier =
                    tier.filter(|&tier| tier != self.effect(cast.effect).versions[0].tier).map(|tier| tier.to_string());
                let allot = allot
                    .filter(|_| self.version_for(cast).is_some_and(|version| version.allotment.is_variable()))
                    .map(|allot| allot.to_string());
                format!(
                    "initiate {}{}{}{}{}{}",
                    effect(cast.effect),
                    targets("on", cast.targets),
                    with("tier", tier),
                    with("allot", allot),
                    point("moving", moving),
                    point("at", spot)
                )
            }
            Deed::Extend(cast) => {
                format!("extend {}{}{}", effect(cast.effect), targets("to", cast.targets), point("moving", cast.moving))
            }
            Deed::Flex(which, allot) => format!("flex {} {allot}", effect(which)),
            Deed::Shift(which, tier, _) => format!("shift {} {tier}", effect(which)),
            Deed::End(which, on) => format!("end {}{}", effect(which), targets("on", on)),
            Deed::Throw(which, spot) => format!("throw {} {}", effect(which), spot.typed()),
            Deed::Move(to) => format!("move {}", to.typed()),
            Deed::Strike(target, moving, _) => format!("strike {}{}", id(target), point("moving", moving)),
            Deed::Ready => "ready".into(),
            Deed::Carry(_) => "carry".into(),
            Deed::Rest(_) => "rest".into(),
            Deed::Inspire(purchase) => format!("inspire {}", purchase.word()),
        };
        format!("{} {words}", id(who))
    }

    fn reason(&self, who: Who, deed: &Deed) -> String {
        match *deed {
            Deed::Strike(target, ..) => {
                let (dealt, taken) = self.expected_blows(who, target, Nets::shared(self.strike_check(who, target)));
                format!("{dealt:.1} Wear on average, and {taken:.1} taken back")
            }
            Deed::Initiate(ref cast) | Deed::Extend(ref cast) => {
                let Some(version) = self.version_for(cast) else { return String::new() };
                let (effect, allot) = (cast.effect, cast.allot.unwrap_or(0));
                let target = cast.targets.iter().next().filter(|_| self.effect(effect).resist.is_some());
                let resisted = target.map(|target| {
                    format!(
                        "; Resisted {}",
                        percent(Nets::shared(self.resist_check(who, effect, allot, target)).resisted)
                    )
                });
                version.summary() + &resisted.unwrap_or_default()
            }
            Deed::Shift(_, tier, _) => format!("the Tier {tier} amounts apply at once"),
            Deed::Flex(..) => "changes how hard it is to Resist, at no points".into(),
            Deed::End(..) => "frees Resolve".into(),
            Deed::Move(_) => "changes who is in Range".into(),
            Deed::Ready => format!("holds {} for a response", count(self.ap(who), "point")),
            _ => "keeps the points for the next Activation".into(),
        }
    }

    pub(super) fn moves_for(&self, who: Who) -> Vec<Suggestion> {
        let id = &self.sheet(who).id;
        let suggest = |deed: Deed| Suggestion { lines: vec![self.line(who, &deed)], reason: self.reason(who, &deed) };
        let plain = |lines: &[String], reason: &str| Suggestion { lines: lines.to_vec(), reason: reason.into() };
        let mut moves = Vec::new();
        if self.owed_by(who, None).is_some() {
            moves.push(plain(&[format!("{id} resists")], "rolls the Check as it stands"));
            moves.push(plain(
                &[format!("{id} inspire adjustment"), format!("{id} resists")],
                "a token for one Adjustment",
            ));
        }
        if self.is_in_upkeep(who) {
            moves.push(plain(&["begin".into()], "keeps every effect"));
            moves.extend(self.skilled_upkeep(who).map(suggest));
            for usage in self.live_uses(who) {
                let (least, most) = self.version(usage).allotment.span();
                let lower = self.effect(usage.effect).versions[..usage.version.into()]
                    .iter()
                    .map(|version| Deed::Shift(usage.effect, version.tier, None));
                let flexed = [least, most]
                    .into_iter()
                    .filter(|&allot| allot != usage.allot)
                    .map(|allot| Deed::Flex(usage.effect, allot));
                moves.extend(lower.chain(flexed).chain([Deed::End(usage.effect, Default::default())]).map(suggest));
            }
            return moves;
        }
        let mut prospects: Vec<Prospect> = Vec::new();
        self.each_prospect(who, false, |prospect| prospects.push(prospect));
        prospects.sort_by(|a, b| b.rate().total_cmp(&a.rate()));
        for Prospect { deed, points, steps, goal, .. } in prospects.into_iter().take(MAX_PROSPECTS) {
            if steps > 0 {
                let reason = format!(
                    "closes in, toward `{}`",
                    self.line(who, &deed).split(" moving").next().unwrap_or_default()
                );
                moves.extend(self.walk_toward(who, goal, steps).map(|walk| Suggestion { reason, ..suggest(walk) }));
            } else {
                let mut suggestion = suggest(deed);
                suggestion.lines.splice(0..0, (points > self.ap(who)).then(|| format!("{id} inspire")));
                moves.push(suggestion);
            }
        }
        let away = self.nearest_enemy(who).and_then(|enemy| self.walk_toward(who, self.at(enemy), -self.ap(who)));
        moves.extend(
            away.map(|walk| Suggestion { reason: "backs away from the nearest enemy".into(), ..suggest(walk) }),
        );
        if self.active() == Some(who) {
            moves.extend([Deed::Ready, Deed::Carry(None)].into_iter().filter(|_| self.ap(who) > 0).map(suggest));
            moves.push(plain(&["next".into()], "ends the Activation"));
        }
        moves
    }

    pub(super) fn small_changes(&self) -> Vec<Lever> {
        let Some(party) = self.party() else { return Vec::new() };
        let mut enemies: Vec<Who> = self.enemies(party).collect();
        enemies.sort_by_key(|&enemy| -self.sheet(enemy).natural.iter().sum::<i32>());
        let mut levers = Vec::new();
        for sheet in enemies.iter().take(2).map(|&enemy| self.sheet(enemy)) {
            for attribute in [Attribute::Endurance, Attribute::Might, Attribute::Control, Attribute::Resolve] {
                let now = sheet.natural[attribute as usize];
                let set = |value| format!("set {} {} {value}", sheet.id, attribute.word());
                levers.push(Lever::number(
                    format!("{}'s {attribute}", sheet.name),
                    now,
                    (now / 4).max(1)..=(3 * now + 30).min(999),
                    (now / 20).max(1),
                    set,
                ));
            }
            levers.push(Lever::number(format!("{}'s Tier", sheet.name), sheet.tier.into(), TIER, 1, |tier| {
                format!("set {} tier {tier}", sheet.id)
            }));
        }
        // No one enemy's number can move a big battle far, so one lever scales them all.
        let scaled = |percent: i32| {
            let set = |enemy: Who, attribute: Attribute| {
                let value = (self.sheet(enemy).natural[attribute as usize] * percent / 100).clamp(1, 999);
                format!("set {} {} {value}", self.sheet(enemy).id, attribute.word())
            };
            (
                format!("{percent}%"),
                enemies.iter().flat_map(|&enemy| Attribute::WORN.map(|attribute| set(enemy, attribute))).collect(),
            )
        };
        let directions = vec![
            (2..20).rev().map(|step| scaled(5 * step)).collect(),
            (21..=100).map(|step| scaled(5 * step)).collect(),
        ];
        levers.push(Lever {
            label: "every enemy's Endurance, Resolve and Passion".into(),
            now: "100%".into(),
            directions,
        });
        levers
    }
}
