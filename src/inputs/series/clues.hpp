#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "crowdspin/inputs/series.hpp"
#include "crowdspin/table/reader.hpp"

/// What the first rows of a table suggest about it.
namespace crowdspin::inputs {

/// A column's numbers in the first rows, without the cells that hold none.
std::vector<double> first_numbers(const table::Reader& reader, std::size_t column);

bool strictly_rises(const std::vector<double>& numbers);
/// Whether the numbers all differ and, once sorted, mostly lie one step apart.
bool are_evenly_spaced(std::vector<double> numbers);
bool look_like_unix_times(const std::vector<double>& numbers);
/// Whether a first column without a name counts time. Few rows must also rise, since a few counts
/// can be evenly spaced by chance.
bool look_like_elapsed_times(const std::vector<double>& numbers);

/// Opens a table of series. It knows the header by the names that the options give, and the header
/// 0,1,2,... that pandas writes for unnamed columns.
table::Reader open_series_table(const std::string& path, const SeriesRequest& request);

/// Whether the table is one column of equally long runs of 0 and 1, such as 0110100.
bool has_digit_rows(const table::Reader& reader, const SeriesRequest& request);
/// The digits in the reader's row.
std::vector<double> digits_of_row(const table::Reader& reader);

}  // namespace crowdspin::inputs
