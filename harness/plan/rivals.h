#pragma once

#include "harness/subjects/subject.h"

// These functions find named kernels in several subjects, and the cases in which they meet.
namespace opbench::harness {

struct Rival {
  std::size_t subject = 0;  // This is an index into the subjects.
  std::string name;         // It has its subject's name too, if another rival is called the same.
  std::vector<Group> groups = {};
};

// Each subject comes with its target. A name may be a glob, and may be found in several subjects.
// All rivals get the sizes of the one that is least free to choose. Throws InputError.
std::vector<Rival> find_rivals(const std::vector<std::pair<const Subject*, Target>>& subjects,
                               const Values& names);

// This is one size, with a case for each rival that has it.
struct Contest {
  std::string setting;  // It names all that the cases have in common but their size.
  std::string shape;
  Values dimensions = {};  // These name the extents of the shape, if any rival does.
  std::vector<std::optional<Case>> cases = {};
};

// A case meets those that agree with it on every axis that both have. It runs under auto if it can.
std::vector<Contest> contests_of(const std::vector<Rival>& rivals);

}  // namespace opbench::harness
