#include <cmath>
#include <map>
#include <numeric>

#include "flow/estimators.hpp"
#include "flow/regression.hpp"

namespace crowdspin::flow {
namespace {

using information::no_symbol;

/// Each sample's combination of some classes, numbered as they occur; -1 if one is missing.
struct Combinations {
  explicit Combinations(std::size_t samples) : codes(samples) {}

  void join(const std::vector<std::uint8_t>& symbols, std::size_t classes) {
    std::vector<int> numbers(count * classes, -1);
    count = 0;
    for (std::size_t t = 0; t < codes.size(); ++t) {
      if (codes[t] < 0 || symbols[t] == no_symbol) {
        codes[t] = -1;
        continue;
      }
      int& number = numbers[codes[t] * classes + symbols[t]];
      if (number < 0) number = static_cast<int>(count++);
      codes[t] = number;
    }
  }

  std::vector<int> codes;
  std::size_t count = 1;
};

/// The counts of (conditions, target, source) and their margins.
struct ConditionalTable {
  ConditionalTable(const Combinations& given, const information::Symbols& target,
                   const Combinations& source)
      : futures(target.classes),
        sources(source.count),
        joint(given.count * futures * sources),
        with_future(given.count * futures),
        with_source(given.count * sources),
        alone(given.count) {
    for (std::size_t t = 0; t < given.codes.size(); ++t) {
      if ((given.codes[t] | source.codes[t]) < 0) continue;
      ++joint[(given.codes[t] * futures + target.values[t]) * sources + source.codes[t]];
    }
    for (std::size_t cell = 0; cell < joint.size(); ++cell) {
      const std::size_t condition = cell / sources / futures;
      with_future[cell / sources] += joint[cell];
      with_source[condition * sources + cell % sources] += joint[cell];
      alone[condition] += joint[cell];
    }
  }

  [[nodiscard]] double bits_of(std::size_t cell) const {
    const std::size_t condition = cell / sources / futures;
    return std::log2(1.0 * joint[cell] * alone[condition] / with_future[cell / sources] /
                     with_source[condition * sources + cell % sources]);
  }

  [[nodiscard]] double bits() const {
    double sum = 0;
    for (std::size_t cell = 0; cell < joint.size(); ++cell) {
      if (joint[cell] > 0) sum += joint[cell] * bits_of(cell);
    }
    return sum / std::max(1.0, std::reduce(alone.begin(), alone.end(), 0.0));
  }

  std::size_t futures;
  std::size_t sources;
  std::vector<std::uint32_t> joint, with_future, with_source, alone;
};

class TableInformation final : public Information {
 public:
  TableInformation(const Record& record, std::size_t target, std::vector<Variable> conditions)
      : record_(record), target_(record.symbols[target]), given_(record.samples()) {
    double most_classes = 2;
    for (const auto& symbols : record.symbols)
      most_classes = std::max<double>(most_classes, symbols.classes);
    if (record.symbols_are_input) {
      given_ = combine(readings_of(conditions));
    } else {
      const Regression regression(record, target, std::move(conditions));
      take_classes_of(regression);
      room_ = regression.room();
    }
    for (std::size_t t = 0; t < record.samples(); ++t) {
      if (target_.values[t] == no_symbol) given_.codes[t] = -1;
    }
    // A cell should hold five samples.
    const double rows = record.samples() - std::ranges::count(given_.codes, -1);
    const double spare = (rows + 1) / 5 / (given_.count * target_.classes * most_classes + 1);
    if (record.symbols_are_input || spare < 1)
      room_ = std::floor(std::log(spare) / std::log(most_classes));
  }

  [[nodiscard]] int room() const override { return room_; }

  [[nodiscard]] std::vector<double> bits(std::span<const Reading> readings,
                                         std::size_t history) const override {
    std::vector<double> found;
    for (const Reading reading : readings) {
      found.push_back(
          ConditionalTable(given_, target_, combine(with_history(reading, history))).bits());
    }
    return found;
  }

  [[nodiscard]] Signal local_bits(std::span<const Variable> variables) const override {
    const Combinations source = combine(readings_of(variables));
    const ConditionalTable table(given_, target_, source);
    Signal bits(record_.zeros().size(), NAN);
    for (std::size_t t = 0; t < record_.samples(); ++t) {
      if ((given_.codes[t] | source.codes[t]) < 0) continue;
      bits[t] = table.bits_of(
          (given_.codes[t] * table.futures + target_.values[t]) * table.sources + source.codes[t]);
    }
    return bits;
  }

 private:
  [[nodiscard]] Combinations combine(const std::vector<Reading>& readings) const {
    Combinations combinations(record_.samples());
    for (const Reading reading : readings) {
      const information::Symbols& symbols = record_.symbols[reading.channel];
      combinations.join(read_source(record_, symbols.values, reading, no_symbol), symbols.classes);
    }
    return combinations;
  }

  /// The target's classes keep their sizes, and go to the samples by their residuals.
  void take_classes_of(const Regression& regression) {
    std::vector<double> classes;
    for (const std::uint8_t symbol : target_.values)
      classes.push_back(symbol == no_symbol ? missing : symbol);
    const bool has_any = !std::ranges::all_of(classes, is_missing);
    if (has_any) classes = in_order_of(classes, regression.residual_ranks());
    for (std::size_t t = 0; t < classes.size(); ++t) {
      target_.values[t] = has_any && regression.used()[t] > 0 ? classes[t] : no_symbol;
    }
  }

  const Record& record_;
  information::Symbols target_;
  Combinations given_;
  int room_ = 0;
};

}  // namespace

std::unique_ptr<Information> table_information(const Record& record, std::size_t target,
                                               std::vector<Variable> conditions) {
  return std::make_unique<TableInformation>(record, target, std::move(conditions));
}

}  // namespace crowdspin::flow
