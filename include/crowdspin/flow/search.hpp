#pragma once

#include <optional>

#include "crowdspin/flow/fit.hpp"

namespace crowdspin::flow {

/// Where conditions are sought.
struct Reach {
  Lags sources;
  Lags own;
  Lags covariates;
  /// The target's last so many samples are its past, and no others are sought.
  std::optional<std::size_t> history;
};

/// Chooses a target's conditions greedily, a round at a time, each given those before it. Then it
/// drops the sources that later ones have made needless (Lizier and Rubinov 2012).
class Search {
 public:
  /// For the target's own past and the covariates. With `by_regression` the record's estimator is
  /// not asked.
  static Search of_past(const Record& record, std::size_t target, const Reach& reach,
                        bool by_regression);
  /// Goes on from those to the other channels.
  static Search of_sources(std::size_t target, std::vector<Variable> past);

  /// Returns whether the search has ended.
  bool advance(const Record& record, const Reach& reach);

  [[nodiscard]] const std::vector<Variable>& chosen() const { return chosen_; }
  /// The samples could not bear all conditions that were needed.
  [[nodiscard]] bool is_crowded() const { return is_crowded_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chosen_, is_crowded_, has_pruned_, has_ended_);
  }

 private:
  Search(std::size_t target, std::vector<Variable> chosen, bool seeks_sources, bool by_regression)
      : target_(target),
        chosen_(std::move(chosen)),
        seeks_sources_(seeks_sources),
        by_regression_(by_regression) {}

  /// A needless condition costs a regression little, so it takes many in a round and keeps all of
  /// the target's own. With other estimators each is one more dimension.
  [[nodiscard]] bool bears_many(const Record& record) const {
    return by_regression_ || record.method.is_regression();
  }

  struct Candidate {
    Variable variable;
    double surplus;  ///< Its evidence beyond what chance gives among the candidates.
  };

  [[nodiscard]] std::vector<Candidate> weigh(const Fit& fit, std::span<const Variable> variables,
                                             const Record& record, const Reach& reach) const;
  [[nodiscard]] std::vector<Variable> proposals(const Fit& fit, const Record& record,
                                                const Reach& reach) const;
  void prune(std::unique_ptr<Fit> fit, const Record& record, const Reach& reach);

  std::size_t target_;
  std::vector<Variable> chosen_;
  bool seeks_sources_;
  bool by_regression_;
  bool is_crowded_ = false;
  bool has_pruned_ = false;
  bool has_ended_ = false;
};

/// A source's lag with the best evidence.
struct Peak {
  std::size_t lag;
  double evidence;
};

/// For the sources that tell something about the target beyond its `past`, by regression.
std::vector<Peak> find_peaks(const Record& record, std::size_t target, std::vector<Variable> past,
                             const Lags& lags);

}  // namespace crowdspin::flow
