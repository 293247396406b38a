//! Exact counts of traffic, estimates of time, and comparing runs.

use serde_json::{Value, json};

use crate::project::{Project, SUM, SUM_OUTPUT};

const BARE: &str = include_str!("../../../benches/model/bare.h");
const WORKLOAD: &str = include_str!("../../../benches/workloads/workload.h");
const ORDERS: &str = include_str!("../../../benches/model/orders.c");

/// Each region has one way of being slow, or counts that can be worked out by hand.
const KINDS: &str = r#"#include "bare.h"
enum { N = 1 << 20 };
static float x[N], y[N];
int main(int argc, char **argv) {
  float *part = x;
  int total = 0;
  double *cold = on_device(8 * N);
#pragma omp target data map(to : part[0:N]) map(from : y)
  {
    KERNEL(num_teams(3) thread_limit(64)) if (TEAM(x) < 2 && THREAD(x) < 40) y[TEAM(x) * 64 + THREAD(x)] = 2 * x[THREAD(x)] + 1;
    KERNEL(num_teams(1) thread_limit(64) firstprivate(argc)) {
      volatile int own[2000];
      own[argc] = THREAD(x), y[THREAD(x)] = own[argc * argc];
    }
    KERNEL(num_teams(1024) thread_limit(256) map(total)) __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    KERNEL(num_teams(228) thread_limit(256)) for (int turn = 0; turn < 100; turn++) team_barrier();
    KERNEL(num_teams(N / 256) thread_limit(256)) {
      float value = x[TEAM(x) * 256 + THREAD(x)];
      _Pragma("unroll") for (int turn = 0; turn < 200; turn++) value = value * value + 1;
      y[TEAM(x) * 256 + THREAD(x)] = value;
    }
    KERNEL(num_teams(N / 64) thread_limit(64) ompx_dyn_cgroup_mem(32768)) y[TEAM(x) * 64 + THREAD(x)] = x[TEAM(x) * 64 + THREAD(x)];
#pragma omp target update from(y[2:10])
  }
  KERNEL(num_teams(N / 256) thread_limit(256) is_device_ptr(cold)) cold[TEAM(x) * 256 + THREAD(x)] += 1;
  KERNEL(num_teams(N / 256) thread_limit(256) is_device_ptr(cold)) cold[TEAM(x) * 256 + THREAD(x)] += 1;
  return finish();
}
"#;

/// A project whose `./app` is `source`, which may use `bare.h`.
fn built(source: &str, flags: &str) -> Project {
    let bare = BARE.replace("../workloads/", "");
    let project = Project::with(&[("app.c", source), ("bare.h", &bare), ("workload.h", WORKLOAD)]);
    project.gcnrt(&format!("cc -O2 -g -fopenmp-extensions app.c -o app {flags}")).succeeds();
    project
}

fn stats(project: &Project, options: &str) -> Value {
    project.gcnrt(&format!("run {options} --stats s.json ./app")).prints("ok\n");
    serde_json::from_slice(&std::fs::read(project.path("s.json")).unwrap()).unwrap()
}

fn seconds(launch: &Value) -> f64 {
    launch["estimated_seconds"].as_f64().unwrap()
}

#[track_caller]
fn assert_bound(launch: &Value, bounds: &[&str], reason: &str) {
    assert!(bounds.iter().any(|&it| launch["bound"] == it), "{launch:#}");
    assert!(launch["estimate"]["reason"].as_str().unwrap().contains(reason), "{launch:#}");
}

#[test]
fn the_slower_of_each_pair_is_estimated_so_for_the_right_reason() {
    let project = built(ORDERS, "--offload-arch=gfx942,gfx90a,gfx1030");
    // A Radeon is so slow at doubles that tiles gain little.
    for (card, lines, gain, full) in
        [("mi300a", 64, 1.3, "L1"), ("mi210", 64, 1.3, "L1"), ("rx6900xt", 32, 1.05, "issue")]
    {
        let stats = stats(&project, &format!("--model {card}"));
        let [rows, columns, tiled, naive, padded, conflicting] =
            &stats["launches"].as_array().unwrap()[..]
        else {
            panic!("{stats}")
        };
        assert!(seconds(rows) < seconds(columns), "{card}: {rows:#} {columns:#}");
        assert_bound(
            columns,
            &["L0", "L1", "L2", "L3"],
            &format!("each access touches {lines} cache lines"),
        );
        assert!(gain * seconds(tiled) < seconds(naive), "{card}: {tiled:#} {naive:#}");
        // With clang 23's code, the waits are as long as the time for which the L1 is busy.
        let limit = |bound: &str| naive["estimate"]["limits"][bound].as_f64().unwrap();
        if !(limit(full)..1.05 * limit(full)).contains(&limit("latency")) {
            assert_bound(naive, &[full], "are busy");
        }
        assert!(3.0 * seconds(padded) < seconds(conflicting), "{card}: {padded:#} {conflicting:#}");
        assert_bound(
            conflicting,
            &["LDS"],
            &format!("bank conflicts add {} cycles", lines - lines / 32),
        );
        assert_eq!(padded["traffic"]["bank_conflicts"], 0);
        assert_eq!(naive["traffic"]["flops_64"], 2 * 256 * 256 * 256);
        assert_eq!(stats["model"]["card"], card);
    }
}

#[test]
fn counts_are_exact_and_each_bound_is_found() {
    let project = built(KINDS, "--offload-arch=gfx942");
    let (plain, modelled) =
        (stats(&project, "--simulate gfx942"), stats(&project, "--model MI300A"));
    let launches = modelled["launches"].as_array().unwrap();
    let [few, stack, atomics, barriers, arithmetic, sparse, cold, warm] = &launches[..] else {
        panic!("{modelled}")
    };
    for (plain, modelled) in plain["launches"].as_array().unwrap().iter().zip(launches) {
        assert_eq!(plain["traffic"], modelled["traffic"]);
        assert!(plain.get("estimated_seconds").is_none());
    }

    let figures =
        |of: &Value, names: &str| Value::from_iter(names.split(' ').map(|name| of[name].clone()));
    assert_eq!(
        figures(few, "teams teams_with_work threads threads_with_work"),
        json!([3, 2, 192, 80])
    );
    let names = "global_bytes lds_bytes scratch_bytes global_accesses cache_lines flops_32";
    assert_eq!(figures(&few["traffic"], names), json!([640, 0, 0, 4, 8, 160]));
    assert_eq!(figures(&stack["traffic"], names), json!([256, 0, 2 * 256, 1, 2, 0]));
    assert!(few["traffic"]["active_lanes"].as_u64() < few["traffic"]["issued_lanes"].as_u64());
    assert_eq!(arithmetic["traffic"]["flops_32"], 400 << 20);

    assert_bound(few, &["occupancy"], "it has waves for only 3 of 912 SIMDs");
    assert_bound(atomics, &["atomics"], "to update one cache line");
    assert_bound(barriers, &["barriers"], "wait at barriers");
    assert_bound(arithmetic, &["issue"], "vector ALUs are busy");
    assert_bound(sparse, &["occupancy"], "for lack of room (LDS)");
    assert_bound(cold, &["memory"], "memory is busy");
    assert!(seconds(warm) < seconds(cold) && warm["estimate"]["bytes"]["memory"] == 0, "{warm:#}");

    let named = plain["copies"].as_array().unwrap().iter().filter(|it| !it["variable"].is_null());
    assert_eq!(
        Value::from_iter(
            named.map(|it| figures(it, "direction variable bytes line launches_before"))
        ),
        json!([
            ["to_device", "part[0:N]", 4 << 20, 8, 0],
            ["to_device", "total", 4, 15, 2],
            ["from_device", "total", 4, 15, 3],
            ["from_device", "y[2:10]", 40, 23, 6],
            ["from_device", "y", 4 << 20, 8, 6],
        ])
    );
}

#[test]
fn idle_units_locks_and_uneven_teams_are_named_and_so_are_awkward_copies() {
    let source = r#"#include "bare.h"
typedef struct { int n, *d; } List;
#pragma omp declare mapper(List v) map(v, v.d[0:v.n])
static float y[1 << 16];
int main(void) {
  int count = 0, four[4] = {0};
  List list = {4, four};
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(1024) map(y) nowait
  for (int i = 0; i < 1024; i++)
    for (int turn = 0; turn < 500; turn++) y[i] = y[i] * y[i] + 1;
#pragma omp taskwait
#pragma omp target teams distribute parallel for num_teams(16) thread_limit(64) map(count)
  for (int i = 0; i < 1024; i++)
#pragma omp critical
    count++;
#pragma omp target teams distribute parallel for map(alloc : y)
  for (int i = 0; i < 1 << 16; i++)
    for (int turn = 0; turn < (i == 5 ? 5000 : 1); turn++) y[i] = y[i] * y[i] + 1;
#pragma omp target data map(to : list) map(alloc : y)
  {
#pragma omp target update to(y[0:2:3])
  }
  EXPECT(!omp_target_memcpy(on_device(400), on_device(400), 400, 0, 0, 0, 0));
  return finish();
}"#;
    let stats = stats(&built(source, "--offload-arch=gfx90a"), "--model mi210");
    let [lone, locked, uneven] = &stats["launches"].as_array().unwrap()[..] else {
        panic!("{stats}")
    };
    assert_bound(
        lone,
        &["occupancy"],
        "only 1 of 104 compute units, and there the vector ALUs are busy",
    );
    assert_bound(locked, &["atomics"], "queue for one lock");
    assert!(seconds(locked) > 1024.0 * 377.0 / 1.7e9, "each holder waits for a store: {locked:#}");
    assert_bound(uneven, &["issue"], "times as long as the average");

    let copies = stats["copies"].as_array().unwrap();
    let find = |name: &str, direction: &str| {
        copies.iter().find(|it| it["variable"] == name && it["direction"] == direction)
    };
    assert_eq!(find("y", "from_device").unwrap()["launches_before"], 1);
    assert_eq!(find("list: v.d[0:v.n]", "to_device").unwrap()["bytes"], 16);
    assert_eq!(find("y[0:2:3]", "to_device").unwrap()["bytes"], 4);
    assert!(copies.iter().all(|it| it["bytes"] != 400), "{copies:#?}");
}

#[test]
fn a_card_must_fit_the_program() {
    let project = Project::compiled(SUM, "-O2");
    let refused =
        |options: &str, text: &str| project.gcnrt(&format!("run {options} ./app")).ends(2, &[text]);
    refused(
        "--model mi300x",
        "the Instinct MI300X is a gfx942, but the code is for gfx90a\nhelp: build it with --offload-arch=gfx942, or pass --model mi210",
    );
    refused(
        "--model mi250",
        "the cards are mi300a (gfx942), mi300x (gfx942), mi210 (gfx90a), rx6900xt (gfx1030)",
    );
    refused(
        "--model mi210 --compute-units 8",
        "104 compute units, so --compute-units 8 does not fit",
    );
    refused("--report same --stats same", "name the same file");
    refused("--report missing/r.html", "missing/r.html");

    // Alone, it prints the estimates with their error. It combines with the checker, and with ROCr.
    for options in ["", "--check", "--rocm"] {
        let run =
            project.gcnrt(&format!("run --model 'MI 210' {options} ./app")).prints(SUM_OUTPUT);
        run.ends(
            0,
            &[
                "target region in main, line 6",
                "Times are estimates for the Instinct MI210",
                "median error",
            ],
        );
    }
}

#[test]
fn a_slower_run_fails_the_comparison() {
    let source = "int main(int argc, char **) {\n  static float a[1 << 18];\n  int n = argc << 16;\n\
        #pragma omp target teams distribute parallel for\n  for (int i = 0; i < n; i++) a[i] += 1;\n}\n";
    let project = Project::compiled(source, "-O2 -std=c23");
    project.shell("gcnrt run --model mi210 --stats a.json ./app && gcnrt run --model mi210 --stats b.json ./app 2 3 4").succeeds();
    project.shell("gcnrt run --stats counts.json ./app && printf '\\357\\273\\277' | cat - a.json | sed 's/$/\\r/' >saved.json").succeeds();

    let shown = project.gcnrt("compare a.json b.json").succeeds().stdout;
    assert!(
        shown.contains("target region in main, line 4") && shown.contains("median error"),
        "{shown}"
    );
    project
        .gcnrt("compare a.json b.json --fail-above 5%")
        .ends(1, &["grown by more than 5%", "line 4: +"]);
    project.gcnrt("compare b.json a.json --fail-above 5%").succeeds();
    project.gcnrt("compare a.json saved.json --fail-above 0").succeeds();
    project
        .gcnrt("compare a.json counts.json --fail-above 5%")
        .ends(2, &["--model mi210", "no model"]);
    project
        .gcnrt("compare a.json app.c")
        .ends(2, &["app.c is not a file that `--stats` has written"]);
}

#[test]
fn a_browser_finds_the_pages_parts_and_only_text_in_the_source() {
    let hostile = "</td><script>document.title='run'</script><img src=x>";
    let source = format!(
        "int main(void) {{\n  static float a[4096];\n#pragma omp target teams distribute parallel for map(a)\n  \
         for (int i = 0; i < 4096; i++) a[i] = 3 * a[i] + 1; // {hostile} \u{1b}[2J\n}}\n"
    );
    let project = Project::with(&[("<b>&.c", &source)]);
    project.shell("gcnrt cc -O2 -g --offload-arch=gfx942 '<b>&.c' -o '<i>' && gcnrt run --report r.html './<i>'").ends(0, &["MI300A"]);

    let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let dom = project
        .shell(&format!(
            "chromium --headless {sandbox} {quiet} --user-data-dir=profile --dump-dom r.html"
        ))
        .succeeds()
        .stdout;
    for element in ["<script", "<img", "<i>", "<b>&", "\u{1b}", "href=", "url("] {
        assert!(!dom.contains(element), "{element} is in {dom}");
    }
    let as_text = hostile.replace('<', "&lt;").replace('>', "&gt;");
    for text in [
        &as_text,
        "&lt;i&gt; on the Instinct MI300A",
        "&lt;b&gt;&amp;.c</h3>",
        "median error",
        "<td>32.0 KiB</td>",
        "class=\"reason\">Most",
    ] {
        assert!(dom.contains(text), "{text} is not in {dom}");
    }
    let section = |id: &str| {
        dom.split_once(&format!("<section id=\"{id}\">"))
            .unwrap()
            .1
            .split_once("</section>")
            .unwrap()
            .0
    };
    let bars = Vec::from_iter(
        section("timeline")
            .split("<title>")
            .skip(1)
            .filter_map(|it| Some(it.split_once("</title>")?.0))
            .filter(|it| !it.contains("unnamed")),
    );
    let expected = [
        "16.0 KiB to the device: `a`",
        "target region in main, line 3",
        "16.0 KiB from the device: `a`",
    ];
    assert!(
        bars.len() == 3 && bars.iter().zip(expected).all(|(bar, start)| bar.starts_with(start)),
        "{bars:#?}"
    );
    assert!(section("roofline").contains("line 3: 0.25 flops for each byte"), "{dom}");
}
