#include "nn/kernels.hpp"

#include <algorithm>
#include <cstddef>

#include "nn/architecture.hpp"

// For float32 these are no better than the set below them.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dejamip::nn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vec = hn::Vec<Tag>;
using Index = std::ptrdiff_t;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

/// Some vectors' worth of a matrix's columns, which stay in registers. A ragged strip is less than one
/// vector.
template <int Vectors, bool Ragged = false>
struct Strip {
  static constexpr int vectors = Vectors;
  int first, width;  ///< `width` is the matrix's.

  [[nodiscard]] HWY_INLINE Vec load(const float* matrix, Index row, int vector) const {
    const float* from = matrix + row * width + first + vector * lanes;
    return Ragged ? hn::LoadN(tag, from, width - first) : hn::LoadU(tag, from);
  }
  HWY_INLINE void store(Vec values, float* matrix, Index row, int vector) const {
    float* to = matrix + row * width + first + vector * lanes;
    Ragged ? hn::StoreN(values, tag, to, width - first) : hn::StoreU(values, tag, to);
  }
};

template <int Widest, class Body>
HWY_INLINE void for_strips(int width, const Body& body, int first = 0) {
  for (; first + Widest * lanes <= width; first += Widest * lanes) body(Strip<Widest>{first, width});
  if constexpr (Widest > 1)
    for_strips<Widest / 2>(width, body, first);
  else if (first < width)
    body(Strip<1, true>{first, width});
}

// Arrays of vectors become registers only if the loops over them are unrolled.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is being declared.
#define UNROLLED(index, count) HWY_UNROLL(8) for (int index = 0; (index) < (count); ++(index))

void standardise(const float* features, int rows, int columns, const float* prenorm, float* result) {
  for_strips<1>(columns, [=](auto strip) HWY_ATTR {
    const Vec mean = strip.load(prenorm, 0, 0), factor = strip.load(prenorm, 1, 0);
    const Vec least = hn::Set(tag, -feature_limit), most = hn::Set(tag, feature_limit);
    for (int row = 0; row < rows; ++row) {
      const Vec score = hn::Mul(hn::Sub(strip.load(features, row, 0), mean), factor);
      strip.store(hn::Clamp(score, least, most), result, row, 0);
    }
  });
}

/// The rows from `top`, as many as the registers hold. Past the end it repeats the last row and stores
/// nothing.
template <int Rows, class Columns>
HWY_INLINE void multiply_tile(const Product& product, Columns strip, int top, float* result) {
  const int last = product.rows - 1;
  Vec sum[Rows][Columns::vectors];
  UNROLLED(v, Columns::vectors) {
    const Vec bias = product.bias != nullptr ? strip.load(product.bias, 0, v) : hn::Zero(tag);
    UNROLLED(r, Rows) sum[r][v] = bias;
  }
  for (const Term& term : product.terms) {
    if (term.length == 0) continue;
    const float* left[Rows];
    UNROLLED(r, Rows) left[r] = term.left + Index{std::min(top + r, last)} * term.row_stride;
    for (Index k = 0; k < term.length; ++k) {
      Vec right[Columns::vectors];
      UNROLLED(v, Columns::vectors) right[v] = strip.load(term.right, k, v);
      UNROLLED(r, Rows) {
        const Vec entry = hn::Set(tag, left[r][k * term.stride]);
        UNROLLED(v, Columns::vectors) sum[r][v] = hn::MulAdd(entry, right[v], sum[r][v]);
      }
    }
  }
  const Vec floor = product.relu ? hn::Zero(tag) : hn::Neg(hn::Inf(tag));
  const float* addend = product.addend;
  UNROLLED(r, Rows) {
    if (top + r > last) break;
    UNROLLED(v, Columns::vectors) {
      const Vec total = addend != nullptr ? hn::Add(sum[r][v], strip.load(addend, top + r, v)) : sum[r][v];
      strip.store(hn::Max(total, floor), result, top + r, v);
    }
  }
}

void multiply(const Product& product, float* result) {
  constexpr int widest =
      HWY_ARCH_X86 && lanes < 16 ? 2 : 4;  // There are 16 registers before AVX-512, else 32.
  for_strips<widest>(product.columns, [&](auto strip) HWY_ATTR {
    constexpr int rows = decltype(strip)::vectors == widest ? 6 : 8;
    for (int top = 0; top < product.rows; top += rows) multiply_tile<rows>(product, strip, top, result);
  });
}

void relu_backward(const float* gradient, const float* output, int length, float* result) {
  for_strips<1>(length, [=](auto strip) HWY_ATTR {
    const auto active = hn::Gt(strip.load(output, 0, 0), hn::Zero(tag));
    strip.store(hn::IfThenElseZero(active, strip.load(gradient, 0, 0)), result, 0, 0);
  });
}

void sum_messages(const Messages& messages, float* sums) {
  for_strips<4>(messages.width, [&](auto strip) HWY_ATTR {
    constexpr int vectors = decltype(strip)::vectors;
    const Messages in = messages;  // A copy, which no store can change.
    Vec edge[vectors], own[vectors], sum[vectors];
    UNROLLED(v, vectors) edge[v] = strip.load(in.edge, 0, v);
    for (int node = 0; node < in.nodes; ++node) {
      UNROLLED(v, vectors) own[v] = strip.load(in.own, node, v), sum[v] = hn::Zero(tag);
      for (Index e = in.start[node], end = in.start[node + 1]; e < end; ++e) {
        const Vec value = hn::Set(tag, in.value[e]);
        UNROLLED(v, vectors) {
          const Vec message =
              hn::Add(hn::MulAdd(value, edge[v], own[v]), strip.load(in.sent, in.target[e], v));
          sum[v] = hn::Add(sum[v], hn::Max(message, hn::Zero(tag)));
        }
      }
      UNROLLED(v, vectors) strip.store(hn::Mul(sum[v], hn::Set(tag, in.factor[node])), sums, node, v);
    }
  });
}

void sum_messages_backward(const Messages& messages, const float* gradient, const MessageGradients& result) {
  for_strips<4>(messages.width, [&](auto strip) HWY_ATTR {
    constexpr int vectors = decltype(strip)::vectors;
    const Messages in = messages;
    const MessageGradients out = result;
    Vec edge[vectors], own[vectors], incoming[vectors], by_own[vectors], by_edge[vectors];
    UNROLLED(v, vectors) edge[v] = strip.load(in.edge, 0, v), by_edge[v] = strip.load(out.edge, 0, v);
    for (int node = 0; node < in.nodes; ++node) {
      UNROLLED(v, vectors) {
        own[v] = strip.load(in.own, node, v);
        incoming[v] = hn::Mul(strip.load(gradient, node, v), hn::Set(tag, in.factor[node]));
        by_own[v] = hn::Zero(tag);
      }
      for (Index e = in.start[node], end = in.start[node + 1]; e < end; ++e) {
        const Vec value = hn::Set(tag, in.value[e]);
        const Index sender = in.target[e];
        UNROLLED(v, vectors) {
          const Vec message = hn::Add(hn::MulAdd(value, edge[v], own[v]), strip.load(in.sent, sender, v));
          const Vec passed = hn::IfThenElseZero(hn::Gt(message, hn::Zero(tag)), incoming[v]);
          by_own[v] = hn::Add(by_own[v], passed);
          by_edge[v] = hn::MulAdd(value, passed, by_edge[v]);
          strip.store(hn::Add(strip.load(out.sent, sender, v), passed), out.sent, sender, v);
        }
      }
      UNROLLED(v, vectors) strip.store(by_own[v], out.own, node, v);
    }
    UNROLLED(v, vectors) strip.store(by_edge[v], out.edge, 0, v);
  });
}

#undef UNROLLED

}  // namespace

Kernels target_kernels() {
  return {standardise, multiply, relu_backward, sum_messages, sum_messages_backward};
}

}  // namespace dejamip::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dejamip::nn {

HWY_EXPORT(target_kernels);

Kernels select_kernels() { return HWY_DYNAMIC_DISPATCH(target_kernels)(); }

#if HWY_ARCH_X86
FlushDenormals::FlushDenormals() : earlier_(_mm_getcsr()) {
  _mm_setcsr(earlier_ | 0x8040);  // In results, and in operands.
}
FlushDenormals::~FlushDenormals() { _mm_setcsr(earlier_); }
#else
FlushDenormals::FlushDenormals() {
  asm volatile("mrs %0, fpcr" : "=r"(earlier_));
  asm volatile("msr fpcr, %0" : : "r"(earlier_ | 1U << 24));
}
FlushDenormals::~FlushDenormals() { asm volatile("msr fpcr, %0" : : "r"(earlier_)); }
#endif

}  // namespace dejamip::nn
#endif
