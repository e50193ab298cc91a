#include <optional>

#include "core/gpu/libraries.cuh"

namespace sonant::gpu {
namespace {

std::optional<Card> opened;

__global__ void probe() {}

std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// Without a driver every other query only says that its version is insufficient.
int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  const std::string needed = "CUDA " + std::to_string(CUDART_VERSION / 1000);
  if (version == 0) throw Error("no NVIDIA driver is installed; install one that supports " + needed);
  if (version / 1000 < CUDART_VERSION / 1000) {
    throw Error("the NVIDIA driver supports only CUDA " + cuda_version_text(version) + "; install one that supports " +
                needed);
  }
  return version;
}

int card_count() {
  driver_version();
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  throw Error(std::string("no NVIDIA card is visible (") + cudaGetErrorString(status) +
              "); check nvidia-smi and CUDA_VISIBLE_DEVICES");
}

cudaDeviceProp properties_of(int number) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number), "query the card");
  return properties;
}

// The architecture that the kernels for this GPU were compiled for, such as 80. It may be older than the GPU.
int get_kernel_architecture(const cudaDeviceProp& properties) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaSuccess) return attributes.ptxVersion;
  cudaGetLastError();
  throw Error(
      std::string("this build cannot run on the ") + properties.name + " (" + cudaGetErrorString(status) +
      "); build it again with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(properties.major * 10 + properties.minor));
}

}  // namespace

const Card& open_card(int number) {
  if (opened && opened->number == number) return *opened;
  if (opened) throw std::logic_error("a process uses one card");
  if (const int count = card_count(); number >= count) {
    throw Error("there is no card " + std::to_string(number) + "; choose one from 0 to " + std::to_string(count - 1));
  }
  for (const Library library : required_libraries) version_of(library);
  const cudaDeviceProp properties = properties_of(number);
  check(cudaSetDevice(number), "open the card");
  // Kernels compiled for Turing have no bf16 instructions, whichever GPU runs them.
  const bool has_bf16 = get_kernel_architecture(properties) >= 80;
  return opened.emplace(Card{number, properties.name, static_cast<Index>(properties.totalGlobalMem), has_bf16});
}

const Card& current_card() { return opened.value(); }

std::vector<std::pair<std::string, std::string>> component_report() {
  std::vector<std::pair<std::string, std::string>> report{{"CUDA", "built with " + cuda_version_text(CUDART_VERSION)}};
  const auto add = [&](const std::string& name, const auto& find) {
    try {
      report.emplace_back(name, find());
      return true;
    } catch (const Error& missing) {
      report.emplace_back(name, missing.what());
      return false;
    }
  };
  for (const Library library : required_libraries) add(name_of(library), [&] { return version_of(library); });
  if (add("driver", [] { return "supports CUDA " + cuda_version_text(driver_version()); })) {
    add("cards", [] {
      std::string names;
      for (int number = 0; number < card_count(); ++number) {
        names += (number == 0 ? "cuda:" : ", cuda:") + std::to_string(number) + " " + properties_of(number).name;
      }
      return names;
    });
  }
  return report;
}

}  // namespace sonant::gpu
