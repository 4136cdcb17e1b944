#pragma once

#include <functional>
#include <span>
#include <vector>

namespace crowdspin::maxent {

/// Limited-memory BFGS for convex functions, from the origin, an iteration at a time.
class QuasiNewton {
 public:
  struct Evaluation {
    double value = 0;
    std::vector<double> gradient;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(value, gradient);
    }
  };
  using Objective = std::function<Evaluation(std::span<const double>)>;

  explicit QuasiNewton(std::size_t size) : point_(size) {}

  /// The first call only evaluates the origin. False if no lower point was found.
  bool iterate(const Objective& objective);

  [[nodiscard]] std::span<const double> point() const { return point_; }
  [[nodiscard]] std::span<const double> gradient() const { return here_.gradient; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(point_, here_, moves_, gradient_changes_);
  }

 private:
  [[nodiscard]] std::vector<double> ascent() const;
  void remember(std::vector<double> move, std::vector<double> gradient_change);

  std::vector<double> point_;
  Evaluation here_;
  std::vector<std::vector<double>> moves_;
  std::vector<std::vector<double>> gradient_changes_;
};

}  // namespace crowdspin::maxent
