#include <dlfcn.h>

#include <climits>

#include "core/gpu/libraries.cuh"

namespace sonant::gpu {
namespace {

struct Entry {
  const char* name;
  std::string file;
  std::string package;  // in NVIDIA's apt repository
  void* handle = nullptr;
};

Entry& entry_of(Library library) {
  static const std::string major = std::to_string(CUDART_VERSION / 1000);
  static const std::string release = major + "-" + std::to_string(CUDART_VERSION % 1000 / 10);
  static Entry table[] = {
      {"cuBLAS", "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR), "libcublas-" + release},
      {"cuFFT", "libcufft.so." + std::to_string(CUFFT_VER_MAJOR), "libcufft-" + release},
      {"cuDNN", "libcudnn.so." + std::to_string(CUDNN_MAJOR),
       "libcudnn" + std::to_string(CUDNN_MAJOR) + "-cuda-" + major},
      {"NCCL", "libnccl.so.2", "libnccl2"},
  };
  return table[static_cast<int>(library)];
}

// Call it after a failed dlopen or dlsym.
[[noreturn]] void throw_missing(const Entry& entry) {
  throw Error(std::string(entry.name) + " is missing (" + dlerror() + "); install NVIDIA's " + entry.package +
              " package or add its directory to LD_LIBRARY_PATH");
}

// libcudnn loads these on first use, and aborts the process if one is missing. It searches the usual directories and
// its own.
void load_cudnn_sublibraries(const Entry& entry, void* handle) {
#if CUDNN_MAJOR >= 9
  const auto components = {"graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"};
#else
  const auto components = {"ops_infer", "ops_train", "cnn_infer", "cnn_train"};
#endif
  char directory[PATH_MAX] = {};
  dlinfo(handle, RTLD_DI_ORIGIN, directory);
  for (const std::string component : components) {
    const std::string file = "libcudnn_" + component + ".so." + std::to_string(CUDNN_MAJOR);
    if (dlopen((directory + ("/" + file)).c_str(), RTLD_LAZY) == nullptr && dlopen(file.c_str(), RTLD_LAZY) == nullptr)
      throw_missing(entry);
  }
}

[[noreturn]] void fail(const char* action, const std::string& reason) {
  throw Error(std::string(action) + " failed on the GPU: " + reason + "; `sonant doctor` tests the card");
}

}  // namespace

std::string name_of(Library library) { return entry_of(library).name; }

void* find_symbol(Library library, const char* name) {
  Entry& entry = entry_of(library);
  if (entry.handle == nullptr) {
    void* handle = dlopen(entry.file.c_str(), RTLD_LAZY);
    if (handle == nullptr) throw_missing(entry);
    if (library == Library::cudnn) load_cudnn_sublibraries(entry, handle);
    entry.handle = handle;
  }
  void* address = dlsym(entry.handle, name);
  if (address == nullptr) throw_missing(entry);
  return address;
}

std::string version_of(Library library) {
  const char* getters[] = {"cublasGetProperty", "cufftGetProperty", "cudnnGetProperty"};
  const auto get =
      reinterpret_cast<int (*)(libraryPropertyType, int*)>(find_symbol(library, getters[static_cast<int>(library)]));
  int major = 0, minor = 0;
  get(MAJOR_VERSION, &major);
  get(MINOR_VERSION, &minor);
  return std::to_string(major) + "." + std::to_string(minor);
}

cublasHandle_t cublas() {
  static const cublasHandle_t handle = [] {
    cublasHandle_t made = nullptr;
    SONANT_NVIDIA_CALL(cublas, cublasCreate_v2, &made);
    SONANT_NVIDIA_CALL(cublas, cublasSetStream_v2, made, stream());
    // Without a workspace of ours, cuBLAS adds an allocation to every captured product.
    constexpr Index workspace_bytes = Index{32} << 20;
    SONANT_NVIDIA_CALL(cublas, cublasSetWorkspace_v2, made, card_backend().reserve(workspace_bytes), workspace_bytes);
    return made;
  }();
  return handle;
}

cudnnHandle_t cudnn() {
  static const cudnnHandle_t handle = [] {
    cudnnHandle_t made = nullptr;
    SONANT_NVIDIA_CALL(cudnn, cudnnCreate, &made);
    SONANT_NVIDIA_CALL(cudnn, cudnnSetStream, made, stream());
    return made;
  }();
  return handle;
}

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) fail(action, SONANT_NVIDIA(cublas, cublasGetStatusString)(status));
}

void check(cudnnStatus_t status, const char* action) {
  if (status != CUDNN_STATUS_SUCCESS) fail(action, SONANT_NVIDIA(cudnn, cudnnGetErrorString)(status));
}

void check(cufftResult status, const char* action) {
  if (status != CUFFT_SUCCESS) fail(action, "cuFFT's status is " + std::to_string(status));
}

}  // namespace sonant::gpu
