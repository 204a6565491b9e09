/* This is the C interface between opbench and an operator library.
 *
 * A library is a shared object that exports one function, opbench_library_v1. Archived libraries
 * must load for good, so this file only grows:
 *
 *  - Every struct starts with its size as its writer compiled it. Fields are only ever appended,
 *    zero means "not given", and nobody reads or writes past `size`.
 *  - Lists are arrays of pointers, so that their elements can grow.
 *  - Enumerations only gain values. A library answers one it does not know with OPBENCH_SKIPPED.
 *
 * What a library returns stays valid until the next call into it; a description stays valid for
 * good. Calls come from one thread. No exception crosses this interface.
 */
#ifndef OPBENCH_ABI_H_
#define OPBENCH_ABI_H_

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OPBENCH_ENTRY_NAME "opbench_library_v1"

enum { OPBENCH_MAX_RANK = 8 };

enum opbench_dtype {
  OPBENCH_FLOAT16,
  OPBENCH_BFLOAT16,
  OPBENCH_FLOAT32,
  OPBENCH_FLOAT64,
  OPBENCH_INT8,
  OPBENCH_UINT8,
  OPBENCH_INT32,
  OPBENCH_INT64,
  OPBENCH_BOOL /* A bool is a byte that holds 0 or 1. */
};
enum opbench_pass { OPBENCH_FORWARD, OPBENCH_BACKWARD };
enum opbench_request { OPBENCH_NULL, OPBENCH_WRITE, OPBENCH_INPLACE, OPBENCH_ADD };
enum opbench_mode { OPBENCH_ALWAYS, OPBENCH_AUTO, OPBENCH_NEVER };
enum opbench_device { OPBENCH_CPU, OPBENCH_CUDA };
enum opbench_storage { OPBENCH_DENSE, OPBENCH_ROW_SPARSE, OPBENCH_CSR };
enum opbench_value_kind { OPBENCH_INTEGER, OPBENCH_REAL, OPBENCH_TEXT };

enum opbench_status {
  OPBENCH_OK,
  OPBENCH_SKIPPED, /* The case makes sense, but this library or machine cannot run it. */
  OPBENCH_FAILED,
  OPBENCH_INVALID /* The case makes no sense: the user must change it. */
};

typedef struct opbench_attribute {
  uint32_t size;
  int32_t kind; /* This opbench_value_kind says which of the three values holds. */
  const char* name;
  int64_t integer;
  double real;
  const char* text;
} opbench_attribute;

typedef struct opbench_dimension {
  uint32_t size;
  uint32_t extent_count;
  const char* name;
  const int64_t* extents; /* These are run unless the user gives others. */
} opbench_dimension;

typedef struct opbench_operator {
  uint32_t size;
  uint32_t parallel; /* If not zero, it follows the OpenMP mode and has a decision to judge. */
  const char* name;
  const char* const* aliases;
  uint32_t alias_count;
  /* These are sets, with bit (1 << value) for each member. */
  uint32_t forward_dtypes;
  uint32_t backward_dtypes;
  uint32_t requests;
  uint32_t devices;
  uint32_t storages;
  const char* const* backends;
  const opbench_attribute* const* attributes; /* It takes these, with these defaults. */
  uint32_t backend_count;
  uint32_t attribute_count;
  uint64_t takes_any_input; /* If not zero, its reference also holds outside the input ranges. */
  /* If it has dimensions, a case's shape holds their extents, in this order. */
  const opbench_dimension* const* dimensions;
  uint32_t dimension_count;
  uint32_t takes_strides; /* If not zero, it follows the strides of its inputs. */
  uint64_t has_pool;      /* If not zero, its threads are not OpenMP's. */
} opbench_operator;

typedef struct opbench_description {
  uint32_t size;
  uint32_t operator_count;
  const opbench_operator* const* operators;
  const char* name; /* The name keys the library's baselines and history. */
  const char* compiler;
  const char* flags;
  const char* isa; /* The library chose this instruction set on this processor. */
} opbench_description;

/* The library's `layout` fills the first group of fields; the harness adds the memory. */
typedef struct opbench_operand {
  uint32_t size;
  int32_t dtype;
  int32_t storage;
  int32_t rank;
  int64_t shape[OPBENCH_MAX_RANK];
  double low; /* An input's values are drawn from [low, high]. */
  double high;
  int32_t request; /* Only an output has a request. */
  int32_t input;   /* Under OPBENCH_INPLACE, the output is the memory of this input. */

  /* The three arrays are on the case's device. */
  void* data;       /* It holds every element, row-major, or if sparse the stored ones. */
  int64_t* indices; /* They are sorted rows, or under csr columns sorted within each row. */
  int64_t* offsets; /* Under csr, they give the start of each row, and then the end. */
  int64_t* stored;  /* It counts sparse indices, on the host. A kernel sets an output's. */
  int64_t capacity; /* A sparse operand has room for this many indices. */
  /* They count elements. If all are zero, the operand is row-major, as every output is. */
  int64_t strides[OPBENCH_MAX_RANK];

  /* The library's `layout` fills these too. */
  uint64_t is_constant; /* If not zero, `prepare` may read this input, which then never changes. */
  double tolerance;     /* Without a reference, an output may be this share off the baseline's. */
} opbench_operand;

typedef struct opbench_case {
  uint32_t size;
  int32_t pass;
  const char* op;
  int32_t dtype;
  int32_t rank;
  int64_t shape[OPBENCH_MAX_RANK];
  int32_t request;
  int32_t mode;
  int32_t threads; /* This is the team's size; 0 leaves it to the library. */
  int32_t device;
  void* stream;        /* Work is queued on this cudaStream_t. */
  const char* policy;  /* Auto decides by this rule; null means the library's own. */
  const char* backend; /* Examples are "native" and "onednn". */
  const char* storage; /* It joins the inputs' storages with '+': "dense", "dense+csr", ... */
  double density;      /* A sparse input stores this share of its entries. */
  const opbench_attribute* const* attributes; /* Those left out keep their defaults. */
  const opbench_operand* const* inputs;       /* A call to `layout` has no inputs or outputs. */
  const opbench_operand* const* outputs;
  uint32_t attribute_count;
  uint32_t input_count;
  uint32_t output_count;
  uint32_t reserved; /* No struct ends in padding, which a later field could be taken for. */
} opbench_case;

#define OPBENCH_THREADS_UNKNOWN 0

typedef struct opbench_outcome {
  uint32_t size;
  int32_t status;
  const char* reason; /* It is set unless the status is OPBENCH_OK. */
  /* Only `run` sets the rest. */
  const char* route;    /* It names what ran: "dense", "sparse", "fallback", "onednn", ... */
  int32_t threads_used; /* If it is OPBENCH_THREADS_UNKNOWN, opbench counts them. */
  uint32_t reserved;
} opbench_outcome;

typedef struct opbench_layout {
  uint32_t size;
  uint32_t input_count;
  const opbench_operand* const* inputs;
  const opbench_operand* const* outputs;
  int64_t bytes_moved; /* It counts one call. 0 counts each operand once. */
  uint32_t output_count;
  uint32_t reserved;
  double flops; /* One call makes this many arithmetic operations. */
} opbench_layout;

/* This says what one element of an output must hold after one call. A NaN `value` asks for a NaN.
 * Bounds of -infinity and +infinity let anything pass. */
typedef struct opbench_expected {
  uint32_t size;
  long double value; /* This is the exact result. */
  long double low;   /* Results from `low` to `high` pass; -0 is less than +0. */
  long double high;
  long double unit; /* An error of 1 ULP has this size. */
} opbench_expected;

/* The library's tuner estimates these times for a prepared case. */
typedef struct opbench_estimate {
  uint32_t size;
  double serial_ns;
  double overhead_ns;
  double crossover_ns; /* It would go parallel from this serial time on; 0 means never. */
} opbench_estimate;

typedef struct opbench_library {
  uint32_t size;
  const opbench_description* (*describe)(opbench_outcome* outcome);
  /* Returns the operands that a case needs. It is cheap: it allocates and computes nothing. */
  const opbench_layout* (*layout)(const opbench_case* request, opbench_outcome* outcome);
  /* Does all set-up and calibration, which is not timed. It leaves the operands as they are, and
   * keeps no pointer into `request` other than the operands' memory. */
  void* (*prepare)(const opbench_case* request, opbench_outcome* outcome);
  /* This is the timed part. A GPU case only queues its work on the stream. */
  void (*run)(void* prepared, int64_t iterations, opbench_outcome* outcome);
  void (*release)(void* prepared);

  /* The rest may be null, and may answer OPBENCH_SKIPPED. */

  /* Fills *expected[i] for each row-major indices[i]. It gets host operands, before `run`. */
  void (*reference)(const opbench_case* request, uint32_t output, const int64_t* indices,
                    opbench_expected* const* expected, int64_t count, opbench_outcome* outcome);
  void (*estimate)(void* prepared, opbench_estimate* estimate, opbench_outcome* outcome);
  /* Returns what the tuner has measured so far, as the text of a file that it can load instead. */
  const char* (*profile)(opbench_outcome* outcome);
} opbench_library;

__attribute__((visibility("default"))) const opbench_library* opbench_library_v1(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif /* OPBENCH_ABI_H_ */
