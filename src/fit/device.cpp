#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>

#include "fit/cuda_kernels.hpp"
#include "fit/tensors.hpp"

namespace dejamip::nn {

Device best_device() { return cuda::compiled && at::hasCUDA() ? Device::cuda : Device::cpu; }

at::Device prepare(Device device) {
  at::set_num_threads(1);
  // Each step frees and allocates the same tensors. Memory given back to the system would fault in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  return device == Device::cuda ? at::kCUDA : at::kCPU;
}

}  // namespace dejamip::nn
