#pragma once

#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>

#include <string>

#include "core/gpu/runtime.cuh"

// NVIDIA's libraries are opened on first use: linking them would cost every run time and memory, and the program would
// not start where they are absent.
namespace sonant::gpu {

enum class Library { cublas, cufft, cudnn, nccl };
// NCCL is needed only by several processes.
inline constexpr Library required_libraries[] = {Library::cublas, Library::cufft, Library::cudnn};

std::string name_of(Library library);

// These throw an Error that names a missing library and how to get it.
void* find_symbol(Library library, const char* name);
std::string version_of(Library library);  // of a required one

// Bound to stream().
cublasHandle_t cublas();
cudnnHandle_t cudnn();

void check(cublasStatus_t status, const char* action);
void check(cudnnStatus_t status, const char* action);
void check(cufftResult status, const char* action);

}  // namespace sonant::gpu

// SONANT_NVIDIA(cufft, cufftPlan1d)(...) calls that function, with the type that its header declares.
#define SONANT_NVIDIA_AS(library, function, Type)                                                        \
  ([] {                                                                                                  \
    static void* const address = ::sonant::gpu::find_symbol(::sonant::gpu::Library::library, #function); \
    return reinterpret_cast<Type>(address);                                                              \
  }())
#define SONANT_NVIDIA(library, function) SONANT_NVIDIA_AS(library, function, decltype(&function))

// Calls it and checks the status.
#define SONANT_NVIDIA_CALL(library, function, ...) \
  ::sonant::gpu::check(SONANT_NVIDIA(library, function)(__VA_ARGS__), #function)
