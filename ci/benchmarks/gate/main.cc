// This measures the gate's false alarms and missed slowdowns, on builds whose difference is known.

#include <cmath>
#include <iostream>

#include <boost/program_options.hpp>
#include <fmt/format.h>

#include "ci/benchmarks/gate/plain.h"
#include "ci/benchmarks/gate/trials.h"
#include "results/report/table.h"
#include "results/report/units.h"

namespace opbench::gate {
namespace {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

constexpr double kCasesANight = 25'000;

void print_bound(const std::vector<Tally>& tallies) {
  std::int64_t cases = 0;
  std::int64_t alarms = 0;
  for (const Tally& tally : tallies) {
    if (tally.method != "opbench" || tally.truth != "unchanged") continue;
    cases += tally.cases;
    alarms += tally.flagged;
  }
  if (cases == 0) return;
  const double rate = rate_bound(alarms, cases);
  fmt::print(
      "\n{} in {}. With 95% confidence the rate is below {:.1e} a case. That bounds falsely red "
      "nights at {:.0f}% "
      "for {:.0f} cases, and at one in twenty for {:.0f}.\n",
      results::count_of(alarms, "false slowdown"), results::count_of(cases, "case"), rate,
      100 * (1 - std::pow(1 - rate, kCasesANight)), kCasesANight,
      std::log(0.95) / std::log1p(-rate));
}

void run(const std::vector<std::string>& words) {
  po::options_description options("Each option runs one part");
  options.add_options()("false-alarms", po::value<std::int64_t>(),
                        "N: time that many unchanged cases");
  options.add_options()("recall", po::value<int>(), "ROUNDS of kernels with more work");
  options.add_options()("recall-work",
                        po::value<std::vector<int>>()->multitoken()->default_value({5, 10}, "5 10"),
                        "PERCENTS of more work");
  options.add_options()(
      "recall-modes",
      po::value<Words>()->multitoken()->default_value({"never", "always"}, "never always"),
      "for those");
  options.add_options()("machines", po::value<Words>()->multitoken()->default_value({}, ""),
                        "quiet, 'half busy', busy or 'one CPU'");
  options.add_options()("threshold", po::value<double>()->default_value(3), "PERCENT");
  options.add_options()("all-changed", "do not compare machine code, as if all of it had changed");
  options.add_options()("decisions", po::value<int>(),
                        "ROUNDS of right decisions, in bad conditions");
  options.add_options()("plain", po::value<double>(),
                        "SECONDS a repetition: beside two plain runs");
  options.add_options()("plain-shapes",
                        po::value<std::string>()->default_value("3200,25600,204800"), "for those");
  options.add_options()("programs", po::value<int>(), "ROUNDS of the control program");
  options.add_options()("programs-kind", po::value<std::string>()->default_value("plain"),
                        "or relinked");
  options.add_options()(
      "programs-work",
      po::value<std::vector<int>>()->multitoken()->default_value({0, 5, 10}, "0 5 10"),
      "PERCENTS of more work");
  options.add_options()("programs-plain", po::value<double>(),
                        "SECONDS a repetition: two plain runs of it");
  po::variables_map given;
  po::store(po::command_line_parser(words).options(options).positional({}).run(), given);

  Trials trials(given["machines"].as<Words>(), given["threshold"].as<double>() / 100,
                !given.contains("all-changed"));
  if (given.contains("false-alarms")) trials.false_alarms(given["false-alarms"].as<std::int64_t>());
  if (given.contains("recall")) {
    trials.recall(given["recall"].as<int>(), given["recall-work"].as<std::vector<int>>(),
                  given["recall-modes"].as<Words>());
  }
  if (given.contains("decisions")) trials.decisions(given["decisions"].as<int>());
  if (given.contains("plain"))
    trials.beside_plain(given["plain-shapes"].as<std::string>(), given["plain"].as<double>());
  if (given.contains("programs")) {
    trials.programs(given["programs-kind"].as<std::string>(), given["programs"].as<int>(),
                    given["programs-work"].as<std::vector<int>>());
  }
  if (given.contains("programs-plain"))
    trials.programs_plainly(given["programs-plain"].as<double>());
  if (trials.tallies().empty()) {
    std::cout << options;
    return;
  }
  fmt::print("{}", to_text(to_table(trials.tallies())));
  print_bound(trials.tallies());
}

}  // namespace
}  // namespace opbench::gate

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (!words.empty() && words[0] == opbench::gate::kPlainRun) {
      opbench::gate::serve_plain_run({words.begin() + 1, words.end()});
    } else {
      opbench::gate::run(words);
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "gate_benchmark: " << error.what() << '\n';
    return 2;
  }
}
