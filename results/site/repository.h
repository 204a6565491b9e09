#pragma once

#include <string>

namespace opbench::results {

// These are addresses at a repository's host, with places for "{from}" and "{to}".
struct RepositoryLinks {
  std::string commit;
  std::string range;
};

// Takes a remote's address as git has it. A login or token in it is dropped. The links are empty
// if it names no host.
RepositoryLinks links_of(const std::string& remote);

}  // namespace opbench::results
