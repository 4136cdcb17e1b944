#include "crowdspin/settings/set.hpp"

#include <algorithm>
#include <array>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::settings {

Setting& Set::declare(std::string name, std::string help, Type type,
                      decltype(Setting::store_) store, std::function<Words()> value) {
  constexpr std::array placeholders{"",     "",     "N",    "X",    "DURATION",
                                    "TEXT", "TEXT", "GRID", "GRID", "GRID"};
  Setting& setting = settings_.emplace_back();
  setting.name_ = std::move(name);
  setting.help_ = std::move(help);
  setting.section_ = section_;
  setting.type_ = type;
  setting.placeholder_ = placeholders.at(static_cast<std::size_t>(type));
  setting.store_ = std::move(store);
  setting.value_ = std::move(value);
  setting.default_ = setting.value_();
  return setting;
}

Setting* Set::find(std::string_view name) {
  const auto setting = std::ranges::find(settings_, name, &Setting::name_);
  return setting == settings_.end() ? nullptr : &*setting;
}

std::optional<std::string> Set::nearest_name(std::string_view name) const {
  Words names;
  for (const Setting& setting : settings_) names.push_back(setting.name_);
  return nearest(name, names);
}

Given Set::check(Given given) const {
  for (const Setting& setting : settings_) {
    const Words value = setting.value_();
    if (value.empty() && (setting.required_ || !setting.default_.empty())) {
      throw InputError("--{} is needed: {}.", setting.name_, setting.help_);
    }
    if (value == setting.default_ && !setting.insisted_) continue;
    if (!value.empty() && !setting.is_assigned()) Setting(setting).assign(value);
    given.add(setting.name_, setting.origin_);
  }
  return given;
}

}  // namespace crowdspin::settings
