#pragma once

#include <concepts>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin::tasks {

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

/// A number, a text, or a row-major array of either. Copies share the elements, which never change.
class Array {
 public:
  template <Number T>
  Array(T value) : Array(std::span(&value, 1), Shape{}) {}
  template <Numbers Range>
  Array(const Range& values) : Array(values, Shape{std::ranges::size(values)}) {}
  template <Numbers Range>
  Array(const Range& values, Shape shape)
      : Array(element_of<std::ranges::range_value_t<Range>>, std::move(shape),
              std::string(reinterpret_cast<const char*>(std::ranges::data(values)),
                          std::span(values).size_bytes())) {}
  template <Number T>
  Array(Matrix<T> values) : element_(element_of<T>), shape_{values.rows(), values.columns()} {
    const auto kept = std::make_shared<const Matrix<T>>(std::move(values));
    data_ = {kept, reinterpret_cast<const char*>(kept->flat().data())};
  }

  Array(const std::vector<std::string>& texts);
  Array(const std::string& text);
  Array(std::string_view text) : Array(std::string(text)) {}
  Array(const char* text) : Array(std::string(text)) {}

  Array(Element element, Shape shape, std::string bytes);
  /// Without `data` only the form is known, as of a dataset that went straight to a file.
  Array(Element element, Shape shape, std::shared_ptr<const char> data = nullptr)
      : element_(element), shape_(std::move(shape)), data_(std::move(data)) {}

  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return element_count(shape_); }
  [[nodiscard]] bool is_text() const { return element_.kind == Element::Kind::text; }
  [[nodiscard]] bool has_values() const { return data_ != nullptr || size() == 0; }
  [[nodiscard]] std::string_view bytes() const;

  // Flattened.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::string> texts() const;

 private:
  Element element_;
  Shape shape_;
  std::shared_ptr<const char> data_;
};

}  // namespace crowdspin::tasks
