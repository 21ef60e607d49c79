//! Changing a file in place, and faults that know their field.

use proptest::prelude::*;
use serde_json::{Value, json};
use veilkeep_engine::edit::{self, Change};
use veilkeep_engine::{Error, Sources, Table, Text};
use veilkeep_intrigue::Intrigue;

const FILE: &str = r#"# Our third night.
Rules = "otherworldly-encounters"
packs = "omens"   # just one

# She leads.
[Characters."Akī"]
Rings = { air = 2, fire = 3 }  # from her sheet
skills.courtesy = 1

[[omens]]
text = "Smoke." # first
"#;

fn text(text: &str) -> Text {
    Text { name: "scene.toml".into(), text: text.into() }
}

fn changed(file: &str, changes: Value) -> Result<String, Error> {
    edit::apply(&text(file), &serde_json::from_value::<Vec<Change>>(changes).unwrap())
}

#[test]
fn comments_and_spelling_stay() {
    let changes = json!([
        { "path": ["characters", "aki", "rings", "air"], "value": 4 },
        { "path": ["characters", "aki", "rings", "void"], "value": 2 },
        { "path": ["characters", "aki", "skills", "theology"], "value": 2 },
        { "path": ["packs", 1], "value": "spirits" },
        { "path": ["omens", 0, "text"], "value": "Mist." },
        { "path": ["omens", 1], "value": { "text": "Frost." } },
        { "path": ["objectives", "aim"], "value": { "kind": "pact", "pursuers": ["aki"] } },
    ]);
    let wanted = FILE
        .replace("air = 2, fire = 3", "air = 4, fire = 3, void = 2")
        .replace("courtesy = 1\n", "courtesy = 1\nskills.theology = 2\n")
        .replace("\"omens\"", "[\"omens\", \"spirits\"]")
        .replace("Smoke", "Mist")
        + "\n[[omens]]\ntext = \"Frost.\"\n\n[objectives.aim]\nkind = \"pact\"\npursuers = [\"aki\"]\n";
    assert_eq!(changed(FILE, changes.clone()).unwrap(), wanted);
    assert_eq!(changed(&FILE.replace('\n', "\r\n"), changes).unwrap(), wanted.replace('\n', "\r\n"));
}

#[test]
fn a_list_of_tables_gets_a_line_for_each() {
    let changes = json!([
        { "path": ["effects", "ward"], "value": { "versions": [{ "tier": 1 }] } },
        { "path": ["effects", "ward", "versions", 1], "value": { "tier": 2 } },
    ]);
    assert_eq!(changed("", changes).unwrap(), "[effects.ward]\nversions = [\n  { tier = 1 },\n  { tier = 2 },\n]\n");
}

#[test]
fn a_place_that_cannot_be_is_refused() {
    for path in [json!([]), json!([0]), json!(["omens", 5]), json!(["omens", 5, "text"]), json!(vec!["a"; 9])] {
        let refusal = changed(FILE, json!([{ "path": path, "value": 1 }])).unwrap_err();
        assert!(refusal.to_string().contains("scene.toml has no place"), "{path}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_text(key in "\\PC{1,8}", value in any::<String>()) {
        let file = changed(FILE, json!([{ "path": ["notes", &key], "value": &value }])).unwrap();
        let (mut before, after) = (edit::to_json(&text(FILE)).unwrap(), edit::to_json(&text(&file)).unwrap());
        before["notes"] = json!({ key: value });
        prop_assert_eq!(before, after);
    }
}

#[test]
fn each_fault_has_the_path_of_its_value() {
    let file = FILE.replace("fire = 3", "fire = 30, wind = 1").replace("text =", "element =").replace("packs", "pcks");
    let Err(Error::Scene(faults)) = Table::<Intrigue>::open(&Sources::of("scene.toml", &file), &[], 0) else {
        panic!("it has faults")
    };
    let mut paths: Vec<String> = faults.iter().map(|fault| json!(fault.path).to_string()).collect();
    paths.sort();
    assert_eq!(
        paths,
        [
            r#"["Characters","Akī","Rings","fire"]"#,
            r#"["Characters","Akī","Rings","wind"]"#,
            r#"["omens",0,"element"]"#,
            r#"["omens",0,"text"]"#,
            r#"["pcks"]"#
        ]
    );
}
