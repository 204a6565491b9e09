#include "harness/subjects/catch2/test_case.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <set>

#include "harness/subjects/catch2/pace.h"
#include "harness/system/install.h"
#include "results/exchange/formats.h"

namespace opbench::harness {
namespace {

// Returns the test specification that matches only this name.
std::string specification_of(const std::string& name) {
  std::string text;
  for (const char c : name) {
    if (std::string_view(R"(\,[]"~*-)").find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  return text;
}

}  // namespace

// Version 3 has lost the flag with which version 2 lists names alone. That one ends with their
// number as its status.
Values list_test_cases(const Executable& program, std::vector<Dependency>* loaded) {
  Child help(program,
             {.flags = {"--help"}, .output = Child::Output::kBoth, .start_seconds = kStartSeconds});
  help.finish();
  if (help.output().find("--benchmark-warmup-time") == std::string::npos)
    throw Failure("its --help is not that of Catch2 2.11.2 or later; " + help.describe_end());
  if (loaded != nullptr) *loaded = help.loaded();
  const bool is_version_2 = help.output().find("--list-test-names-only") != std::string::npos;
  Values names;
  std::set<std::string> seen;
  for (const std::string tag : {"", "[!benchmark]", "[benchmark]"}) {
    const MemoryFile list("opbench-tests");
    Values flags = is_version_2
                       ? Values{"--list-test-names-only"}
                       : Values{"--list-tests", "--verbosity", "quiet", "--out", list.path()};
    flags.insert(flags.end(), {"--order", "decl"});
    if (!tag.empty()) flags.push_back(tag);
    Child child(program, {.flags = flags, .output = Child::Output::kBoth});
    if (const int status = child.finish(); WIFSIGNALED(status) || (status != 0 && !is_version_2))
      throw Failure("when asked for its tests, " + child.describe_end());
    for (std::string name : results::lines_in(is_version_2 ? child.output() : list.text())) {
      if (name.starts_with("\"#")) name = name.substr(1, name.size() - 2);
      if (!name.empty() && seen.insert(name).second) names.push_back(name);
    }
  }
  return names;
}

TestCase::TestCase(std::string name)
    : name_(std::move(name)), library_(open_to_read(catch2_library())), pace_(memory_.map<Pace>()) {
  pace_->parent = getpid();
}

bool TestCase::is_paced() const { return pace_->parent != 0; }

// Generators of random values must give every process the same ones.
TestCase::Result TestCase::run(const Executable& program, const Order& order) const {
  pace_->sample_ns = std::llround(order.sample_ns);
  pace_->samples = order.samples;
  pace_->target = order.target;
  pace_->benchmarks = 0;
  pace_->marks_samples = program.options.probe != nullptr || program.options.tracer != nullptr;
  const MemoryFile xml("opbench-results");
  Child::Options options = order.options;
  Values& flags = options.flags;
  flags = {specification_of(name_),
           "--reporter",
           "xml",
           "--out",
           xml.path(),
           "--benchmark-no-analysis",
           "--benchmark-warmup-time",
           "0",
           "--benchmark-samples",
           std::to_string(order.samples)};
  if (!contains(program.arguments, "--rng-seed")) flags.insert(flags.end(), {"--rng-seed", "1"});
  prepend(options.variables, "LD_PRELOAD", MemoryFile::path_of(library_));
  prepend(options.variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  options.variables[kPaceVariable] = memory_.path();
  Child child(program, options);
  Result result{
      .cases = {}, .iterations = {}, .threads = order.counts_threads ? child.count_threads() : 1};
  const int status = child.finish();
  results::Imported imported;
  try {
    imported = results::from_catch2(xml.text(), 0);
  } catch (const results::Malformed& error) {
    throw Failure(status != 0 ? child.describe_end() : error.what());
  }
  const bool says_why =
      !std::ranges::all_of(imported.cases, [](const CaseResult& c) { return c.value.has_value(); });
  if (!says_why && (imported.is_partial || (status != 0 && !imported.cases.empty())))
    throw Failure(child.describe_end());
  if (program.options.probe == nullptr || !program.options.probe->uses_valgrind())
    child.check_own_libraries();
  // If its clock was not followed rightly, a true reading may have been made late.
  if (!says_why && is_paced() && pace_->benchmarks != std::ssize(imported.iterations)) {
    pace_->parent = 0;
    return run(program, order);
  }
  results::number_namesakes(imported.cases);
  result.cases = std::move(imported.cases);
  result.iterations = std::move(imported.iterations);
  result.had_threads = child.has_had_threads();
  result.waited_ns = child.times().waited_ns;
  return result;
}

}  // namespace opbench::harness
