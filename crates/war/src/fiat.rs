//! The Host's own moves, and corrections to any number.

use veilkeep_engine::{Change, Context, Keyword, MAX_CHARACTERS, Ruling, Who, refuse, tell};

use crate::command::{Fiat, Number, Stat};
use crate::points::MAX_FALTER;
use crate::sheet::{Attribute, NATURAL, Sheet, TIER, TOKENS};
use crate::state::{Combatant, Sight};
use crate::{War, rule};

impl War {
    pub(crate) fn decree(&mut self, fiat: &Fiat, cx: &mut impl Context) -> Ruling {
        match *fiat {
            Fiat::Wear(who, attribute, amount) => self.wear(who, attribute, amount, rule::STATS_CURRENT, cx),
            Fiat::Restore(who, attribute, amount) => self.restore(who, attribute, amount, cx),
            Fiat::Recover(only, amount) => self
                .everyone()
                .filter(|&who| only.is_none_or(|only| only == who))
                .for_each(|who| self.recover(who, amount, cx)),
            Fiat::Falter(who, amount) => self.falter(who, amount, 1, cx),
            Fiat::Place(who, at) => {
                self.state.combatants[who].at = at;
                tell!(cx, "", self.is_seen(who), "{} is placed at {at}.", self.name(who));
            }
            Fiat::Hide(who) => {
                tell!(cx, rule::TARGET_AWARE, self.is_seen(who), "{} is lost from sight.", self.name(who));
                if self.combatant(who).sight == Sight::Seen {
                    let here = !self.combatant(who).absent;
                    self.state.combatants[who].sight = if here { Sight::Earlier(self.at(who)) } else { Sight::Never };
                }
            }
            Fiat::Reveal(who) => {
                self.state.combatants[who].sight = Sight::Seen;
                tell!(cx, rule::TARGET_AWARE, self.is_seen(who), "{} is in sight at {}.", self.name(who), self.at(who));
            }
            Fiat::RevealStats(who) => {
                self.state.combatants[who].revealed = true;
                tell!(cx, "", self.is_seen(who), "{}'s numbers are now open to the players.", self.name(who));
            }
            Fiat::Indistinct(who, on) => {
                self.state.combatants[who].indistinct = on;
                tell!(
                    cx,
                    rule::TARGET_AWARE,
                    self.is_seen(who),
                    "{} {} be told from others.",
                    self.name(who),
                    if on { "cannot" } else { "can" }
                );
            }
            Fiat::Interact(a, b) => {
                tell!(
                    cx,
                    rule::RANGE_LATECOMER,
                    self.sees_both(a, b),
                    "{} and {} interact.",
                    self.name(a),
                    self.name(b)
                );
                self.interact(a, b, cx);
            }
            Fiat::Eye(who, on) => {
                self.state.combatants[who].trained_eye = on;
                tell!(
                    cx,
                    rule::TIMING_SOURCE,
                    self.is_open(who) && on.is_none_or(|on| self.is_seen(on)),
                    "{} has a Trained Eye on {}.",
                    self.name(who),
                    on.map_or("nobody", |on| self.name(on))
                );
            }
            Fiat::Weaken(who, on) => {
                self.state.combatants[who].weakened_by_host = on;
                tell!(
                    cx,
                    Override(rule::STATUS_WEAKENED),
                    self.is_open(who),
                    "The Host {} Weakened on {}.",
                    if on { "imposes" } else { "lifts" },
                    self.name(who)
                );
                self.reassess(who, cx);
            }
            Fiat::Condition(who, ref what, true) => self.mark(who, what.clone(), 1, cx),
            Fiat::Condition(who, ref what, false) => {
                self.state.marks.retain(|mark| (mark.who, &mark.what, mark.blocked_through) != (who, what, None));
                if self.conditions(who).contains(&what.as_str()) {
                    refuse!(
                        rule::TIMING_AT_ONCE,
                        "{} stays {what} for as long as its cause does: end the effect, or lower Exertion.",
                        self.name(who)
                    );
                }
                tell!(cx, "", self.is_seen(who), "{} is not {what}.", self.name(who));
            }
            Fiat::Teach(who, effect) => {
                if !self.sheet(who).knows.contains(&effect) {
                    self.setup_mut().sheets[who].knows.push(effect);
                }
                tell!(
                    cx,
                    Override(rule::EFFECT_WHO),
                    self.is_open(who),
                    "{} knows {}.",
                    self.name(who),
                    self.effect(effect).versions[0].name
                );
            }
            Fiat::Set(who, number, change) => self.correct(who, number, change, cx)?,
            Fiat::SetCycle(change) => {
                let (old, new) = (self.state.cycle, change.of(self.state.cycle as i32));
                if !(1..=9999).contains(&new) {
                    refuse!(rule::CYCLE_SEGMENTS, "Cycles count from 1, and can be set up to 9999.");
                }
                self.state.cycle = new as u32;
                tell!(cx, Override(""), true, "The Host changes the Cycle from {old} to {new}.");
            }
            Fiat::Join(who) => self.join(who, cx)?,
            Fiat::Add(ref newcomer) => {
                let (sheet, combatant) = (**newcomer).clone();
                let who = self.add(sheet, Combatant { absent: true, ..combatant }, cx)?;
                self.join(who, cx)?;
            }
            Fiat::Leave(who) => self.leave(who, cx)?,
            Fiat::Note(ref text, public) => tell!(cx, "", public, "{text}"),
        }
        Ok(())
    }

    /// Undoes `amount` of each kind of Wear, or all of it.
    pub(crate) fn recover(&mut self, who: Who, amount: Option<i32>, cx: &mut impl Context) {
        for attribute in Attribute::WORN {
            if self.combatant(who).wear[attribute as usize] > 0 && amount != Some(0) {
                self.restore(who, attribute, amount.unwrap_or(i32::MAX), cx);
            }
        }
    }

    pub(crate) fn add(&mut self, sheet: Sheet, combatant: Combatant, cx: &mut impl Context) -> Ruling<Who> {
        if self.setup.sheets.len() >= MAX_CHARACTERS {
            refuse!(rule::CYCLE_ORDER, "A War can hold at most {MAX_CHARACTERS} characters.");
        }
        let who = Who(self.setup.sheets.len() as u8);
        self.setup_mut().sheets.push(sheet);
        self.state.combatants.push(combatant);
        self.reassess(who, cx);
        Ok(who)
    }

    fn join(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        if !std::mem::take(&mut self.state.combatants[who].absent) {
            refuse!(rule::CYCLE_ORDER, "{} is in the War already.", self.name(who));
        }
        tell!(
            cx,
            Outcome(rule::CYCLE_SEGMENTS),
            self.is_seen(who),
            "{} joins at {}, and is dealt points from the next Cycle.",
            self.name(who),
            self.at(who)
        );
        Ok(())
    }

    fn leave(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        if self.combatant(who).absent {
            refuse!(rule::CYCLE_ORDER, "{} is not in the War.", self.name(who));
        }
        let was_active = self.active() == Some(who);
        tell!(cx, Outcome(rule::CYCLE_ORDER), self.is_seen(who), "{} leaves the War.", self.name(who));
        let own: Vec<u32> = self
            .window(who)
            .filter(|usage| usage.live || self.holds_of(usage.serial).next().is_some())
            .map(|usage| usage.serial)
            .collect();
        own.into_iter().for_each(|serial| self.end_use(serial, rule::TIMING_AT_ONCE, cx));
        let others: Vec<u32> = self.holds_on(who).map(|hold| hold.serial).collect();
        others.into_iter().for_each(|serial| self.let_go(serial, who, "lets go of", rule::TIMING_AT_ONCE, cx));
        let combatant = &mut self.state.combatants[who];
        (combatant.absent, combatant.readied) = (true, 0);
        let mut place = 0..;
        let turn = self.state.turn;
        self.state.schedule.retain(|activation| place.next() <= Some(turn) || activation.who != who);
        self.announce_victor(false, cx);
        if was_active {
            self.end_activation(cx);
        }
        Ok(())
    }

    /// Its name, its value, and what it may be.
    pub(crate) fn stat_of(&self, who: Who, stat: Stat) -> (String, i32, std::ops::RangeInclusive<i32>) {
        let combatant = self.combatant(who);
        match stat {
            Stat::Tier => (stat.title(), self.sheet(who).tier.into(), TIER),
            Stat::Ap => ("Action Points".into(), self.ap(who), TOKENS),
            Stat::Inspiration => (stat.title(), combatant.inspiration, TOKENS),
            Stat::Exertion => (stat.title(), combatant.exertion, NATURAL),
            Stat::Falter => (stat.title(), combatant.falter, 0..=MAX_FALTER),
        }
    }

    fn correct(&mut self, who: Who, number: Number, change: Change, cx: &mut impl Context) -> Ruling {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let (name, old, range) = match number {
            Number::Natural(attribute) => (format!("Natural {attribute}"), sheet.natural[attribute as usize], NATURAL),
            Number::Modifier(attribute) => {
                (format!("{attribute} modifier"), combatant.modifiers[attribute as usize], -999..=999)
            }
            Number::Stat(stat) => self.stat_of(who, stat),
        };
        let new = change.of(old);
        if !range.contains(&new) {
            refuse!(rule::STATS_WAR, "{new} is out of range for {name}: use {} to {}.", range.start(), range.end());
        }
        tell!(cx, Override(""), self.is_open(who), "The Host changes {}'s {name} from {old} to {new}.", self.name(who));
        let active = self.active() == Some(who);
        if matches!(number, Number::Stat(Stat::Ap)) && self.is_in_upkeep(who) {
            refuse!(rule::ALLOTMENT_UPKEEP, "{} has no points until `begin`.", self.name(who));
        }
        let combatant = &mut self.state.combatants[who];
        match number {
            Number::Modifier(attribute) => combatant.modifiers[attribute as usize] = new,
            Number::Stat(Stat::Ap) => {
                (combatant.points, combatant.readied, combatant.bought) = if active { (new, 0, 0) } else { (0, new, 0) }
            }
            Number::Stat(Stat::Inspiration) => combatant.inspiration = new,
            Number::Stat(Stat::Exertion) => combatant.exertion = new,
            Number::Stat(Stat::Falter) => combatant.falter = new,
            Number::Stat(Stat::Tier) => self.setup_mut().sheets[who].tier = new as u8,
            Number::Natural(attribute) => self.setup_mut().sheets[who].natural[attribute as usize] = new,
        }
        self.reassess(who, cx);
        Ok(())
    }
}
