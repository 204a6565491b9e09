#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "results/entry.h"

// A run is judged by the runs that it descends from. Each run has a place: its commit, or that with
// a "+" if the checkout had changes, or its own UUID outside git.
namespace opbench::results {

std::string place_of(const RunInfo& info);
// Returns the heading of a run that need not be stored yet.
RunHeading heading_of(const RunInfo& info);
inline bool is_dirty(const RunHeading& run) { return run.place.ends_with('+'); }

// For one library, a place descends from another. The database keeps these, so that only a new run
// has to ask git.
struct Edge {
  std::string library;
  std::string place;
  std::string ancestor;
};

class Ancestry {
 public:
  // The runs come latest first.
  Ancestry(std::vector<RunHeading> runs, const std::vector<Edge>& edges);

  void add(const Edge& edge);

  const std::vector<RunHeading>& runs() const { return runs_; }
  const RunHeading& run(std::int64_t id) const { return runs_[positions_.at(id)]; }

  // A place descends from itself.
  bool descends(const RunHeading& run, const std::string& ancestor) const;
  // Returns whether `later` comes after `earlier`. Where ancestry cannot tell them apart, as at one
  // commit or outside git, the answer is `is_newer`.
  bool follows(std::int64_t later, std::int64_t earlier, bool is_newer) const;
  // Returns a number that is greater than those of the run's ancestors.
  std::size_t depth_of(const RunHeading& run) const;

 private:
  std::size_t node_of(const std::string& library, const std::string& place);
  const std::vector<bool>* ancestors_of(const RunHeading& run) const;

  std::vector<RunHeading> runs_;
  std::unordered_map<std::int64_t, std::size_t> positions_;
  std::map<std::pair<std::string, std::string>, std::size_t> nodes_;
  std::vector<std::vector<std::size_t>> parents_;
  mutable std::map<std::size_t, std::vector<bool>> ancestors_;
};

// A lineage holds the runs that count for one run, its head: those of its library and its family of
// compilers that it descends from. Outside git, it descends from all of them.
class Lineage {
 public:
  Lineage(std::shared_ptr<const Ancestry> ancestry, RunHeading head);

  bool contains(std::int64_t run) const { return runs_.contains(run); }
  // Returns whether a run of this lineage has the head's very compiler, as far as is known.
  bool shares_compiler(std::int64_t run) const { return !of_other_versions_.contains(run); }

  const RunHeading& head() const { return head_; }
  const Ancestry& ancestry() const { return *ancestry_; }

 private:
  std::shared_ptr<const Ancestry> ancestry_;
  RunHeading head_;
  std::unordered_set<std::int64_t> runs_;
  std::unordered_set<std::int64_t> of_other_versions_;
};

// This sorts runs by their family of compilers, and must meet the latest first. A run that does not
// know its compiler, or whose library's latest does not, goes with that latest one.
class CompilerFamilies {
 public:
  std::string of(const RunHeading& run);

 private:
  std::map<std::string, std::string> latest_;
};

// This is what the checkout around the working directory knows of the stored runs' commits.
struct Viewpoint {
  std::set<std::string> ancestors = {};  // HEAD descends from these.
  std::set<std::string> others = {};     // The repository has these too.
};

// Returns the lineages that a command means when it names no run: for each library and family of
// compilers, that of the checkout's latest run. An empty label or library matches every run.
std::vector<Lineage> lineages_in_view(const std::shared_ptr<const Ancestry>& ancestry,
                                      const Viewpoint& viewpoint, const std::string& library = "",
                                      const std::string& label = "");

// Returns a lineage for each library, family of compilers and branch that has a run in that
// library's last `days` days. The latest comes first.
std::vector<Lineage> lineages_of_branches(const std::shared_ptr<const Ancestry>& ancestry,
                                          double days);

}  // namespace opbench::results
