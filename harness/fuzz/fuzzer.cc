// This is libFuzzer's entry point for the parser that $OPBENCH_FUZZ names. It writes that parser's
// seeds into the working directory, which serves as the corpus.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "harness/fuzz/properties.h"

namespace {

using opbench::harness::Parser;

const Parser& chosen() {
  const auto all = opbench::harness::parsers();
  const char* name = std::getenv("OPBENCH_FUZZ");
  const auto found = std::ranges::find(all, name == nullptr ? "" : name, &Parser::name);
  if (found == all.end())
    throw std::invalid_argument("set OPBENCH_FUZZ to shapes, selectors or imports");
  return *found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  for (int i = 0; const std::string& seed : chosen().seeds)
    std::ofstream("seed-" + std::to_string(i++)) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen().check({data, data + size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
