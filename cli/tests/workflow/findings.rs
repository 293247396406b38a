//! What a checked run offers to CI, and the files that a run leaves however it ends.

use serde_json::Value;

use crate::project::{Project, SUM, SUM_OUTPUT};

/// Reads two stale arrays three times, and leaves them mapped.
const STALE: &str = r#"#include <stdio.h>
int main(void) {
  int a[8] = {0}, b[8] = {0}, sum = 0;
#pragma omp target enter data map(to : a, b)
  a[1] = b[2] = 1;
  for (int round = 0; round < 3; round++)
#pragma omp target map(sum)
    for (int i = 0; i < 8; i++) {
      sum += a[i];
      sum += b[i];
    }
  puts("end");
}
"#;

fn json(project: &Project, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project.path(name)).unwrap()).unwrap()
}

/// Each result's kind, level and line.
fn results(project: &Project, name: &str) -> Vec<String> {
    let document = json(project, name);
    assert_eq!(document["version"], "2.1.0");
    let describe = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let (file, line) = (&place["artifactLocation"]["uri"], &place["region"]["startLine"]);
        format!("{} {} {file} {line}", result["ruleId"], result["level"]).replace('"', "")
    };
    document["runs"][0]["results"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn each_distinct_finding_is_reported_once_unless_it_is_suppressed() {
    let project = Project::compiled(STALE, "-O1 -g");
    let stopped = project.gcnrt("run --findings first.sarif ./app").ends(1, &["`a[1]`"]);
    assert_eq!(stopped.stdout, "");
    assert_eq!(results(&project, "first.sarif"), ["stale-copy error app.c 9"]);

    let went_on = project.gcnrt("run --keep-going --findings all.sarif ./app").ends(1, &["`b[2]`"]);
    assert_eq!(went_on.stdout, "end\n");
    let leak = "leak warning app.c 4";
    assert_eq!(
        results(&project, "all.sarif"),
        ["stale-copy error app.c 9", "stale-copy error app.c 10", leak, leak]
    );

    std::fs::write(
        project.path("known"),
        "\u{feff}# known\r\nStale_Copy: a[1] # mine\r\n*:app.c:10\r\n",
    )
    .unwrap();
    project.gcnrt("run --suppressions known ./app").prints("end\n").ends(0, &["[leak]"]);
    assert_eq!(project.gcnrt("run --ignore stale-copy,leak, ./app").prints("end\n").stderr, "");

    std::fs::write(project.path("known"), "\nstale\n").unwrap();
    project.gcnrt("run --suppressions known ./app").ends(2, &["line 2", "KIND:PATTERN"]);
    project.gcnrt("run --ignore stail ./app").ends(2, &["stail", "stale-copy"]);
    project.gcnrt("run --findings absent/all.sarif ./app").ends(2, &["absent/all.sarif"]);
    // The script's own status does not hide its program's.
    project
        .gcnrt("run --findings both.sarif sh -c './app; ./app; true'")
        .ends(1, &["[stale-copy]"]);
    assert_eq!(results(&project, "both.sarif"), ["stale-copy error app.c 9"; 2]);
}

#[test]
fn without_debug_information_a_report_says_what_that_would_add() {
    Project::compiled(STALE, "-O2").gcnrt("run --check ./app").ends(1, &["[stale-copy]", "`-g`"]);
}

#[test]
fn a_run_without_a_kernel_has_checked_nothing() {
    let project = Project::compiled("int main(void) {}", "");
    project.gcnrt("run --findings none.sarif ./app").ends(1, &["no kernel ran"]);
    assert_eq!(results(&project, "none.sarif"), ["nothing-checked error null null"]);
    project.gcnrt("run --ignore nothing-checked ./app").succeeds();
}

#[test]
fn each_process_and_rank_has_a_file_of_its_own() {
    let project = Project::compiled(SUM, "-O1");
    let script = "sh -c './app; PMI_RANK=3 ./app'";
    project
        .gcnrt(&format!("run --stats rank-%r.json --findings process-%p.sarif {script}"))
        .prints(&SUM_OUTPUT.repeat(2));
    for name in ["rank-0.json", "rank-3.json"] {
        assert_eq!(json(&project, name)["launches"].as_array().unwrap().len(), 1);
    }
    project.shell("ls process-[0-9]*.sarif | wc -l").prints("2\n");
}

#[test]
fn a_plain_run_names_a_pointer_that_is_not_mapped() {
    let source = "int main(void) {\n int a = 0; struct { int *v; } g = {&a};\n#pragma omp target\n *g.v = 1;\n}";
    let run = Project::compiled(source, "-O1 -g").run("");
    let run =
        run.ends(1, &["`g.v` holds a host address that is not mapped", "app.c:4", "HSA_XNACK=1"]);
    assert!(!run.stderr.contains("internal error"), "{run:#?}");
}

#[test]
fn the_records_are_whole_however_a_kernel_ends() {
    let source = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void interrupt(int) { kill(getpid(), SIGINT); }
int main(int argc, char **argv) {
  char how = argv[1][0];
#pragma omp target
  puts("first");
  if (how == 'i') signal(SIGALRM, interrupt), alarm(1);
#pragma omp target
  {
    if (how == 'e') exit(7);
    if (how == 'f') *(volatile int *)8 = 0;
    for (volatile unsigned long i = 1; i; i++) {}
  }
}"#;
    let project = Project::compiled(source, "-O1 -g -w");
    for (how, status) in [("exit", 7), ("fault", 1), ("interrupt", 130)] {
        let run = format!("gcnrt run --profile --stats {how}.json ./app {how}; exit $?");
        project.shell(&run).ends(status, &["app.c:11"]);
        let stats = json(&project, &format!("{how}.json"));
        let [first, second] = &stats["launches"].as_array().unwrap()[..] else { panic!("{stats}") };
        assert!(first["finished"] != false && second["finished"] == false, "{stats}");
        assert!(second["instructions"].as_u64().unwrap() > 0);
    }
}
