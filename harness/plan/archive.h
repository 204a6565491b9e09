#pragma once

#include "harness/plan/plan.h"

// A database's archive holds code, so each build in it belongs to the account that added it.
namespace opbench::harness {

// Archives a build. From then on the copy runs, so a rebuild during the run changes nothing.
void archive_build(Database& database, results::Artifact& artifact, const Say& say);
void archive_inputs(Database& database, const results::Inputs& inputs, const Say& say);

// The pairing has the archived build's file, or else a blind spot that says why it must not load.
Pairing find_archived(Database& database, const std::string& hash, bool trusts_others);

// Says where the files of an archived build lay in a run that had these dependencies. One that the
// build lacks is taken from `today`, if it has not changed.
void complete_build(BuildFile& file, const std::vector<Dependency>& dependencies,
                    const std::vector<Dependency>& today = {});

// Returns whether the archive holds a build that the database has never heard of.
// That is what is left when a database is lost.
bool has_orphans(Database& database);

}  // namespace opbench::harness
