#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crowdspin/flow/record.hpp"

// Evidence is z^2 / 2 for a standard score z, plus the logarithm of the test's share of its family.
// By chance, the best evidence of a whole family exceeds e about once in 5 exp(e) times.

namespace crowdspin::flow {

/// The lags at which a channel is tried. Earlier ones get a larger share of the level, so that a
/// long range of lags costs little at the short ones, where most flows are.
struct Lags {
  Lags() = default;
  explicit Lags(std::vector<std::size_t> ascending);
  static Lags from_to(std::size_t first, std::size_t last);

  [[nodiscard]] float log_share_of(std::size_t lag) const;

  std::vector<std::size_t> values;
  std::vector<float> log_shares;
};

/// A target given some variables, its conditions. One thread uses it at a time.
class Fit {
 public:
  virtual ~Fit() = default;

  /// How many more conditions the samples can bear. It is negative if there are too many already.
  [[nodiscard]] virtual int room() const = 0;
  /// Variables of these channels that may tell more about the target, about `each` for a channel.
  [[nodiscard]] virtual std::vector<Variable> propose(std::span<const std::size_t> channels,
                                                      const Lags& lags, std::size_t each) const = 0;
  /// That each variable tells more about the target than the conditions do.
  [[nodiscard]] virtual std::vector<double> evidence(std::span<const Variable> variables) const = 0;
  /// The same for a source that is delayed around the circle by each of the offsets.
  [[nodiscard]] virtual std::vector<float> rotated_evidence(
      std::size_t source, std::span<const std::size_t> offsets) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Fit> without(std::span<const Variable> dropped) const = 0;
  /// The bits that some of the conditions add to the others, at each sample; NaN where a term is
  /// missing. Their mean is the transfer entropy.
  [[nodiscard]] virtual Signal local_bits(std::span<const Variable> added) const = 0;
};

/// By the record's estimator. The first condition must be one of the target's own lags.
std::unique_ptr<Fit> fit_target(const Record& record, std::size_t target,
                                std::vector<Variable> conditions);

/// What a regression on some conditions leaves of a channel.
struct Residual {
  Signal scaled;  ///< In units of its spread, and 0 where a term is missing.
  /// From -1/2 to 1/2 among the samples with a like prediction, and NaN where a term is missing.
  /// These are uniform whatever the conditions, even for counts.
  Signal ranks;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(scaled, ranks);
  }
};

Residual residual_of(const Record& record, std::size_t target, std::vector<Variable> conditions);

/// The channel's own values, rearranged in the order of `ranks`.
std::vector<double> in_order_of(std::span<const double> values, const Signal& ranks);

}  // namespace crowdspin::flow
