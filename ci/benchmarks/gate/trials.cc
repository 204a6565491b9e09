#include "ci/benchmarks/gate/trials.h"

#include <algorithm>
#include <optional>
#include <random>

#include <fmt/ranges.h>

#include "ci/benchmarks/gate/machine.h"
#include "ci/benchmarks/gate/plain.h"
#include "harness/cli/command.h"
#include "harness/run/unchanged.h"
#include "results/report/units.h"

namespace opbench::gate {
namespace {

using results::Verdict;

// A hundredth of each length is a whole number of vectors.
constexpr const char* kLengths = "3200..409600";
// At shorter lengths, waking the team dominates a call, so 5% more work adds far less than 5% time.
constexpr const char* kParallelLengths = "25600..409600";

std::string control_suite(int percent, const std::string& shapes, const char* mode) {
  return fmt::format("op = '*+{}'\nshape = '{}'\nmode = '{}'", percent, shapes, mode);
}

// Every batch has other lengths, so that a long count does not repeat a few cases.
std::string catalog_suite(int lengths, double least, double most, const char* mode) {
  std::mt19937_64 random(std::random_device{}());
  std::vector<std::int64_t> shapes;
  for (int i = 0; i < lengths; ++i) {
    const double place = (i + std::uniform_real_distribution()(random)) / lengths;
    shapes.push_back(std::llround(least * std::pow(most / least, place)));
  }
  return fmt::format(
      "dtype = 'float16,bfloat16,float32,float64,int8,uint8,int32,int64'\nshape = '{}'\nmode = "
      "'{}'",
      fmt::join(shapes, ","), mode);
}

std::vector<harness::Group> groups_of(const std::string& suite, const harness::Subject& library) {
  return library.list({"", harness::parse_suite(suite, "gate")}, nullptr);
}

}  // namespace

Trials::Trials(std::vector<std::string> machines, double threshold, bool compares_code)
    : machines_(std::move(machines)),
      compares_code_(compares_code),
      schedule_{.limits = {threshold}, .processes = {GATE_PROGRAM}},
      control_{open_subject({GATE_CONTROL}, schedule_.processes),
               open_subject({GATE_CONTROL_SLOWER}, schedule_.processes)},
      catalog_{open_subject({GATE_SHIFTED}, schedule_.processes),
               open_subject({GATE_BUILTIN}, schedule_.processes)} {}

Tally& Trials::tally(const Tally& key) {
  const auto found = std::ranges::find_if(tallies_, [&](const Tally& t) {
    return t.method == key.method && t.kernels == key.kernels && t.truth == key.truth &&
           t.machine == key.machine;
  });
  return found == tallies_.end() ? tallies_.emplace_back(key) : *found;
}

std::int64_t Trials::pair(const Builds& builds, const std::string& suite, const Tally& key) {
  const double start = harness::steady_ns();
  const auto pairing_of = [&](const results::Case& /*c*/) {
    return pair_builds(builds.base->artifact, builds.candidate->artifact);
  };
  harness::Plan plan{
      .info = {}, .groups = harness::pair_cases(groups_of(suite, *builds.candidate), pairing_of)};
  if (compares_code_) {
    harness::RunRequest request;
    request.schedule = schedule_;
    allow_for_unchanged_code(*builds.candidate, request, plan);
  }
  const results::Run run = measure(*builds.candidate, std::move(plan.groups), schedule_);
  Tally& counts = tally(key);
  counts.seconds += (harness::steady_ns() - start) / 1e9;
  for (const results::CaseResult& c : run.cases) {
    if (c.trials.empty() || c.trials[0].baseline.values.empty())
      throw std::runtime_error(c.name + " was not paired: " + c.note);
    ++counts.cases;
    counts.flagged += c.verdict == Verdict::kSlower ? 1 : 0;
    counts.faster += c.verdict == Verdict::kFaster ? 1 : 0;
    counts.layout += c.verdict == Verdict::kLayout ? 1 : 0;
    counts.inconclusive += c.verdict == Verdict::kInconclusive ? 1 : 0;
    if (c.ratio) counts.ratios.push_back(c.ratio->estimate);
    const bool is_changed = c.verdict == Verdict::kSlower || c.verdict == Verdict::kFaster;
    if (key.truth == truth_of(0) ? is_changed : c.verdict != Verdict::kSlower) {
      fmt::print(stderr, "  {} {} {} {}\n", c.name, name_of(c.verdict),
                 c.ratio ? results::format_ratio(*c.ratio) : "", c.note);
    }
  }
  fmt::print(stderr, "{}, {}, {}: {} of {} flagged, {:.0f} s\n", key.kernels, key.truth,
             key.machine, counts.flagged, counts.cases, counts.seconds);
  return std::ssize(run.cases);
}

void Trials::false_alarms(std::int64_t cases) {
  const std::vector<std::string> names = machines_or({"quiet", "busy"});
  for (const std::string& name : names) {
    const Machine machine(name);
    const auto key = [&](const char* kernels) {
      return Tally{"opbench", kernels, truth_of(0), name};
    };
    // Short calls are the noisiest, so most cases are short. Beside a neighbour, a parallel case
    // takes thirty times as long as a serial one, so those come in every eighth batch.
    for (std::int64_t done = 0, batch = 0; done < cases / std::ssize(names); ++batch) {
      done += pair(catalog_, catalog_suite(32, 256, 32768, "never"), key("catalog, serial"));
      done += pair(control_, control_suite(0, kLengths, "never"), key("control, serial"));
      if (batch % 8 != 0) continue;
      done += pair(catalog_, catalog_suite(1, 16384, 262144, "always"), key("catalog, parallel"));
      done +=
          pair(control_, control_suite(0, kParallelLengths, "always"), key("control, parallel"));
    }
  }
}

void Trials::recall(int rounds, const std::vector<int>& percents,
                    const std::vector<std::string>& modes) {
  for (const std::string& name : machines_or({"quiet", "busy"})) {
    const Machine machine(name);
    for (int round = 0; round < rounds; ++round) {
      for (const int percent : percents) {
        for (const std::string& mode : modes) {
          const bool is_serial = mode == "never";
          pair(control_,
               control_suite(percent, is_serial ? kLengths : kParallelLengths, mode.c_str()),
               {"opbench", is_serial ? "control, serial" : "control, parallel", truth_of(percent),
                name});
        }
      }
    }
  }
}

// The control's auto goes parallel above 32,768 elements, which is right at both these lengths.
void Trials::decisions(int rounds) {
  const std::string control = "op = '*+0'\nshape = '64,409600'\nthreads = '0,2'";
  const std::string catalog =
      "op = 'relu,sigmoid,sqrt,add,mul,div'\nshape = '784,2352,307200'\nthreads = '0,2'";
  for (const std::string& name : machines_or({"quiet", "half busy", "busy", "one CPU"})) {
    const Machine machine(name);
    Tally& counts = tally({"opbench", "decisions", "right", name});
    const double start = harness::steady_ns();
    for (int round = 0; round < 2 * rounds; ++round) {
      const harness::Subject& library = *(round % 2 == 0 ? control_ : catalog_).candidate;
      for (const results::Decision& d :
           measure(library,
                   harness::pair_cases(groups_of(round % 2 == 0 ? control : catalog, library), {}),
                   schedule_)
               .decisions) {
        ++counts.cases;
        counts.inconclusive += d.verdict == results::Ruling::kInconclusive ? 1 : 0;
        if (d.verdict != results::Ruling::kWrong) continue;
        ++counts.flagged;
        fmt::print(stderr, "  {} wrong {}\n", d.name, results::format_ratio(d.regret));
      }
    }
    counts.seconds = (harness::steady_ns() - start) / 1e9;
  }
}

void Trials::beside_plain(const std::string& shapes, double seconds) {
  for (const int percent : {0, 5, 10}) {
    const std::string suite = control_suite(percent, shapes, "never");
    const std::string kernels = "control, serial, at " + shapes;
    pair(control_, suite, {"opbench", kernels, truth_of(percent), "quiet"});

    const std::vector<results::Case> cases =
        harness::cases_of(groups_of(suite, *control_.candidate));
    const double start = harness::steady_ns();
    const auto before = plain_run(GATE_CONTROL, cases, seconds);
    const auto after = plain_run(GATE_CONTROL_SLOWER, cases, seconds);
    const double each = (harness::steady_ns() - start) / 1e9 / static_cast<double>(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      count_plain(before[i], after[i],
                  {fmt::format("plain, {} s", seconds), kernels, truth_of(percent), "quiet"}, each);
    }
  }
}

void Trials::count_plain(const std::vector<double>& before, const std::vector<double>& after,
                         const Tally& key, double seconds) {
  Tally& counts = tally(key);
  const double ratio = counts.ratios.emplace_back(results::median(after) / results::median(before));
  const bool is_significant = u_test(before, after) < 0.05;
  ++counts.cases;
  counts.seconds += seconds;
  counts.flagged += is_significant && ratio > 1.05 ? 1 : 0;
  counts.faster += is_significant && ratio < 1 / 1.05 ? 1 : 0;
}

}  // namespace opbench::gate
