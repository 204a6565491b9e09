#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

// The size-prefixed structs of abi.h, whose other side may be older or newer.
namespace opbench {

template <class Struct>
Struct make_sized() {
  Struct result{};
  result.size = sizeof(Struct);
  return result;
}

// A copy in this build's layout. Fields that the writer did not know are zero.
template <class Struct>
Struct read_sized(const Struct* theirs) {
  Struct ours{};
  std::memcpy(&ours, theirs, std::min<std::size_t>(theirs->size, sizeof ours));
  return ours;
}

// Fills as many fields as the reader knows.
template <class Struct>
void write_sized(Struct* theirs, Struct ours) {
  ours.size = theirs->size;
  std::memcpy(theirs, &ours, std::min<std::size_t>(ours.size, sizeof ours));
}

// The list form of `items`, which must then stay where they are.
template <class Struct>
std::vector<const Struct*> pointers_to(const std::vector<Struct>& items) {
  std::vector<const Struct*> pointers;
  pointers.reserve(items.size());
  for (const Struct& item : items) pointers.push_back(&item);
  return pointers;
}

}  // namespace opbench
