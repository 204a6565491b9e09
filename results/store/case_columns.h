#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include "results/axes.h"
#include "results/store/sqlite.h"

// How a case is selected from the table bench_case, and read back.
namespace opbench::results {

inline constexpr std::string_view kCaseColumns =
    "name, op, pass, dtype, shape, elements, mode, threads, request, device, alignment, storage,"
    " density, backend, policy, cache, attributes";

inline void read_case(Rows& rows, std::string& name, Axes& axes) {
  rows.read(name, axes.op, axes.pass, axes.dtype, axes.shape, axes.elements, axes.mode,
            axes.threads, axes.request, axes.device, axes.alignment, axes.storage, axes.density,
            axes.backend, axes.policy, axes.cache);
  std::istringstream attributes(rows.get<std::string>());
  for (std::string key; std::getline(attributes, key, '=');) {
    std::getline(attributes, axes.attributes[key], '/');
  }
}

}  // namespace opbench::results
