#pragma once

#include "harness/explain/frames.h"

namespace opbench::harness {

// Reads a line of a stack that CPython has printed. A method is named with its class, and a
// function with its module. The name is empty if the line has no frame that counts.
Frame python_frame_in(const std::string& line);

}  // namespace opbench::harness
