#pragma once

#include "results/judge/ancestry.h"

namespace opbench::results {

// This is a commit's trailer `Opbench-Accept: PATTERN`.
struct Trailer {
  std::string commit;
  std::string pattern;
  std::string author = {};
  std::string message = {};
};

struct Commit {
  std::string id;
  Values parents = {};
};

// This is what git knows of a checkout's past.
struct GitHistory {
  std::vector<Commit> commits = {};  // Each comes after its parents, and HEAD is the last.
  bool is_shallow = false;
  // Of the stored runs' commits, the repository has these beside HEAD's own history.
  std::set<std::string> others = {};
  std::set<std::string> descendants = {};  // These of them descend from HEAD.
  std::vector<Trailer> trailers = {};      // None has been reverted.
};

// Returns the edges that put a new run after its ancestors. If none of those has a run, its line
// may have been cut by a shallow clone or a force push. It then goes on from the runs of its
// branch, and from those outside git.
std::vector<Edge> edges_for(Ancestry ancestry, const RunHeading& run, const GitHistory& git);

}  // namespace opbench::results
