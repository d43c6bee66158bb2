use Status::{Failure, Running, Success};
use camshaft_ai::*;

use crate::trees::{Player, Script, step};

fn load(json: &str) -> Result<BehaviourTree<Script>, TreeError> {
    let leaves = Leaves::new().condition("alarm", |script: &Script| script.alarm);
    let leaves = ['a', 'b', 'c']
        .map(step)
        .into_iter()
        .fold(leaves, Leaves::with);
    BehaviourTree::from_file(&TreeFile::parse(json)?, &leaves)
}

fn player(json: &str) -> Player {
    let tree = load(json).unwrap();
    Player {
        tree,
        ..Player::new(Node::wait(0.0))
    }
}

const EVERY_NODE: &str = r#"{"reactive_selector": [
    {"reactive_sequence": [{"condition": "alarm"}, {"invert": {"action": "c"}}]},
    {"sequence": [
        {"retry": {"times": 2, "child": {"action": "a"}}},
        {"parallel": {"successes": 1, "children": [
            {"wait": 0.3},
            {"repeat": {"child": {"timeout": {"seconds": 5, "child": {"action": "b"}}}}}
        ]}},
        {"selector": [{"cooldown": {"seconds": 1, "child": {"action": "c"}}}]}
    ]}
]}"#;

#[test]
fn a_file_can_hold_every_node_however_it_was_saved() {
    let from_notepad = format!("\u{feff}{}", EVERY_NODE.replace('\n', "\r\n"));
    let mut player = player(&from_notepad);
    player.expect("FRS", Running, "a");
    player.expect("SRS", Running, "ab");
    player.expect("SRS", Running, "b");
    player.expect("SRS", Success, "-bc");
    player.script.alarm = true;
    player.expect("FRF", Success, "c");
}

#[test]
fn a_new_shape_stops_what_was_running_and_new_numbers_do_not() {
    let mut player = player(r#"{"timeout": {"seconds": 9, "child": {"action": "a"}}}"#);
    player.expect("R", Running, "a");
    player.tree = load(r#"{"timeout": {"seconds": 0.2, "child": {"action": "a"}}}"#).unwrap();
    player.expect("R", Failure, "a-a");
    player.expect("R", Running, "a");
    player.tree = load(r#"{"action": "b"}"#).unwrap();
    player.expect("RR", Running, "-ab");
}

/// The text is a save from the first release, so it also holds the fingerprint still.
#[test]
fn a_saved_state_carries_on() {
    const SAVED: &str = r#"{"tree":856763971,"running":true,"slots":[1,0,1,0,0,3,0,0,1036831949,0,1,0,1036831949]}"#;
    let mut first = player(EVERY_NODE);
    first.expect("SRS", Running, "ab");
    assert_eq!(serde_json::to_string(&first.state).unwrap(), SAVED);
    let mut second = player(EVERY_NODE);
    second.state = serde_json::from_str(SAVED).unwrap();
    second.expect("SRS", Running, "b");
    second.expect("SRS", Success, "-bc");
}

#[test]
fn mistakes_are_named() {
    let deep = |n| {
        format!(
            "{}{{\"wait\":1}}{}",
            "{\"invert\":".repeat(n),
            "}".repeat(n)
        )
    };
    for (json, expected) in [
        (
            r#"{"action": "d"}"#,
            r#"no action named "d"; there are ["a", "b", "c"]"#,
        ),
        (r#"{"condition": "a"}"#, r#"no condition named "a""#),
        ("{\"sequence\": [\n{\"acton\": \"a\"}]}", "line 2"),
        (r#"{"repeat": {"time": 2, "child": {"wait": 1}}}"#, "`time`"),
        (
            r#"{"retry": {"times": 0, "child": {"wait": 1}}}"#,
            "at least once",
        ),
        (
            r#"{"action": "a", "comment": "b"}"#,
            "unexpected key `comment`",
        ),
        (r#"{"comment": "b", "action": "a"}"#, "`comment`"),
        (
            r#"{"invert": {"action": "a", "wait": 1}}"#,
            "unexpected key `wait`",
        ),
        (
            r#"{"sequence": [{"wait": 1}, {"wait": "1"}]}"#,
            "sequence[1].wait: invalid type",
        ),
        (
            r#"{"repeat": {"times": -1, "child": {"wait": 1}}}"#,
            "repeat.times: invalid value",
        ),
        (r#"{"selector": ["a"]}"#, "selector[0]: invalid type"),
        (
            r#"{"timeout": {"child": {"wait": 1}}}"#,
            "missing field `seconds`",
        ),
        (r#"{"wait": 1} {"wait": 2}"#, "trailing characters"),
        (r#"{"wait": -1}"#, "cannot last -1 seconds"),
        (r#"{"parallel": {"children": []}}"#, "from 0 children"),
        (&deep(70), "more than 64 levels"),
        (&deep(100_000), "recursion limit"),
        ("", "EOF"),
    ] {
        let error = load(json).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
