//! A comparison means something only if everyone does the same work.

#[test]
fn every_contender_ends_with_the_same_world() {
    // The large sizes run the same code, and take long unoptimised.
    for workload in mangle_benches::all().iter().filter(|workload| !workload.name.ends_with("/1m"))
    {
        assert!(workload.contenders.len() > 1, "{} has nothing to compare with", workload.name);
        workload.verify().unwrap();
    }
}

#[test]
fn every_baseline_does_the_same_job() {
    for overhead in mangle_benches::overheads(100) {
        assert_eq!(overhead.workload.contenders.len(), 2);
        overhead.workload.verify().unwrap();
    }
}
