//! Sends each command to its rule, and holds play while an effect is in the air.

use veilkeep_engine::{Context, Ruling, Who, list, refuse, require, tell};

use crate::command::{Deed, Fiat, Order, Purchase};
use crate::state::{Phase, Stage};
use crate::{War, rule};

impl War {
    pub(crate) fn run(&mut self, order: &Order, cx: &mut impl Context) -> Ruling {
        match order {
            Order::Host(fiat) => {
                // Placing is how the Host enters one character moving another, so it can outrun what is waiting.
                let placing = matches!(**fiat, Fiat::Place(..));
                if !placing && !matches!(**fiat, Fiat::Note(..)) {
                    self.land_waiting(cx);
                }
                self.decree(fiat, cx)?;
                self.settle(cx);
                if placing {
                    self.land_waiting(cx);
                }
                Ok(())
            }
            _ if self.state.phase == Phase::Over => {
                refuse!(rule::CYCLE_ORDER, "The War has ended. `undo` takes that back.")
            }
            Order::Act(who, deed) => self.act(*who, deed, cx),
            Order::Resists(who, effect, roll) => self.resist(*who, *effect, roll, cx),
            Order::Next => self.next(cx),
            Order::Begin => self.leave_upkeep(cx),
            Order::Land => {
                self.land_waiting(cx);
                Ok(())
            }
            Order::Auto(who) => self.auto(*who, cx),
            Order::EndScene => self.end_scene(cx),
        }
    }

    #[inline]
    pub(crate) fn is_anything_in_the_air(&self) -> bool {
        self.state.holds.iter().any(|hold| hold.stage != Stage::Held)
    }

    /// Whether a deed is of a kind that can answer an effect before it lands.
    fn could_respond(&self, who: Who, deed: &Deed) -> bool {
        match deed {
            Deed::Initiate(cast) => self.version_for(cast).is_some_and(|version| version.counters()),
            Deed::Extend(cast) => self.live_use(who, cast.effect).is_some_and(|usage| self.version(usage).counters()),
            Deed::Move(_) | Deed::Inspire(_) => true,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn act(&mut self, who: Who, deed: &Deed, cx: &mut impl Context) -> Ruling {
        if self.combatant(who).absent {
            refuse!(
                rule::CYCLE_ORDER,
                "{} is not in the War. `join {}` brings them in.",
                self.name(who),
                self.sheet(who).id
            );
        }
        let mut response = false;
        if self.is_anything_in_the_air() {
            // Whoever is active has points that are not held ones, and those cannot answer anything.
            let own_points = self.active() == Some(who) && self.combatant(who).held_points() == 0;
            response = self.could_respond(who, deed) && (!own_points || matches!(deed, Deed::Inspire(_)));
            if !response {
                self.clear_the_air(cx)?;
            }
        }
        if !matches!(deed, Deed::End(..) | Deed::Inspire(Purchase::Adjustment)) {
            require!(
                cx,
                !self.combatant(who).defeated,
                rule::STATUS_DEFEATED,
                "{} is Defeated, and cannot act.",
                self.name(who)
            );
        }
        match *deed {
            Deed::Initiate(ref cast) => self.initiate(who, cast, response, cx),
            Deed::Extend(ref cast) => self.extend(who, cast, response, cx),
            Deed::Flex(effect, allot) => self.flex(who, effect, allot, cx),
            Deed::Shift(effect, tier, allot) => self.shift(who, effect, tier, allot, cx),
            Deed::End(effect, targets) => self.end(who, effect, targets, cx),
            Deed::Throw(effect, spot) => self.throw(who, effect, spot, cx),
            Deed::Move(to) => self.walk(who, to, response, cx),
            Deed::Strike(target, moving, ref roll) => self.strike(who, target, moving, roll, cx),
            Deed::Ready => self.stand_ready(who, cx),
            Deed::Carry(points) => self.carry_over(who, points, cx),
            Deed::Rest(points) => self.rest(who, points, cx),
            Deed::Inspire(purchase) => self.inspire(who, purchase, cx),
        }?;
        self.settle(cx);
        Ok(())
    }

    /// Lands what was only waiting for a response, and refuses while a Resist Check is owed.
    #[inline]
    pub(crate) fn clear_the_air(&mut self, cx: &mut impl Context) -> Ruling {
        self.land_waiting(cx);
        if let Some(first) = self.resisting().next() {
            let (owing, id) = (list(self.resisting().map(|who| self.name(who))), &self.sheet(first).id);
            refuse!(
                rule::RESIST_CHECK,
                "A Resist Check is owed by {owing}: `{id} resists`. Until then only responses and the Host's own \
                 moves are open."
            );
        }
        Ok(())
    }

    /// The bookkeeping that follows any change.
    #[inline]
    pub(crate) fn settle(&mut self, cx: &mut impl Context) {
        if self.is_anything_in_the_air() {
            self.release_those_who_escaped(cx);
        }
        if let (Phase::Upkeep, Some(caster)) = (self.state.phase, self.active()) {
            self.start_window(caster);
        }
    }

    fn end_scene(&mut self, cx: &mut impl Context) -> Ruling {
        self.clear_the_air(cx)?;
        // Until now the players could not be sure that no enemy was hiding.
        self.announce_victor(true, cx);
        tell!(cx, Heading(""), true, "The War ends");
        self.state.phase = Phase::Over;
        self.state.holds.clear();
        self.state.uses.clear();
        self.state.marks.clear();
        self.state.nets.clear();
        for who in self.everyone() {
            let combatant = &mut self.state.combatants[who];
            (combatant.points, combatant.readied, combatant.bought) = (0, 0, 0);
            self.refigure(who, cx);
        }
        Ok(())
    }
}
