#include <algorithm>
#include <array>

#include "information/planes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "information/planes_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::information::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint64_t, 8>;

void mark_code(std::span<const std::uint8_t> codes, std::uint8_t code, std::uint64_t* row) {
  const hn::CappedTag<std::uint8_t, 64> d;
  std::size_t t = 0;
  if (hn::Lanes(d) >= 8) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(row);
    for (; t + hn::Lanes(d) <= codes.size(); t += hn::Lanes(d)) {
      hn::StoreMaskBits(d, hn::Eq(hn::LoadU(d, &codes[t]), hn::Set(d, code)), bytes + t / 8);
    }
  }
  for (; t < codes.size(); ++t) row[t / 64] |= std::uint64_t{codes[t] == code} << (t % 64);
}

void shift_words(const std::uint64_t* in, std::size_t shift, std::size_t words,
                 std::uint64_t* out) {
  const Words d;
  const int bits = static_cast<int>(shift % 64);
  std::size_t w = 0;
  for (std::size_t from = shift / 64; from < words; from += hn::Lanes(d), w += hn::Lanes(d)) {
    const auto low = hn::ShiftRightSame(hn::LoadU(d, in + from), bits);
    const auto high = hn::ShiftLeftSame(hn::ShiftLeft<1>(hn::LoadU(d, in + from + 1)), 63 - bits);
    hn::Store(hn::Or(low, high), d, out + w);
  }
  std::fill(out + w, out + words, 0);
}

void intersect_words(const std::uint64_t* a, const std::uint64_t* b, std::size_t words,
                     std::uint64_t* out) {
  const Words d;
  for (std::size_t w = 0; w < words; w += hn::Lanes(d)) {
    hn::Store(hn::And(hn::Load(d, a + w), hn::Load(d, b + w)), d, out + w);
  }
}

/// A tile of the table, whose sums stay in registers while each row is loaded once.
template <std::size_t Rows, std::size_t Columns>
void count_tile(const Planes& a, std::size_t row, const Planes& b, std::size_t column,
                std::uint32_t* counts) {
  const Words d;
  hn::Vec<Words> sums[Rows][Columns];
  for (auto& line : sums) {
    for (auto& sum : line) sum = hn::Zero(d);
  }
  for (std::size_t w = 0; w < a.words(); w += hn::Lanes(d)) {
    for (std::size_t i = 0; i < Rows; ++i) {
      for (std::size_t j = 0; j < Columns; ++j) {
        const auto both =
            hn::And(hn::Load(d, a.row(row + i) + w), hn::Load(d, b.row(column + j) + w));
        sums[i][j] = hn::Add(sums[i][j], hn::PopulationCount(both));
      }
    }
  }
  for (std::size_t i = 0; i < Rows; ++i) {
    for (std::size_t j = 0; j < Columns; ++j) {
      counts[(row + i) * b.rows() + column + j] = hn::GetLane(hn::SumOfLanes(d, sums[i][j]));
    }
  }
}

template <std::size_t Rows>
void count_band(const Planes& a, std::size_t row, const Planes& b, std::size_t columns,
                std::uint32_t* counts) {
  std::size_t column = 0;
  for (; column + 2 <= columns; column += 2) count_tile<Rows, 2>(a, row, b, column, counts);
  if (column < columns) count_tile<Rows, 1>(a, row, b, column, counts);
}

void count_table(const Planes& a, const Planes& b, std::size_t columns, std::uint32_t* counts) {
  std::size_t row = 0;
  for (; row + 3 <= a.rows(); row += 3) count_band<3>(a, row, b, columns, counts);
  for (; row < a.rows(); ++row) count_band<1>(a, row, b, columns, counts);
}

std::size_t plane_cell_limit() {
  const bool counts_bits_natively = HWY_TARGET <= HWY_AVX3_DL;
  return hn::Lanes(Words()) * (counts_bits_natively ? 128 : 32);
}

}  // namespace crowdspin::information::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::information {

HWY_EXPORT(mark_code);
HWY_EXPORT(shift_words);
HWY_EXPORT(intersect_words);
HWY_EXPORT(count_table);
HWY_EXPORT(plane_cell_limit);

Planes planes_of(std::span<const std::uint8_t> codes, std::size_t count) {
  Planes planes(count, codes.size());
  for (std::size_t code = 0; code < count; ++code) {
    HWY_DYNAMIC_DISPATCH(mark_code)(codes, code, planes.row(code));
  }
  return planes;
}

void shift_row(const std::uint64_t* in, std::size_t shift, std::size_t words, std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(shift_words)(in, shift, words, out);
}

void intersect_rows(const std::uint64_t* a, const std::uint64_t* b, std::size_t words,
                    std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(intersect_words)(a, b, words, out);
}

void count_overlaps(const Planes& a, const Planes& b, std::size_t columns, std::uint32_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_table)(a, b, columns, counts);
}

std::size_t most_cells_for_planes() { return HWY_DYNAMIC_DISPATCH(plane_cell_limit)(); }

}  // namespace crowdspin::information
#endif
