//! Odds for the action at hand, as panels.

use veilkeep_engine::{Cell, Error, Explanation, Game, Keyword, Live, Panel, Tone, Words, dice, percent};

use super::advice::{Earn, best_step};
use super::{Goal, MAX_GOAL, Step, chance};
use crate::Intrigue;
use crate::check::{Check, Rolling};
use crate::command::{Action, Attempt, Few, Order, Spend};
use crate::dice::{Pool, show};
use crate::sheet::Ring;
use crate::state::Phase;

/// The chance of each number of successes near the goal's, with the rest of the goal held. `free` successes come from
/// outside the pool.
pub fn chart(pool: Pool, goal: Goal, free: u8) -> Result<Panel, Error> {
    let first = goal.tn.saturating_sub(5).max(1);
    let row = |tn: u8| {
        let (chance, asked) = (chance(pool, Goal { tn, ..goal })?, tn == goal.tn);
        let tone = if asked { Tone::Strong } else { Tone::Faint };
        let label = Cell::new(format!("{} TN {}", if asked { '▸' } else { ' ' }, tn + free), tone);
        Ok(vec![
            label,
            Cell::bar(chance, 1, if asked { Tone::Good } else { Tone::Faint }),
            Cell::new(format!("{:>6}", percent(chance)), tone),
        ])
    };
    Ok(Panel::new("Chance by TN, with best play", (first..first + 8).map(row).collect::<Result<Vec<_>, Error>>()?))
}

impl Step {
    /// The command that takes this step.
    pub fn line(&self) -> String {
        let numbers = |places: &[usize]| places.iter().map(|place| format!(" {}", place + 1)).collect::<String>();
        match self {
            Self::Reroll(places) => format!("reroll{}", numbers(places)),
            Self::Keep(places) if places.is_empty() => "keep none".into(),
            Self::Keep(places) => format!("keep{}", numbers(places)),
            Self::Bonus(kind) => format!("bonus {}", kind.word()),
            Self::KeepBonus(true) => "keep".into(),
            Self::KeepBonus(false) => "drop".into(),
        }
    }
}

impl Intrigue {
    /// What the dice themselves must give, once added dice and cancelled strife are counted.
    pub(crate) fn goal(&self, check: &Check, opportunities: u8, max_strife: Option<u8>) -> Goal {
        let added = self.added_dice(check);
        let cancelled = 2 * u8::from(check.extras.centered) + check.extras.absorbers.len() as u8;
        Goal {
            tn: (check.tn.min(MAX_GOAL.into()) as u8).saturating_sub(added.successes),
            opportunities: opportunities.min(MAX_GOAL).saturating_sub(added.opportunities),
            max_strife: max_strife
                .filter(|_| self.stance_for(check) != Ring::Void)
                .map(|most| (most + cancelled).saturating_sub(added.strife)),
        }
    }

    /// The TN, and the spends that were named before the keep.
    pub(crate) fn wished_goal(&self, rolling: &Rolling) -> Goal {
        self.goal(&rolling.check, Spend::total(&rolling.wishes), None)
    }

    pub(crate) fn best_step(&self, rolling: &Rolling, goal: Goal) -> (Step, f64) {
        let earn = match rolling.check.action {
            Action::Persuade | Action::Entice { .. } | Action::Unique { .. } | Action::Technique(_) => {
                if self.stance_for(&rolling.check) == Ring::Fire { Earn::WithFire } else { Earn::Momentum }
            }
            _ => Earn::Nothing,
        };
        best_step(rolling, goal, earn)
    }

    /// The resist that is owed, or the next character's Persuade.
    fn attempt_at_hand(&self) -> Option<Attempt> {
        match self.state.phase {
            Phase::Resist { spirit, .. } => Some(Attempt::new(spirit, Action::ResistCompel, Few::NONE)),
            Phase::Commune => Some(Attempt::new(self.ritualist()?, Action::Commune, Few::one(self.main_spirit()?))),
            _ => {
                self.next_up().and_then(|who| Some(Attempt::new(who, Action::Persuade, Few::one(self.listener(who)?))))
            }
        }
    }

    /// Reads `[in RING] [CHECK]`. Gives the game with that stance taken, the check, and the cost of any spends named.
    pub(crate) fn suppose(&self, words: &mut Words<'_>) -> Result<(Self, Check, u8), Error> {
        words.offer(self.cast().map(|(id, _)| id));
        let stance = if words.take("in") { Some(words.need("a ring", Words::keyword::<Ring>)?) } else { None };
        let (attempt, wanted) = match words.clone().choose(self.cast()).map(|_| self.read_order(words)).transpose()? {
            None if !words.is_done() => return Err(words.expected("a check, such as `WHO persuade TARGET`")),
            Some(Order::Check(attempt, _, spends)) => (attempt, Spend::total(&spends)),
            Some(_) => return Err(Error::Input("That command makes no check.".into())),
            None => {
                (self.attempt_at_hand().ok_or_else(|| words.expected("a check, such as `WHO persuade TARGET`,"))?, 0)
            }
        };
        let mut game = self.clone();
        if let Some(stance) = stance {
            game.state.characters[attempt.who].stance = stance;
        }
        game.ensure_legal(&attempt, &mut Live::new(dice(0, 0)))?;
        let check = game.figure(&attempt);
        Ok((game, check, wanted))
    }

    pub(crate) fn report_odds(&self, words: &mut Words<'_>) -> Result<Vec<Panel>, Error> {
        let (mut opportunities, mut max_strife) = (0, None);
        let mut read_goal = |words: &mut Words<'_>| loop {
            if words.take("opportunities") {
                opportunities = words.number("how many opportunities", 0..=MAX_GOAL.into())? as u8;
            } else if words.take("max-strife") {
                max_strife = Some(words.number("the most strife", 0..=MAX_GOAL.into())? as u8);
            } else {
                break Ok::<_, Error>((opportunities, max_strife));
            }
        };
        let (opportunities, max_strife) = read_goal(words)?;
        if let (Some(rolling), true) = (&self.state.rolling, words.is_done()) {
            let wished = Spend::total(&rolling.wishes);
            return self.advise_keep(rolling, self.goal(&rolling.check, opportunities.max(wished), max_strife));
        }
        let (game, check, wished) = self.suppose(words)?;
        let (opportunities, max_strife) = read_goal(words)?;
        let goal = game.goal(&check, opportunities.max(wished), max_strife);
        let facts = [
            ("TN", format!("{}: {}", check.tn, game.tn::<Explanation>(&check))),
            ("Pool", format!("{} ({}): {}", check.skill, check.ring, check.pool)),
            ("Chance", format!("{}{}", percent(chance(check.pool, goal)?), wishes(goal))),
        ];
        let title = format!("{} {}", game.name(check.who), game.doing(&check));
        Ok(vec![Panel::facts(title, facts), chart(check.pool, goal, game.added_dice(&check).successes)?])
    }

    fn advise_keep(&self, rolling: &Rolling, goal: Goal) -> Result<Vec<Panel>, Error> {
        goal.ensure_solvable(rolling.check.pool)?;
        let (step, chance) = self.best_step(rolling, goal);
        let rows = [
            vec![Cell::faint("Dice"), Cell::plain(show(&rolling.dice))],
            vec![Cell::faint("Best"), Cell::new(step.line(), Tone::Strong)],
            vec![Cell::faint("Why"), Cell::plain(reason(rolling, &step, chance, goal))],
        ];
        Ok(vec![Panel::new(format!("{} {}", self.name(rolling.check.who), self.doing(&rolling.check)), rows)])
    }
}

impl std::fmt::Display for Goal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TN {}{}", self.tn, wishes(*self))
    }
}

fn wishes(goal: Goal) -> String {
    let opportunities = (goal.opportunities > 0).then(|| format!(" with {}o", goal.opportunities));
    opportunities.into_iter().chain(goal.max_strife.map(|most| format!(" and at most {most}t"))).collect()
}

/// Why `step` is the best, in a clause.
pub(crate) fn reason(rolling: &Rolling, step: &Step, chance: f64, goal: Goal) -> String {
    let aim = format!("TN {}{}", rolling.check.tn, wishes(goal));
    let kept = match step {
        Step::Keep(places) => Some(
            places.iter().fold(Default::default(), |hand: crate::dice::Hand, &place| hand.with(rolling.dice[place])),
        ),
        Step::KeepBonus(keep) => {
            rolling.hand.zip(rolling.bonus).map(|(hand, die)| if *keep { hand.with(die) } else { hand })
        }
        _ => None,
    };
    let gives = kept.map_or(String::new(), |hand| match hand.owed[0] + hand.owed[1] {
        0 => format!("{}; ", hand.symbols),
        owed => format!("{} and {}; ", hand.symbols, veilkeep_engine::count(owed, "bonus die")),
    });
    match chance {
        1.0.. if matches!(step, Step::Reroll(_)) => format!("{aim} is safe, and this may add to it"),
        1.0.. => format!("{gives}reaches {aim}"),
        ..=0.0 => format!("{gives}nothing reaches {aim}, and this does best otherwise"),
        _ => format!("{gives}the best chance of {aim}, {}", percent(chance)),
    }
}

impl Intrigue {
    /// The suggested step with its reason, for the prompt.
    pub(crate) fn suggestion(&self, rolling: &Rolling) -> String {
        let (step, reason) = self.reasoned_step(rolling);
        format!("`{}` ({reason})", step.line())
    }

    pub(crate) fn reasoned_step(&self, rolling: &Rolling) -> (Step, String) {
        let goal = self.wished_goal(rolling);
        let (step, chance) = self.best_step(rolling, goal);
        let reason = reason(rolling, &step, chance, goal);
        (step, reason)
    }
}
