#pragma once

#include "harness/names.h"

// A database's archive holds code, so each build in it belongs to the account that added it.
namespace opbench::harness {

// Archives a build. From then on the copy runs, so a rebuild during the run changes nothing.
void archive_build(Database& database, results::Artifact& artifact);

// The pairing has the archived build's file, or else a blind spot that says why it must not load.
Pairing find_archived(Database& database, const std::string& hash, bool trusts_others);

// Returns whether the archive holds a build that the database has never heard of.
// That is what is left when a database is lost.
bool has_orphans(Database& database);

}  // namespace opbench::harness
