//! Packs as a GM uses them: ready characters, offerings, where a pack is found, and mistakes in one.

mod common;

use common::Home;
use serde_json::{Value, json};

const BOOK: &str = r#"packs = ["offerings"]
[offerings.tofu]
name = "fried tofu"
rarity = 2
[characters.fox]
name = "The Fox"
kind = "spirit"
rings = { air = 3, fire = 2 }
wish = "To be believed."
favours = ["tofu", "plum-wine"]
haunts = ["shrine"]
items = { tofu = { quantity = 2 } }
"#;

const SCENE: &str = r#"rules = "otherworldly-encounters"
packs = ["book"]
lessons = [{ rule = "round.stance", text = "Mind your stance." }]
[characters.kiku]
rings = { air = 2 }
items = { shrine-rope = {}, plum-wine = { rarity = 5 } }
[characters.vixen]
like = "fox"
rings = { fire = 4 }
favours = ["tofu"]
items = { tofu = { rarity = 3 }, sea-salt = {} }
"#;

fn home_with(scene: &str, book: &str) -> Home {
    let home = Home::new();
    home.write("scene.toml", scene);
    home.write("book.toml", book);
    home
}

fn state(home: &Home, script: &str) -> Value {
    home.run("play scene.toml --script - --seed 1 --json", script).ok().json()
}

#[test]
fn a_characters_own_keys_are_laid_over_the_ready_one() {
    let vixen = &state(&home_with(SCENE, BOOK), "")["characters"]["vixen"];
    assert_eq!([&vixen["name"], &vixen["kind"], &vixen["wish"]], ["The Fox", "spirit", "To be believed."]);
    assert_eq!([&vixen["rings"]["air"], &vixen["rings"]["fire"]], [3, 4]);
    assert_eq!(vixen["favours"], json!(["tofu"]));
    let items = &vixen["items"];
    assert_eq!([&items["tofu"]["quantity"], &items["tofu"]["rarity"], &items["sea-salt"]["rarity"]], [2, 3, 1]);

    let war = "rules = 'spiritual-effects'\npacks = ['combatants']\ncharacters.a = { like = 'ansel', might = 9 }";
    let angel = &state(&home_with(war, ""), "")["characters"]["a"];
    assert_eq!((&angel["name"], &angel["might"], &angel["resolve"]), (&json!("Ansel"), &json!(9), &json!(58)));
}

#[test]
fn an_offering_is_known_by_its_id() {
    let home = home_with(SCENE, BOOK);
    let items = &state(&home, "give kiku jade-bead\ngive kiku tofu 9")["characters"]["kiku"]["items"];
    assert_eq!(["shrine-rope", "plum-wine", "jade-bead", "tofu"].map(|id| &items[id]["rarity"]), [3, 5, 7, 9]);
    assert_eq!(["shrine-rope", "plum-wine", "jade-bead"].map(|id| &items[id]["sacred"]), [true, false, true]);
    assert_eq!(items["tofu"]["name"], "fried tofu");
}

#[test]
fn only_the_gm_sees_a_wish_and_favours() {
    let home = home_with(SCENE, BOOK);
    let look = |line| home.run("play scene.toml --no-save", line).ok().out;
    assert!(
        look("sheet vixen").contains("To be believed.") && look("sheet vixen").contains("fried tofu (tofu, rarity 2)")
    );
    assert!(!look("view kiku").contains("believed"));
}

#[test]
fn a_file_beside_the_scene_wins_over_a_bundled_pack_and_can_build_on_it() {
    let scene = "rules = 'otherworldly-encounters'\npacks = ['spirits']\ncharacters.a.like = 'wick'";
    let home = home_with(scene, "");
    assert_eq!(state(&home, "")["characters"]["a"]["name"], "Little Wick");
    home.write("spirits.toml", BOOK);
    home.run("check scene.toml", "").fails(2, "scene.toml:3: There is no ready character `wick`");
    home.write("spirits.toml", "packs = ['spirits']\ncharacters.wick = { name = 'Our Wick' }\n");
    home.write("scene.toml", format!("{scene}\ncharacters.b.like = 'ladle'"));
    assert_eq!(state(&home, "")["characters"]["a"]["name"], "Our Wick");
    // What a bundled pack needs is bundled, whatever lies about.
    home.write("offerings.toml", "not TOML");
    home.run("check scene.toml", "").ok();
}

#[test]
fn packs_that_name_each_other_are_read_once() {
    let home = home_with(SCENE, &BOOK.replace("[\"offerings\"]", "[\"offerings\", \"more/tea\"]"));
    home.write("more/tea.toml", "packs = ['../book']\nofferings.tea.rarity = 4");
    assert_eq!(state(&home, "give kiku tea")["characters"]["kiku"]["items"]["tea"]["rarity"], 4);
}

#[test]
fn a_pack_is_checked_by_itself() {
    let home = home_with(SCENE, BOOK);
    assert!(home.run("check --pack book.toml", "").ok().out.contains("1 ready character and 1 offering"));
    home.write("war.toml", "[effects.hum]\nduration = 'ongoing'\nkind = 'self'\nversions = [{ allotment = 4 }]");
    assert_eq!(home.run("check war.toml --json", "").ok().json()[0]["rules"], "spiritual-effects");
    home.write("war.toml", "characters.imp = { side = 'unholy', might = 3 }");
    home.run("check --pack war.toml", "").fails(2, "war.toml:1: `imp` needs a value for `control`");
    home.write("empty.toml", "rules = 'otherworldly-encounters'");
    home.run("check empty.toml", "").fails(2, "needs a value for `characters`");
}

#[test]
fn a_mistake_in_any_new_table_is_a_fault_on_its_line() {
    let faults = [
        ("book", "rarity = 2", "rarety = 2", "Unknown key `rarety`. Did you mean `rarity`?"),
        ("book", "[offerings.tofu]", "[oferings.tofu]", "Did you mean `offerings`?"),
        ("book", "wish =", "wsih =", "Did you mean `wish`?"),
        ("book", "wish =", "like =", "cannot be `like` another"),
        ("book", "air = 3", "ari = 3", "Did you mean `air`?"),
        ("book", "quantity", "quantty", "Did you mean `quantity`?"),
        ("book", "\"plum-wine\"", "\"plum-vine\"", "There is no offering `plum-vine`. Did you mean `plum-wine`?"),
        ("book", "\"shrine\"", "\"shrne\"", "Did you mean `shrine`?"),
        ("book", "[\"offerings\"]", "[\"oferings\"]", "Nor is it a bundled pack. Did you mean `offerings`?"),
        ("scene", "like =", "lkie =", "Did you mean `like`?"),
        ("scene", "\"fox\"", "\"fx\"", "There is no ready character `fx`. Did you mean `fox`?"),
        ("scene", "fire = 4", "fier = 4", "Did you mean `fire`?"),
        ("scene", "rule =", "rlue =", "Did you mean `rule`?"),
        ("scene", "round.stance", "round.stanse", "There is no rule `round.stanse`. Did you mean `round.stance`?"),
        ("scene", "round.stance", "allotment.cap", "There is no rule `allotment.cap`."),
    ];
    for (file, right, wrong, message) in faults {
        let (home, text) = (home_with(SCENE, BOOK), if file == "book" { BOOK } else { SCENE });
        home.write(&format!("{file}.toml"), text.replacen(right, wrong, 1));
        let (ran, line) =
            (home.run("check scene.toml", ""), 1 + text[..text.find(right).unwrap()].matches('\n').count());
        ran.fails(2, message);
        ran.fails(2, &format!("{file}.toml:{line}: "));
    }
}

#[test]
fn a_ready_character_is_checked_though_unused_and_its_ties_where_it_is_used() {
    let home = home_with(SCENE, &format!("{BOOK}[characters.crow]\nfocsu = 3"));
    home.run("check scene.toml", "").fails(2, "book.toml:14: Unknown key `focsu`");
    home.write("book.toml", format!("{BOOK}cursed_by = ['crow']"));
    home.run("check --pack book.toml", "").ok();
    home.run("check scene.toml", "").fails(2, "scene.toml:7: There is no character `crow`");
}

#[test]
fn encoding_capitals_and_macrons_change_nothing() {
    let expected = state(&home_with(SCENE, BOOK), "give kiku tofu");
    let shout = |text: &str| {
        let changes = [
            ("like = \"fox\"", "LIKE = \"Fōx\""),
            ("[\"offerings\"]", "[\"Offērings\"]"),
            ("[offerings.", "[OFFERINGS."),
            ("[characters.", "[Characters."),
            ("favours = [\"tofu\"", "Favours = [\"Tōfu\""),
            ("rings = { fire", "Rings = { FIRE"),
            ("round.stance", "Round.Stance"),
            ("\"shrine\"", "\"Shrine\""),
        ];
        changes.iter().fold(text.to_owned(), |text, (plain, loud)| text.replace(plain, loud)).into_bytes()
    };
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        shout,
    ];
    for form in forms {
        let home = Home::new();
        home.write("scene.toml", form(SCENE));
        home.write("book.toml", form(BOOK));
        assert_eq!(state(&home, "give kiku tofu"), expected);
        home.run("check --pack book.toml", "").ok();
    }
}
