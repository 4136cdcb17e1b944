#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::network {

/// A family of networks as users type it, such as `er:1000:10`.
class Generator {
 public:
  /// Nothing if `text` does not start with a family's name. Refuses impossible parameters.
  static std::optional<Generator> parse(std::string_view text, bool directed);

  /// "clique:N[:REMOVED]", "er:N:DEGREE", ...
  static std::vector<std::string> forms();

  /// Whether different keys give different networks.
  [[nodiscard]] bool is_random() const { return random_; }
  /// The peak memory of `draw`.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] Network draw(const RandomKey& key) const;
  /// Each node's block, for stochastic blocks; otherwise empty.
  [[nodiscard]] std::vector<std::uint32_t> blocks() const;

 private:
  enum class Family : std::uint8_t { clique, er, ba, ws, regular, lattice, blocks, karate };

  /// Checks the parameters and derives the size from them.
  void measure();
  [[nodiscard]] TieList draw_ties(const RandomKey& key) const;

  Family family_ = Family::clique;
  std::vector<double> parameters_;
  bool directed_ = false;
  bool random_ = true;
  double nodes_ = 0;
  double stored_ties_ = 0;
};

}  // namespace crowdspin::network
