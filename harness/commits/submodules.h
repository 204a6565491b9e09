#pragma once

#include "harness/system/checkout.h"

namespace opbench::harness {

// Moves a worktree of the checkout to a commit, and each submodule to the revision that the commit
// names. Their objects come from the checkout's own clones, and are fetched only if those lack
// them. A submodule that the checkout leaves empty stays empty. Throws InputError if one cannot be
// had.
void check_out_with_submodules(const Checkout& checkout, const std::filesystem::path& worktree,
                               const std::string& commit);

}  // namespace opbench::harness
