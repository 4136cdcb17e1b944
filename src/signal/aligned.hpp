#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace crowdspin::signal {

/// Starts on a cache line, as whole vector registers and FFTW's plans need.
template <class T>
using Aligned = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

}  // namespace crowdspin::signal
