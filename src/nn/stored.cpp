#include "nn/stored.hpp"

#include "dejamip/model.hpp"
#include "nn/plan.hpp"
#include "nn/require.hpp"
#include "policy/reading.hpp"

namespace dejamip::nn {
namespace {

constexpr std::string_view prefix = "network.";
constexpr const char* shape_name = "network.shape";

bool is_ours(const std::pair<const std::string, Tensor>& entry) { return entry.first.starts_with(prefix); }

/// Five sizes, and four more if there is a scorer.
Tensor tensor_of(const Shape& shape) {
  std::vector sizes{shape.column_features, shape.row_features, shape.outputs, shape.width, shape.rounds};
  const auto [features, width, layers, outputs] = shape.scorer;
  if (shape.has_scorer()) sizes.insert(sizes.end(), {features, width, layers, outputs});
  return {{sizes.size()}, {sizes.begin(), sizes.end()}};
}

Shape read_shape(const Part& part) {
  constexpr const char* fault = "the network's shape is not five or nine sizes";
  const auto found = part.tensors.find(shape_name);
  require(found != part.tensors.end(), "the network's shape is missing");
  const std::vector<double>& values = found->second.values;
  require(all_within(values, 0, 1e9), fault);
  std::vector<int> sizes(values.begin(), values.end());
  sizes.resize(9);
  const Shape shape{sizes[0], sizes[1], sizes[2],
                    sizes[3], sizes[4], {sizes[5], sizes[6], sizes[7], sizes[8]}};
  require(tensor_of(shape) == found->second, fault);
  return shape;
}

Matrix read_matrix(const Tensor& tensor) {
  require(tensor.shape.size() == 2 && all_within(tensor.shape, 0, 1e9), "a weight is not a matrix");
  require(all_finite(tensor.values), "a weight is not finite");
  Matrix matrix;
  matrix.rows = static_cast<int>(tensor.shape[0]);
  matrix.columns = static_cast<int>(tensor.shape[1]);
  matrix.values.assign(tensor.values.begin(), tensor.values.end());
  return matrix;
}

}  // namespace

void store(const Network& network, Part& part) {
  std::erase_if(part.tensors, is_ours);
  part.tensors[shape_name] = tensor_of(network.shape);
  for (const auto& [name, matrix] : network.weights)
    part.tensors[std::string(prefix) + name] = {
        {static_cast<std::size_t>(matrix.rows), static_cast<std::size_t>(matrix.columns)},
        {matrix.values.begin(), matrix.values.end()}};
}

std::optional<Network> load(const Part& part) try {
  if (std::ranges::none_of(part.tensors, is_ours)) return std::nullopt;
  Network network{read_shape(part)};
  const Plan plan(network.shape);
  for (const auto& entry : part.tensors)
    if (is_ours(entry) && entry.first != shape_name)
      network.weights[entry.first.substr(prefix.size())] = read_matrix(entry.second);
  plan.check(network.weights);
  return network;
} catch (const std::invalid_argument& fault) {
  throw InputError("the policy's part '" + part.name + "' is damaged: " + fault.what());
}

void store(const Forest& forest, const std::string& name, Part& part) {
  Tensor& nodes = part.tensors[name + ".nodes"] = {{forest.nodes.size(), 4}};
  for (const auto& [feature, value, below, rest] : forest.nodes)
    nodes.values.insert(nodes.values.end(), {1.0 * feature, value, 1.0 * below, 1.0 * rest});
  part.tensors[name + ".roots"] = {{forest.roots.size()}, {forest.roots.begin(), forest.roots.end()}};
}

std::optional<Forest> load_forest(const Part& part, const std::string& name, std::size_t features) {
  if (!part.tensors.contains(name + ".nodes")) return std::nullopt;
  const std::span<const double> nodes = finite_values(part, name + ".nodes"),
                                roots = finite_values(part, name + ".roots");
  const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -1.0, 1e9)); };
  require_readable(nodes.size() % 4 == 0 && all_finite(part.tensors.at(name + ".nodes").values));
  Forest forest;
  for (std::size_t k = 0; k < nodes.size(); k += 4)
    forest.nodes.push_back(
        {whole(nodes[k]), static_cast<float>(nodes[k + 1]), whole(nodes[k + 2]), whole(nodes[k + 3])});
  std::ranges::transform(roots, std::back_inserter(forest.roots), whole);
  require_readable(forest.is_sound(features));
  return forest;
}

}  // namespace dejamip::nn
