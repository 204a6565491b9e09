#pragma once

#include <sys/resource.h>
#include <sys/types.h>

// A descendant can leave its process group and its session, and drop its environment. It keeps its
// limits, though, and Linux ignores the one on file locks. So a number there marks a family.
namespace opbench::harness {

// Returns a mark that no other process has. Whatever bears it is killed when we end, in any way.
rlim_t new_family();

// A process calls this between vfork() and exec().
void join_family(rlim_t family);

// Kills all that `founder` has left behind.
void kill_family(rlim_t family, pid_t founder);

}  // namespace opbench::harness
