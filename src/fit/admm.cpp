// Each child minimises price . z over the z = (Ax, x) that lie in its box. With P the projection on all such
// z, and one column of Z and V for each child, both zero at first, an iteration is
//
//     Y = a P(Z - V) + (1 - a) Z + V,    Z = clip(Y - price / rho),    V = Y - Z
//
// and a child's estimate is the Lagrangian price . z + rho v . (P(z - v) - z), which is near the optimum long
// before z is near feasible.
#include "fit/admm.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/cholesky_inverse.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/sparse_csr_tensor.h>
#include <ATen/ops/sub.h>

#include <chrono>
#include <cmath>

#include "fit/tensors.hpp"
#include "nn/kernels.hpp"
#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

using at::Tensor;

constexpr double relaxation = 1.6;  ///< The a above.
/// Above this share of nonzeros, dense products are quicker.
constexpr double dense_share = 0.1;

void check(const ParentLp& lp) {
  const Edges& rows = lp.rows;
  require(!rows.start.empty() && rows.start.front() == 0 && std::ranges::is_sorted(rows.start) &&
              rows.start.back() == rows.target.size() && rows.value.size() == rows.target.size() &&
              lp.lower.size() == lp.price.size() && lp.upper.size() == lp.price.size() &&
              lp.fractions.size() == lp.candidates.size() && lp.column_count() > 0 &&
              all_within(rows.target, 0, lp.column_count() - 1) &&
              all_within(lp.candidates, 0, lp.column_count() - 1),
          "the sizes of an LP do not agree");
  require(std::min(lp.row_count(), lp.column_count()) <= largest_admm_side, "an LP is too large for ADMM");
}

/// The same LP with rows of length 1, and prices in the unit that it returns, which sets rho to 1.
double normalise(ParentLp& lp) {
  for (int i = 0; i < lp.row_count(); ++i) {
    const std::span row(lp.rows.value.data() + lp.rows.start[i], lp.rows.value.data() + lp.rows.start[i + 1]);
    double squares = 0;
    for (const double value : row) squares += value * value;
    const auto scale = static_cast<float>(squares > 0 ? 1 / std::sqrt(squares) : 1);
    for (float& value : row) value *= scale;
    lp.lower[i] *= scale;
    lp.upper[i] *= scale;
    lp.price[i] /= scale;
  }
  double sum = 0, count = 0;
  for (const float price : lp.price) {
    sum += std::abs(price);
    count += price != 0;
  }
  const double unit = sum > 0 ? sum / count : 1;
  for (float& price : lp.price) price /= static_cast<float>(unit);
  return unit;
}

/// Projects on the (Ax, x), through the inverse of I + AA' or of I + A'A, whichever is smaller.
class Projection {
 public:
  Projection(const ParentLp& lp, at::Device device)
      : rows_(lp.row_count()), wide_(rows_ <= lp.column_count()) {
    const Edges columns = lp.rows.transposed(lp.column_count());
    matrix_ = tensor_of(columns.transposed(rows_), lp.column_count(), device);  // Sorts each row.
    transposed_ = tensor_of(columns, rows_, device);
    const Edges& lines = wide_ ? columns : lp.rows;
    const int side = wide_ ? rows_ : lp.column_count();
    Matrix gram(side, side);
    for (int k = 0; k < side; ++k) gram(k, k) = 1;
    for (std::size_t line = 0; line + 1 < lines.start.size(); ++line)
      for (int a = lines.start[line]; a < lines.start[line + 1]; ++a)
        for (int b = lines.start[line]; b < lines.start[line + 1]; ++b)
          gram(lines.target[a], lines.target[b]) += lines.value[a] * lines.value[b];
    inverse_ = at::cholesky_inverse(at::linalg_cholesky(borrow(gram).to(device)));
  }

  /// In place.
  void apply(const Tensor& z) const {
    Tensor activities = z.slice(0, 0, rows_), x = z.slice(0, rows_);
    if (wide_) {
      const Tensor correction = at::mm(inverse_, at::addmm(activities, matrix_, x, -1));
      x.sub_(at::mm(transposed_, correction));
      activities.add_(correction);
    } else {
      at::mm_out(x, inverse_, at::addmm(x, transposed_, activities));
      activities.copy_(at::mm(matrix_, x));
    }
  }

 private:
  static Tensor tensor_of(const Edges& lines, std::int64_t width, at::Device device) {
    const std::int64_t height = std::ssize(lines.start) - 1;
    const Tensor sparse = at::sparse_csr_tensor(borrow(lines.start).clone(), borrow(lines.target).clone(),
                                                borrow(lines.value).clone(), {height, width}, at::kFloat);
    return (lines.value.size() > dense_share * height * width ? sparse.to_dense() : sparse).to(device);
  }

  int rows_;
  bool wide_;
  Tensor matrix_, transposed_, inverse_;
};

Matrix gains_of(ParentLp lp, int iterations, at::Device device) {
  check(lp);
  const double unit = normalise(lp);
  const auto size = static_cast<int>(lp.price.size()), children = 2 * static_cast<int>(lp.candidates.size());
  Matrix lower(size, children), upper(size, children);
  for (int v = 0; v < size; ++v) {
    std::ranges::fill(lower.row(v), lp.lower[v]);
    std::ranges::fill(upper.row(v), lp.upper[v]);
  }
  for (int k = 0; k < lp.candidates.size(); ++k) {
    upper(lp.row_count() + lp.candidates[k], 2 * k) = -lp.fractions[k];
    lower(lp.row_count() + lp.candidates[k], 2 * k + 1) = 1 - lp.fractions[k];
  }

  const Projection projection(lp, device);
  const Tensor least = borrow(lower).to(device), most = borrow(upper).to(device);
  const Tensor price = borrow(lp.price).to(device).unsqueeze(1);
  Tensor z = least.new_zeros(least.sizes()), v = z.clone(), projected = z.clone();
  for (int iteration = 0; iteration < iterations; ++iteration) {
    v.add_(z.lerp_(projected, relaxation));
    at::sub_out(z, v, price).clamp_(least, most);
    v.sub_(z);
    projection.apply(at::sub_out(projected, z, v));
  }
  const Tensor estimates = (price * z + v * (projected - z)).sum(0) * unit;
  return matrix_of(estimates.nan_to_num(0).clamp_min(0).view({-1, 2}));
}

}  // namespace

AdmmReply estimate_gains(const AdmmRequest& request, Device device) {
  const at::Device place = prepare(device);
  const FlushDenormals flush;
  const auto start = std::chrono::steady_clock::now();
  AdmmReply reply;
  for (const ParentLp& lp : request.parents) reply.gains.push_back(gains_of(lp, request.iterations, place));
  reply.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return reply;
}

}  // namespace dejamip::nn
