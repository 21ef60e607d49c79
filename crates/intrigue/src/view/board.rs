//! The board, and a character's sheet.

use veilkeep_engine::{Board, Cell, Keyword, Panel, Seat, Tone, Who, capital, count, same};

use crate::Intrigue;
use crate::modifier::Change;
use crate::objective::Kind;
use crate::sheet::{Attribute, Ring, Skill, SkillGroup, UNLIMITED};
use crate::state::{Phase, Request, Status};

impl Intrigue {
    pub(crate) fn lay_out(&self, seat: Seat) -> Board {
        let gm = seat == Seat::Gm;
        let when = match self.state.phase {
            Phase::Commune => "before the ritual".into(),
            Phase::Over => "ended".into(),
            _ => format!("round {}", self.state.round),
        };
        let marks = [(self.state.veiled && gm, " · veiled"), (self.state.barrier, " · Threshold Barrier")];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();

        let objectives = self.objectives().filter(|&id| gm || self.is_shown(id)).map(|id| self.objective_row(id, gm));
        // Initiative comes from secret numbers, so a player's list is in the cast's order and marks nobody as next.
        let cast = if gm { self.order() } else { self.present().filter(|&who| self.is_seen(who)).collect() };
        let next = self.next_up().filter(|_| gm && self.state.phase == Phase::Acting);
        let characters = cast.into_iter().map(|who| self.character_row(who, gm, next == Some(who)));
        let requests = self.state.requests.iter().filter(|request| gm || self.is_seen(request.by));
        let requests = requests.map(|request| vec![Cell::new(self.describe_request(request), Tone::Notice)]);
        let own = if let Seat::Player(who) = seat { Some(who) } else { None };
        let names = own.into_iter().flat_map(|who| self.true_names_known_to(who)).map(|name| vec![Cell::faint(name)]);
        let panels =
            vec![Panel::new("", objectives), Panel::new("", characters), Panel::new("", requests.chain(names))];
        Board { heading: format!("{} · {when}{marks}", self.setup.title), panels }
    }

    pub(crate) fn describe_request(&self, request: &Request) -> String {
        format!("{} asks for a gift of rarity {} or more.", self.name(request.by), request.rarity)
    }

    fn objective_row(&self, id: u8, gm: bool) -> Vec<Cell> {
        let (objective, brief) = (self.objective(id), self.brief(id));
        let pursuers = objective.pursuers.iter().filter(|&who| gm || self.is_seen(who));
        let tone = if pursuers.clone().any(|who| self.sheet(who).player) { Tone::Good } else { Tone::Bad };
        let (momentum, difficulty) = (objective.momentum, self.difficulty::<i32>(id));
        let known = gm || self.shows_difficulty(id);
        let (bar, score) = match brief.kind {
            Kind::Discredit => (Cell::faint("until Compromised"), String::new()),
            _ if known => (Cell::bar(momentum, difficulty, tone), format!("{momentum}/{difficulty}")),
            _ => (Cell::faint(""), format!("{momentum}/?")),
        };
        let share = |who| format!("{} {}", if gm { &self.sheet(who).id } else { self.name(who) }, self.share(id, who));
        let note = match objective.status {
            Status::Completed => Cell::new("✓ completed", tone),
            Status::Failed => Cell::faint("✗ failed"),
            Status::Open if !self.is_live(id) => Cell::faint("behind the veil"),
            Status::Open if known && self.passes_test(id).is_some() => {
                Cell::new("ready at the round's end", Tone::Notice)
            }
            Status::Open => Cell::faint(pursuers.map(share).collect::<Vec<_>>().join(", ")),
        };
        let id_cell = gm.then(|| Cell::new(&brief.id, Tone::Strong));
        id_cell.into_iter().chain([Cell::plain(self.label(id)), bar, Cell::plain(score), note]).collect()
    }

    fn character_row(&self, who: Who, gm: bool, next: bool) -> Vec<Cell> {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let marker = if next {
            '▸'
        } else if character.turn.actions > 0 {
            '✓'
        } else {
            ' '
        };
        let tone = if character.turn.actions > 0 { Tone::Faint } else { Tone::Strong };
        let mut row = vec![Cell::new(format!("{marker} {}", if gm { &sheet.id } else { self.name(who) }), tone)];
        let name =
            if self.is_veiled(who) { format!("{} (as {})", sheet.name, self.name(who)) } else { sheet.name.clone() };
        row.extend(gm.then(|| Cell::plain(if same(&name, &sheet.id) { String::new() } else { name })));
        row.push(Cell::plain(character.stance.title()));
        if gm || self.is_open(who) {
            let composure = self.composure(who);
            let limit = if composure >= UNLIMITED { "∞".into() } else { composure.to_string() };
            let tone = if self.is_compromised(who) { Tone::Bad } else { Tone::Plain };
            row.push(Cell::new(format!("strife {}/{limit}", character.strife), tone));
            row.push(Cell::faint(format!("Void {}", character.void_points)));
            row.push(Cell::new(self.marks(who, gm).join(", "), Tone::Notice));
        }
        row
    }

    pub(crate) fn marks(&self, who: Who, gm: bool) -> Vec<String> {
        let character = &self.state.characters[who];
        let shown = |spirit| gm || self.is_plain(spirit);
        let mut changes =
            self.state.modifiers.iter().filter(|modifier| modifier.who == who).map(|modifier| modifier.change);
        let flags = [
            (self.is_compromised(who), "Compromised"),
            (character.possession.is_some_and(|hold| shown(hold.by)), "Possessed"),
            (self.state.curses.iter().any(|curse| curse.on == who && shown(curse.by)), "cursed"),
            (character.placated, "placated"),
            (changes.any(|change| matches!(change, Change::Help(helper) if gm || self.is_seen(helper))), "helped"),
            (character.hidden, "hidden"),
        ];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
        flags.chain(character.conditions.iter().map(Keyword::title)).collect()
    }

    fn item_phrase(&self, place: usize, by_id: bool) -> String {
        let (item, label) = (&self.state.items[place], &self.setup.labels[place]);
        let details = [
            item.rarity.map(|rarity| format!("rarity {rarity}")),
            (item.quantity > 1).then(|| format!("×{}", item.quantity)),
            item.sacred.then(|| "Sacred".into()),
            item.unholy.then(|| "Unholy".into()),
            item.holds.map(|spirit| format!("holds {}", self.name(spirit))),
            item.stability.map(|stability| format!("talisman of Stability {stability}")),
            (!label.invocation.is_empty()).then(|| label.invocation.clone()),
        ];
        let details: Vec<String> = details.into_iter().flatten().collect();
        let called = if by_id { &label.id } else { &label.name };
        if details.is_empty() { called.clone() } else { format!("{called} ({})", details.join(", ")) }
    }

    pub(crate) fn bonds_of(&self, who: Who) -> Vec<(&'static str, String)> {
        let pact = |pact: &crate::pact::Pact| {
            let reach = if pact.inside { "" } else { "out of its domain here" };
            let boon = pact.boon.map(Keyword::title).unwrap_or_default();
            let mut details = [&boon, &pact.narrative, &pact.domain, &pact.terms]
                .into_iter()
                .map(String::as_str)
                .chain([reach])
                .collect::<Vec<_>>();
            details.retain(|detail| !detail.is_empty());
            let details = if details.is_empty() { "not settled yet".into() } else { details.join(", ") };
            ("Pacts", format!("a pact with {} ({details})", self.name(pact.spirit)))
        };
        let pacts = self.state.pacts.iter().filter(|pact| !pact.broken && pact.mortals.has(who));
        let curses = self.state.curses.iter().filter(|curse| curse.on == who);
        let vessels = self.held_by(who).filter(|&item| self.state.items[item].holds.is_some());
        pacts
            .map(pact)
            .chain(curses.map(|curse| ("Curses", format!("the {}", self.curse_name(curse)))))
            .chain(vessels.map(|item| ("Talismans and vessels", self.item_phrase(item, false))))
            .collect()
    }

    pub(crate) fn what_lasts(&self, who: Who) -> Vec<String> {
        let character = &self.state.characters[who];
        let mut phrases = Vec::new();
        phrases.extend((character.strife > 0).then(|| format!("{} strife", character.strife)));
        phrases.extend((character.fatigue > 0).then(|| format!("{} fatigue", character.fatigue)));
        phrases.extend(character.sealed.then(|| "sealed in an object".into()));
        phrases.extend(self.bonds_of(who).into_iter().map(|(_, phrase)| phrase));
        phrases.extend(character.taint.iter().map(|ring| format!("the Taint of {ring}")));
        let goal = self.goal_of(who).map_or(String::new(), |goal| format!(" (goal: {goal})"));
        phrases.extend(character.possession.map(|hold| format!("Possessed by {}{goal}", self.name(hold.by))));

        let spent = self
            .state
            .items
            .iter()
            .zip(&self.setup.labels)
            .filter(|(item, _)| item.holder == who && item.quantity == 0);
        phrases.extend(spent.map(|(_, label)| format!("{} is gone", label.name)));
        phrases.extend(character.knows_names.iter().map(|spirit| format!("the true name of {}", self.name(spirit))));
        let others = self.sheet(who).other_names.len();
        phrases.extend((others > 0).then(|| {
            format!("the true {} of {} elsewhere", if others == 1 { "name" } else { "names" }, count(others, "spirit"))
        }));
        phrases
    }

    /// Someone who types commands needs things `by_id`, and a screen by name.
    pub(crate) fn lay_out_sheet(&self, who: Who, by_id: bool) -> Panel {
        let sheet = self.sheet(who);
        let called = |id: &String| if by_id { id.clone() } else { capital(&id.replace('-', " ")) };
        let technique = |id: &String| {
            let defined = self.setup.techniques.iter().map(|technique| (&technique.id, &technique.name));
            let mut named = defined.chain(sheet.learned.iter().map(|learned| (&learned.id, &learned.name)));
            named.find(|(other, _)| !by_id && same(other, id)).map_or_else(|| called(id), |(_, name)| name.clone())
        };
        let join = |parts: Vec<String>| parts.join(", ");
        let groups =
            SkillGroup::ALL.iter().filter_map(|&group| Some(format!("{group} {}", sheet.groups[group as usize]?)));
        let skills = Skill::ALL.iter().filter_map(|&skill| Some(format!("{skill} {}", sheet.skills[skill as usize]?)));
        let attribute = |&attribute: &Attribute| match self.attribute::<i32>(who, attribute) {
            UNLIMITED.. => "unlimited composure".into(),
            value => format!("{} {value}", attribute.word()),
        };
        let social = [("status", sheet.status), ("honor", sheet.honor), ("glory", sheet.glory)];
        let modifiers =
            self.state.modifiers.iter().filter(|modifier| modifier.who == who).map(|modifier| self.describe(modifier));
        let favour = |id: &String| match self.setup.offering(id) {
            Some(offering) if !by_id => format!("{} (rarity {})", offering.name, offering.rarity),
            Some(offering) => format!("{} ({id}, rarity {})", offering.name, offering.rarity),
            None => id.clone(),
        };
        let rows = [
            ("Rings", join(Ring::ALL.iter().map(|&ring| format!("{ring} {}", sheet.ring(ring))).collect())),
            ("Skills", join(groups.chain(skills).collect())),
            ("Attributes", join(Attribute::ALL.iter().map(attribute).collect())),
            (
                "Ranks",
                if sheet.higher_rank() > 0 {
                    format!("combat {}, intrigue {}", sheet.combat, sheet.intrigue)
                } else {
                    String::new()
                },
            ),
            (
                "Standing",
                join(social.iter().filter_map(|(word, value)| Some(format!("{word} {}", (*value)?))).collect()),
            ),
            ("Demeanor", if sheet.demeanor == [0; 5] { String::new() } else { self.demeanor(who) }),
            (
                "Elements",
                join(
                    sheet
                        .elements
                        .iter()
                        .map(|ring| ring.title())
                        .chain(sheet.tainted.then(|| "Tainted".into()))
                        .collect(),
                ),
            ),
            (
                "Traits",
                join(sheet.traits.iter().map(|(id, kind)| format!("{} ({})", called(id), kind.word())).collect()),
            ),
            (
                "Techniques",
                join(
                    sheet
                        .way_of_names
                        .then(|| "the Way of Names".into())
                        .into_iter()
                        .chain(sheet.technique_ids().map(technique))
                        .collect(),
                ),
            ),
            ("Items", join(self.held_by(who).map(|item| self.item_phrase(item, by_id)).collect())),
            ("Now", join(self.marks(who, true).into_iter().chain(modifiers).collect())),
            ("Lasting", self.what_lasts(who).join("; ")),
            ("Wish", sheet.lore.wish.clone()),
            ("Favours", join(sheet.lore.favours.iter().map(favour).collect())),
            ("True name", sheet.lore.true_name.clone()),
            ("Domain", sheet.lore.domain.clone()),
            ("Terms", sheet.lore.terms.clone()),
            ("Notes", sheet.lore.notes.clone()),
        ];
        Panel::facts(format!("{} ({})", sheet.name, sheet.nature.word()), rows)
    }
}
