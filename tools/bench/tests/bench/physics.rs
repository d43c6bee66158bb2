use crate::report;

#[test]
fn both_worlds_have_the_same_bodies_awake() {
    for (story, awake) in [("pile", 50), ("fall", 50), ("asleep", 0)] {
        let line = report(["physics", story, "--count", "50", "--steps", "2"]);
        assert_eq!([&line["awake"], &line["rapier_awake"]], [awake; 2]);
    }
}

#[test]
fn each_collider_workload_reports_its_count() {
    for workload in ["characters", "hulls", "mesh-edits", "despawns"] {
        let line = report(["colliders", workload, "--count", "20", "--steps", "2"]);
        assert_eq!(line["count"], 20);
        assert!(workload != "characters" || line["awake_while_idle"] == 0);
    }
}
