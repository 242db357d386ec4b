// What passes between dejamip and dejamip-fit: raw numbers, for two programs on one machine.
#pragma once
#include <iosfwd>

#include "nn/lesson.hpp"

namespace dejamip::nn {

/// A graph that examples share is sent once.
void send(std::ostream& out, const Lesson& lesson);
void send(std::ostream& out, const Network& network);

/// These throw std::invalid_argument if the data is cut off or comes from another version.
[[nodiscard]] Lesson receive_lesson(std::istream& in);
[[nodiscard]] Network receive_network(std::istream& in);

}  // namespace dejamip::nn
