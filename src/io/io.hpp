#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip {

/// Reads an MPS (free or fixed) or CPLEX-LP file, gzipped or not. Where a file has two readings, the one
/// taken is added to `warnings`. Throws InputError with the file, the line and the cause.
[[nodiscard]] Model read_model(const std::filesystem::path& file,
                               std::vector<std::string>* warnings = nullptr);

/// Writes MPS or LP, gzipped or not, as the file's name says. Atomic.
void write_model(const Model& model, const std::filesystem::path& file);

/// True if the name ends in .mps or .lp, in any case, with or without .gz.
[[nodiscard]] bool is_model_file(const std::filesystem::path& file);

/// The file's name without its folder and those endings.
[[nodiscard]] std::string instance_name(const std::filesystem::path& file);

/// How the names of the files that `generate --like` makes begin.
inline constexpr std::string_view synthetic_prefix = "like_";
[[nodiscard]] inline bool is_synthetic(const std::filesystem::path& file) {
  return file.filename().string().starts_with(synthetic_prefix);
}

/// Reads a solution as MIPLIB, SCIP, HiGHS or Gurobi write it: a value for each column, zero if it is not
/// listed. If the file states an objective that its values do not give, `discrepancy` is set to say so.
[[nodiscard]] std::vector<double> read_solution(const Model& model, const std::filesystem::path& file,
                                                std::string* discrepancy = nullptr);

/// The values that such a file lists. It says nothing of the other columns.
[[nodiscard]] std::vector<Entry> read_partial_solution(const Model& model, const std::filesystem::path& file);

/// Writes MIPLIB's .sol format. Atomic.
void write_solution(const Model& model, std::span<const double> x, const std::filesystem::path& file);

/// Reads GCG's .dec format. Rows that it does not list go to the master, or are left open if it says so.
[[nodiscard]] Decomposition read_decomposition(const Model& model, const std::filesystem::path& file);

/// Writes GCG's .dec format. `decomposition` has no open rows. Atomic.
void write_decomposition(const Model& model, const Decomposition& decomposition,
                         const std::filesystem::path& file);

}  // namespace dejamip
