#pragma once

#include <filesystem>
#include <string>

#include "results/judge/placement.h"

// These functions only read a checkout, and use no network.
namespace opbench::harness {

// Returns the top of the checkout that holds a file, or that CMake has built it from. It is empty
// if there is none, as for a copy of the file.
std::filesystem::path checkout_around(const std::filesystem::path& file);

struct Revision {
  std::string commit = {};  // It is empty outside a checkout.
  bool dirty = false;       // Tracked files differ from the commit.
  std::string branch = {};  // It is empty if no branch is checked out.
};

Revision revision_of(const std::filesystem::path& checkout);

// `known` holds the commits of stored runs. Throws if git fails.
results::GitHistory history_of(const std::filesystem::path& checkout, const results::Values& known);

// Returns what the checkout around the working directory knows of those commits.
results::Viewpoint viewpoint_on(const results::Values& known);

// Returns the trailers that a range of commits has not reverted, such as "main..HEAD".
std::vector<results::Trailer> trailers_in(const std::filesystem::path& checkout,
                                          const std::string& range);

// Returns whether git does not track the file, and has changed a tracked one since it was made.
bool is_older_than_sources(const std::filesystem::path& file,
                           const std::filesystem::path& checkout);

}  // namespace opbench::harness
