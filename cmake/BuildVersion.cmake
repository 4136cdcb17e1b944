# The commit is looked up at every build, and its file is touched only when it changes.
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(crowdspin_version BYPRODUCTS ${version_source}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DLIBRARIES=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_BUILD_TYPE}), Boost ${Boost_VERSION}, Eigen ${Eigen3_VERSION}, FFTW ${fftw_fftw3_VERSION}, Highway ${highway_libhwy_VERSION}, igraph ${igraph_igraph_VERSION}"
          -DOUTPUT=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake
  VERBATIM)
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(crowdspin_commands PRIVATE ${version_source})
add_dependencies(crowdspin_commands crowdspin_version)
