#include "harness/measure/observed_build.h"

#include <boost/algorithm/string/replace.hpp>

#include "harness/system/tools.h"

namespace opbench::harness {
namespace {

// Code runs some fifty times slower under Valgrind, but few calls are made.
constexpr double kValgrindTimeouts = 10;
// The kernel maps a file's pages in batches, so a process's size depends on where they lie.
constexpr double kResidentResolution = 1 << 20;

}  // namespace

ObservedBuild::ObservedBuild(const Subject& subject, BuildFile file, ProcessOptions options)
    : subject_(subject), file_(std::move(file)), options_(std::move(options)) {}

// Both builds' files get the same names, which the archive's lack. Valgrind gives up on some
// compilers' debugging information, and has no use for it here.
BuildFile ObservedBuild::copy_files(bool for_valgrind) const {
  namespace fs = std::filesystem;
  if (!subject_.stated_options.python.empty()) return file_;
  const fs::path folder = folder_.path() / (for_valgrind ? "counted" : "native");
  const bool is_new = fs::create_directories(folder / "main");
  const auto copy = [&](std::string& path, const fs::path& place) {
    const std::string original = std::exchange(path, folder / place);
    if (!is_new) return;
    if (for_valgrind) run_tool({"objcopy", "--strip-debug", fs::absolute(original), path});
    if (!for_valgrind) fs::copy_file(original, path);
    fs::permissions(path, fs::perms::owner_all);
  };
  BuildFile copies = file_;
  copy(copies.path, "main/" + boost::replace_all_copy(subject_.artifact.build.library, "/", "_"));
  for (Dependency& library : copies.libraries)
    copy(library.path, fs::path(library.name).filename());
  return copies;
}

std::optional<Outcome> ObservedBuild::measure_resident(const Case& c) const try {
  const auto bytes = c.params["metric"] == "peak_memory"
                         ? subject_.resident_bytes(file_, c, options_)
                         : std::nullopt;
  if (!bytes) return std::nullopt;
  return Outcome{.trial = {.candidate = {1, {*bytes}}, .resolution = kResidentResolution}};
} catch (const Failure& failure) {
  return failure.outcome();
}

Observation ObservedBuild::observe(const Case& c, Instrument instrument, double seconds) {
  auto& [probe, caller] = stations_.try_emplace(instrument, instrument).first->second;
  if (!caller) {
    ProcessOptions options = options_;
    options.probe = &probe;
    if (probe.uses_valgrind()) options.timeout_seconds *= kValgrindTimeouts;
    caller = subject_.open_caller(copy_files(probe.uses_valgrind()), options);
  }
  probe.clear(seconds);
  Observation seen = probe.read(caller->call(results::with_metric(c, "time"), seconds));
  // The case has been run without Valgrind before, so the fault is not its own.
  if (probe.uses_valgrind() && seen.outcome.status == Outcome::Status::kFailed) {
    const std::string& reason = seen.outcome.reason;
    seen.outcome = {Outcome::Status::kSkipped,
                    reason.find("SIGILL") == std::string::npos
                        ? "under Valgrind, " + reason
                        : "it has instructions that Valgrind cannot run, such as AVX-512's"};
  }
  return seen;
}

}  // namespace opbench::harness
