//! What the home page lists: scenes, examples, and what the characters carry.

use serde_json::{Value, json};
use veilkeep_campaign::Campaign;
use veilkeep_engine::{Error, Game, Keyword, Screen};

use crate::campaign;
use crate::games::{Rules, with_game};
use crate::scene::{EXAMPLES, Source};

fn roster<G: Screen>(campaign: &Campaign) -> Result<Vec<Value>, Error> {
    let about = |game: &G, who| (game.is_player(who), game.lasting(who), game.bonds(who));
    let entry = |(id, name, (player, lasting, bonds))| json!({ "rules": G::RULES, "id": id, "name": name, "player": player, "lasting": lasting, "bonds": bonds });
    Ok(campaign::members(campaign, about)?.into_iter().map(entry).collect())
}

fn example(name: &str, about: &str) -> Result<Value, Error> {
    let source = Source::new(name);
    let opened = source.open(None, true)?;
    with_game!(opened.rules, G => {
        Ok(json!({ "name": name, "about": about, "rules": G::RULES, "title": opened.table::<G>(0)?.game().title() }))
    })
}

pub fn overview(campaign: &Campaign) -> Result<Value, Error> {
    let scene = |scene| campaign::scene_json(scene, campaign::state(campaign, scene).unwrap_or("damaged"));
    // One damaged scene should not keep the GM from the others.
    let roster = |&rules| with_game!(rules, G => roster::<G>(campaign)).unwrap_or_default();
    Ok(json!({
        "campaign": campaign.path().display().to_string(),
        "games": Rules::ALL.iter().map(|&rules| with_game!(rules, G => (G::RULES, G::NAME))).collect::<Value>(),
        "scenes": campaign.scenes()?.iter().map(scene).collect::<Value>(),
        "examples": EXAMPLES.iter().filter_map(|&(name, about, _)| example(name, about).ok()).collect::<Value>(),
        "roster": Rules::ALL.iter().flat_map(roster).collect::<Value>(),
    }))
}
