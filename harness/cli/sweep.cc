#include "harness/cli/sweep.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/targets.h"
#include "harness/run/sweep.h"
#include "results/judge/summary.h"
#include "results/report/sweep_report.h"

namespace opbench::harness {
namespace {

constexpr const char* kSweepSuite = "pass = 'forward'\nshape = '2^6..2^22'";

void declare_sweep_options(Options& options) {
  declare_plot(options);
  options.add_options()("all", "with rivals, also show the modes of each");
  options.add_options()("label", value("TEXT"), "a name for this run");
  options.add_options()("timeout", value("TIME"),
                        "fail a case that stalls this long (default: 60s)");
  declare_audit(options);
  declare_require_gpu(options);
  declare_selectors(options);
}

Status execute_sweep(const Arguments& arguments) {
  return sweep_kernels(arguments, parse_suite(kSweepSuite, "sweep"));
}

}  // namespace

void declare_plot(Options& options) {
  options.add_options()("plot", value("FILE"), "also draw the plots over size into an SVG file");
}

Status sweep_kernels(const Arguments& arguments, const Suite& suite) {
  const results::ReportOptions report = report_options_of(arguments);
  const auto plot = output_file_of(arguments, "plot");
  Values names;
  for (const Values& words : {arguments.operands, arguments.all("op")}) {
    for (const std::string& word : words)
      std::ranges::copy(split(word, ","), std::back_inserter(names));
  }
  std::erase(names, "");
  if (names.empty())
    throw InputError("name an operator to sweep, like relu; `opbench list --ops` shows them");
  ProgressDisplay display("sweeping");
  Requests requests;
  for (const Target& target : named_targets(arguments, suite))
    requests.push_back(request_of(arguments, target, display));
  const auto [run, rivalries] = run_sweep(requests, names);
  display.clear();
  print(render_sweep(run, report, rivalries));
  if (plot) save(*plot, sweep_svg(run, rivalries));
  return summarise(run).status;
}

Command sweep_command() {
  return {{"sweep", "OP...", 0, SIZE_MAX,
           "time kernels by size, and show where threads pay or which kernel wins"},
          declare_sweep_options,
          execute_sweep,
          R"text(
The three modes side by side over 2^6..2^22, forward and in float32 unless selectors say otherwise,
with more sizes around the crossover. A sweep is stored, but is no baseline and flags nothing.

The column `loss` is auto's time over the faster mode's. A mode wins only by 10% or more, so the
crossover is a range. None is stated if the size below it was timed on busy cores. Several values
of --threads give one table and one plot of the speed-up. Each value of another axis gets its own
plot. A kernel with dimensions is plotted over the one with the most values.

Several kernels are rivals, and may come from any number of --lib and --program. They are timed in
the same rounds, and share one table and one plot. The table has each one's time over the first's,
the winner, and whether their outputs agree. `--lib builtin` adds the built-in operators.

A plot shows time, unless FLOPs or bytes are stated. A kernel that does so gets a share of its roof.
The roof is the peak of multiply-adds, or what the bandwidth can feed if that is less. Both are
measured in the same process, on as many threads. Integer and GPU cases get no roof.

Examples:
  opbench sweep relu sigmoid --plot sweep.svg
  opbench sweep my_norm rms_norm --lib build/libmine.so --program pytorch --set n=2^6..2^12
  opbench sweep add --threads 1,2,4,8
  opbench sweep scale --lib build/libmine.so --omp-audit
  opbench sweep matmul --set m=64 --set k=2^4..2^12
  opbench sweep softmax --shape 64x2^4..2^14 --data uniform,large
  opbench sweep tanh --program pytorch --python env/bin/python
  opbench sweep exp --policy ours,linear,grain:32768
)text"};
}

}  // namespace opbench::harness
