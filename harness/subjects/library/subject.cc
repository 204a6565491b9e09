#include "harness/subjects/library/subject.h"

#include <link.h>

#include <fmt/format.h>

#include "harness/subjects/artifact.h"
#include "harness/subjects/library/catalog/expand.h"
#include "harness/subjects/library/catalog/membership.h"
#include "harness/subjects/library/worker/process.h"
#include "harness/subjects/library/worker/traps.h"
#include "harness/subjects/library/worker/worker.h"
#include "opbench/ops/host.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

Values our_libraries() {
  Values paths;
  const auto add = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    static_cast<Values*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

// Even an auto that stays serial first measures its team.
bool is_serial(const Description& library, const Parameters& params) {
  const auto op = std::ranges::find(library.operators, params["op"], &OperatorInfo::name);
  return op != library.operators.end() && !op->has_pool &&
         (!op->parallel || params["mode"] == "never") && !is_on_gpu(params) && !is_count(params) &&
         params.is_default("cache") && params.is_default("idle");
}

class LibrarySubject : public Subject {
 public:
  LibrarySubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : origin_(file), options_(options), library_(start_worker().description()) {
    options_.watcher = nullptr;  // Only the listing is watched.
    artifact = artifact_of(
        file, library_.dependencies,
        {library_.name, "", library_.compiler, library_.flags, library_.openmp_runtime}, stated);
    artifact.isa = library_.isa;
    artifact.max_threads = library_.openmp_threads;
  }

  std::vector<Group> list(const Target& target, const Subject* other) const override {
    const auto* theirs = dynamic_cast<const LibrarySubject*>(other);
    return expand(target.suite, target.selectors,
                  theirs == nullptr ? library_ : merge(library_, theirs->library_));
  }

  Case find(const std::string& name) const override {
    const Selection selection = parse_case_name(name);
    const std::vector<Case> cases = cases_of(at(name, [&] {
      return expand({name, {{}}}, selection, library_);
    }));
    if (cases.size() == 1) return cases[0];
    throw InputError(fmt::format("\"{}\" names {} cases; give one", name, cases.size()));
  }

  std::string default_suite() const override { return "quick"; }
  bool has(const Case& known) const override { return offers(library_, known.params); }

  bool selects(const Target& target, const Case& known) const override {
    return selects_operator_case(library_, target, known);
  }

  // A case that the user did not spell out may be invalid. It is skipped later, unless all are.
  void check(const Target& target, const std::vector<Group>& groups,
             double memory_bytes) const override {
    std::vector<Parameters> cases;
    for (const Group& group : groups) cases.push_back(group[0].params);
    const auto needs = needs_of(cases);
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

  // Some of the cache is left for the code, and for whatever a kernel has besides its tensors.
  std::set<std::string> find_small(const std::vector<Case>& cases) const override {
    std::vector<Parameters> serial;
    for (const Case& c : cases) {
      if (is_serial(library_, c.params)) serial.push_back(c.params);
    }
    if (serial.empty()) return {};
    const auto most = static_cast<double>(ops::read_host().level2_bytes) * 3 / 4;
    std::set<std::string> names;
    for (std::size_t i = 0; const Need& need : needs_of(serial)) {
      if (need.bytes > 0 && need.bytes <= most) names.insert(case_name(serial[i]));
      ++i;
    }
    return names;
  }

  GpuReport find_gpu(const std::vector<Group>& groups) const override {
    if (!gpu_) gpu_ = start_worker().ask<GpuReport>(GpuQuery{});
    GpuReport report = *gpu_;
    const auto runs_on_gpu = [](const OperatorInfo& op) { return contains(op.devices, "cuda"); };
    if (report.problem.empty() && has_gpu_cases(groups) &&
        std::ranges::none_of(library_.operators, runs_on_gpu))
      report.problem = fmt::format("library {} was built without GPU kernels", library_.name);
    return report;
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    // A worker is this program, whose own libraries are no input unless the kernels need them too.
    for (const std::filesystem::path path :
         options.watcher == nullptr ? Values() : our_libraries()) {
      if (find_named(artifact.dependencies, path.filename()) == nullptr)
        options.watcher->leave_out(path);
    }
    return open_worker_process(file, in_directory(options));
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return open_worker_caller(file, in_directory(options));
  }

  Verifier open_verifier(const ProcessOptions& options) const override {
    return [this, options = in_directory(options), worker = std::shared_ptr<Worker>()](
               const Case& c, std::uint64_t seed) mutable {
      std::shared_ptr<Worker> own = std::exchange(worker, nullptr);
      if (!own) own = std::make_shared<Worker>(origin_, options);
      const auto accuracy = own->ask<results::Accuracy>(Verification{c.params, seed});
      worker = own;
      return accuracy;
    };
  }

  UnchangedCases compare_code(const BuildFile& baseline, const std::vector<Group>& groups,
                              const ProcessOptions& options,
                              const std::function<void(const Group&)>& done) const override {
    return find_unchanged(artifact.file, baseline, groups, in_directory(options), done);
  }

 private:
  // A library must be loaded where it lies to find its shared libraries.
  Worker start_worker() const { return {origin_, options_}; }

  // A case needs the same in every mode, and a worker is asked only once.
  std::vector<Need> needs_of(const std::vector<Parameters>& cases) const {
    Values names;
    std::vector<Parameters> unknown;
    std::vector<Need*> wanted;
    for (const Parameters& c : cases) {
      const Parameters any_mode = c.with("mode", "");
      const auto [entry, is_new] = needs_.try_emplace(names.emplace_back(case_name(any_mode)));
      if (!is_new) continue;
      unknown.push_back(any_mode);
      wanted.push_back(&entry->second);
    }
    if (!unknown.empty()) {
      for (std::size_t i = 0; Need & need : start_worker().ask<std::vector<Need>>(Survey{unknown}))
        *wanted.at(i++) = std::move(need);
    }
    std::vector<Need> needs;
    for (const std::string& name : names) needs.push_back(needs_.at(name));
    return needs;
  }

  BuildFile origin_;
  ProcessOptions options_;
  Description library_;
  mutable std::map<std::string, Need> needs_;
  mutable std::optional<GpuReport> gpu_;
};

}  // namespace

std::unique_ptr<Subject> open_library(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated) {
  if (!stated.arguments.empty())
    throw InputError("the words after -- are for a program; an operator library takes none");
  return std::make_unique<LibrarySubject>(file, options, stated);
}

bool selects_operator_case(const Description& library, const Target& target, const Case& known) {
  return target.selectors.passes(known.name) &&
         (target.suite.blocks.empty()
              ? admits(target.selectors, known.params, library)
              : would_select(target.suite, target.selectors, known.params, library));
}

}  // namespace opbench::harness
