//! Dice on the table: rerolling, keeping and bonus dice.

use veilkeep_engine::{Context, Keyword, Ruling, Who, count, refuse, require, tell};

use crate::check::{Check, Rolling};
use crate::command::{Choice, Extras, Picks, Roll, Spend};
use crate::dice::{Die, DieKind, Face, Hand, show};
use crate::odds::Step;
use crate::{Intrigue, rule};

impl Rolling {
    /// How many successes an adversity takes back now.
    pub fn forced_rerolls(&self) -> usize {
        self.dice.iter().filter(|die| die.face.succeeds()).count().min(self.check.pool.must_reroll.into())
    }

    /// The places that `picks` name. Of two like faces a skill die is taken first, as it explodes better.
    fn places(&self, picks: &Picks) -> Ruling<Vec<usize>> {
        let mut places = Vec::new();
        match picks {
            Picks::Numbers(numbers) => {
                for &place in numbers {
                    if place >= self.dice.len() || places.contains(&place) {
                        refuse!(rule::CHECK_KEEP, "Name each die once, by its number: {}.", show(&self.dice));
                    }
                    places.push(place);
                }
            }
            Picks::Faces(faces) => {
                for &face in faces {
                    let free = |place: &usize| self.dice[*place].face == face && !places.contains(place);
                    let Some(place) = (0..self.dice.len()).rfind(free) else {
                        refuse!(rule::CHECK_KEEP, "Too few dice show `{}`: {}.", face.word(), show(&self.dice));
                    };
                    places.push(place);
                }
            }
        }
        Ok(places)
    }
}

/// A face read off a real die, or a fresh roll.
fn land(kind: DieKind, face: Option<Face>, cx: &mut impl Context) -> Ruling<Die> {
    match face {
        None => Ok(kind.roll(cx)),
        Some(face) if kind.sides().contains(&face) => Ok(Die { kind, face }),
        Some(face) => refuse!(
            rule::CHECK_POOL,
            "A ring die has no `{}` face. Give the ring dice first, then the skill dice.",
            face.word()
        ),
    }
}

impl Intrigue {
    #[inline(never)]
    pub(crate) fn put_on_table(
        &mut self,
        check: Check,
        roll: &Roll,
        wishes: &[Spend],
        cx: &mut impl Context,
    ) -> Ruling {
        for wish in wishes {
            self.ensure_open_to(&check, wish, cx)?;
        }
        let (pool, by_hand) = (check.pool, matches!(roll, Roll::Faces(_)));
        let faces = if let Roll::Faces(faces) = roll { faces.as_slice() } else { &[] };
        if by_hand && faces.len() != usize::from(pool.size()) {
            refuse!(
                rule::CHECK_POOL,
                "The pool is {pool}, but {} given.",
                count(faces.len(), "face") + if faces.len() == 1 { " was" } else { " were" }
            );
        }
        let dice = pool.kinds().enumerate().map(|(place, kind)| land(kind, faces.get(place).copied(), cx));
        let dice = dice.collect::<Ruling<Vec<Die>>>()?;
        tell!(
            cx,
            Detail(rule::CHECK_POOL),
            self.shows_dice(&check),
            "Rolled {}.",
            if dice.is_empty() { "no dice".into() } else { show(&dice) }
        );
        let adversity = pool.must_reroll > 0;
        let mut rolling = Rolling { check, dice, hand: None, bonus: None, by_hand, adversity, wishes: wishes.to_vec() };
        if rolling.forced_rerolls() == 0 {
            rolling.check.pool.must_reroll = 0;
        }
        match roll {
            Roll::Best => self.play_through(rolling, &[], cx, |game, rolling| game.suggest(rolling)),
            Roll::Aimed(aim) => self.play_through(rolling, &[], cx, |_, rolling| aim.step(rolling)),
            _ => self.settle(rolling, &[], cx),
        }
    }

    /// The best next step toward the TN and the spends wished for.
    pub(crate) fn suggest(&self, rolling: &Rolling) -> Step {
        self.best_step(rolling, self.wished_goal(rolling)).0
    }

    /// Makes every remaining choice with `pick`.
    pub(crate) fn play_through(
        &mut self,
        mut rolling: Rolling,
        spends: &[Spend],
        cx: &mut impl Context,
        pick: impl Fn(&Self, &Rolling) -> Step,
    ) -> Ruling {
        while !is_finished(&rolling) {
            let step = pick(self, &rolling);
            self.take_step(&mut rolling, &step, &[], cx)?;
        }
        self.settle(rolling, spends, cx)
    }

    pub(crate) fn choose(
        &mut self,
        who: Option<Who>,
        choice: &Choice,
        extras: &Extras,
        spends: &[Spend],
        cx: &mut impl Context,
    ) -> Ruling {
        let Some(mut rolling) = self.state.rolling.take() else {
            refuse!(rule::CHECK_KEEP, "No dice are waiting. Make a check first.");
        };
        let check = &mut rolling.check;
        if who.is_some_and(|who| who != check.who) {
            refuse!(rule::CHECK_KEEP, "The dice on the table are {}'s.", self.name(check.who));
        }
        self.pay_late_extras(check, extras, cx)?;
        check.pool.keep = check.pool.keep.saturating_add(extras.emboldened.into());
        check.extras.centered |= extras.centered;
        extras.absorbers.iter().for_each(|&helper| _ = check.extras.absorbers.add(helper));

        let (step, faces) = match choice {
            Choice::Best => {
                self.wish(&mut rolling, spends, cx)?;
                return self.play_through(rolling, &[], cx, Self::suggest);
            }
            Choice::Reroll(picks, faces) => (Step::Reroll(rolling.places(picks)?), faces.clone()),
            Choice::Keep(Picks::Numbers(none)) if rolling.bonus.is_some() && none.is_empty() => {
                (Step::KeepBonus(true), Vec::new())
            }
            Choice::Keep(picks) if rolling.hand.is_none() => (Step::Keep(rolling.places(picks)?), Vec::new()),
            Choice::Keep(_) => refuse!(
                rule::CHECK_EXPLODE,
                "The dice are kept, and only bonus dice are left. {}",
                self.dice_hint(&rolling)
            ),
            Choice::Drop if rolling.hand.is_none() => (Step::Keep(Vec::new()), Vec::new()),
            Choice::Drop => (Step::KeepBonus(false), Vec::new()),
            Choice::Bonus(kind, face) => {
                let kind = kind.or_else(|| rolling.hand?.owed_kinds().next()).unwrap_or(DieKind::Ring);
                (Step::Bonus(kind), Vec::from_iter(*face))
            }
        };
        self.take_step(&mut rolling, &step, &faces, cx)?;
        self.settle(rolling, spends, cx)
    }

    pub(crate) fn wish(&self, rolling: &mut Rolling, wishes: &[Spend], cx: &mut impl Context) -> Ruling {
        for wish in wishes {
            self.ensure_open_to(&rolling.check, wish, cx)?;
            if !rolling.wishes.contains(wish) {
                rolling.wishes.push(wish.clone());
            }
        }
        Ok(())
    }

    /// Resolves the check if nothing is left to choose, and otherwise leaves it waiting.
    fn settle(&mut self, mut rolling: Rolling, spends: &[Spend], cx: &mut impl Context) -> Ruling {
        if let (Some(hand), true) = (rolling.hand, is_finished(&rolling)) {
            return self.resolve(&rolling.check, hand.symbols, rolling.adversity, (spends, &rolling.wishes), cx);
        }
        self.wish(&mut rolling, spends, cx)?;
        // Which bonus die comes first is a choice only when both kinds are owed.
        let owed: Vec<DieKind> = rolling.hand.iter().flat_map(|hand| hand.owed_kinds()).collect();
        if let ([kind], None, false) = (owed.as_slice(), rolling.bonus, rolling.by_hand) {
            self.take_step(&mut rolling, &Step::Bonus(*kind), &[], cx)?;
        }
        // A blank leaves nothing to choose.
        if rolling.bonus.take_if(|die| die.face == Face::Blank && !rolling.by_hand).is_some() {
            return self.settle(rolling, &[], cx);
        }
        self.state.rolling = Some(rolling);
        Ok(())
    }

    fn take_step(&self, rolling: &mut Rolling, step: &Step, faces: &[Face], cx: &mut impl Context) -> Ruling {
        match (step, rolling.hand, rolling.bonus) {
            (Step::Reroll(places), None, _) => self.reroll(rolling, places, faces, cx),
            (Step::Reroll(_), ..) => {
                refuse!(rule::CHECK_REROLL, "Rerolls come before keeping, and bonus dice are never rerolled.")
            }
            (Step::Keep(places), ..) => self.keep(rolling, places, cx),
            (&Step::Bonus(kind), Some(hand), None) if hand.owed[kind as usize] > 0 => {
                let die = land(kind, faces.first().copied(), cx)?;
                tell!(
                    cx,
                    Detail(rule::CHECK_EXPLODE),
                    self.shows_dice(&rolling.check),
                    "A bonus {} die shows {}.",
                    kind.word(),
                    die.face.word()
                );
                (rolling.hand, rolling.bonus) = (Some(hand.paid(kind)), Some(die));
                Ok(())
            }
            (&Step::KeepBonus(keep), Some(hand), Some(die)) => {
                if keep {
                    self.ensure_keepable(&rolling.check, die, cx)?;
                    rolling.hand = Some(hand.with(die));
                }
                tell!(
                    cx,
                    Detail(rule::CHECK_EXPLODE),
                    self.shows_dice(&rolling.check),
                    "It is {}.",
                    if keep { "kept" } else { "dropped" }
                );
                rolling.bonus = None;
                Ok(())
            }
            _ => refuse!(
                rule::CHECK_EXPLODE,
                "No such bonus die is due: each comes from a kept `e`, one at a time. {}",
                self.dice_hint(rolling)
            ),
        }
    }

    fn reroll(&self, rolling: &mut Rolling, places: &[usize], faces: &[Face], cx: &mut impl Context) -> Ruling {
        let forced = rolling.forced_rerolls();
        let pool = &mut rolling.check.pool;
        if std::mem::take(&mut pool.must_reroll) > 0 {
            let right = places.len() == forced && places.iter().all(|&place| rolling.dice[place].face.succeeds());
            require!(
                cx,
                right,
                rule::CHECK_REROLL,
                "The adversity rerolls exactly {} showing `s` or `e`.",
                count(forced, "die")
            );
        } else {
            let allowed = std::mem::take(&mut pool.may_reroll);
            require!(
                cx,
                places.len() <= allowed.into(),
                rule::CHECK_REROLL,
                "{} asked for, and this check has {allowed} left.",
                count(places.len(), "reroll")
            );
        }
        if !faces.is_empty() && faces.len() != places.len() {
            refuse!(rule::CHECK_REROLL, "Give one face for each of the {}.", count(places.len(), "rerolled die"));
        }
        for (order, &place) in places.iter().enumerate() {
            rolling.dice[place] = land(rolling.dice[place].kind, faces.get(order).copied(), cx)?;
        }
        tell!(
            cx,
            Detail(rule::CHECK_REROLL),
            self.shows_dice(&rolling.check),
            "Rerolled {}: now {}.",
            count(places.len(), "die"),
            show(&rolling.dice)
        );
        Ok(())
    }

    fn keep(&self, rolling: &mut Rolling, places: &[usize], cx: &mut impl Context) -> Ruling {
        let (check, forced) = (&rolling.check, rolling.forced_rerolls());
        require!(
            cx,
            forced == 0,
            rule::CHECK_REROLL,
            "The adversity must first reroll {} showing `s` or `e`.",
            count(forced, "die")
        );
        let limit = check.pool.keep;
        require!(
            cx,
            places.len() <= limit.into(),
            rule::CHECK_KEEP,
            "{} can keep at most {}, not {}.",
            self.name(check.who),
            count(limit, "die"),
            places.len()
        );
        let excused = check.pool.compromised || limit == 0 || rolling.dice.is_empty();
        require!(
            cx,
            excused || !places.is_empty(),
            rule::CHECK_KEEP,
            "{} must keep at least one die: {}.",
            self.name(check.who),
            show(&rolling.dice)
        );
        let mut hand = Hand::default();
        for &place in places {
            self.ensure_keepable(check, rolling.dice[place], cx)?;
            hand = hand.with(rolling.dice[place]);
        }
        let faces = || places.iter().map(|&place| rolling.dice[place].face.word()).collect::<Vec<_>>().join(" ");
        tell!(
            cx,
            Detail(rule::CHECK_KEEP),
            self.shows_dice(check),
            "Kept {}.",
            if places.is_empty() { "nothing".into() } else { faces() }
        );
        rolling.hand = Some(hand);
        Ok(())
    }

    fn ensure_keepable(&self, check: &Check, die: Die, cx: &mut impl Context) -> Ruling {
        require!(
            cx,
            check.pool.allows(die.face),
            rule::STRIFE_COMPROMISED,
            "{} is Compromised, and cannot keep `{}`.",
            self.name(check.who),
            die.face.word()
        );
        Ok(())
    }
}

fn is_finished(rolling: &Rolling) -> bool {
    rolling.bonus.is_none() && rolling.hand.is_some_and(|hand| hand.owed == [0, 0])
}
