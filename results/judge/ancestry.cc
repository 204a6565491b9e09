#include "results/judge/ancestry.h"

#include "results/judge/compilers.h"

namespace opbench::results {

std::string place_of(const RunInfo& info) {
  if (info.git_commit.empty() || info.is_imported()) return info.uuid;
  return info.git_commit + (info.git_dirty ? "+" : "");
}

RunHeading heading_of(const RunInfo& info) {
  return {.id = info.id,
          .command = info.command,
          .library = info.build.library,
          .compiler = info.build.compiler,
          .build = info.build.hash,
          .commit = info.git_commit,
          .branch = info.git_branch,
          .place = place_of(info)};
}

Ancestry::Ancestry(std::vector<RunHeading> runs, const std::vector<Edge>& edges)
    : runs_(std::move(runs)) {
  for (const RunHeading& run : runs_) positions_.emplace(run.id, positions_.size());
  for (const Edge& edge : edges) add(edge);
}

std::size_t Ancestry::node_of(const std::string& library, const std::string& place) {
  const auto [node, is_new] = nodes_.try_emplace({library, place}, nodes_.size());
  if (is_new) parents_.emplace_back();
  return node->second;
}

void Ancestry::add(const Edge& edge) {
  const std::size_t parent = node_of(edge.library, edge.ancestor);
  const std::size_t child = node_of(edge.library, edge.place);
  parents_[child].push_back(parent);
  ancestors_.clear();
}

const std::vector<bool>* Ancestry::ancestors_of(const RunHeading& run) const {
  const auto start = nodes_.find({run.library, run.place});
  if (start == nodes_.end()) return nullptr;
  std::vector<bool>& found = ancestors_[start->second];
  if (!found.empty()) return &found;
  found.resize(parents_.size());
  for (std::vector waiting{start->second}; !waiting.empty();) {
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (found[node]) continue;
    found[node] = true;
    waiting.insert(waiting.end(), parents_[node].begin(), parents_[node].end());
  }
  return &found;
}

bool Ancestry::descends(const RunHeading& run, const std::string& ancestor) const {
  if (run.place == ancestor) return true;
  const std::vector<bool>* ancestors = ancestors_of(run);
  const auto node = nodes_.find({run.library, ancestor});
  return ancestors != nullptr && node != nodes_.end() && (*ancestors)[node->second];
}

bool Ancestry::follows(std::int64_t later, std::int64_t earlier, bool is_newer) const {
  const bool forward = descends(run(later), run(earlier).place);
  const bool backward = descends(run(earlier), run(later).place);
  if (forward != backward) return forward;
  return is_newer && (forward || !run(later).branch);
}

std::size_t Ancestry::depth_of(const RunHeading& run) const {
  const std::vector<bool>* ancestors = ancestors_of(run);
  return ancestors == nullptr ? 1 : static_cast<std::size_t>(std::ranges::count(*ancestors, true));
}

Lineage::Lineage(std::shared_ptr<const Ancestry> ancestry, RunHeading head)
    : ancestry_(std::move(ancestry)), head_(std::move(head)) {
  const auto are_alike = [](const std::string& a, const std::string& b) {
    return a == b || a.empty() || b.empty();
  };
  // The values say whether a compiler has the head's family, and its version too.
  std::map<std::string, std::pair<bool, bool>> compilers;
  for (const RunHeading& run : ancestry_->runs()) {
    if (run.library != head_.library) continue;
    const auto [known, is_new] = compilers.try_emplace(run.compiler);
    auto& [has_family, has_version] = known->second;
    if (is_new) {
      has_family = are_alike(compiler_family(head_.compiler), compiler_family(run.compiler));
      has_version = !are_other_compilers(head_.compiler, run.compiler);
    }
    if (!has_family) continue;
    if (!head_.branch || run.command == "import" || ancestry_->descends(head_, run.place))
      runs_.insert(run.id);
    if (!has_version) of_other_versions_.insert(run.id);
  }
}

std::string CompilerFamilies::of(const RunHeading& run) {
  const std::string own = compiler_family(run.compiler);
  const std::string& latest = latest_.try_emplace(run.library, own).first->second;
  return own.empty() || latest.empty() ? latest : own;
}

std::vector<Lineage> lineages_in_view(const std::shared_ptr<const Ancestry>& ancestry,
                                      const Viewpoint& viewpoint, const std::string& library,
                                      const std::string& label) {
  std::vector<const RunHeading*> runs;
  for (const RunHeading& run : ancestry->runs()) {
    if ((library.empty() || run.library == library) && (label.empty() || run.label == label))
      runs.push_back(&run);
  }
  // A label names its runs, whatever is checked out. So does a database of other branches alone.
  const auto is_foreign = [&](const RunHeading* run) {
    return run->command == "run" && viewpoint.others.contains(run->commit);
  };
  if (label.empty() && !std::ranges::all_of(runs, is_foreign)) std::erase_if(runs, is_foreign);
  std::ranges::stable_partition(runs, [](const RunHeading* run) { return run->command == "run"; });

  std::vector<Lineage> lineages;
  std::map<std::pair<std::string, std::string>, const RunHeading*> heads;
  CompilerFamilies families;
  for (const RunHeading* run : runs) {
    const std::string family = families.of(*run);
    // Another command's run stands in only for a library that has no `run`.
    const auto first = heads.lower_bound({run->library, ""});
    if (run->command != "run" && first != heads.end() && first->first.first == run->library)
      continue;
    const RunHeading*& head = heads.try_emplace({run->library, family}, run).first->second;
    // An older commit may have been measured later, to fill in history.
    if (viewpoint.ancestors.contains(run->commit) && run->commit != head->commit &&
        ancestry->follows(run->id, head->id, false))
      head = run;
  }
  lineages.reserve(heads.size());
  for (const auto& entry : heads) lineages.emplace_back(ancestry, *entry.second);
  return lineages;
}

std::vector<Lineage> lineages_of_branches(const std::shared_ptr<const Ancestry>& ancestry,
                                          double days) {
  std::vector<const RunHeading*> heads;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  std::map<std::string, double> last_days;
  CompilerFamilies families;
  for (const char* command : {"run", "import"}) {
    // A lineage holds all imports, so those have one of their own only if there is no other.
    const std::map<std::string, double> measured = last_days;
    for (const RunHeading& run : ancestry->runs()) {
      if (run.command != command || measured.contains(run.library)) continue;
      const double last_day = last_days.try_emplace(run.library, run.day).first->second;
      const std::tuple key{run.library, families.of(run), run.branch.value_or("")};
      if (const auto place = places.find(key); place != places.end()) {
        // An older commit may have been measured later, to fill in history.
        if (!is_dirty(run) && ancestry->follows(run.id, heads[place->second]->id, false))
          heads[place->second] = &run;
      } else if (run.day + days >= last_day) {
        places[key] = heads.size();
        heads.push_back(&run);
      }
    }
  }
  std::vector<Lineage> lineages;
  for (const RunHeading* head : heads) lineages.emplace_back(ancestry, *head);
  // Runs without a branch are no branch of their own once a named one has taken them up.
  const std::vector<Lineage> all = lineages;
  std::erase_if(lineages, [&](const Lineage& one) {
    return one.head().branch.value_or("").empty() &&
           std::ranges::any_of(all, [&](const Lineage& other) {
             return !other.head().branch.value_or("").empty() && other.contains(one.head().id);
           });
  });
  return lineages;
}

}  // namespace opbench::results
