#include "harness/subjects/subject.h"

#include <fmt/format.h>

#include "harness/subjects/library/catalog/expand.h"
#include "harness/subjects/library/catalog/membership.h"
#include "harness/subjects/library/worker/process.h"
#include "harness/subjects/library/worker/worker.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

bool selects_in(const Description& library, const Target& target, const Case& known) {
  return target.suite.blocks.empty()
             ? admits(target.selectors, known.params, library)
             : would_select(target.suite, target.selectors, known.params, library);
}

// An operator library is a shared object with the C interface of harness/opbench.
class LibrarySubject : public Subject {
 public:
  LibrarySubject(const BuildFile& file, const ProcessOptions& options)
      : origin_(file), options_(options), library_(start_worker().description()) {
    artifact = {{library_.name, results::hash_file(file.path), library_.compiler, library_.flags,
                 library_.openmp_runtime},
                {std::filesystem::absolute(file.path)},
                {},
                library_.isa,
                library_.openmp_threads};
    for (const auto& [name, path, hash] : library_.dependencies) {
      // What a library loaded from memory, or from a file that it then deleted, cannot be followed.
      if (path.starts_with("/proc/") || !std::filesystem::is_regular_file(path)) continue;
      artifact.dependencies.push_back({name, path, results::hash_file(path)});
      artifact.file.needs.push_back(path);
    }
  }

  std::vector<Group> list(const Target& target, const Subject* other) const override {
    const auto* theirs = dynamic_cast<const LibrarySubject*>(other);
    return expand(target.suite, target.selectors,
                  theirs == nullptr ? library_ : merge(library_, theirs->library_));
  }

  bool has(const Case& known) const override { return offers(library_, known.params); }

  bool selects(const Target& target, const Case& known) const override {
    return selects_in(library_, target, known);
  }

  // A case that the user did not spell out may be invalid. It is skipped later, unless all are.
  void check(const Target& target, const std::vector<Group>& groups,
             double memory_bytes) const override {
    std::vector<Parameters> cases;
    for (const Group& group : groups) cases.push_back(group[0].params.with("mode", ""));
    const std::vector<Need> needs = start_worker().survey(cases);
    const bool nothing_fits = target.split.shard.count == 0 &&
                              std::ranges::none_of(needs, &std::string::empty, &Need::objection);
    for (std::size_t i = 0; const auto& [bytes, objection] : needs) {
      const Parameters& c = cases[i++];
      if (!objection.empty() &&
          (nothing_fits || is_asked_for(target.suite, target.selectors, c, library_)))
        throw InputError(fmt::format("{} on shape {}: {}", c["op"], c["shape"], objection));
      if (bytes <= memory_bytes) continue;
      throw InputError(fmt::format(
          "shape {} is too large: {} on {} needs {} of memory, and {} is available", c["shape"],
          c["op"], c["dtype"], results::format_bytes(bytes), results::format_bytes(memory_bytes)));
    }
  }

  GpuReport find_gpu(const std::vector<Group>& groups) const override {
    GpuReport report = start_worker().find_gpu();
    const auto runs_on_gpu = [](const OperatorInfo& op) { return contains(op.devices, "cuda"); };
    if (report.problem.empty() && has_gpu_cases(groups) &&
        std::ranges::none_of(library_.operators, runs_on_gpu))
      report.problem = fmt::format("library {} was built without GPU kernels", library_.name);
    return report;
  }

  std::unique_ptr<Process> open(const ProcessOptions& options) const override {
    return open_worker_process(artifact.file, options);
  }

 private:
  // Until its shared libraries are known, a library must be loaded where it lies, to find them.
  Worker start_worker() const { return {origin_, options_, !origin_.needs.empty()}; }

  BuildFile origin_;
  ProcessOptions options_;
  Description library_;
};

}  // namespace

// An operator library is the only kind of subject so far.
std::unique_ptr<Subject> open_subject(const BuildFile& file, const ProcessOptions& options) {
  return std::make_unique<LibrarySubject>(file, options);
}

bool selects_without_subject(const Target& target, const Case& known) {
  return selects_in({}, target, known);
}

}  // namespace opbench::harness
