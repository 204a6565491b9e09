#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace opbench::results {

// Where a case lies. A default-constructed value holds the defaults that case names leave out.
struct Axes {
  std::string op;
  std::string pass;
  std::string dtype;
  std::string shape;
  std::int64_t elements = 0;
  std::string mode;
  int threads = 0;
  std::string request = "write";
  std::string device = "cpu";
  std::string alignment = "aligned";
  std::string storage = "dense";
  double density = 0;  // Of sparse storage only.
  std::string backend = "native";
  std::map<std::string, std::string> attributes = {};  // Those off the operator's defaults.
  std::string policy = "ours";
  std::string cache = "warm";

  bool operator==(const Axes&) const = default;
};

inline bool is_on_gpu(const Axes& axes) { return axes.device == "cuda"; }

// The axes after the mode that are off their defaults, as names and values. Without attributes.
std::vector<std::pair<std::string, std::string>> unusual_axes(const Axes& axes);

// "relu/forward/float32/1x3x28x28/auto", then "/key=value" for each unusual axis and attribute.
std::string case_name(const Axes& axes);

// The same without the shape and the mode: "relu/forward/float32".
std::string kernel_name(const Axes& axes);

}  // namespace opbench::results
