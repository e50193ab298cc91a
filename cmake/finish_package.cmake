# CPack runs this on the installed files, before it packs them.
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(documents ${prefix}/share/doc/sonant)
set(bundle_script ${CMAKE_CURRENT_LIST_DIR}/../scripts/bundle_libraries.sh)

# These are compiled into the program, so both packages carry their notices.
file(MAKE_DIRECTORY ${documents}/third-party)
foreach(package IN ITEMS libcli11-dev libprotozero-dev nlohmann-json3-dev)
  file(COPY_FILE /usr/share/doc/${package}/copyright ${documents}/third-party/${package}.txt)
endforeach()
file(WRITE ${documents}/third-party/libstdc++.txt
     "This program includes GCC's libstdc++, copyright the Free Software Foundation, under the GNU GPL version 3 with\n"
     "the GCC Runtime Library Exception: https://www.gnu.org/licenses/gcc-exception-3.1.html\n")
if(CPACK_SONANT_CUDA_VERSION)
  file(WRITE ${documents}/third-party/cuda-runtime.txt
       "This program includes the CUDA ${CPACK_SONANT_CUDA_VERSION} runtime library, copyright NVIDIA Corporation,\n"
       "under the CUDA Toolkit's licence agreement: https://docs.nvidia.com/cuda/eula/\n")
endif()

if(CPACK_GENERATOR STREQUAL DEB)
  # Where Debian looks for these.
  file(RENAME ${prefix}/share/zsh/site-functions ${prefix}/share/zsh/vendor-completions)
  file(COPY_FILE ${documents}/LICENSE ${documents}/copyright)
else()
  execute_process(COMMAND ${bundle_script} ${prefix}/${CPACK_SONANT_BUNDLE_FOLDER} ${documents}/third-party
                          ${prefix}/bin/sonant COMMAND_ERROR_IS_FATAL ANY)
endif()
