#include "results/judge/placement.h"

#include <ranges>

namespace opbench::results {
namespace {

// Links each of the marked commits to the nearest marked ones before it.
std::vector<Edge> link_commits(const std::string& library, const GitHistory& git,
                               const std::set<std::string>& marked) {
  using Nearest = std::shared_ptr<const std::set<std::string>>;
  std::unordered_map<std::string_view, Nearest> nearest;
  std::vector<Edge> edges;
  for (const auto& [id, parents] : git.commits) {
    Nearest found;
    for (const std::string& parent : parents) {
      const Nearest theirs = nearest[parent];
      if (!theirs || theirs == found) continue;
      if (!found) {
        found = theirs;
        continue;
      }
      auto both = std::make_shared<std::set<std::string>>(*found);
      both->insert(theirs->begin(), theirs->end());
      found = both;
    }
    if (marked.contains(id)) {
      for (const std::string& ancestor : found ? *found : std::set<std::string>())
        edges.push_back({library, id, ancestor});
      found = std::make_shared<std::set<std::string>>(std::set{id});
    }
    nearest[id] = found;
  }
  return edges;
}

// A shallow clone may hold a merged branch's run, and still lack those of its own line.
std::set<std::string> first_parents(const GitHistory& git) {
  std::set<std::string> line{git.commits.back().id};
  for (const auto& [id, parents] : git.commits | std::views::reverse) {
    if (line.contains(id) && !parents.empty()) line.insert(parents[0]);
  }
  return line;
}

// Returns the runs that are taken for ancestors when git knows of none, latest first.
std::vector<const RunHeading*> presumed_ancestors(const Ancestry& ancestry,
                                                  const std::vector<const RunHeading*>& runs,
                                                  const RunHeading& run, const GitHistory& git) {
  const auto of_branch = [&](const std::string& branch) {
    std::vector<const RunHeading*> found;
    for (const RunHeading* other : runs) {
      if (git.descendants.contains(other->commit) || (is_dirty(*other) && !is_dirty(run)) ||
          (other->commit != run.commit && ancestry.descends(*other, run.commit)))
        continue;
      const std::string theirs = other->branch.value_or("");
      // Without the names of both branches, only a commit that is gone can have been rewritten.
      const bool is_on_it = branch.empty() || theirs.empty()
                                ? git.is_shallow || !git.others.contains(other->commit)
                                : theirs == branch;
      if (is_on_it || ancestry.descends(run, other->commit)) found.push_back(other);
    }
    return found;
  };
  const std::vector<const RunHeading*> own = of_branch(run.branch.value());
  // The branch of the first run is most likely the one that the others fork from.
  return own.empty() && git.is_shallow ? of_branch(runs.back()->branch.value_or("")) : own;
}

}  // namespace

std::vector<Edge> edges_for(Ancestry ancestry, const RunHeading& run, const GitHistory& git) {
  std::set<std::string> marked{run.commit};
  std::vector<const RunHeading*> runs;
  for (const RunHeading& other : ancestry.runs()) {
    if (other.library != run.library) continue;
    marked.insert(other.commit);
    if (other.command == "run") runs.push_back(&other);
  }
  for (const Trailer& trailer : git.trailers) marked.insert(trailer.commit);
  std::vector<Edge> edges = link_commits(run.library, git, marked);
  // An older commit may be run later, to fill in history.
  for (const std::string& commit : git.descendants) {
    if (marked.contains(commit)) edges.push_back({run.library, commit, run.commit});
  }
  if (is_dirty(run)) edges.push_back({run.library, run.place, run.commit});
  for (const Edge& edge : edges) ancestry.add(edge);

  const std::set<std::string> line = git.is_shallow ? first_parents(git) : std::set<std::string>();
  const auto is_ancestor = [&](const RunHeading* other) {
    return git.is_shallow ? line.contains(other->place)
                          : !is_dirty(*other) && ancestry.descends(run, other->place);
  };
  if (runs.empty() || std::ranges::any_of(runs, is_ancestor)) return edges;
  for (const RunHeading* other : presumed_ancestors(ancestry, runs, run, git)) {
    if (!ancestry.descends(run, other->place))
      ancestry.add(edges.emplace_back(
          Edge{run.library, is_dirty(*other) ? run.place : run.commit, other->place}));
  }
  return edges;
}

}  // namespace opbench::results
