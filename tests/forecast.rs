//! Forecasts, advice and balancing, held against scenes that can be solved exactly and against games played in full.

mod common;

use common::{BRIDGE, Home, WEIR, open};
use veilkeep_engine::{Game, Playable, Seat, Table, Who, Words};
use veilkeep_forecast::{Options, advise, balance, forecast};
use veilkeep_intrigue::odds::{Goal, chance};
use veilkeep_intrigue::{Intrigue, Pool};
use veilkeep_war::War;
use veilkeep_war::odds::{Check, Nets};

fn runs(runs: u64) -> Options {
    Options { runs: Some(runs), ..Options::default() }
}

fn party<G: Playable>(scene: &str, playouts: u64) -> f64 {
    forecast(open::<G>(scene, 1).game(), runs(playouts), |_| ()).unwrap().party().chance()
}

#[track_caller]
fn assert_near(found: f64, exact: f64, playouts: u64) {
    let error = (exact * (1.0 - exact) / playouts as f64).sqrt();
    assert!((found - exact).abs() <= 4.0 * error + 1e-9, "{found} is not within 4 standard errors of {exact}");
}

/// The chance of each amount of momentum from one Persuade.
fn gains(pool: Pool, tn: u8) -> Vec<f64> {
    let at_least =
        |momentum: u8| if momentum == 0 { 1.0 } else { chance(pool, Goal::tn(tn + 2 * (momentum - 1))).unwrap() };
    (0..12).map(|momentum| at_least(momentum) - at_least(momentum + 1)).collect()
}

/// The chance that `needed` momentum has come by the end of each round, from round 0.
fn done_by(gains: &[f64], needed: usize, rounds: usize) -> Vec<f64> {
    let (mut short, mut done) = (vec![0.0; needed], vec![0.0]);
    short[0] = 1.0;
    for _ in 0..rounds {
        short = (0..needed)
            .map(|now| (0..=now).map(|before| short[before] * gains.get(now - before).unwrap_or(&0.0)).sum())
            .collect();
        done.push(1.0 - short.iter().sum::<f64>());
    }
    done
}

fn duel(mortal: &str, needed: usize, rival_needs: usize) -> String {
    format!(
        r#"characters.ume = {{ {mortal}, skills = {{ games = 2 }}, vigilance = 2, composure = "unlimited", stance = "void" }}
        characters.ito = {{ rings = {{ void = 3 }}, skills = {{ social = 1 }}, vigilance = 3, demeanor = {{ water = -1 }}, play = "plain" }}
        objectives.ours = {{ kind = "custom", difficulty = {needed}, target = "ito", pursuers = ["ume"] }}
        objectives.theirs = {{ kind = "custom", difficulty = {rival_needs}, target = "ume", pursuers = ["ito"] }}"#
    )
}

#[test]
fn a_plain_race_matches_its_exact_solution() {
    let table = open::<Intrigue>(&duel(r#"rings = { void = 3 }, play = "plain""#, 4, 5), 1);
    let found = forecast(table.game(), Options { rounds: 6, ..runs(100_000) }, |_| ()).unwrap().json();
    let (ours, theirs) = (done_by(&gains(Pool::new(3, 2), 3), 4, 6), done_by(&gains(Pool::new(3, 1), 2), 5, 6));
    let first: f64 = (1..=6).map(|round| (ours[round] - ours[round - 1]) * (1.0 - theirs[round - 1])).sum();
    let exact = [
        ("/objectives/ours/completed", ours[6]),
        ("/objectives/theirs/completed", theirs[6]),
        ("/objectives/ours/first", first),
        ("/party/chance", first),
        ("/decided_in/3", (1.0 - ours[2]) * (1.0 - theirs[2]) - (1.0 - ours[3]) * (1.0 - theirs[3])),
        ("/unfinished", 1.0 - ours[6] * theirs[6]),
    ];
    for (path, exact) in exact {
        assert_near(found.pointer(path).unwrap().as_f64().unwrap(), exact, 100_000);
    }
}

#[test]
fn a_war_decided_by_one_hit_matches_its_exact_solution() {
    let fighter = |side| {
        format!(
            r#"characters.{side} = {{ side = "{side}", play = "plain", might = 0, control = 0, swiftness = 0, endurance = 1, resolve = 9, passion = 9 }}"#
        )
    };
    // Each has two Strikes a Cycle. One wins on a Hit, and loses on a Defensive Hit.
    let nets = Nets::of(Check::default());
    let (wins, loses) = (nets.mean(|net| (net >= 1).into()), nets.mean(|net| (net <= -2).into()));
    let again = 1.0 - wins - loses;
    let exact = (1.0 + again) * (wins + again * again * loses) / (1.0 - again.powi(4));
    assert_near(party::<War>(&format!("{}\n{}", fighter("holy"), fighter("unholy")), 40_000), exact, 40_000);
}

/// Plays a whole scene at the table, where every die is rolled and logged, and tells whether the party won.
fn play_die_by_die<G: Playable>(start: &G, seed: u64, next: impl Fn(&G) -> Option<String>) -> bool {
    let mut table = Table::rehearsal(start.clone(), seed);
    while let Some(line) = next(table.game()) {
        table.play(&line).unwrap_or_else(|why| panic!("{line}: {why}"));
    }
    table.game().has_won(start, start.party().unwrap())
}

#[test]
fn intrigue_playouts_agree_with_games_rolled_die_by_die() {
    let plain = WEIR.replace("\nstance =", "\nplay = \"plain\"\nstance =").replace("revealed = true", "difficulty = 7");
    for scene in [WEIR, &plain] {
        let start = open::<Intrigue>(scene, 0).game().clone();
        let next = |game: &Intrigue| {
            let state = game.json();
            let racing =
                state["objectives"].as_object().unwrap().values().all(|objective| objective["status"] == "open");
            let waiting =
                state["characters"].as_object().unwrap().iter().find(|(_, character)| character["acted"] == false);
            racing.then(|| {
                state["waiting_for"]
                    .as_str()
                    .or(waiting.map(|(id, _)| id.as_str()))
                    .map_or("end round".into(), |id| format!("auto {id}"))
            })
        };
        let wins = (0..1200).filter(|&seed| play_die_by_die(&start, seed, next)).count();
        assert_near(wins as f64 / 1200.0, party::<Intrigue>(scene, 40_000), 1150);
    }
}

#[test]
fn a_curse_weighs_on_every_round_of_a_playout() {
    let scene = duel(r#"rings = { void = 3 }, play = "plain""#, 3, 99)
        .replace("characters.ito = {", "characters.ito = { kind = 'spirit',");
    let mut table = open::<Intrigue>(&scene, 1);
    table.play("curse ume by ito void").unwrap();
    let found = forecast(table.game(), Options { rounds: 4, ..runs(20_000) }, |_| ()).unwrap().party().chance();
    assert_near(found, done_by(&gains(Pool { must_reroll: 2, ..Pool::new(3, 2) }, 3), 3, 4)[4], 20_000);
}

#[test]
fn war_playouts_agree_with_games_rolled_die_by_die() {
    // With no players, `auto` runs everyone.
    let scene = BRIDGE.replace("player = true", "inspiration = 3");
    let start = open::<War>(&scene, 0).game().clone();
    let next = |game: &War| (game.waiting().prompt != "end scene?" && game.round() <= 30).then(|| "auto".into());
    let wins = (0..1200).filter(|&seed| play_die_by_die(&start, seed, next)).count();
    assert_near(wins as f64 / 1200.0, party::<War>(&scene, 20_000), 1100);
}

#[test]
fn a_forecast_depends_on_the_seed_and_not_on_the_threads() {
    let home = Home::new();
    for scene in ["heron-weir", "lamp-bridge"] {
        let run = |more: &str| home.run(&format!("forecast {scene} --runs 3000 --json {more}"), "").ok().out;
        assert_eq!(run("--threads 1"), run("--threads 5"));
        assert_ne!(run("--seed 2"), run("--seed 3"));
    }
}

/// The scene that `make` gives for some level, at which a plain party's chance is nearest to even.
fn close_scene<G: Playable>(levels: impl Iterator<Item = i32>, make: impl Fn(i32) -> String) -> String {
    levels
        .map(make)
        .min_by_key(|scene| ((party::<G>(&scene.replace("PARTY", "plain"), 500) - 0.5).abs() * 1000.0) as i32)
        .unwrap()
}

/// Skilled play must lose at most `part` as often as plain play.
fn assert_skill_cuts_losses<G: Playable>(part: f64, scene: &str) {
    let [plain, skilled] = ["plain", "skilled"].map(|play| 1.0 - party::<G>(&scene.replace("PARTY", play), 3000));
    println!("losses: plain {plain:.3}, skilled {skilled:.3}");
    assert!(
        (0.25..0.75).contains(&plain) && skilled <= plain * part,
        "plain loses {plain} and skilled {skilled} of:\n{scene}"
    );
}

#[test]
fn a_skilled_party_loses_an_intrigue_at_most_half_as_often() {
    let members = [
        "rings = { air = 2, earth = 2, fire = 2, water = 2, void = 3 }, skills = { courtesy = 2, theology = 1 }",
        "rings = { air = 1, earth = 3, fire = 2, water = 2, void = 2 }, skills = { command = 2 }",
        "rings = { air = 3, earth = 1, fire = 2, water = 2, void = 2 }, skills = { theology = 3, games = 1 }, \
         way_of_names = true",
        "rings = { air = 2, earth = 2, fire = 3, water = 1, void = 1 }, skills = { performance = 1 }, items = { tea \
         = { rarity = 3 } }",
    ];
    for (size, kind, ring, vigilance) in
        [(1, "curse", 2, 2), (2, "curse", 3, 3), (3, "possession", 4, 2), (4, "possession", 5, 4), (4, "curse", 3, 3)]
    {
        let ids: Vec<String> = (0..size).map(|place| format!("p{place}")).collect();
        let cast: String = ids
            .iter()
            .zip(members)
            .map(|(id, sheet)| format!("characters.{id} = {{ {sheet}, player = true, play = \"PARTY\" }}\n"))
            .collect();
        assert_skill_cuts_losses::<Intrigue>(
            0.5,
            &close_scene::<Intrigue>(2..30, |difficulty| {
                format!(
                    r#"{cast}characters.oni = {{ kind = "spirit", rings = {{ void = {ring} }}, skills = {{ social = 2, martial = 2 }}, ranks = {{ intrigue = 4 }}, vigilance = {vigilance}, play = "plain" }}
                objectives.ours = {{ kind = "pact", target = "oni", pursuers = {ids:?}, difficulty = {difficulty} }}
                objectives.theirs = {{ kind = "{kind}", target = "p0", pursuers = ["oni"] }}"#
                )
            }),
        );
    }
}

#[test]
fn a_skilled_party_loses_a_war_at_most_half_as_often() {
    let effects = &BRIDGE[BRIDGE.find("[effects.").unwrap()..];
    for (size, gap, knows) in [
        (1, 14, r#""searing-word""#),
        (2, 6, r#""bulwark""#),
        (3, 20, r#""bulwark", "searing-word""#),
        (4, 10, r#""searing-word", "swinging-censer""#),
    ] {
        assert_skill_cuts_losses::<War>(
            0.5,
            &close_scene::<War>((10..90).step_by(4), |endurance| {
                let pair = |place| {
                    let magic = if place == 0 {
                        format!("ministering = true, tier = 2, knows = [{knows}],")
                    } else {
                        String::new()
                    };
                    let rest = "might = 30, control = 30, swiftness = 10, resolve = 45, passion = 30";
                    format!(
                    "characters.a{place} = {{ side = 'holy', player = true, play = 'PARTY', {magic} endurance = 40, {rest}, at = [0, {place}] }}
                    characters.d{place} = {{ side = 'unholy', play = 'plain', endurance = {endurance}, {rest}, at = [{gap}, {place}] }}\n"
                )
                };
                (0..size).map(pair).collect::<String>() + effects
            }),
        );
    }
}

#[test]
fn a_skilled_party_with_no_effects_or_tokens_still_does_better() {
    assert_skill_cuts_losses::<War>(
        0.8,
        &close_scene::<War>((30..70).step_by(2), |endurance| {
            let rest = "might = 30, control = 30, swiftness = 10, resolve = 45, passion = 30";
            let pair = |place| {
                format!(
                "characters.a{place} = {{ side = 'holy', play = 'PARTY', endurance = 40, {rest}, at = [0, {place}] }}
                characters.d{place} = {{ side = 'unholy', play = 'plain', endurance = {endurance}, {rest}, at = [16, {place}] }}\n"
            )
            };
            (0..3).map(pair).collect()
        }),
    );
}

/// Ume's choices in a duel, each as a stance, a ring value, the TN against Ito, and Ito's TN against her.
const STANCES: [(&str, u8, u8, u8); 3] = [("air", 3, 3, 3), ("water", 2, 2, 2), ("void", 1, 3, 2)];

/// Ume's chance with best play after each first move, by value iteration. A move is a stance and whether to spend a
/// Void point. Against a mortal, with no ally and no limit to her strife, Air and Water opportunities buy her nothing.
fn solve_duel(needed: usize, rival_needs: usize) -> Vec<((&'static str, bool), f64)> {
    let moves: Vec<_> = STANCES
        .iter()
        .flat_map(|&(stance, ring, tn, theirs)| {
            [0, 1].map(|spent| (stance, spent, gains(Pool::new(ring + spent, 2), tn), gains(Pool::new(3, 1), theirs)))
        })
        .collect();
    let mut value = vec![vec![[0.0; 2]; rival_needs]; needed];
    let after = |value: &[Vec<[f64; 2]>],
                 (own, rival, points): (usize, usize, usize),
                 (_, spent, gain, loss): &(_, u8, Vec<f64>, Vec<f64>)| {
        let outcome = |own: usize, rival: usize| {
            if own >= needed {
                1.0
            } else {
                value[own].get(rival).map_or(0.0, |value| value[points - usize::from(*spent)])
            }
        };
        (0..12)
            .flat_map(|a| (0..12).map(move |b| (a, b)))
            .map(|(a, b)| gain[a] * loss[b] * outcome(own + a, rival + b))
            .sum::<f64>()
    };
    for _ in 0..100 {
        for (own, rival, points) in
            (0..needed).flat_map(|own| (0..rival_needs).flat_map(move |rival| [(own, rival, 0), (own, rival, 1)]))
        {
            let legal = moves.iter().filter(|choice| usize::from(choice.1) <= points);
            value[own][rival][points] =
                legal.map(|choice| after(&value, (own, rival, points), choice)).fold(0.0, f64::max);
        }
    }
    moves.iter().map(|choice| ((choice.0, choice.1 == 1), after(&value, (0, 0, 1), choice))).collect()
}

#[test]
fn advice_is_within_two_points_of_the_best_move() {
    for (needed, rival_needs) in [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (4, 3), (2, 5), (5, 6), (6, 9)] {
        let table = open::<Intrigue>(
            &duel(
                "rings = { air = 3, earth = 0, fire = 0, water = 2, void = 1 }, void_points = 1",
                needed,
                rival_needs,
            ),
            1,
        );
        let lines = advise(table.game(), Who(0), true, Options::default()).unwrap().moves[0].suggestion.lines.join(" ");
        let stance = STANCES
            .iter()
            .map(|stance| stance.0)
            .find(|stance| lines.contains(&format!("stance {stance}")))
            .unwrap_or("void");
        let exact = solve_duel(needed, rival_needs);
        let advised = exact.iter().find(|entry| entry.0 == (stance, lines.contains("void-point"))).unwrap().1;
        let best = exact.iter().map(|entry| entry.1).fold(0.0, f64::max);
        assert!(
            advised >= best - 0.02,
            "at {needed} against {rival_needs}, `{lines}` wins {advised} and the best wins {best}"
        );
    }
}

fn assert_secrets_change_nothing<G: Playable>(scene: &str, viewer: &str, secrets: &[&str]) {
    let look = |secret: &str| {
        let mut table = open::<G>(scene, 1);
        secret.lines().for_each(|line| _ = table.play(line).unwrap());
        let (game, log) = (table.game(), table.log(99).unwrap());
        let who = game.who(&mut Words::new(viewer)).unwrap();
        let events: Vec<_> = log.into_iter().flat_map(|made| made.events).filter(|event| event.public).collect();
        let advice = |all_seeing| advise(game, who, all_seeing, Options { rounds: 3, ..Options::default() }).unwrap();
        ((game.board(Seat::Player(who)), events, advice(false)), advice(true))
    };
    let (seen, all_seeing) = look("");
    for secret in secrets {
        let (seen_now, all_seeing_now) = look(secret);
        assert_eq!(seen_now, seen, "`{secret}` shows");
        assert_ne!(all_seeing_now, all_seeing, "`{secret}` does not matter, so it tests nothing");
    }
}

#[test]
fn a_players_advice_and_board_use_only_what_they_know() {
    let unrevealed = WEIR.replace("revealed = true", "momentum = 8");
    assert_secrets_change_nothing::<Intrigue>(
        &unrevealed,
        "sayo",
        &["set heron vigilance 5\nset heron demeanor air 2", "set grudge momentum 5", "set peace difficulty 9"],
    );
    assert_secrets_change_nothing::<War>(
        BRIDGE,
        "iriel",
        &["place hush 1 1", "set gnaw endurance 9\nset morvath resolve 5", "hush leave"],
    );
}

#[test]
fn balancing_reaches_the_wanted_chance() {
    let scene = duel(r#"rings = { void = 3 }, play = "plain""#, 9, 5);
    let proposals = balance(open::<Intrigue>(&scene, 1).game(), 0.65, runs(4000), || ()).unwrap().proposals;
    assert!(proposals.len() >= 2);
    let mut table = open::<Intrigue>(&scene, 1);
    proposals[0].lines.iter().for_each(|line| _ = table.play(line).unwrap());
    let reached = forecast(table.game(), Options { seed: 99, ..runs(20_000) }, |_| ()).unwrap().party().chance();
    assert!((reached - 0.65).abs() < 0.05, "{:?} gives {reached}", proposals[0].changes);
}

#[test]
fn the_examples_give_the_party_a_fair_chance() {
    for chance in [party::<Intrigue>(WEIR, 4000), party::<War>(BRIDGE, 4000)] {
        assert!((0.55..=0.8).contains(&chance), "{chance}");
    }
}
