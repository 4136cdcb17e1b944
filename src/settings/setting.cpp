#include "crowdspin/settings/setting.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::settings {
namespace {

constexpr double largest_exact_whole = 0x1p53;

double typed_number(std::string_view word) {
  if (const std::optional<double> number = parse_number(trim(word))) return *number;
  throw InputError("{} is not a number. Write it as 200, 0.05 or 1e6.", quote(word));
}

}  // namespace

Setting& Setting::required() {
  required_ = true;
  return *this;
}

Setting& Setting::shown_as(std::string placeholder) {
  placeholder_ = std::move(placeholder);
  return *this;
}

Setting& Setting::unit(std::string name) {
  unit_ = std::move(name);
  return *this;
}

Setting& Setting::at_least(double bound) {
  lower_ = {bound, true};
  return *this;
}

Setting& Setting::above(double bound) {
  lower_ = {bound, false};
  return *this;
}

Setting& Setting::at_most(double bound) {
  upper_ = {bound, true};
  return *this;
}

Setting& Setting::below(double bound) {
  upper_ = {bound, false};
  return *this;
}

Setting& Setting::comma_separated() {
  comma_separated_ = true;
  return placeholder_ == "TEXT" ? shown_as("A,B") : *this;
}

Setting& Setting::names_files() {
  names_files_ = true;
  return placeholder_ == "TEXT" ? shown_as("FILE") : *this;
}

Setting& Setting::incidental() {
  incidental_ = true;
  return *this;
}

std::string Setting::describe_bounds() const {
  std::vector<std::string> parts;
  if (lower_) {
    parts.push_back(fmt::format("{} {:g}", lower_->included ? "at least" : "above", lower_->value));
  }
  if (upper_) {
    parts.push_back(fmt::format("{} {:g}", upper_->included ? "at most" : "below", upper_->value));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

std::string Setting::description() const {
  std::vector<std::string> facts;
  if (!unit_.empty()) facts.push_back("in " + unit_);
  if (lower_ || upper_) facts.push_back(describe_bounds());
  if (!default_.empty() && type_ != Type::flag) facts.push_back("default " + default_.front());
  if (required_) facts.emplace_back("required");
  return facts.empty() ? help_ : fmt::format("{} ({})", help_, fmt::join(facts, "; "));
}

double Setting::bounded(double value) const {
  const bool too_low =
      lower_ && (lower_->included ? value < lower_->value : value <= lower_->value);
  const bool too_high =
      upper_ && (upper_->included ? value > upper_->value : value >= upper_->value);
  if (too_low || too_high) {
    throw InputError("{} is out of range. It must be {}.", value, describe_bounds());
  }
  return value;
}

std::size_t Setting::whole(double value) const {
  if (bounded(value) != std::floor(value) || value < 0 || value > largest_exact_whole) {
    throw InputError("{} is not a whole number from 0 to {}.", value, largest_exact_whole);
  }
  return static_cast<std::size_t>(value);
}

std::size_t Setting::chosen(std::string_view word) const {
  const auto choice = std::ranges::find(choices_, lower_case(word), lower_case);
  if (choice == choices_.end()) {
    throw InputError("{} is not one of {}.{}", quote(word), fmt::join(choices_, ", "),
                     suggestion(word, choices_));
  }
  return choice - choices_.begin();
}

void Setting::assign(Words words, std::string origin) {
  origin_ = std::move(origin);
  if (words.empty() || words.front().empty()) {
    throw InputError("{}--{} needs a value.", origin_, name_);
  }
  try {
    store_(*this, words);
  } catch (const InputError& error) {
    throw InputError("{}--{}: {}", origin_, name_, error.what());
  }
  assigned_ = type_ == Type::flag ? value_() : std::move(words);
}

void Setting::read(std::string_view word, bool& target) const {
  const std::string plain = lower_case(word);
  target = plain == "true" || plain == "yes" || plain == "on" || plain == "1";
  if (!target && plain != "false" && plain != "no" && plain != "off" && plain != "0") {
    throw InputError("{} is neither true nor false.", quote(word));
  }
}

void Setting::read(std::string_view word, std::size_t& target) const {
  // Plain digits are read exactly, since a seed may exceed what a double holds.
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, target);
  if (error == std::errc() && stop == end) {
    bounded(static_cast<double>(target));
  } else {
    target = whole(typed_number(word));
  }
}

void Setting::read(std::string_view word, double& target) const {
  target = bounded(typed_number(word));
}

void Setting::read(std::string_view word, Duration& target) const {
  target = parse_duration(word);
  bounded(target.value);
}

void Setting::read(std::string_view word, std::string& target) const { target = word; }

void Setting::read(std::string_view word, std::vector<std::size_t>& target) const {
  target.clear();
  for (const double point : parse_grid(word)) target.push_back(whole(point));
}

void Setting::read(std::string_view word, std::vector<double>& target) const {
  target = parse_grid(word);
  for (const double point : target) bounded(point);
}

void Setting::read(std::string_view word, std::vector<Duration>& target) const {
  target = parse_duration_grid(word);
  for (const Duration& point : target) bounded(point.value);
}

}  // namespace crowdspin::settings
