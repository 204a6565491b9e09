// This file stands in for trace.cc in a build without a decoder for the machine's instructions.

#include "harness/subjects/program/trace.h"

namespace opbench::harness {

Trace trace(const Executable& /*executable*/, const std::string& /*benchmark*/,
            unsigned /*heap_offset*/) {
  throw ProgramFault("that takes x86-64, and an opbench that was built with Zydis 4");
}

}  // namespace opbench::harness
