#pragma once

#include "harness/cases/suite.h"
#include "harness/subjects/library/catalog/description.h"

// These functions say whether a known case belongs to a selection or to a library.
namespace opbench::harness {

// `library` gives aliases, defaults and which operators have modes. It may lack a case's operator.

// Returns whether the case agrees with the axes and attributes that the selection sets.
bool admits(const Selection& selection, const Parameters& params, const Description& library);

// Returns whether the suite would hold the case if the library still had it.
bool would_select(const Suite& suite, const Selection& selectors, const Parameters& params,
                  const Description& library);

// Returns whether the user spelt the case out. That means naming its operator or one of its
// attributes, either in the selectors or in a suite whose shapes they do not replace.
bool is_asked_for(const Suite& suite, const Selection& selectors, const Parameters& params,
                  const Description& library);

bool offers(const Description& library, const Parameters& params);

// Returns a description that offers whatever either library does.
Description merge(Description first, const Description& second);

}  // namespace opbench::harness
