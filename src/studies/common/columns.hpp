#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/memory.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// Stores a list of records as one dataset for each field.
template <class Record>
class Columns {
 public:
  Columns(Job& job, std::string path, const std::vector<Record>& records)
      : job_(job), path_(std::move(path)), records_(records) {}

  template <class Field>
  Columns& numbers(const std::string& name, Field field) {
    const auto number = [&](const Record& record) {
      const auto value = std::invoke(field, record);
      return std::conditional_t<std::is_same_v<decltype(value), const bool>, std::uint8_t,
                                decltype(value)>(value);
    };
    job_.put(path_ + '/' + name, each(records_, number));
    return *this;
  }

  template <class Field>
  Columns& texts(const std::string& name, Field field) {
    std::size_t longest = 0;  // HDF5 pads every text to this.
    for (const Record& record : records_) {
      longest = std::max(longest, std::invoke(field, record).size());
    }
    require_memory(2.0 * longest * records_.size(), path_ + '/' + name,
                   "Shorten the longest name.");
    const auto text = [&](const Record& record) { return std::string(std::invoke(field, record)); };
    job_.put(path_ + '/' + name, each(records_, text));
    return *this;
  }

 private:
  Job& job_;
  std::string path_;
  const std::vector<Record>& records_;
};

}  // namespace crowdspin::studies
