#pragma once

#include "harness/cases/description.h"
#include "harness/cases/suite.h"
#include "results/axes.h"

// Whether a case that is already known belongs to a selection or to a library.
namespace opbench::harness {

// `library` tells aliases, defaults and which operators have modes. It need not have the case's.

// Whether it agrees with the axes and attributes that the selection has.
bool admits(const Selection& selection, const results::Axes& axes, const Description& library);

// Whether the suite would hold it, had the library still got it.
bool would_select(const Suite& suite, const Selection& selectors, const results::Axes& axes,
                  const Description& library);

// Whether the user spelt out what makes the case: its operator by name with this shape, or one of
// its attributes.
bool is_asked_for(const Suite& suite, const Selection& selectors, const results::Axes& axes,
                  const Description& library);

bool offers(const Description& library, const results::Axes& axes);

// A library that offers what either does.
Description merge(Description first, const Description& second);

}  // namespace opbench::harness
