#pragma once

#include "crowdspin/maxent/landscape.hpp"

namespace crowdspin::maxent {

/// The saddles that a minimum spanning tree makes of these connections between minima.
std::vector<Saddle> join_valleys(std::vector<Saddle> connections, std::size_t minima);

/// Sorts minima by energy, and equal ones by their states.
void sort_deepest_first(std::vector<Minimum>& minima);

/// Minima, basins and saddles from all states.
Landscape exact_landscape(const Model& model, const Patterns& patterns);

}  // namespace crowdspin::maxent
