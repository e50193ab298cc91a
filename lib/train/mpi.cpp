#include "train/mpi.h"

#ifdef SONANT_WITH_MPI

#define OMPI_SKIP_MPICXX
#include <dlfcn.h>
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <thread>

// Handles such as MPI_COMM_WORLD are addresses in the library, so they are looked up as its functions are.
#define SONANT_MPI_AS(Type, name)                    \
  ([] {                                              \
    static void* const address = find_symbol(#name); \
    return reinterpret_cast<Type>(address);          \
  }())
#define SONANT_MPI(function) SONANT_MPI_AS(decltype(&(function)), function)
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL SONANT_MPI_AS

namespace sonant {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* library_file = "libmpi.so.40";  // Open MPI 3 to 5

void* find_symbol(const char* name) {
  // Its plug-ins need its symbols.
  static void* const library = dlopen(library_file, RTLD_LAZY | RTLD_GLOBAL);
  if (void* address = library == nullptr ? nullptr : dlsym(library, name)) return address;
  throw UsageError(fmt::format(
      "Open MPI's {} is missing; install the openmpi-bin package, or add its folder to LD_LIBRARY_PATH", library_file));
}

// MPI's own errors end the job, so no status is checked.
class OpenMpi final : public MpiCluster {
 public:
  OpenMpi() {
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);  // the process that is waited for may need this core
    int level = 0, own = 0, all = 0;
    SONANT_MPI(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    SONANT_MPI(MPI_Comm_rank)(MPI_COMM_WORLD, &own);
    SONANT_MPI(MPI_Comm_size)(MPI_COMM_WORLD, &all);
    rank = own;
    size = all;
  }

  // The blocking call is the faster one for many values, and safe once all have arrived.
  void sum(std::span<float> values) override {
    wait_for_all();
    const int count = static_cast<int>(values.size());
    SONANT_MPI(MPI_Allreduce)(MPI_IN_PLACE, values.data(), count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  }

  void sum(std::span<double> values) override {
    in_flight_.assign(values.begin(), values.end());
    const int count = static_cast<int>(values.size());
    SONANT_MPI(MPI_Iallreduce)(MPI_IN_PLACE, in_flight_.data(), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request_);
    wait_until(Clock::time_point::max());
    std::ranges::copy(in_flight_, values.begin());
  }

  std::vector<std::string> gather(const std::string& own) override {
    std::vector<double> sizes(size);
    sizes[rank] = static_cast<double>(own.size());
    sum(sizes);
    std::vector<int> counts(sizes.begin(), sizes.end()), starts(size);
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    std::string bytes(starts.back() + counts.back(), '\0');
    const auto gather_all = SONANT_MPI(MPI_Allgatherv);
    gather_all(own.data(), counts[rank], MPI_BYTE, bytes.data(), counts.data(), starts.data(), MPI_BYTE,
               MPI_COMM_WORLD);
    std::vector<std::string> all(size);
    for (Index process = 0; process < size; ++process) all[process] = bytes.substr(starts[process], counts[process]);
    return all;
  }

  void leave() override {
    wait_for_all();
    SONANT_MPI(MPI_Finalize)();
  }

  void send_to_first(const Error& failure) override {
    failure_ = failure.what();
    const int count = static_cast<int>(failure_.size()), tag = static_cast<int>(failure.status());
    SONANT_MPI(MPI_Issend)(failure_.data(), count, MPI_BYTE, 0, tag, MPI_COMM_WORLD, &request_);
    // If several give up, they do so in turn, and the first of them ends the rest.
    if (!wait_until(Clock::now() + 10s + std::min<Index>(rank, 40) * 250ms)) return;
    std::this_thread::sleep_for(60s);  // it may be finishing a checkpoint
  }

  void abort(ExitStatus status) override { SONANT_MPI(MPI_Abort)(MPI_COMM_WORLD, static_cast<int>(status)); }

 private:
  // For `request_`. MPI_Wait would spin for as long as the first process validates, and would not see a failure.
  bool wait_until(Clock::time_point deadline) {
    for (const Clock::time_point start = Clock::now(); Clock::now() < deadline;) {
      int is_done = 0;
      SONANT_MPI(MPI_Test)(&request_, &is_done, MPI_STATUS_IGNORE);
      if (is_done != 0) return true;
      const Clock::duration waited = Clock::now() - start;
      if (waited < 2ms) continue;
      if (is_first()) throw_if_another_failed();
      std::this_thread::sleep_for(std::min<Clock::duration>(waited / 100, 2ms));
    }
    return false;
  }

  void throw_if_another_failed() const {
    int has_arrived = 0, count = 0;
    MPI_Status status;
    SONANT_MPI(MPI_Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_arrived, &status);
    if (has_arrived == 0) return;
    SONANT_MPI(MPI_Get_count)(&status, MPI_BYTE, &count);
    std::string message(count, '\0');
    SONANT_MPI(MPI_Recv)(message.data(), count, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, &status);
    throw Error(message, static_cast<ExitStatus>(status.MPI_TAG));
  }

  // A request may still be open when a failure unwinds the stack.
  MPI_Request request_ = nullptr;
  std::vector<double> in_flight_;
  std::string failure_;
};

}  // namespace

std::unique_ptr<MpiCluster> start_mpi() { return std::make_unique<OpenMpi>(); }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  SONANT_MPI(MPI_Get_library_version)(text.data(), &length);
  const std::string whole = text.data();
  return whole.substr(0, whole.find(','));
}

}  // namespace sonant

#else

namespace sonant {

constexpr const char* reason = "this program was built without MPI; install libopenmpi-dev and build it again";

std::unique_ptr<MpiCluster> start_mpi() { throw UsageError(reason); }
std::string mpi_version() { throw UsageError(reason); }

}  // namespace sonant

#endif
