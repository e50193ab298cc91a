# Enables the CUDA language and sets SONANT_WITH_CUDA, or prints why the build is for the CPU only.

# Sets `result` to the compute capability of the first GPU, such as 86, or to 90 on a machine without a GPU.
function(sonant_get_default_architecture result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE capability ERROR_QUIET)
  if(capability MATCHES "^([0-9]+)\\.([0-9])")
    set(${result} ${CMAKE_MATCH_1}${CMAKE_MATCH_2} PARENT_SCOPE)
  else()
    set(${result} 90 PARENT_SCOPE)
  endif()
endfunction()

# A find_program validator: rejects a host compiler with which nvcc cannot preprocess an empty C++20 file.
function(sonant_check_host_compiler result compiler)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${compiler} -std=c++20 -x cu -E /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets cpu_only_reason, or else the variables that enable_language(CUDA) reads.
function(sonant_find_cuda_compilers)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    set(cpu_only_reason "the CUDA toolkit 12 or later was not found; install it, or set CUDAToolkit_ROOT")
    return(PROPAGATE cpu_only_reason)
  elseif(NOT CUDNN_INCLUDE_DIR)
    set(cpu_only_reason "cudnn.h was not found; install cuDNN's headers, or set CUDNN_INCLUDE_DIR")
    return(PROPAGATE cpu_only_reason)
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()

  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    sonant_get_default_architecture(CMAKE_CUDA_ARCHITECTURES)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE supported_architectures)
    if(NOT supported_architectures MATCHES "sm_${CMAKE_CUDA_ARCHITECTURES}\n")
      string(CONCAT cpu_only_reason "nvcc ${CUDAToolkit_VERSION} cannot compile for this machine's GPU "
                    "(sm_${CMAKE_CUDA_ARCHITECTURES}); install a CUDA toolkit that supports it")
      return(PROPAGATE cpu_only_reason)
    endif()
  endif()

  if(NOT DEFINED ENV{CUDAHOSTCXX})
    find_program(CMAKE_CUDA_HOST_COMPILER NAMES ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12 g++
                 VALIDATOR sonant_check_host_compiler)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
      string(CONCAT cpu_only_reason "nvcc ${CUDAToolkit_VERSION} accepts none of the installed host compilers; install "
                    "an older g++ beside GCC 16, such as g++-12, or set CMAKE_CUDA_HOST_COMPILER")
      return(PROPAGATE cpu_only_reason)
    endif()
  endif()
  return(PROPAGATE CMAKE_CUDA_COMPILER CMAKE_CUDA_ARCHITECTURES)
endfunction()

if(SONANT_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  find_path(CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  sonant_find_cuda_compilers()
else()
  set(cpu_only_reason "SONANT_CUDA is OFF")
endif()
if(cpu_only_reason)
  set(SONANT_WITH_CUDA OFF)
  message(STATUS "Building for the CPU only: ${cpu_only_reason}")
  return()
endif()

set(SONANT_WITH_CUDA ON)
enable_language(CUDA)
message(STATUS "Building for GPU architectures ${CMAKE_CUDA_ARCHITECTURES}, with host compiler ${CMAKE_CUDA_HOST_COMPILER}")
set(CMAKE_CUDA_STANDARD 20)
set(device_options --expt-relaxed-constexpr $<$<BOOL:${SONANT_WERROR}>:--Werror=all-warnings>)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${device_options}>")
# The linker would otherwise take libstdc++ and libgcc from the directory of nvcc's older host compiler.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc(/|$)")
