#include "nn/wire.hpp"

#include <cstdint>
#include <istream>
#include <ostream>

#include "nn/plan.hpp"
#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

/// Changes with this format and with the architecture, since a dejamip-fit for CUDA is built separately.
constexpr std::uint64_t version = 0x6465'6a61'6669'7402;

class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) { (*this)(version); }

  void operator()(const auto&... values) { (put(values), ...); }

 private:
  template <class T>
  void put(const T& value) {
    out_.write(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    if constexpr (std::is_arithmetic_v<T>) {
      out_.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    } else {
      for (const T& value : values) put(value);
    }
  }
  void put(const ParentLp& lp) {
    (*this)(lp.rows, lp.price, lp.lower, lp.upper, lp.candidates, lp.fractions);
  }
  void put(const Matrix& matrix) { (*this)(matrix.rows, matrix.columns, matrix.values); }
  void put(const Edges& edges) { (*this)(edges.start, edges.target, edges.value); }
  void put(const Network& network) {
    Plan(network.shape).check(network.weights);
    put(network.shape);
    for (const auto& [name, matrix] : network.weights) put(matrix);
  }

  std::ostream& out_;
};

class Reader {
 public:
  explicit Reader(std::istream& in) : in_(in) {
    require(next<std::uint64_t>() == version, "dejamip and dejamip-fit are of different versions");
  }

  void operator()(auto&... values) { (get(values), ...); }
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  void read(void* to, std::size_t bytes) {
    require(in_.read(static_cast<char*>(to), bytes).good(),
            "the data between dejamip and dejamip-fit is cut off");
  }
  template <class T>
  void get(T& value) {
    read(&value, sizeof(T));
  }
  template <class T>
  void get(std::vector<T>& values) {
    values.resize(next<std::size_t>());
    if constexpr (std::is_arithmetic_v<T>) {
      read(values.data(), values.size() * sizeof(T));
    } else {
      for (T& value : values) get(value);
    }
  }
  void get(ParentLp& lp) { (*this)(lp.rows, lp.price, lp.lower, lp.upper, lp.candidates, lp.fractions); }
  void get(Matrix& matrix) { (*this)(matrix.rows, matrix.columns, matrix.values); }
  void get(Edges& edges) { (*this)(edges.start, edges.target, edges.value); }
  void get(Network& network) {
    const Plan plan(network.shape = next<Shape>());
    for (const auto& [name, size] : plan.sizes()) get(network.weights[name]);
  }

  std::istream& in_;
};

}  // namespace

void send(std::ostream& out, const Network& network) { Writer{out}(network); }

Network receive_network(std::istream& in) { return Reader(in).next<Network>(); }

void send(std::ostream& out, const AdmmRequest& request) { Writer{out}(request.parents, request.iterations); }

AdmmRequest receive_admm_request(std::istream& in) {
  AdmmRequest request;
  Reader{in}(request.parents, request.iterations);
  return request;
}

void send(std::ostream& out, const AdmmReply& reply) { Writer{out}(reply.gains, reply.seconds); }

AdmmReply receive_admm_reply(std::istream& in) {
  AdmmReply reply;
  Reader{in}(reply.gains, reply.seconds);
  return reply;
}

void send(std::ostream& out, const ForestLesson& lesson) {
  Writer{out}(lesson.rows, lesson.labels, lesson.weights, lesson.trends, lesson.trees, lesson.depth);
}

ForestLesson receive_forest_lesson(std::istream& in) {
  ForestLesson lesson;
  Reader{in}(lesson.rows, lesson.labels, lesson.weights, lesson.trends, lesson.trees, lesson.depth);
  return lesson;
}

void send(std::ostream& out, const Forest& forest) { Writer{out}(forest.nodes, forest.roots); }

Forest receive_forest(std::istream& in) {
  Forest forest;
  Reader{in}(forest.nodes, forest.roots);
  return forest;
}

void send(std::ostream& out, const Lesson& lesson) {
  Writer write(out);
  write(lesson.shape, lesson.coverages, lesson.steps, lesson.seed, lesson.start.has_value());
  if (lesson.start) write(*lesson.start);
  write(lesson.examples.size());
  std::map<const Graph*, std::size_t> numbers;
  for (const auto& [graph, targets, weights, choices] : lesson.examples) {
    write(targets, weights, choices.start, choices.column, choices.features);
    if (!lesson.shape.has_graph()) continue;
    const auto [entry, is_new] = numbers.emplace(graph.get(), numbers.size());
    write(entry->second);
    if (is_new) write(graph->columns, graph->rows, graph->by_row, graph->by_column);
  }
}

Lesson receive_lesson(std::istream& in) {
  Reader read(in);
  Lesson lesson;
  read(lesson.shape, lesson.coverages, lesson.steps, lesson.seed);
  if (read.next<bool>()) lesson.start = read.next<Network>();
  lesson.examples.resize(read.next<std::size_t>());
  std::vector<std::shared_ptr<Graph>> graphs;
  for (Example& example : lesson.examples) {
    Choices& choices = example.choices;
    read(example.targets, example.weights, choices.start, choices.column, choices.features);
    if (!lesson.shape.has_graph()) continue;
    const auto number = read.next<std::size_t>();
    if (number == graphs.size()) {
      Graph& graph = *graphs.emplace_back(std::make_shared<Graph>());
      read(graph.columns, graph.rows, graph.by_row, graph.by_column);
    }
    example.graph = graphs.at(number);
  }
  return lesson;
}

}  // namespace dejamip::nn
