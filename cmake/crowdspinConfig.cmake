# find_package(crowdspin) gives one target for each module, such as crowdspin::maxent.
enable_language(C)  # MPI and HDF5 are found through their C interfaces.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
