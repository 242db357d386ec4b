#include "fit/boosting.hpp"

#include <xgboost/c_api.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int code) {
  if (code != 0) throw std::runtime_error(XGBGetLastError());
}

Handle matrix_of(const ForestLesson& lesson) {
  DMatrixHandle raw = nullptr;
  check(XGDMatrixCreateFromMat(lesson.rows.values.data(), lesson.rows.rows, lesson.rows.columns, NAN, &raw));
  Handle matrix(raw, XGDMatrixFree);
  for (const auto& [field, values] :
       {std::pair("label", &lesson.labels), std::pair("weight", &lesson.weights)}) {
    const nlohmann::json array{{"data", {reinterpret_cast<std::uintptr_t>(values->data()), true}},
                               {"shape", {values->size()}},
                               {"typestr", "<f4"},
                               {"version", 3}};
    check(XGDMatrixSetInfoFromInterface(raw, field, array.dump().c_str()));
  }
  return matrix;
}

Forest forest_of(BoosterHandle booster) {
  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &length, &text));
  const nlohmann::json model = nlohmann::json::parse(text, text + length);
  Forest forest;
  for (const nlohmann::json& tree : model.at("learner").at("gradient_booster").at("model").at("trees")) {
    const int root = forest.roots.emplace_back(forest.nodes.size());
    for (std::size_t k = 0; k < tree.at("left_children").size(); ++k) {
      const int below = tree.at("left_children")[k], rest = tree.at("right_children")[k];
      forest.nodes.push_back({below < 0 ? -1 : tree.at("split_indices")[k].get<int>(),
                              tree.at("split_conditions")[k], root + below, root + rest});
    }
  }
  return forest;
}

}  // namespace

Forest grow(const ForestLesson& lesson, std::vector<float>* predictions) {
  require(lesson.labels.size() == lesson.rows.rows && lesson.weights.size() == lesson.rows.rows &&
              lesson.trends.size() == lesson.rows.columns && all_finite(lesson.rows.values),
          "the rows of a forest's lesson do not match its labels, or are not finite");
  const Handle matrix = matrix_of(lesson);
  DMatrixHandle data = matrix.get();
  BoosterHandle raw = nullptr;
  check(XGBoosterCreate(&data, 1, &raw));
  const Handle booster(raw, XGBoosterFree);
  std::string trends = nlohmann::json(lesson.trends).dump();
  trends.front() = '(';
  trends.back() = ')';
  // Each split sees few of the features, so that no one of them carries the forest to a family that it has
  // not seen.
  const std::pair<const char*, std::string> parameters[] = {{"objective", "binary:logistic"},
                                                            {"base_score", "0.5"},
                                                            {"tree_method", "hist"},
                                                            {"max_depth", std::to_string(lesson.depth)},
                                                            {"eta", "0.1"},
                                                            {"colsample_bynode", "0.35"},
                                                            {"min_child_weight", "0.5"},
                                                            {"monotone_constraints", trends},
                                                            {"nthread", "1"}};
  for (const auto& [name, value] : parameters) check(XGBoosterSetParam(raw, name, value.c_str()));
  for (int round = 0; round < lesson.trees; ++round) check(XGBoosterUpdateOneIter(raw, round, data));
  if (predictions != nullptr) {
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* values = nullptr;
    check(XGBoosterPredictFromDMatrix(
        raw, data,
        R"({"type": 0, "training": false, "iteration_begin": 0, "iteration_end": 0, "strict_shape": false})",
        &shape, &dimensions, &values));
    predictions->assign(values, values + lesson.rows.rows);
  }
  return forest_of(raw);
}

}  // namespace dejamip::nn
