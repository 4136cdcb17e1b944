#include "inputs/video/ethogram.hpp"

#include <algorithm>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::inputs {
namespace {

using fieldstudy::Category;
using fieldstudy::Pace;

template <class Value>
using Vocabulary = std::map<std::string, Value, std::less<>>;

const Vocabulary<Category>& category_words() {
  using enum Category;
  static const Vocabulary<Category> words{{"violence", violence},
                                          {"aggressing", aggressing},
                                          {"approaching", approaching},
                                          {"distancing", distancing},
                                          {"falling", falling},
                                          {"deescalating", deescalating},
                                          {"de-escalating", deescalating},
                                          {"blocked", blocked},
                                          {"present", present},
                                          {"other", other}};
  return words;
}

const Vocabulary<Pace>& pace_words() {
  static const Vocabulary<Pace> words{{"walk", Pace::walk},   {"walking", Pace::walk},
                                      {"normal", Pace::walk}, {"energetic", Pace::energetic},
                                      {"run", Pace::run},     {"running", Pace::run}};
  return words;
}

template <class Value>
Value word_in_cell(const table::Reader& reader, std::size_t column,
                   const Vocabulary<Value>& vocabulary) {
  const auto found = vocabulary.find(table::folded(reader.cell(column)));
  if (found != vocabulary.end()) return found->second;
  std::vector<std::string> words;
  for (const auto& entry : vocabulary) words.push_back(entry.first);
  reader.reject(column, fmt::format("is none of {}.{}", list_names(words),
                                    suggestion(reader.cell(column), words)));
}

/// BORIS puts bars between sets of modifiers, commas within a set, and None for an unused set.
std::vector<std::string> separate_modifiers(std::string_view modifiers) {
  std::vector<std::string> parts;
  for (const std::string_view set : split(modifiers, '|')) {
    if (set.find(',') != std::string_view::npos) parts.push_back(table::folded(set));
    for (const std::string_view part : split(set, ',')) parts.push_back(table::folded(part));
  }
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "none"; });
  return parts;
}

}  // namespace

Ethogram::Ethogram(const std::string& path, const table::Format& format) {
  if (path.empty()) {
    for (const auto& [word, category] : category_words()) rules_[{word, ""}] = {category, {}};
    return;
  }
  read(table::Reader(path, format,
                     {.is_header = table::header_with({"behavior", "behaviour", "category"}),
                      .short_rows = true}));
  rules_.try_emplace({"present", ""}, Rule{Category::present, {}});
}

void Ethogram::read(table::Reader reader) {
  const std::size_t behaviour = reader.column(reader.find("behaviour") ? "behaviour" : "behavior");
  const std::size_t category = reader.column("category");
  const auto modifier = reader.find_any({"modifier", "modifiers"});
  const auto pace = reader.find("pace");
  while (reader.next()) {
    if (reader.lacks_name(behaviour)) reader.reject(behaviour, "names no behaviour: fill it in");
    Rule rule{word_in_cell(reader, category, category_words()), {}};
    if (pace && !reader.lacks_name(*pace)) rule.pace = word_in_cell(reader, *pace, pace_words());
    const bool is_specific = modifier && !reader.lacks_name(*modifier);
    const std::pair key{table::folded(reader.cell(behaviour)),
                        is_specific ? table::folded(reader.cell(*modifier)) : ""};
    if (rules_.try_emplace(key, rule).first->second != rule) {
      reader.reject(behaviour, "has another meaning further up: keep one of the two rows");
    }
  }
}

std::optional<Meaning> Ethogram::meaning_of(std::string_view behaviour, std::string_view modifiers,
                                            std::string_view where) const {
  const std::string name = table::folded(behaviour);
  const std::vector<std::string> parts = separate_modifiers(modifiers);
  std::optional<Category> category;
  std::optional<Pace> pace;
  for (const std::string& part : parts) {
    const auto found = rules_.find({name, part});
    if (found == rules_.end()) continue;
    const Rule& rule = found->second;
    if ((category && category != rule.category) || (pace && rule.pace && pace != rule.pace)) {
      throw InputError(
          "{}: the modifiers {} of {} fit rows of the ethogram that disagree: keep one", where,
          quote(modifiers), quote(behaviour));
    }
    category = rule.category;
    pace = pace ? pace : rule.pace;
  }
  if (const auto general = rules_.find({name, ""}); general != rules_.end()) {
    category = category.value_or(general->second.category);
    pace = pace ? pace : general->second.pace;
  }
  if (!category) return std::nullopt;
  for (const std::string& part : parts) {
    if (!pace && pace_words().contains(part)) pace = pace_words().at(part);
  }
  const bool is_movement = category == Category::approaching || category == Category::distancing;
  if (is_movement && !pace && !parts.empty()) {
    throw InputError(
        "{}: the pace of {} is not clear from its modifiers {}, and synchrony depends on it: give "
        "walk, energetic or run in the column 'pace' of an --ethogram",
        where, quote(behaviour), quote(modifiers));
  }
  return Meaning{*category, pace.value_or(Pace::walk)};
}

}  // namespace crowdspin::inputs
