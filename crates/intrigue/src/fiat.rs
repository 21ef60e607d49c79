//! The GM's own moves, and corrections to any number.

use std::ops::RangeInclusive;

use veilkeep_engine::{Change, Context, Keyword, Ruling, Who, refuse, tell};

use crate::command::{Fiat, Ground, ItemStat, Number, Stat};
use crate::sheet::{Attribute, Ring, UNLIMITED, range};
use crate::state::{Fact, Phase};
use crate::{Intrigue, rule};

impl Intrigue {
    pub(crate) fn decree(&mut self, fiat: &Fiat, cx: &mut impl Context) -> Ruling {
        match *fiat {
            Fiat::Set(number, change) => self.correct(number, change, cx)?,
            Fiat::Condition(who, condition, on) => self.set_condition(who, condition, on, cx),
            Fiat::Taint(who, ring, on) => {
                self.state.characters[who].taint.set(ring, on);
                tell!(
                    cx,
                    Override(""),
                    self.is_open(who),
                    "{} {} the Taint of {ring}.",
                    self.name(who),
                    if on { "gains" } else { "loses" }
                );
            }
            Fiat::Teach(who, spirit) => self.teach_name(who, spirit, rule::COMPEL_TRUE_NAME, cx),
            Fiat::Give(who, ref id, rarity) => self.give(who, id, rarity, cx)?,
            Fiat::Join(who) => self.join(who, cx)?,
            Fiat::Add(ref newcomer) => {
                self.ensure_room_for_items(newcomer.items.len())?;
                let who = self.add_character((**newcomer).clone())?;
                tell!(cx, Outcome(rule::SCENE_COMPLICATIONS), self.is_seen(who), "{} joins the scene.", self.name(who));
            }
            Fiat::Objective(ref brief, objective) => {
                self.ensure_takeable(brief, objective.pursuers.iter(), cx)?;
                let id = self.add_objective(brief.clone(), objective)?;
                tell!(cx, rule::OBJECTIVE_MOMENTUM, self.is_shown(id), "A new objective: {}.", self.label(id));
            }
            Fiat::Abandon(id) if self.objective(id).is_open() => self.fail(id, "the GM has ended it", cx),
            Fiat::Abandon(id) => {
                refuse!(rule::OBJECTIVE_CORE, "{} has {} already.", self.label(id), self.objective(id).status.word())
            }
            Fiat::Complication(kind) => self.complicate(kind, cx)?,
            Fiat::Omen(element, place) => self.draw_omen(element, place, cx)?,
            Fiat::Unveil if self.state.veiled => self.lift_veil(cx),
            Fiat::Unveil => refuse!(rule::SCENE_VEILED, "There is no veil to lift."),
            Fiat::Barrier(up) => {
                self.state.barrier = up;
                tell!(cx, rule::DISPEL_OUTCOME, true, "The Threshold Barrier is {}.", if up { "up" } else { "down" });
            }
            Fiat::Ground(ring, ground) => {
                self.state.ground[ring as usize] = ground.tn();
                tell!(cx, rule::CHECK_CONDITIONS, true, "For {ring}, the ground is now {ground}.");
            }
            Fiat::Reveal(who, None) if !self.is_seen(who) => {
                self.state.characters[who].hidden = false;
                tell!(cx, "", self.state.characters[who].present, "{} is noticed.", self.name(who));
            }
            Fiat::Reveal(who, fact) => {
                let fact = fact.unwrap_or(Fact::Profile);
                self.state.characters[who].known.set(fact, true);
                tell!(cx, "", self.is_plain(who), "{}", self.fact(who, fact));
            }
            Fiat::RevealObjective(id, difficulty) => {
                let difficulty = difficulty || self.is_shown(id);
                let objective = &mut self.state.objectives[usize::from(id)];
                (objective.revealed, objective.difficulty_revealed) =
                    (true, objective.difficulty_revealed || difficulty);
                let number =
                    if difficulty { format!(", at difficulty {}", self.difficulty::<i32>(id)) } else { String::new() };
                tell!(cx, "", self.is_shown(id), "Revealed: {}{number}.", self.label(id));
            }
            Fiat::Hide(who) => {
                self.state.characters[who].hidden = true;
                tell!(cx, "", false, "{} is hidden from the players.", self.name(who));
            }
            Fiat::Pact(spirit, ref edit) => self.edit_pact(spirit, edit, cx)?,
            Fiat::Curse(on, by, edit) => self.edit_curse(on, by, edit, cx)?,
            Fiat::NameInvocation(item, ref name) => {
                if self.invocation_in(item).is_none() {
                    refuse!(rule::SEAL_TALISMAN, "{} is no talisman.", self.item_name(item));
                }
                self.setup_mut().labels[item].invocation.clone_from(name);
                tell!(
                    cx,
                    rule::SEAL_TALISMAN,
                    self.is_open(self.state.items[item].holder),
                    "{} holds {name}.",
                    self.item_name(item)
                );
            }
            Fiat::Damage(item) => self.damage(item, cx)?,
            Fiat::Destroy(item) => self.destroy(item, cx),
            Fiat::Note(ref text, public) => tell!(cx, "", public, "{text}"),
        }
        if let Phase::Question(asked) = self.state.phase {
            self.review_outcomes(asked, fiat, cx);
        }
        Ok(())
    }

    /// An objective that is corrected before its outcome is tested again, and a question lapses with its objective.
    fn review_outcomes(&mut self, asked: u8, fiat: &Fiat, cx: &mut impl Context) {
        if let Fiat::Set(Number::Momentum(id) | Number::Difficulty(id), _) = *fiat
            && let Some(place) = self.state.due.iter().position(|due| due.0 == id && self.objective(id).is_open())
        {
            match self.passes_test(id) {
                Some(difficulty) => self.state.due[place].1 = difficulty,
                None if id == asked => return self.drop_question(cx),
                None => _ = self.state.due.remove(place),
            }
        }
        if self.objective(asked).status == crate::state::Status::Failed {
            self.drop_question(cx);
        }
    }

    /// Its value, and what it may be.
    pub(crate) fn stat_of(&self, who: Who, stat: Stat) -> (i32, RangeInclusive<i32>) {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        match stat {
            Stat::Strife => (character.strife, range::AMOUNT),
            Stat::Fatigue => (character.fatigue, range::AMOUNT),
            Stat::VoidPoints => (character.void_points.into(), 0..=sheet.ring(Ring::Void).into()),
            Stat::Status => (sheet.status.unwrap_or(0), range::SOCIAL),
            Stat::Honor => (sheet.honor.unwrap_or(0), range::SOCIAL),
            Stat::Glory => (sheet.glory.unwrap_or(0), range::SOCIAL),
            Stat::SchoolRank => (sheet.school_rank, range::RANK),
            Stat::Combat => (sheet.combat, range::RANK),
            Stat::Intrigue => (sheet.intrigue, range::RANK),
            Stat::Initiative => (self.initiative(who), range::AMOUNT),
            Stat::Resisted => (character.resisted.into(), range::RANK),
        }
    }

    /// A number's name, its value, what it may be, and whether players may see it.
    fn inspect(&self, number: Number) -> Ruling<(String, i32, RangeInclusive<i32>, bool)> {
        let of = |who, what: &str, value: i32, range| {
            (format!("{}'s {what}", self.name(who)), value, range, self.is_open(who))
        };
        Ok(match number {
            Number::Round => ("the round".into(), self.state.round as i32, 1..=9999, true),
            Number::Tn => match &self.state.rolling {
                Some(rolling) => ("the TN".into(), rolling.check.tn, range::TN, self.shows_tn(&rolling.check)),
                None => refuse!(
                    rule::CHECK_TN,
                    "No dice are on the table. To change a TN beforehand, add `tn +1` to the check."
                ),
            },
            Number::Momentum(id) => (
                format!("the momentum of {}", self.label(id)),
                self.objective(id).momentum,
                range::AMOUNT,
                self.is_shown(id),
            ),
            Number::Difficulty(id) => (
                format!("the difficulty of {}", self.label(id)),
                self.difficulty(id),
                range::AMOUNT,
                self.shows_difficulty(id),
            ),
            Number::Ring(who, ring) => of(who, &ring.title(), self.sheet(who).ring(ring).into(), range::RING),
            Number::Skill(who, skill) => of(who, &skill.title(), self.sheet(who).skill(skill).into(), range::SKILL),
            Number::Group(who, group) => of(who, &group.title(), self.sheet(who).group(group).into(), range::SKILL),
            Number::Demeanor(who, ring) => (
                format!("{}'s demeanor against {ring}", self.name(who)),
                self.sheet(who).demeanor[ring as usize].into(),
                range::MODIFIER,
                self.is_open(who) && (self.sheet(who).player || self.state.characters[who].known.has(Fact::Demeanor)),
            ),
            Number::Attribute(who, attribute) => {
                let range = if attribute == Attribute::Composure { 0..=UNLIMITED } else { range::AMOUNT };
                of(who, attribute.word(), self.on_sheet(who, attribute), range)
            }
            Number::Item(place, stat) => {
                let item = &self.state.items[place];
                let (value, range) = match (stat, item.stability) {
                    (ItemStat::Rarity, _) => (item.rarity.unwrap_or(0).into(), range::RARITY),
                    (ItemStat::Quantity, _) => {
                        (item.quantity.into(), i32::from(item.holds.is_some())..=*range::AMOUNT.end())
                    }
                    (ItemStat::Stability, Some(stability)) => (stability, 1..=*range::AMOUNT.end()),
                    (ItemStat::Stability, None) => {
                        refuse!(rule::SEAL_TALISMAN, "{} is no talisman.", self.item_name(place))
                    }
                };
                (format!("the {} of {}", stat.word(), self.item_name(place)), value, range, self.is_open(item.holder))
            }
            Number::Of(who, stat) => {
                let (value, range) = self.stat_of(who, stat);
                of(who, &stat.word().replace('_', " "), value, range)
            }
        })
    }

    fn correct(&mut self, number: Number, change: Option<Change>, cx: &mut impl Context) -> Ruling {
        let (name, old, range, public) = self.inspect(number)?;
        let Some(new) = change.map(|change| change.of(old)) else {
            match number {
                Number::Attribute(who, attribute) => self.setup_mut().sheets[who].given[attribute as usize] = None,
                Number::Difficulty(id) if self.brief(id).kind != crate::objective::Kind::Custom => {
                    self.setup_mut().briefs[usize::from(id)].difficulty = None
                }
                _ => refuse!(rule::STATS_DERIVED, "There is no formula for {name}."),
            }
            tell!(
                cx,
                Override(""),
                public,
                "The GM returns {name} to its formula, which gives {}.",
                self.inspect(number)?.1
            );
            return Ok(());
        };
        if !range.contains(&new) {
            refuse!(number.rule(), "{new} is out of range for {name}: use {} to {}.", range.start(), range.end());
        }
        self.store(number, new);
        tell!(cx, Override(""), public, "The GM changes {name} from {old} to {new}.");
        Ok(())
    }

    fn store(&mut self, number: Number, new: i32) {
        let (state, small) = (&mut self.state, new as u8);
        match number {
            Number::Round => state.round = new as u32,
            Number::Tn => state.rolling.iter_mut().for_each(|rolling| rolling.check.tn = new),
            Number::Momentum(id) => state.objectives[usize::from(id)].momentum = new,
            Number::Item(item, ItemStat::Rarity) => state.items[item].rarity = Some(small),
            Number::Item(item, ItemStat::Quantity) => state.items[item].quantity = new as u16,
            Number::Item(item, ItemStat::Stability) => state.items[item].stability = Some(new),
            Number::Of(who, Stat::Strife) => state.characters[who].strife = new,
            Number::Of(who, Stat::Fatigue) => state.characters[who].fatigue = new,
            Number::Of(who, Stat::VoidPoints) => state.characters[who].void_points = small,
            Number::Of(who, Stat::Initiative) => state.characters[who].initiative = Some(new as i16),
            Number::Of(who, Stat::Resisted) => state.characters[who].resisted = small,
            Number::Of(who, Stat::Status) => self.setup_mut().sheets[who].status = Some(new),
            Number::Of(who, Stat::Honor) => self.setup_mut().sheets[who].honor = Some(new),
            Number::Of(who, Stat::Glory) => self.setup_mut().sheets[who].glory = Some(new),
            Number::Of(who, Stat::SchoolRank) => self.setup_mut().sheets[who].school_rank = new,
            Number::Of(who, Stat::Combat) => self.setup_mut().sheets[who].combat = new,
            Number::Of(who, Stat::Intrigue) => self.setup_mut().sheets[who].intrigue = new,
            Number::Difficulty(id) => self.setup_mut().briefs[usize::from(id)].difficulty = Some(new),
            Number::Skill(who, skill) => self.setup_mut().sheets[who].skills[skill as usize] = Some(small),
            Number::Group(who, group) => self.setup_mut().sheets[who].groups[group as usize] = Some(small),
            Number::Attribute(who, attribute) => self.setup_mut().sheets[who].given[attribute as usize] = Some(new),
            Number::Demeanor(who, ring) => self.setup_mut().sheets[who].demeanor[ring as usize] = new as i8,
            Number::Ring(who, ring) => {
                if ring == Ring::Void {
                    state.characters[who].void_points = state.characters[who].void_points.min(small);
                }
                self.setup_mut().sheets[who].rings[ring as usize] = small;
            }
        }
    }
}

impl Number {
    /// The rule that bounds it.
    fn rule(self) -> veilkeep_engine::Rule {
        match self {
            Self::Momentum(_) | Self::Difficulty(_) => rule::OBJECTIVE_MOMENTUM,
            Self::Of(_, Stat::VoidPoints) => rule::STATS_VOID,
            Self::Tn => rule::CHECK_TN,
            _ => rule::STATS_DERIVED,
        }
    }
}

impl Ground {
    pub fn tn(self) -> i8 {
        self as i8 - 1
    }
}
