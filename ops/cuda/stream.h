#pragma once

struct CUstream_st;

namespace opbench::ops::cuda {

// This is cudaStream_t, for code that is built without the toolkit. Null is the default stream.
using Stream = CUstream_st*;

}  // namespace opbench::ops::cuda
