#pragma once

#include <vector>

#include "harness/names.h"

// These functions deal with operator libraries through the dynamic loader.
namespace opbench::harness {

// Returns a handle from dlopen(), which is never closed. Throws InputError. With `copies`, the
// process loads its own copy of the file from memory, as it must for timing.
void* open_shared_object(const BuildFile& file, bool copies);

// Returns what the library links, directly or not, and whatever was loaded after it. Each entry
// comes after those that it needs. The hashes are not filled in.
std::vector<results::Dependency> dependencies_of(void* handle);

}  // namespace opbench::harness
