include(GNUInstallDirs)

# The tarball's libraries lie there. Unlike RUNPATH, the older RPATH also serves the libraries' own dependencies.
set(SONANT_BUNDLE_FOLDER lib/sonant)
set_target_properties(sonant PROPERTIES INSTALL_RPATH "$ORIGIN/../${SONANT_BUNDLE_FOLDER}"
                                        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_link_options(sonant PRIVATE LINKER:--disable-new-dtags)

install(TARGETS sonant)
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/sonant)
install(PROGRAMS scripts/torch_to_safetensors.py DESTINATION ${CMAKE_INSTALL_DATADIR}/sonant/scripts)
install(FILES completions/sonant.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sonant)
install(FILES completions/_sonant DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME sonant-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Sonant authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "train, evaluate and run speech models")
set(CPACK_PACKAGE_DESCRIPTION
    "Sonant checks a speech corpus, trains a model from a YAML config, evaluates it\nand runs it. It needs no Python.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake)
set(CPACK_SONANT_BUNDLE_FOLDER ${SONANT_BUNDLE_FOLDER})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A GCC that is not a package may have its own libgomp and libgcc_s first in the search path. The system's suffice.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS /lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
if(SONANT_WITH_CUDA)
  set(CPACK_SONANT_CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
endif()
include(CPack)
