#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

// These handle the size-prefixed structs of abi.h. The other side may be older or newer.
namespace opbench {

template <class Struct>
Struct make_sized() {
  Struct result{};
  result.size = sizeof(Struct);
  return result;
}

// Returns a copy in this build's layout. Fields that the writer did not know are zero.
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

// Returns `items` as a list of pointers, so the items must not move afterwards.
template <class Struct>
std::vector<const Struct*> pointers_to(const std::vector<Struct>& items) {
  std::vector<const Struct*> pointers;
  pointers.reserve(items.size());
  for (const Struct& item : items) pointers.push_back(&item);
  return pointers;
}

}  // namespace opbench
