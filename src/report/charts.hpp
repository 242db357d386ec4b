#pragma once
#include <string>

#include "report/benchmark.hpp"

// SVG for the page of html.hpp, whose style gives solver k the colour of the class sK.
namespace dejamip {

/// Makes text safe in an element or a quoted attribute.
[[nodiscard]] std::string as_html(std::string_view text);

/// A line for each instance, with a mark for each solver at its time. Those that did not finish are hollow.
[[nodiscard]] std::string chart_of_times(const Benchmark& benchmark);

/// For each solver over time, the mean primal gap to the best solution that any has found.
[[nodiscard]] std::string chart_of_gaps(const Benchmark& benchmark);

}  // namespace dejamip
