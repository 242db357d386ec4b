// dejamip-fit PARENT_PID fit|forest|admm: reads a lesson or an ADMM request from standard input, and writes
// the fitted network, the forest or the reply to standard output.
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "fit/admm.hpp"
#include "fit/boosting.hpp"
#include "fit/teach.hpp"
#include "nn/wire.hpp"

int main(int count, char** arguments) try {
  using namespace dejamip::nn;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died before that call.
  if (count != 3 || arguments[1] != std::to_string(getppid())) {
    std::cerr << "dejamip-fit is started by dejamip, not by hand. Here it trains on "
              << (best_device() == Device::cuda ? "CUDA" : "the CPU") << ".\n";
    return 2;
  }
  std::ios::sync_with_stdio(false);
  if (arguments[2] == std::string_view("admm")) {
    send(std::cout, estimate_gains(receive_admm_request(std::cin), best_device()));
  } else if (arguments[2] == std::string_view("forest")) {
    send(std::cout, grow(receive_forest_lesson(std::cin)));
  } else {
    send(std::cout, teach(receive_lesson(std::cin), best_device()));
  }
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  const std::string_view text = error.what();  // libtorch's has a stack trace after the first line.
  std::cerr << text.substr(0, text.find('\n')) << '\n';
  return 1;
}
