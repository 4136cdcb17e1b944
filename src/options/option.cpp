#include "crowdspin/options/option.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/options/ini.hpp"

namespace crowdspin::options {
namespace {

constexpr double largest_exact_whole = 0x1p53;

double option_number(std::string_view word) {
  if (const std::optional<double> number = parse_number(trim(word))) return *number;
  throw InputError("{} is not a number. Write it as 200, 0.05 or 1e6.", quote(word));
}

}  // namespace

Option& Option::fallback(std::string text) {
  fallback_ = std::move(text);
  return *this;
}

Option& Option::required() {
  required_ = true;
  return *this;
}

Option& Option::shown_as(std::string placeholder) {
  placeholder_ = std::move(placeholder);
  return *this;
}

Option& Option::unit(std::string name) {
  unit_ = std::move(name);
  return *this;
}

Option& Option::at_least(double bound) {
  lower_ = {bound, true};
  return *this;
}

Option& Option::above(double bound) {
  lower_ = {bound, false};
  return *this;
}

Option& Option::at_most(double bound) {
  upper_ = {bound, true};
  return *this;
}

Option& Option::below(double bound) {
  upper_ = {bound, false};
  return *this;
}

Option& Option::comma_separated() {
  comma_separated_ = true;
  return shown_as("A,B");
}

Option& Option::names_files() {
  names_files_ = true;
  return placeholder_ == "TEXT" ? shown_as("FILE") : *this;
}

Option& Option::incidental() {
  incidental_ = true;
  return *this;
}

std::string Option::text() const { return join_words(words_); }

std::string Option::usage() const {
  if (arity_ == Arity::flag) return "--" + name_;
  if (!choices_.empty()) return fmt::format("--{} {}", name_, fmt::join(choices_, "|"));
  const bool repeats = arity_ == Arity::many && !comma_separated_ && !placeholder_.ends_with("...");
  return fmt::format("--{} {}{}", name_, placeholder_, repeats ? "..." : "");
}

std::string Option::describe_bounds() const {
  std::vector<std::string> parts;
  if (lower_) {
    parts.push_back(fmt::format("{} {:g}", lower_->included ? "at least" : "above", lower_->value));
  }
  if (upper_) {
    parts.push_back(fmt::format("{} {:g}", upper_->included ? "at most" : "below", upper_->value));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

std::string Option::description() const {
  std::vector<std::string> facts;
  if (!unit_.empty()) facts.push_back("in " + unit_);
  if (lower_ || upper_) facts.push_back(describe_bounds());
  if (fallback_) facts.push_back("default " + *fallback_);
  if (required_) facts.emplace_back("required");
  return facts.empty() ? help_ : fmt::format("{} ({})", help_, fmt::join(facts, "; "));
}

double Option::bounded(double value) const {
  const bool too_low =
      lower_ && (lower_->included ? value < lower_->value : value <= lower_->value);
  const bool too_high =
      upper_ && (upper_->included ? value > upper_->value : value >= upper_->value);
  if (too_low || too_high) {
    throw InputError("{} is out of range. It must be {}.", value, describe_bounds());
  }
  return value;
}

double Option::whole(double value, double lowest, double highest) const {
  if (bounded(value) != std::floor(value) || value < lowest || value > highest) {
    throw InputError("{} is not a whole number from {} to {}.", value, lowest, highest);
  }
  return value;
}

std::size_t Option::chosen() const {
  const auto choice = std::ranges::find(choices_, lower_case(words_[0]), lower_case);
  if (choice == choices_.end()) {
    throw InputError("{} is not one of {}.{}", quote(words_[0]), fmt::join(choices_, ", "),
                     suggestion(words_[0], choices_));
  }
  return choice - choices_.begin();
}

void Option::convert(bool& target) {
  const std::string word = lower_case(words_[0]);
  target = word == "true" || word == "yes" || word == "on" || word == "1";
  if (!target && word != "false" && word != "no" && word != "off" && word != "0") {
    throw InputError("{} is neither true nor false.", quote(words_[0]));
  }
  words_ = {target ? "true" : "false"};
  given_ = target;
}

void Option::convert(int& target) {
  using Limits = std::numeric_limits<int>;
  target = static_cast<int>(whole(option_number(words_[0]), Limits::min(), Limits::max()));
}

void Option::convert(std::size_t& target) {
  // Plain digits are read exactly, since a seed may exceed what a double holds.
  const char* const end = words_[0].data() + words_[0].size();
  const auto [stop, error] = std::from_chars(words_[0].data(), end, target);
  if (error == std::errc() && stop == end) {
    bounded(static_cast<double>(target));
  } else {
    target = static_cast<std::size_t>(whole(option_number(words_[0]), 0, largest_exact_whole));
  }
}

void Option::convert(double& target) { target = bounded(option_number(words_[0])); }

void Option::convert(Duration& target) {
  target = parse_duration(words_[0]);
  bounded(target.value);
}

void Option::convert(std::string& target) { target = words_[0]; }

void Option::convert(std::vector<std::string>& target) {
  target.clear();
  for (const std::string& word : words_) {
    if (!comma_separated_) {
      target.push_back(word);
      continue;
    }
    for (const std::string_view part : split(word, ',')) {
      if (!part.empty()) target.emplace_back(part);
    }
  }
}

void Option::convert(std::vector<std::size_t>& target) {
  target.clear();
  for (const double point : parse_grid(words_[0])) {
    target.push_back(static_cast<std::size_t>(whole(point, 0, largest_exact_whole)));
  }
}

void Option::convert(std::vector<double>& target) {
  target = parse_grid(words_[0]);
  for (const double point : target) bounded(point);
}

void Option::convert(std::vector<Duration>& target) {
  target = parse_duration_grid(words_[0]);
  for (const Duration& point : target) bounded(point.value);
}

}  // namespace crowdspin::options
