// Linked in front of a library, this makes a build that does the same work at other
// addresses: a control for which every slowdown is a false alarm.

namespace {

__attribute__((used, retain)) void padding() { asm volatile(".skip 5440"); }

}  // namespace
