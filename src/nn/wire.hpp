// What passes between dejamip and dejamip-fit: raw numbers, for two programs on one machine.
#pragma once
#include <iosfwd>

#include "nn/forest.hpp"
#include "nn/lesson.hpp"
#include "nn/parent_lp.hpp"

namespace dejamip::nn {

/// A graph that examples share is sent once.
void send(std::ostream& out, const Lesson& lesson);
void send(std::ostream& out, const Network& network);
void send(std::ostream& out, const AdmmRequest& request);
void send(std::ostream& out, const AdmmReply& reply);
void send(std::ostream& out, const ForestLesson& lesson);
void send(std::ostream& out, const Forest& forest);

/// These throw std::invalid_argument if the data is cut off or comes from another version.
[[nodiscard]] Lesson receive_lesson(std::istream& in);
[[nodiscard]] Network receive_network(std::istream& in);
[[nodiscard]] AdmmRequest receive_admm_request(std::istream& in);
[[nodiscard]] AdmmReply receive_admm_reply(std::istream& in);
[[nodiscard]] ForestLesson receive_forest_lesson(std::istream& in);
[[nodiscard]] Forest receive_forest(std::istream& in);

}  // namespace dejamip::nn
