#include "harness/subjects/program/listing.h"

#include "harness/subjects/live.h"
#include "harness/subjects/program/report.h"

namespace opbench::harness {
namespace {

std::ptrdiff_t likeness(const std::string& a, const std::string& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin() + (a == b ? 1 : 0);
}

// Noise that lacks its newline runs on into the first name. Returns that much of its line.
std::string_view run_on(const std::string& noise, const std::string& first,
                        const std::string& after) {
  const std::string_view start = std::string_view(noise).substr(0, noise.size() - after.size());
  return noise.ends_with(after) && first.starts_with(start) ? start : "";
}

}  // namespace

std::vector<Benchmark> benchmarks_named(const Values& names) {
  std::vector<CaseResult> cases;
  for (const std::string& name : names) cases.push_back({name, {}});
  results::number_namesakes(cases);
  std::vector<Benchmark> benchmarks;
  std::map<std::string, std::size_t> counts;
  for (std::size_t i = 0; i < names.size(); ++i)
    benchmarks.push_back({cases[i].name, names[i], counts[names[i]]++});
  return benchmarks;
}

const Benchmark* Listing::find(const std::string& case_name) const {
  const auto found = std::ranges::find(benchmarks, case_name, &Benchmark::case_name);
  return found == benchmarks.end() ? nullptr : &*found;
}

// Some lines of noise come before the names, and the rest after. A line may hold a date, so the
// division that fits best is taken.
Values names_in(const std::string& output, const std::string& noise) {
  const Values all = results::lines_in(output);
  const Values own = results::lines_in(noise);
  if (all.size() <= own.size()) return {};
  const std::ptrdiff_t count = std::ssize(all) - std::ssize(own);
  std::ptrdiff_t first = 0;
  std::ptrdiff_t best = PTRDIFF_MIN;
  // Each line that is put before the names gains by its place there, and loses its place after
  // them.
  for (std::ptrdiff_t i = 0, gain = 0; const std::string& line : own) {
    const std::string& before = all.begin()[i];
    const std::string& after = all.begin()[i + count];
    const std::ptrdiff_t split_gain =
        run_on(line, before, after).empty() ? 0 : std::ssize(line) + 1 - likeness(line, after);
    if (gain + split_gain >= best) std::tie(best, first) = std::pair(gain + split_gain, i);
    gain += likeness(line, before) - likeness(line, after);
    ++i;
  }
  Values names(all.begin() + first, all.begin() + first + count);
  names[0].erase(0, run_on(own.begin()[first], names[0], all.begin()[first + count]).size());
  return names;
}

// A program with a file reporter of its own insists on a file.
Listing list_benchmarks(const Executable& executable) {
  Child::Options options =
      with_protocol({.flags = {"--benchmark_list_tests=true", "--benchmark_format=console",
                               "--benchmark_out=/dev/null"},
                     .output = Child::Output::kBoth,
                     .start_seconds = kStartSeconds});
  Child all(executable, options);
  const bool is_live = is_greeted_by(all);
  const Values names = is_live ? all_of(converse(all, "list"), "case") : Values();
  if (!is_live && all.finish() != 0 && !matched_nothing(all))
    throw Failure("when asked for its benchmarks, " + all.describe_end());

  options.flags.emplace_back("--benchmark_filter=^$");
  Child none(executable, options);
  if (is_greeted_by(none))
    return {benchmarks_named(names), true, matched_nothing(none), all.loaded()};
  none.finish();
  if (!matched_nothing(none)) {
    throw Failure(
        "it ignores --benchmark_filter; its main() must pass its arguments to "
        "benchmark::Initialize()");
  }
  return {benchmarks_named(names_in(all.output(), none.output())), false, true, all.loaded()};
}

}  // namespace opbench::harness
