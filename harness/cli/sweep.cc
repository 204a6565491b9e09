
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/run/run.h"
#include "results/judge/summary.h"
#include "results/report/sweep_report.h"

namespace opbench::harness {
namespace {

constexpr const char* kSweepSuite = "pass = 'forward'\nshape = '2^6..2^22'";

void declare_sweep_options(Options& options) {
  options.add_options()("plot", value("FILE"), "also draw the plots into an SVG file");
  options.add_options()("label", value("TEXT"), "a name for this run");
  options.add_options()("timeout", value("TIME"),
                        "fail a case that stalls this long (default: 60s)");
  declare_audit(options);
  declare_require_gpu(options);
  declare_selectors(options);
}

Status execute_sweep(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  const auto plot = output_file_of(arguments, "plot");
  ProgressDisplay display("sweeping");
  RunRequest request =
      request_of(arguments, target_of(arguments, parse_suite(kSweepSuite, "sweep")), display);
  Values operators = arguments.operands;
  for (const std::string& more : arguments.all("op")) operators.push_back(more);
  if (operators.empty())
    throw InputError("name an operator to sweep, like relu; `opbench list --ops` shows them");
  request.target.selectors.set_axis("op", operators);
  const results::Run made = run_sweep(request);
  display.clear();
  print(render_sweep(made, report));
  if (plot) save(*plot, sweep_svg(made));
  return summarise(made).status;
}

}  // namespace

Command sweep_command() {
  return {{"sweep", "OP...", 0, SIZE_MAX,
           "time operators by size, and show where threads begin to pay"},
          declare_sweep_options,
          execute_sweep,
          R"text(
The three modes side by side over 2^6..2^22, forward and in float32 unless selectors say otherwise,
with more sizes around the crossover. A sweep is stored, but is no baseline and flags nothing.

The column `loss` is auto's time over the faster mode's. A mode wins only by 10% or more, so the
crossover is a range. None is stated if the size below it was timed on busy cores. Several values
of --threads give one table and one plot of the speed-up. Each value of another axis gets its own
plot. A kernel with dimensions is plotted over the one with the most values.

A kernel that states its FLOPs gets a share of its roof. The roof is the peak of multiply-adds, or
what the bandwidth can feed if that is less. Both are measured in the same process, on as many
threads. Integer and GPU cases get no roof.

Examples:
  opbench sweep relu sigmoid --plot sweep.svg
  opbench sweep add --threads 1,2,4,8
  opbench sweep scale --lib build/libmine.so --omp-audit
  opbench sweep matmul --set m=64 --set k=2^4..2^12
  opbench sweep softmax --shape 64x2^4..2^14 --data uniform,large
  opbench sweep tanh --program pytorch --python env/bin/python
  opbench sweep exp --policy ours,linear,grain:32768
)text"};
}

}  // namespace opbench::harness
