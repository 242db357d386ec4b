#include "engines/native/lp/kernels.hpp"

#include <limits>

// These add nothing for float64 over the set below them, and each costs compile time.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#define HWY_BROKEN_EMU128 1         // Makes the portable target a truly scalar one.
#define HWY_COMPILE_ALL_ATTAINABLE  // Keeps the scalar target, which the kernel benchmark compares against.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/lp/kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dejamip::native::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, lane_block>;
using Vec = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);
constexpr double endless = std::numeric_limits<double>::infinity();

/// Calls body<W>(start) over [0, length) in strips of W vectors, so that a strip's sums stay in registers.
template <class Body>
HWY_INLINE void in_strips(int length, const Body& body) {
  int start = 0;
  for (; start + 4 * lanes <= length; start += 4 * lanes) body.template operator()<4>(start);
  switch ((length - start) / lanes) {
    case 3: body.template operator()<3>(start); break;
    case 2: body.template operator()<2>(start); break;
    case 1: body.template operator()<1>(start); break;
    default: break;
  }
}

/// Appends start + lane for each true lane.
HWY_INLINE int list_lanes(hn::Mask<Tag> mask, int start, int* out, int count) {
  for (auto bits = hn::BitsFromMask(tag, mask); bits != 0; bits &= bits - 1)
    out[count++] = start + static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits));
  return count;
}

template <int Outputs>
HWY_INLINE void combine_into(double* const (&out)[Outputs], int length, const double* const* vectors,
                             const double* const (&weights)[Outputs], int count) {
  in_strips(length, [&]<int Width>(int start) HWY_ATTR {
    Vec sum[Outputs][Width];
    HWY_UNROLL(2)
    for (int o = 0; o < Outputs; ++o) {
      HWY_UNROLL(4)
      for (int w = 0; w < Width; ++w) sum[o][w] = hn::Load(tag, out[o] + start + w * lanes);
    }
    for (int k = 0; k < count; ++k) {
      HWY_UNROLL(4)
      for (int w = 0; w < Width; ++w) {
        const Vec piece = hn::Load(tag, vectors[k] + start + w * lanes);
        HWY_UNROLL(2)
        for (int o = 0; o < Outputs; ++o)
          sum[o][w] = hn::MulAdd(hn::Set(tag, weights[o][k]), piece, sum[o][w]);
      }
    }
    HWY_UNROLL(2)
    for (int o = 0; o < Outputs; ++o) {
      HWY_UNROLL(4)
      for (int w = 0; w < Width; ++w) hn::Store(sum[o][w], tag, out[o] + start + w * lanes);
    }
  });
}

void combine(double* out, int length, const double* const* vectors, const double* weights, int count) {
  combine_into<1>({out}, length, vectors, {weights}, count);
}

void combine_two(double* first, double* second, int length, const double* const* vectors,
                 const double* first_weights, const double* second_weights, int count) {
  combine_into<2>({first, second}, length, vectors, {first_weights, second_weights}, count);
}

void drain_pairs(double* pairs, double* first, double* second, int length) {
  for (int i = 0; i < length; i += lanes) {
    Vec even, odd;
    hn::LoadInterleaved2(tag, pairs + 2 * i, even, odd);
    hn::Store(even, tag, first + i);
    hn::Store(odd, tag, second + i);
    hn::Store(hn::Zero(tag), tag, pairs + 2 * i);
    hn::Store(hn::Zero(tag), tag, pairs + 2 * i + lanes);
  }
}

void dots(double* out, const double* const* vectors, int count, const double* x, int length) {
  for (int k = 0; k < count; ++k) {
    Vec sum = hn::Zero(tag);
    for (int i = 0; i < length; i += lanes)
      sum = hn::MulAdd(hn::Load(tag, vectors[k] + i), hn::Load(tag, x + i), sum);
    out[k] = hn::ReduceSum(tag, sum);
  }
}

template <int Count>
HWY_INLINE void eliminate_group(const double* const* from, double* const* to, const double* weights,
                                const double* column, double* product, int length) {
  Vec weight[Count];
  const double* source[Count];
  double* target[Count];
  HWY_UNROLL(4)
  for (int k = 0; k < Count; ++k) {
    weight[k] = hn::Set(tag, weights[k]);
    source[k] = from[k];
    target[k] = to[k];
  }
  for (int i = 0; i < length; i += lanes) {
    const Vec pivot_column = hn::Load(tag, column + i);
    Vec sum = hn::Load(tag, product + i);
    HWY_UNROLL(4)
    for (int k = 0; k < Count; ++k) {
      const Vec old = hn::Load(tag, source[k] + i);
      sum = hn::MulAdd(weight[k], old, sum);
      hn::Store(hn::NegMulAdd(weight[k], pivot_column, old), tag, target[k] + i);
    }
    hn::Store(sum, tag, product + i);
  }
}

void eliminate(const double* const* from, double* const* to, const double* weights, int count,
               const double* column, double* product, int length) {
  int k = 0;
  for (; k + 4 <= count; k += 4) eliminate_group<4>(from + k, to + k, weights + k, column, product, length);
  for (; k < count; ++k) eliminate_group<1>(from + k, to + k, weights + k, column, product, length);
}

int most_infeasible(const double* value, const double* lower, const double* upper, const double* weight,
                    int length, double tolerance) {
  Vec best = hn::Zero(tag), where = hn::Set(tag, -1), index = hn::Iota(tag, 0);
  for (int i = 0; i < length; i += lanes, index = hn::Add(index, hn::Set(tag, lanes))) {
    const Vec x = hn::Load(tag, value + i);
    const Vec outside = hn::Max(hn::Sub(hn::Load(tag, lower + i), x), hn::Sub(x, hn::Load(tag, upper + i)));
    const Vec score = hn::IfThenElseZero(hn::Gt(outside, hn::Set(tag, tolerance)),
                                         hn::Div(hn::Mul(outside, outside), hn::Load(tag, weight + i)));
    const auto better = hn::Gt(score, best);
    best = hn::IfThenElse(better, score, best);
    where = hn::IfThenElse(better, index, where);
  }
  const auto top = hn::Eq(best, hn::MaxOfLanes(tag, best));
  return static_cast<int>(hn::ReduceMax(tag, hn::IfThenElse(top, where, hn::Set(tag, -1))));
}

void advance(double* value, double* weight, const double* column, const double* product, int length,
             double step, double pivot, double leaving_weight) {
  const Vec inverse = hn::Set(tag, 1 / pivot), least = hn::Set(tag, 1e-6);
  for (int i = 0; i < length; i += lanes) {
    const Vec entry = hn::Load(tag, column + i), ratio = hn::Mul(entry, inverse),
              cross = hn::Load(tag, product + i);
    hn::Store(hn::MulAdd(entry, hn::Set(tag, step), hn::Load(tag, value + i)), tag, value + i);
    const Vec change = hn::MulSub(ratio, hn::Set(tag, leaving_weight), hn::Add(cross, cross));
    hn::Store(hn::Max(least, hn::MulAdd(ratio, change, hn::Load(tag, weight + i))), tag, weight + i);
  }
}

void find_breakpoints(const double* row, const double* direction, const double* reduced_cost, int length,
                      double sign, double least_pivot, double tolerance, Breakpoints& out) {
  double *const indices = out.index, *const pivots = out.pivot, *const ratios = out.ratio;
  int count = 0;
  Vec index = hn::Iota(tag, 0);
  for (int j = 0; j < length; j += lanes, index = hn::Add(index, hn::Set(tag, lanes))) {
    const Vec way = hn::Load(tag, direction + j);
    const Vec pivot = hn::Mul(hn::Mul(hn::Load(tag, row + j), hn::Set(tag, sign)), way);
    const auto enters = hn::Gt(pivot, hn::Set(tag, least_pivot));
    hn::StoreU(hn::Compress(index, enters), tag, indices + count);
    hn::StoreU(hn::Compress(pivot, enters), tag, pivots + count);
    hn::StoreU(hn::Compress(hn::Mul(hn::Load(tag, reduced_cost + j), way), enters), tag, ratios + count);
    count += static_cast<int>(hn::CountTrue(tag, enters));
  }
  hn::StoreU(hn::Set(tag, 1), tag, pivots + count);
  hn::StoreU(hn::Set(tag, endless), tag, ratios + count);
  Vec limit = hn::Set(tag, endless);
  for (int k = 0; k < count; k += lanes) {
    const Vec inverse = hn::Div(hn::Set(tag, 1), hn::Load(tag, pivots + k));
    const Vec ratio = hn::Mul(hn::Max(hn::Load(tag, ratios + k), hn::Zero(tag)), inverse);
    const Vec relaxed = hn::MulAdd(hn::Set(tag, tolerance), inverse, ratio);
    hn::Store(ratio, tag, ratios + k);
    hn::Store(relaxed, tag, out.relaxed + k);
    limit = hn::Min(limit, relaxed);
  }
  out.count = count;
  out.limit = hn::ReduceMin(tag, limit);
}

int take_group(Breakpoints& breakpoints, int* places) {
  const Vec limit = hn::Set(tag, breakpoints.limit), never = hn::Set(tag, endless);
  const double* const ratios = breakpoints.ratio;
  double* const relaxeds = breakpoints.relaxed;
  Vec next = never;
  int count = 0;
  for (int k = 0, end = breakpoints.count; k < end; k += lanes) {
    Vec relaxed = hn::Load(tag, relaxeds + k);
    const auto taken = hn::And(hn::Le(hn::Load(tag, ratios + k), limit), hn::Lt(relaxed, never));
    relaxed = hn::IfThenElse(taken, never, relaxed);
    hn::Store(relaxed, tag, relaxeds + k);
    next = hn::Min(next, relaxed);
    count = list_lanes(taken, k, places, count);
  }
  breakpoints.limit = hn::ReduceMin(tag, next);
  return count;
}

BoxMinimum box_minimum(const double* cost, const double* lower, const double* upper, int length,
                       double tolerance) {
  Vec sum = hn::Zero(tag), magnitude = hn::Zero(tag);
  for (int j = 0; j < length; j += lanes) {
    const Vec c = hn::Load(tag, cost + j);
    const Vec x =
        hn::IfThenElse(hn::Gt(c, hn::Zero(tag)), hn::Load(tag, lower + j), hn::Load(tag, upper + j));
    const auto ignored = hn::And(hn::IsInf(x), hn::Le(hn::Abs(c), hn::Set(tag, tolerance)));
    const Vec term = hn::IfThenZeroElse(ignored, hn::Mul(c, x));
    sum = hn::Add(sum, term);
    magnitude = hn::Add(magnitude, hn::Abs(term));
  }
  return {hn::ReduceSum(tag, sum), hn::ReduceSum(tag, magnitude)};
}

int exceeding(const double* cost, const double* lower, const double* upper, int length, double room,
              int* indices) {
  int count = 0;
  for (int j = 0; j < length; j += lanes) {
    const Vec range = hn::Sub(hn::Load(tag, upper + j), hn::Load(tag, lower + j));
    const Vec rise = hn::Mul(hn::Abs(hn::Load(tag, cost + j)), range);
    count = list_lanes(hn::Gt(rise, hn::Set(tag, room)), j, indices, count);
  }
  return count;
}

}  // namespace

Kernels target_kernels() {
  return {combine, combine_two,      drain_pairs, dots,        eliminate, most_infeasible,
          advance, find_breakpoints, take_group,  box_minimum, exceeding, hwy::TargetName(HWY_TARGET)};
}

}  // namespace dejamip::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dejamip::native {

HWY_EXPORT(target_kernels);

Kernels select_kernels() { return HWY_DYNAMIC_DISPATCH(target_kernels)(); }

}  // namespace dejamip::native
#endif
