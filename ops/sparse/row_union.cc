#include "opbench/ops/sparse/row_union.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cstring>

namespace opbench::ops::sparse {
namespace {

static_assert(std::endian::native == std::endian::little);

void mark(std::span<const std::int64_t> columns, std::uint8_t* marks, std::uint8_t value) {
#pragma GCC unroll 4
  for (const std::int64_t column : columns) marks[column] = value;
}

template <std::size_t Size>
void scatter(const CsrRow& row, const std::uint8_t* sums, const std::int64_t* before,
             std::int64_t* columns, std::byte* to) {
  const std::byte* value = row.values;
#pragma GCC unroll 4
  for (const std::int64_t column : row.columns) {
    const std::int64_t place = before[column >> 3] + sums[column] - 1;
    columns[place] = column;
    std::memcpy(to + place * std::int64_t{Size}, value, Size);
    value += Size;
  }
}

#ifdef __x86_64__
using Bytes = std::array<std::vector<std::uint8_t>, 2>;

// Packs the marks into a bit for each place in the union, clears them, and returns its size.
__attribute__((target(OPBENCH_AVX2))) std::int64_t pack(Bytes& marks, Bytes& presence) {
  const std::array from{reinterpret_cast<__m256i_u*>(marks[0].data()),
                        reinterpret_cast<__m256i_u*>(marks[1].data())};
  const std::array to{presence[0].data(), presence[1].data()};
  std::array<std::uint64_t, 2> pending{};
  std::uint64_t count = 0;
  for (std::size_t i = 0, end = marks[0].size() / 32; i < end; ++i) {
    std::array<std::uint32_t, 2> bits{};
    for (std::size_t k = 0; k < 2; ++k) {
      bits[k] = static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(from[k] + i)));
      _mm256_storeu_si256(from[k] + i, _mm256_setzero_si256());
    }
    const std::uint32_t either = bits[0] | bits[1];
    const std::uint64_t next = count + static_cast<std::uint64_t>(std::popcount(either));
    for (std::size_t k = 0; k < 2; ++k) {
      pending[k] |= std::uint64_t{_pext_u32(bits[k], either)} << count % 8;
      std::memcpy(to[k] + count / 8, &pending[k], 8);
      pending[k] >>= (next / 8 - count / 8) * 8;
    }
    count = next;
  }
  return static_cast<std::int64_t>(count);
}

// For each set of present elements, this says which word goes to each of eight, or -1 for none.
template <std::size_t Size>
alignas(32) constexpr auto kExpansions = [] {
  constexpr std::uint32_t kWords = Size / 4;
  std::array<std::array<std::int32_t, 8>, 1U << 8 / kWords> table{};
  for (std::uint32_t present = 0; present < table.size(); ++present) {
    std::int32_t taken = 0;
    for (std::uint32_t word = 0; word < 8; ++word)
      table[present][word] = (present >> word / kWords & 1) != 0 ? taken++ : -1;
  }
  return table;
}();

// Takes an element from `from` for each bit of `present`, and puts zeros in the other lanes.
template <std::size_t Size>
__attribute__((target(OPBENCH_AVX2))) inline __m256i expand(const std::byte*& from,
                                                            std::uint32_t present) {
  const __m256i order =
      _mm256_load_si256(reinterpret_cast<const __m256i*>(kExpansions<Size>[present].data()));
  const __m256i packed = _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(from));
  from += static_cast<std::size_t>(std::popcount(present)) * Size;
  return _mm256_andnot_si256(_mm256_srai_epi32(order, 31),
                             _mm256_permutevar8x32_epi32(packed, order));
}

// Spreads both rows over eight places at a time.
template <std::size_t Size>
__attribute__((target(OPBENCH_AVX2))) void expand_rows(const std::array<CsrRow, 2>& rows,
                                                       const Bytes& presence, std::int64_t count,
                                                       std::int64_t* columns,
                                                       std::array<std::byte*, 2> to,
                                                       const std::byte* result) {
  std::array values{rows[0].values, rows[1].values};
  std::array own{std::as_bytes(rows[0].columns).data(), std::as_bytes(rows[1].columns).data()};
  const std::array bytes{presence[0].data(), presence[1].data()};
  // The next rows are fetched from memory meanwhile.
  const std::size_t ahead = rows[0].columns.size();
  std::array<std::int64_t, 8> last{};
  for (std::int64_t place = 0; place < count; place += 8) {
    const std::array<std::uint32_t, 2> present{bytes[0][place / 8], bytes[1][place / 8]};
    for (std::size_t k = 0; k < 2; ++k) {
      __builtin_prefetch(own[k] + ahead * 8);
      __builtin_prefetch(values[k] + ahead * Size);
      for (std::size_t lane = 0; lane < 8; lane += 32 / Size, to[k] += 32) {
        _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(to[k]),
                            expand<Size>(values[k], present[k] >> lane & ((1U << 32 / Size) - 1)));
      }
    }
    __builtin_prefetch(columns + place + 128, 1);
    __builtin_prefetch(result + place * std::int64_t{Size}, 1);
    // What lies after the union's columns may be another thread's.
    std::int64_t* target = place + 8 <= count ? columns + place : last.data();
    for (std::size_t lane = 0; lane < 8; lane += 4) {
      _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(target + lane),
                          _mm256_or_si256(expand<8>(own[0], present[0] >> lane & 15),
                                          expand<8>(own[1], present[1] >> lane & 15)));
    }
  }
  std::copy_n(last.begin(), count % 8, columns + count - count % 8);
}

// Zen 1 and 2 take hundreds of cycles to extract bits.
bool can_expand(std::int64_t size, Isa isa) {
  return size >= 4 && isa != Isa::kBaseline && !__builtin_cpu_is("amdfam17h");
}
#else
bool can_expand(std::int64_t /*size*/, Isa /*isa*/) { return false; }
#endif

}  // namespace

RowUnion::RowUnion(std::int64_t columns, std::int64_t size, Isa isa)
    : size_(size),
      expands_(can_expand(size, isa)),
      sums_(static_cast<std::size_t>(columns + 31) / 32 * 4),
      before_(sums_.size()) {
  for (std::size_t k = 0; k < 2 && expands_; ++k) {
    marks_[k].resize(8 * sums_.size());
    presence_[k].resize(sums_.size() + 8);
  }
}

std::int64_t RowUnion::count(const std::array<CsrRow, 2>& rows) {
  std::ranges::fill(sums_, 0);
  for (const CsrRow& row : rows)
    mark(row.columns, reinterpret_cast<std::uint8_t*>(sums_.data()), 1);
  // The product turns a word's eight marks into their running sums.
  std::int64_t count = 0;
  std::int64_t* before = before_.data();
#pragma GCC unroll 4
  for (std::uint64_t& word : sums_) {
    const std::uint64_t sums = word * 0x0101010101010101U;
    word = sums;
    *before++ = count;
    count += static_cast<std::int64_t>(sums >> 56);
  }
  return count;
}

std::int64_t RowUnion::unite(const std::array<CsrRow, 2>& rows, std::int64_t* columns,
                             const std::array<std::byte*, 2>& values,
                             [[maybe_unused]] const std::byte* result) {
#ifdef __x86_64__
  if (expands_ && std::min(rows[0].entries_after, rows[1].entries_after) >= kSpareValues) {
    for (std::size_t k = 0; k < 2; ++k) mark(rows[k].columns, marks_[k].data(), 0xff);
    const std::int64_t places = pack(marks_, presence_);
    (size_ == 4 ? expand_rows<4> : expand_rows<8>)(rows, presence_, places, columns, values,
                                                   result);
    return places;
  }
#endif
  const std::int64_t places = count(rows);
  constexpr std::array kScatters{scatter<1>, scatter<2>, scatter<4>, scatter<8>};
  for (std::size_t k = 0; k < 2; ++k) {
    std::fill_n(values[k], places * size_, std::byte{0});
    kScatters.begin()[std::countr_zero(static_cast<std::uint64_t>(size_))](
        rows[k], reinterpret_cast<const std::uint8_t*>(sums_.data()), before_.data(), columns,
        values[k]);
  }
  return places;
}

}  // namespace opbench::ops::sparse
