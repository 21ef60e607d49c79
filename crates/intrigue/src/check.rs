//! A check from start to finish: paying for it, and resolving the kept symbols.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Context, Explanation, Ruling, Who, count, list, refuse, require, tell};

use crate::command::{Action, Attempt, Edge, Extras, Few, Roll, Spend};
use crate::dice::{Die, Hand, MAX_DICE, Pool, Symbols};
use crate::modifier::{Change, Until};
use crate::sheet::{Ring, Skill};
use crate::state::Condition;
use crate::{Intrigue, rule};

/// A check with its numbers worked out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub who: Who,
    pub action: Action,
    pub targets: Few,
    pub skill: Skill,
    pub ring: Ring,
    pub tn: i32,
    pub pool: Pool,
    pub extras: Extras,
}

impl Check {
    /// A resist names its source, but is not aimed at it.
    #[inline]
    pub fn aimed_at(&self) -> &[Who] {
        if self.action.resists() { &[] } else { &self.targets }
    }
}

/// Dice on the table. Rerolls still owed or allowed are in the check's pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rolling {
    pub check: Check,
    pub dice: Vec<Die>,
    /// None until the first keep.
    pub hand: Option<Hand>,
    /// A bonus die that waits to be kept or dropped.
    pub bonus: Option<Die>,
    /// The table rolls real dice, so the program waits for their faces.
    pub by_hand: bool,
    /// Whether an adversity applied, which the pool forgets once it is paid.
    pub adversity: bool,
    /// Spends named before the roll, made if the dice can pay.
    pub wishes: Vec<Spend>,
}

/// The last check, whose opportunities can be spent until someone does something else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolved {
    pub check: Check,
    pub symbols: Symbols,
    pub unspent: u8,
    /// Strife from this check that opportunities could still remove.
    pub strife_taken: u8,
    /// One bit for each option used.
    pub spent: u64,
}

impl Resolved {
    pub fn succeeded(&self) -> bool {
        i32::from(self.symbols.successes) >= self.check.tn
    }
}

/// Successes above the TN, or below it as a negative number. Fire's strife counts only once the TN is reached.
#[inline]
pub fn margin(symbols: Symbols, tn: i32, fire_stance: bool) -> i32 {
    let margin = i32::from(symbols.successes) - tn;
    margin + i32::from(margin >= 0 && fire_stance) * i32::from(symbols.strife)
}

impl Intrigue {
    pub(crate) fn check(&mut self, attempt: &Attempt, roll: &Roll, spends: &[Spend], cx: &mut impl Context) -> Ruling {
        self.ensure_phase_allows(attempt.who, attempt.action)?;
        let check = self.declare(attempt, cx)?;
        let symbols = match roll {
            Roll::Result(symbols) => {
                let clean = check.pool.allows(crate::Face::St) || symbols.strife == 0;
                require!(
                    cx,
                    clean,
                    rule::STRIFE_COMPROMISED,
                    "{} is Compromised, and cannot keep a die that shows strife.",
                    self.name(check.who)
                );
                *symbols
            }
            Roll::Aimed(aim) => match aim.draw(check.pool, cx) {
                Some(symbols) => symbols,
                None => return self.put_on_table(check, roll, spends, cx),
            },
            _ => return self.put_on_table(check, roll, spends, cx),
        };
        self.resolve(&check, symbols, check.pool.must_reroll > 0, (spends, &[]), cx)
    }

    /// Makes sure that the attempt is legal, and pays for it.
    #[inline(always)]
    fn declare<C: Context>(&mut self, attempt: &Attempt, cx: &mut C) -> Ruling<Check> {
        let who = attempt.who;
        self.ensure_present(who)?;
        self.ensure_legal(attempt, cx)?;
        if attempt.action.takes_action() {
            self.use_action(who, self.types(attempt.action), true, cx)?;
        }
        self.lapse();
        let check = self.figure(attempt);
        if check.pool.size() > MAX_DICE {
            refuse!(rule::CHECK_POOL, "That is {} dice, and a pool can hold at most {MAX_DICE}.", check.pool.size());
        }
        let seen = || self.is_seen(who) && check.targets.iter().all(|&target| self.is_seen(target));
        tell!(
            cx,
            check.action.rule(),
            seen() && !self.betrays_veil(&check),
            "{} {}.",
            self.name(who),
            self.doing(&check)
        );
        if let Some(spirit) = self.curse_on(&check).filter(|_| C::LIVE) {
            tell!(
                cx,
                rule::CURSE_OUTCOME,
                self.is_open(who) && self.is_plain(spirit),
                "The Curse of {} is an adversity on this check.",
                self.name(spirit)
            );
        }
        for (boon, dice) in self.boon_rerolls(&check).take_while(|_| C::LIVE) {
            tell!(cx, rule::PACT_BOONS, self.is_open(who), "{boon} allows {}.", count(dice, "reroll"));
        }
        let Extras { edges, emboldened, centered, absorbers, .. } = check.extras;
        if !edges.is_empty() || emboldened || centered || !absorbers.is_empty() {
            self.pay_extras(&check, cx)?;
        }
        Ok(check)
    }

    fn pay_extras(&mut self, check: &Check, cx: &mut impl Context) -> Ruling {
        let who = check.who;
        if check.extras.edges.has(Edge::VoidPoint) {
            let points = self.state.characters[who].void_points;
            require!(cx, points > 0, rule::STATS_VOID, "{} has no Void point to spend.", self.name(who));
            self.state.characters[who].void_points = points.saturating_sub(1);
            tell!(
                cx,
                rule::CHECK_POOL,
                self.is_open(who),
                "{} spends a Void point for one more ring die and keep.",
                self.name(who)
            );
        }
        if check.extras.edges.has(Edge::Secret) {
            self.gain_void_point(who, "for the hidden TN", cx);
        }
        self.pay_late_extras(check, &check.extras, cx)
    }

    /// Pays for the extras that can be added once the dice are seen.
    pub(crate) fn pay_late_extras(&mut self, check: &Check, extras: &Extras, cx: &mut impl Context) -> Ruling {
        let (who, conditions) = (check.who, self.state.characters[check.who].conditions);
        let centered = !extras.centered || conditions.has(Condition::Centered);
        require!(cx, centered, rule::OPPORTUNITY_CENTER, "{} is not Centered.", self.name(who));
        for &helper in extras.absorbers.iter() {
            let helping = self.changes_to(check).any(|modifier| modifier.change == Change::Help(helper));
            require!(cx, helping, rule::CHECK_POOL, "{} is not helping with this check.", self.name(helper));
        }
        if extras.emboldened {
            require!(
                cx,
                conditions.has(Condition::Emboldened),
                rule::CHECK_CONDITIONS,
                "{} is not Emboldened.",
                self.name(who)
            );
            self.state.characters[who].fatigue += 1;
            tell!(
                cx,
                rule::CHECK_CONDITIONS,
                self.is_open(who),
                "{} takes 1 fatigue to keep one more die.",
                self.name(who)
            );
            self.set_condition(who, Condition::Emboldened, false, cx);
        }
        Ok(())
    }

    /// Strikes out the `t` that Centered and helpers cancel.
    fn cancel_strife(&mut self, check: &Check, symbols: &mut Symbols, cx: &mut impl Context) {
        if check.extras.centered && symbols.strife > 0 {
            let struck = symbols.strife.min(2);
            symbols.strife -= struck;
            tell!(cx, rule::OPPORTUNITY_CENTER, self.is_open(check.who), "Centered strikes out {struck}t.");
            self.set_condition(check.who, Condition::Centered, false, cx);
        }
        for &helper in check.extras.absorbers.iter().take(symbols.strife.into()) {
            symbols.strife -= 1;
            tell!(
                cx,
                rule::CHECK_POOL,
                self.is_open(check.who) && self.is_seen(helper),
                "{} cancels 1t.",
                self.name(helper)
            );
            self.add_strife(helper, 1, rule::CHECK_POOL, cx);
        }
    }

    /// Strife, then opportunities, then successes. `spends` must be paid for; `wishes` are made if they can be.
    #[inline(always)]
    pub(crate) fn resolve<C: Context>(
        &mut self,
        check: &Check,
        mut symbols: Symbols,
        adversity: bool,
        (spends, wishes): (&[Spend], &[Spend]),
        cx: &mut C,
    ) -> Ruling {
        let who = check.who;
        if C::LIVE {
            self.state.last_tn = self.tn_as_rolled(check);
        }
        if !self.state.modifiers.is_empty() {
            symbols += self.use_up_modifiers(*check, cx);
        }
        if check.extras.centered || !check.extras.absorbers.is_empty() {
            self.cancel_strife(check, &mut symbols, cx);
        }
        // The ritual comes before the intrigue, where there are no stances yet.
        let stance = (check.action != Action::Commune).then(|| self.stance_for(check));
        let margin = margin(symbols, check.tn, stance == Some(Ring::Fire));
        tell!(
            cx,
            rule::CHECK_RESOLVE,
            self.shows_tn(check),
            "{} ({}) at TN {}: {symbols}, {}.",
            check.skill,
            check.ring,
            check.tn,
            verdict(margin)
        );

        let strife_taken = if stance == Some(Ring::Void) { 0 } else { symbols.strife };
        self.add_strife(who, strife_taken.into(), rule::CHECK_RESOLVE, cx);
        let unspent = symbols.opportunities;
        self.state.last_check = Some(Resolved { check: *check, symbols, unspent, strife_taken, spent: 0 });
        for spend in spends {
            self.spend(spend, cx)?;
        }
        for wish in wishes {
            self.spend_if_able(wish, cx)?;
        }
        self.take_effect(check, margin, cx);

        if !check.extras.edges.is_empty() {
            let felt = |edge| 3 * i32::from(check.extras.edges.has(edge));
            self.add_strife(who, felt(Edge::Anxiety) - felt(Edge::Passion), rule::CHECK_REROLL, cx);
        }
        if adversity && margin < 0 {
            self.gain_void_point(who, "for failing under an adversity", cx);
        }
        Ok(())
    }

    /// Ends the modifiers that were waiting for this check, and gives the kept dice that they add.
    #[inline(never)]
    fn use_up_modifiers(&mut self, check: Check, cx: &mut impl Context) -> Symbols {
        let added = self.added_dice(&check);
        if added != Symbols::default() {
            tell!(cx, rule::CHECK_OPPORTUNITIES, self.is_open(check.who), "A kept die from earlier adds {added}.");
        }
        self.expire(|modifier| modifier.until == Until::Used && modifier.touches(&check));
        added
    }

    /// The ring of an initiative check is already the stance.
    #[inline]
    pub(crate) fn stance_for(&self, check: &Check) -> Ring {
        if check.action == Action::Initiative { check.ring } else { self.state.characters[check.who].stance }
    }

    pub(crate) fn tn_as_rolled(&self, check: &Check) -> Vec<(i32, String)> {
        let mut terms: Explanation = self.tn(check);
        veilkeep_engine::Terms::make(&mut terms, check.tn, || "corrected by the GM".into());
        terms.terms
    }

    /// Unspent opportunities lapse.
    #[inline]
    pub(crate) fn lapse(&mut self) {
        if let Some(last) = &mut self.state.last_check {
            last.unspent = 0;
        }
    }

    /// What follows the roller's name in the log.
    pub(crate) fn doing(&self, check: &Check) -> String {
        let targets = list(check.targets.iter().map(|&target| self.name(target)));
        let toward = |word: &str| if check.targets.is_empty() { String::new() } else { format!(" {word} {targets}") };
        match check.action {
            Action::Persuade => format!("tries to persuade {targets}"),
            Action::Entice { item } => format!("entices {targets} with {}", self.item_name(item.into())),
            Action::Compel => format!("tries to compel {targets} by its true name"),
            Action::Technique(id) => format!("uses {}{}", self.technique(id).name, toward("on")),
            Action::Unique { .. } => format!("tries {}{}", check.skill, toward("on")),
            Action::Talisman { item, .. } => {
                format!("calls on the talisman {}{}", self.item_name(item.into()), toward("against"))
            }
            Action::ResistCompel => "resists".into(),
            Action::Resist { .. } => format!("resists{}", toward("against")),
            Action::Initiative => "rolls initiative".into(),
            Action::Commune => format!("communes with {targets}"),
            Action::Expel => format!("tries to drive out {targets}"),
            Action::Free { .. } => format!("makes a {} check{}", check.skill, toward("on")),
        }
    }
}

fn verdict(margin: i32) -> String {
    match margin {
        0 => "a success".into(),
        1.. => format!("a success with {}", count(margin, "bonus success")),
        _ => format!("{} short", -margin),
    }
}
