#include "harness/explain/explain.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/report/explanation_report.h"

namespace opbench::harness {
namespace {

void declare_explain_options(Options& options) {
  options.add_options()("run", value("N"), "the run (default: the latest that compared the case)");
  options.add_options()("timeout", value("TIME"),
                        "give up on a step that stalls this long (default: 60s)");
  declare_trust(options);
}

Status execute_explain(const Arguments& arguments) {
  const Format format = format_of(arguments);
  std::optional<std::int64_t> run;
  if (const auto text = arguments.last("run"))
    run = at("--run", [&] { return parse_positive(*text, "a run's number"); });
  print(render(explain_case(archive_request_of(arguments), trim(arguments.operands[0]),
                            library_name_of(arguments), run),
               format));
  return Status::kClean;
}

}  // namespace

Command explain_command() {
  return {
      {"explain", "CASE", 1, 1, "run a case's build beside its baseline, and say why it is slower"},
      declare_explain_options,
      execute_explain,
      R"text(
It starts from the run's verdict. Both builds come from the archive, and are profiled, counted and
disassembled. The diagnosis says where the time went, and then lists the causes from the likeliest.
It works for every subject on the CPU, and is at its best with the packages valgrind and binutils.
The diagnosis is stored with the run, for its report and the site. The exit status is 0 for any.

The profile needs a dynamically linked process. To see a program's source lines and flags, compile
it with -g. A script's profile joins Python's frames with the native ones below them.

The option --explain N of other commands diagnoses the N worst slowdowns. The others get a brief
profile, for two minutes in all. They join a finding with the same causes, if they share its
operator or its hot function.

Examples:
  opbench explain scale/forward/float32/28800/never
  opbench explain BM_sort/1024 --run 41 --format json
)text"};
}

}  // namespace opbench::harness
