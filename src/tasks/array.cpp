#include "crowdspin/tasks/array.hpp"

#include <cstdint>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace crowdspin::tasks {
namespace {

std::size_t longest_of(const std::vector<std::string>& texts) {
  std::size_t longest = 1;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  return longest;
}

std::string padded_to_longest(const std::vector<std::string>& texts) {
  const std::size_t width = longest_of(texts);
  std::string bytes;
  bytes.reserve(texts.size() * width);
  for (const std::string& text : texts) bytes.append(text).append(width - text.size(), '\0');
  return bytes;
}

template <class... Types>
std::vector<double> widened(const Array& array) {
  std::vector<double> numbers;
  const auto take = [&]<class T>(T value) {
    if (array.element() != element_of<T>) return false;
    for (std::size_t at = 0; at < array.bytes().size(); at += sizeof value) {
      std::memcpy(&value, &array.bytes()[at], sizeof value);
      numbers.push_back(static_cast<double>(value));
    }
    return true;
  };
  if (!(take(Types{}) || ...)) throw std::logic_error("the array does not hold numbers");
  return numbers;
}

}  // namespace

std::size_t element_count(std::span<const std::size_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

Array::Array(Element element, Shape shape, std::string bytes)
    : element_(element), shape_(std::move(shape)) {
  if (bytes.size() != size() * element.bytes) {
    throw std::logic_error("an array's shape does not match its values");
  }
  const auto kept = std::make_shared<const std::string>(std::move(bytes));
  data_ = {kept, kept->data()};
}

Array::Array(const std::vector<std::string>& texts)
    : Array({Element::Kind::text, longest_of(texts)}, {texts.size()}, padded_to_longest(texts)) {}

Array::Array(const std::string& text) : Array(std::vector{text}) { shape_.clear(); }

std::string_view Array::bytes() const {
  if (!has_values()) throw std::logic_error("the array's values are not in memory");
  return {data_.get(), size() * element_.bytes};
}

std::vector<double> Array::numbers() const {
  return widened<double, float, std::int64_t, std::int32_t, std::int8_t, std::uint64_t,
                 std::uint32_t, std::uint8_t>(*this);
}

std::vector<std::string> Array::texts() const {
  if (!is_text()) throw std::logic_error("the array does not hold text");
  std::vector<std::string> all;
  for (std::size_t at = 0; at < bytes().size(); at += element_.bytes) {
    all.emplace_back(&bytes()[at], strnlen(&bytes()[at], element_.bytes));
  }
  return all;
}

}  // namespace crowdspin::tasks
