#pragma once

#include "tool/chart/chart.hpp"

namespace legato::tool::chart {

/// The HTML page on which the chart plays. tool/web/chart/data.js describes the data in it.
[[nodiscard]] std::string to_page(const Chart& chart);

} // namespace legato::tool::chart
