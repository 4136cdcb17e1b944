"""Times the kernels on one core: kernels.py [BASELINE COMMAND...]

The baseline command prints a JSON object of seconds for each unit of work, by workload. A
variant, WORKLOAD/NAME, is set beside its workload's baseline only
where a unit is the same work in both.
"""
import json
import sys
import tempfile

from timing import BIN, crowdspin, duration, measure, print_header, print_row

SAME_WORK = ("", "one-temperature", "weighted")


def time_kernel(program, name, **variables):
    run = measure(program, f"--benchmark_filter=^{name}$", "--benchmark_format=json",
                  "--benchmark_min_time=0.1", "--benchmark_repetitions=2", **variables)
    rates = [entry["items_per_second"] for entry in json.loads(run.output)["benchmarks"]
             if entry["run_type"] == "iteration"]
    return 1 / max(rates), run.megabytes


def beside(seconds, baseline):
    return duration(seconds) + (f" (**{baseline / seconds:.1f}×**)" if baseline else "")


def main(baseline_command):
    baselines = json.loads(measure(*baseline_command).output) if baseline_command else {}
    with open("/proc/cpuinfo") as processors:
        has_avx2 = "avx2" in processors.read()
    print_header("Workload", "Baseline", "Best target", "AVX2", "Peak memory")
    for program in sorted(BIN.glob("benchmark_*")):
        for name in measure(program, "--benchmark_list_tests").output.split():
            workload, _, variant = name.partition("/")
            baseline = baselines.get(workload) if variant in SAME_WORK else None
            seconds, megabytes = time_kernel(program, name)
            avx2 = has_avx2 and time_kernel(program, name, CROWDSPIN_VECTOR_TARGET="AVX2")[0]
            print_row(f"`{name}`", duration(baseline) if baseline else "",
                      beside(seconds, baseline), beside(avx2, baseline) if avx2 else "",
                      f"{megabytes:.0f} MB")

    with tempfile.TemporaryDirectory() as folder:
        crowdspin("synth", folder)
        best = min(crowdspin("rhythms --input synth.csv", folder) for _ in range(2))
    print(f"\n`rhythms` at the paper's size with all defaults: {duration(best.seconds)}, "
          f"{best.megabytes:.0f} MB")
    if baselines:
        print(f"That is {best.seconds / baselines['replicate']:.1f} baseline replicates.")


if __name__ == "__main__":
    main(sys.argv[1:])
