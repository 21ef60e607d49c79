//! Curses and possession.

use veilkeep_engine::{Context, Group, Rule, Ruling, Who, count, refuse, require, tell};

use crate::command::CurseEdit;
use crate::state::{Curse, Possession};
use crate::{Intrigue, rule};

impl Intrigue {
    pub(crate) fn lay_curse(&mut self, by: Who, on: Who, cx: &mut impl Context) {
        if self.state.curses.iter().any(|curse| (curse.by, curse.on) == (by, on)) {
            // Nothing changes for the players to notice.
            tell!(cx, rule::CURSE_OUTCOME, false, "{} already bears the Curse of {}.", self.name(on), self.name(by));
            return;
        }
        self.state.curses.push(Curse { by, on, ring: None, scenes: None });
        let public = self.is_seen(on) && self.is_plain(by);
        tell!(cx, rule::CURSE_OUTCOME, public, "{} gains the Curse of {}.", self.name(on), self.name(by));
        tell!(
            cx,
            Detail(rule::CURSE_OUTCOME),
            false,
            "Choose the ring that it is an adversity in, now or later: `curse {} RING [scenes N]`.",
            self.sheet(on).id
        );
    }

    pub(crate) fn edit_curse(&mut self, on: Who, by: Option<Who>, edit: CurseEdit, cx: &mut impl Context) -> Ruling {
        let find = |game: &Self| {
            game.state.curses.iter().rposition(|curse| curse.on == on && by.is_none_or(|by| by == curse.by))
        };
        if let (None, Some(by), CurseEdit::Lay { .. }) = (find(self), by, edit) {
            self.state.curses.push(Curse { by, on, ring: None, scenes: None });
        }
        let Some(place) = find(self) else {
            refuse!(
                rule::CURSE_OUTCOME,
                "{} bears no such curse. To lay one, name the spirit: `curse WHO by SPIRIT RING`.",
                self.name(on)
            );
        };
        let CurseEdit::Lay { ring, scenes } = edit else {
            self.lift_curse(place, "is lifted", cx);
            return Ok(());
        };
        let curse = &mut self.state.curses[place];
        (curse.ring, curse.scenes) = (ring.or(curse.ring), scenes.or(curse.scenes));
        let curse = *curse;
        tell!(
            cx,
            rule::CURSE_OUTCOME,
            self.shows_curse(&curse),
            "{} bears the {}.",
            self.name(on),
            self.curse_name(&curse)
        );
        Ok(())
    }

    pub(crate) fn lift_curse(&mut self, place: usize, how: &str, cx: &mut impl Context) {
        let curse = self.state.curses.remove(place);
        tell!(
            cx,
            Outcome(rule::CURSE_OUTCOME),
            self.shows_curse(&curse),
            "The Curse of {} on {} {how}.",
            self.name(curse.by),
            self.name(curse.on)
        );
    }

    pub(crate) fn curse_name(&self, curse: &Curse) -> String {
        let ring = curse.ring.map_or("no ring yet".into(), |ring| ring.to_string());
        let lasts = match curse.scenes {
            None => String::new(),
            Some(0) => ", until this scene ends".into(),
            Some(scenes) => format!(", for {}", count(scenes, "more scene")),
        };
        format!("Curse of {} ({ring}{lasts})", self.name(curse.by))
    }

    pub(crate) fn hosts(&self, spirit: Who) -> impl Iterator<Item = Who> {
        self.everyone()
            .filter(move |&host| self.state.characters[host].possession.is_some_and(|hold| hold.by == spirit))
    }

    pub(crate) fn possess(&mut self, spirit: Who, host: Who, cx: &mut impl Context) {
        self.state.characters[host].possession = Possession::by(spirit);
        let (name, public) = (self.name(spirit), self.shows_possession(host));
        tell!(
            cx,
            rule::POSSESSION_OUTCOME,
            public,
            "{} is Possessed. {name} is inside them, and has no form of its own.",
            self.name(host)
        );
        tell!(
            cx,
            Detail(rule::POSSESSED_CONDITION),
            false,
            "It can now name a goal: `{} goal TEXT`.",
            self.sheet(spirit).id
        );
        self.fail_impossible(None, cx);
    }

    pub(crate) fn possess_willing(&mut self, spirit: Who, host: Who, cx: &mut impl Context) -> Ruling {
        let rule = rule::POSSESSION_DIFFICULTY;
        require!(cx, self.sheet(spirit).is_spirit(), rule::OBJECTIVE_WHO, "Only a spirit can possess.");
        self.ensure_present(host)?;
        if host == spirit || self.state.characters[host].possession.is_some() {
            refuse!(
                rule,
                "{} cannot take that spirit in: a host is someone else, and not Possessed already.",
                self.name(host)
            );
        }
        tell!(
            cx,
            rule,
            self.is_seen(host) && self.is_plain(spirit),
            "{} is willing, so there is no contest.",
            self.name(host)
        );
        if let Some(id) =
            self.pursued(spirit, crate::objective::Kind::Possession).filter(|&id| self.brief(id).target == Some(host))
        {
            self.close(id, crate::state::Status::Completed);
        }
        self.possess(spirit, host, cx);
        Ok(())
    }

    fn some_hosts(&self, spirit: Who) -> Ruling<Group> {
        let hosts: Group = self.hosts(spirit).collect();
        if hosts.is_empty() {
            refuse!(rule::POSSESSED_CONDITION, "{} possesses nobody.", self.name(spirit));
        }
        Ok(hosts)
    }

    /// A host of `spirit` who is in the scene.
    pub(crate) fn host_at_hand(&self, spirit: Who) -> Option<Who> {
        self.hosts(spirit).find(|&host| self.state.characters[host].present)
    }

    pub(crate) fn name_goal(&mut self, spirit: Who, goal: &str, cx: &mut impl Context) -> Ruling {
        for host in self.some_hosts(spirit)?.iter() {
            self.state.goals.retain(|(bound, _)| *bound != host);
            self.state.goals.push((host, goal.into()));
            tell!(
                cx,
                rule::POSSESSED_CONDITION,
                self.is_open(host) && self.shows_possession(host),
                "{} sets {} a goal: {goal}",
                self.name(spirit),
                self.name(host)
            );
        }
        Ok(())
    }

    pub(crate) fn goal_of(&self, host: Who) -> Option<&str> {
        self.state.goals.iter().find(|(bound, _)| *bound == host).map(|(_, goal)| goal.as_str())
    }

    pub(crate) fn obey(&mut self, host: Who, cx: &mut impl Context) -> Ruling {
        let Some(hold) = &mut self.state.characters[host].possession else {
            refuse!(rule::POSSESSED_CONDITION, "{} is not Possessed.", self.name(host));
        };
        hold.obeyed = true;
        tell!(
            cx,
            rule::POSSESSED_CONDITION,
            self.is_open(host) && self.shows_possession(host),
            "{} spends this scene on the spirit's goal{}",
            self.name(host),
            self.goal_of(host).map_or(".".into(), |goal| format!(": {goal}"))
        );
        Ok(())
    }

    pub(crate) fn release(&mut self, spirit: Who, cx: &mut impl Context) -> Ruling {
        self.some_hosts(spirit)?.iter().for_each(|host| self.end_possession(host, rule::POSSESSED_CONDITION, cx));
        Ok(())
    }

    pub(crate) fn end_possession(&mut self, host: Who, rule: Rule, cx: &mut impl Context) {
        let public = self.shows_possession(host);
        self.state.characters[host].possession = None;
        self.state.goals.retain(|(bound, _)| *bound != host);
        tell!(cx, Outcome(rule), public, "{} is no longer Possessed.", self.name(host));
        self.fail_impossible(None, cx);
    }
}
