#pragma once

#include <functional>

#include "results/report/findings.h"
#include "results/site/repository.h"
#include "results/store/sqlite.h"

// A site is one page, and scripts with the data that its views load. The report of a run is the
// same page, with that run's scripts inside it.
namespace opbench::results {

// A script's name is its key within a piece.
using Scripts = std::map<std::string, std::string>;

// A piece holds the scripts that change together.
struct Piece {
  std::string key;
  std::string state;  // It changes whenever the scripts would, so an unchanged piece is not made.
  std::function<Scripts(Database&)> make;

  // Returns a name that has the key, and changes with the state and with opbench.
  std::string folder() const;
};

struct Site {
  std::vector<Piece> pieces;
  std::string index;  // This script lists the runs, the timelines and the pieces.
};

Site plan_site(Database& database, const RepositoryLinks& links);

// Returns one page that needs no other file.
std::string report_page(Database& database, const Run& run, const Invocation& invocation,
                        const RepositoryLinks& links);

}  // namespace opbench::results
