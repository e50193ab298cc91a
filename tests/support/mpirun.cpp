#include "support/mpirun.h"

namespace sonant::test {

std::string mpirun_path() { return SONANT_MPIRUN; }

// Open MPI never frees some of its memory.
Conditions under_mpirun(int count, const std::filesystem::path& folder, const std::string& before) {
  return {.environment = {{"TMPDIR", folder},
                          {"OMPI_MCA_plm", "isolated"},
                          {"OMPI_MCA_pml", "ob1"},
                          {"OMPI_MCA_btl", "self,vader"},
                          {"OMPI_MCA_btl_vader_backing_directory", folder},
                          {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                          {"OMPI_MCA_oob_tcp_if_include", "lo"},
                          {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
                          {"HWLOC_COMPONENTS", "-gl,-opencl"},
                          {"LSAN_OPTIONS", "detect_leaks=0"}},
          .launcher = {mpirun_path(), "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--stdin", "none",
                       "-n", std::to_string(count), "sh", "-c",
                       "rank=$OMPI_COMM_WORLD_RANK; " + before + "; exec \"$0\" \"$@\""}};
}

}  // namespace sonant::test
