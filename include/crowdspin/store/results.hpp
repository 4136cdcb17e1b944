#pragma once

#include <concepts>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/matrix.hpp"

namespace crowdspin::store {

using Shape = std::vector<std::size_t>;
std::size_t element_count(std::span<const std::size_t> shape);

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class Range>
concept Numbers = std::ranges::contiguous_range<Range> &&
    Number<std::ranges::range_value_t<Range>> && !std::convertible_to<Range, std::string_view>;

/// The type of an array's elements. Text is UTF-8, padded with zeros to `bytes`.
struct Element {
  enum class Kind : std::size_t { real, integer, natural, text } kind;
  std::size_t bytes;

  bool operator==(const Element&) const = default;
};

template <Number T>
inline constexpr Element element_of{std::is_floating_point_v<T> ? Element::Kind::real
                                    : std::is_signed_v<T>       ? Element::Kind::integer
                                                                : Element::Kind::natural,
                                    sizeof(T)};

/// A copy of a number, a text, or an array of either, as HDF5 stores it.
struct Array {
  Element element{};
  Shape shape;
  Bytes data;

  template <Number T>
  Array(T value) : Array(std::span(&value, 1), Shape{}) {}
  template <Numbers Range>
  Array(const Range& values) : Array(values, Shape{std::ranges::size(values)}) {}
  template <Number T>
  Array(const Matrix<T>& values) : Array(values.flat(), Shape{values.rows(), values.columns()}) {}
  template <Numbers Range>
  Array(const Range& values, Shape dimensions)
      : element(element_of<std::ranges::range_value_t<Range>>),
        shape(std::move(dimensions)),
        data(reinterpret_cast<const char*>(std::ranges::data(values)),
             std::ranges::size(values) * element.bytes) {}

  Array(const std::vector<std::string>& texts);
  Array(const std::string& text);
  Array(std::string_view text) : Array(std::string(text)) {}
  Array(const char* text) : Array(std::string(text)) {}
};

/// Datasets and attributes that wait in memory until the run has succeeded.
class Results {
 public:
  /// `put("/sweep/temperature", values, "energy")`, or `put(path, {values, {S, C, N}}, unit)`.
  /// Pure numbers have the unit "1", and names "text".
  void put(const std::string& path, Array value, std::string_view unit);
  /// An attribute of a dataset, of a group, or of "/".
  void annotate(const std::string& path, const std::string& name, Array value);

  /// Adds everything to an HDF5 file, which is created if there is none.
  void write(const std::string& file) const;

 private:
  std::map<std::string, Array> datasets_;
  std::map<std::string, std::map<std::string, Array>> attributes_;
};

}  // namespace crowdspin::store
