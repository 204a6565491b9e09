#include "harness/subjects/library/worker/traps.h"

#include "harness/code/difference.h"
#include "harness/process/memory_file.h"
#include "harness/subjects/library/worker/worker.h"

namespace opbench::harness {
namespace {

// If this many kernels trap before any survives, code has changed that they all share.
constexpr std::size_t kTrapsToGiveUp = 48;

// A trap costs a process, so it counts against all the shapes and modes of its kernel.
Values kernel_of(const Parameters& params) {
  return {params["op"], params["pass"], params["dtype"]};
}

bool survives(Worker& worker, const Group& group) {
  Job job{.effort = {.max_rounds = 0}};
  for (const Case& c : group) job.cases.push_back({c});
  return std::ranges::all_of(worker.measure(job), [](const Outcome& outcome) {
    return outcome.status == Outcome::Status::kTimed;
  });
}

}  // namespace

UnchangedCases find_unchanged(const BuildFile& candidate, const BuildFile& baseline,
                              const std::vector<Group>& groups, ProcessOptions options,
                              const std::function<void(const Group&)>& done) {
  const MemoryFile copy("opbench-trapped");
  try {
    write_trapped(baseline, candidate, copy.path());
  } catch (const std::exception& error) {
    return {.doubt = error.what()};
  }
  options.dumps_core = false;
  std::optional<Worker> worker;
  std::set<Values> trapped;
  std::vector<const Case*> survivors;
  for (const Group& group : groups) {
    const Values kernel = kernel_of(group[0].params);
    try {
      // A fresh process sets up everything again, so a case that needs changed set-up meets it.
      if (!trapped.contains(kernel) && !is_on_gpu(group[0].params)) {
        if (!worker) worker.emplace(BuildFile{copy.path(), candidate.libraries}, options);
        if (survives(*worker, group))
          for (const Case& c : group) survivors.push_back(&c);
      }
    } catch (const Failure&) {
      worker.reset();
      trapped.insert(kernel);
      if (survivors.empty() && trapped.size() == kTrapsToGiveUp)
        return {.doubt = "code has changed that the operators share"};
    } catch (const InputError&) {
      return {.doubt = "the code that registers the operators has changed"};
    }
    done(group);
  }
  UnchangedCases unchanged;
  for (const Case* c : survivors) {
    if (!trapped.contains(kernel_of(c->params))) unchanged.names.insert(c->name);
  }
  return unchanged;
}

}  // namespace opbench::harness
